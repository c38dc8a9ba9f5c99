"""Training and analysis, in the background."""

from typing import Literal

from tunehelm.methods import method_class
from tunehelm.mixing.request import TrainRequest
from tunehelm.mixing.schema import Schema
from tunehelm.web.bodies import new_router
from tunehelm.web.callers import Call, Caller, TrustedCaller
from tunehelm.web.faults import Refusal
from tunehelm.web.worker import FAILED, Job

router = new_router("jobs")


class NewJob(TrainRequest):
    kind: Literal["train", "analyze"]


class Jobs(Schema):
    jobs: list[Job]


@router.post("/jobs", status_code=202)
def start_job(call: TrustedCaller, body: NewJob) -> Job:
    """Queue a job. Requests are answered from the present model until the new one is whole."""
    body = call.own(body)
    method_class(body.method)
    return call.serving.worker.submit(Job(**dict(body)))


@router.get("/jobs")
def list_jobs(call: Caller) -> Jobs:
    """The jobs since the server started, the latest first."""
    return Jobs(jobs=jobs_seen_by(call))


@router.get("/jobs/{id}")
def read_job(call: Caller, id: str) -> Job:
    """A job's state and progress."""
    for job in jobs_seen_by(call):
        if job.id == id:
            return job
    raise Refusal(404, "No job has this id. Jobs are forgotten when the server restarts.")


def jobs_seen_by(call: Call) -> list[Job]:
    jobs = call.serving.worker.jobs()
    if not call.is_trusted:
        for job in jobs:
            job.error, job.summary = job.error and FAILED, None
    return jobs
