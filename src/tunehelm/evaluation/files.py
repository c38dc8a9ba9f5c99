"""A report as a file."""

import json
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from tunehelm.atomic import check_writable, replace_file
from tunehelm.errors import InputError
from tunehelm.evaluation.page import report_page
from tunehelm.evaluation.report import Report
from tunehelm.paths import typed_path

FORMATS: dict[str, Callable[[Report], str]] = {
    ".html": report_page,
    ".json": lambda report: json.dumps(report.model_dump(mode="json"), indent=1),
}


def write_report(report: Report, path: str | PathLike[str]) -> None:
    """Write a page or JSON, as the path's extension says."""
    path = typed_path(path)
    check_destination(path)
    replace_file(path, FORMATS[path.suffix.lower()](report).encode(errors="backslashreplace"))


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"The name {path.name!r} does not tell the format. End it in .html or .json."
        )
    check_writable(path)
