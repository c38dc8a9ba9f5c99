"""A report as one HTML file that loads nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from tunehelm.evaluation import wording
from tunehelm.evaluation.report import Estimate, Report

_MARGIN = 4  # per cent of a plot's width, so that a dot at either end is whole


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def over(cls, estimates: Iterable[Estimate | None], *, zero: bool) -> "Axis":
        ends = [end for one in estimates if one for end in (one.mean, one.low, one.high)]
        values = [end for end in ends if end is not None] + [0.0] * zero
        return cls(min(values, default=0), max(values, default=0))

    def place(self, value: float) -> str:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return f"{_MARGIN + share * (100 - 2 * _MARGIN):.2f}%"


def report_page(report: Report) -> str:
    pages = Environment(
        loader=PackageLoader("tunehelm.evaluation", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("page.html").render(report=report, words=wording, Axis=Axis)
