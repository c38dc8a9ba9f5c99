"""An evaluation's figures as Markdown."""

from collections.abc import Sequence

from tunehelm.evaluation import Report, wording
from tunehelm.evaluation.report import Figures

Measure = tuple[str, str]  # a report's section, and a measure of it


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def estimates(
    corner: str, figures: dict[str, Figures], measures: Sequence[Measure], *, signed: bool = False
) -> str:
    def cell(name: str, section: str, measure: str) -> str:
        found = figures[name][section][measure], measure
        return f"{wording.mean(*found, signed=signed)} ({wording.interval(*found, signed=signed)})"

    header = [wording.label(name) + " with repeats" * (of == "repeats") for of, name in measures]
    rows = [[name, *(cell(name, *measure) for measure in measures)] for name in figures]
    return table([corner, *header], rows)


def notes(report: Report) -> str:
    failures = [f"{name} did not run. {cause}" for name, cause in report.failures.items()]
    return "\n".join(f"- {note}" for note in failures + report.notes)
