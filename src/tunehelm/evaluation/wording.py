"""A report in words and rounded numbers, for the terminal and the page alike."""

from dataclasses import dataclass

from tunehelm.evaluation.next_track import NEGATIVES
from tunehelm.evaluation.report import Estimate, Report, Result

_LABELS = {"hr": "HR", "ndcg": "nDCG", "mrr": "MRR", "r_precision": "R-precision"}
_DECIMALS = {"year": 1, "popularity": 1, "smoothness": 3, "artist_variety": 3, "popularity_bias": 3}
_SAKURAI = ("smoothness", "popularity", "year")


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    headline: str  # the measure that orders the methods
    brief: list[str]  # the other measures that a short table shows
    measures: list[str]
    results: dict[str, Result]  # the best first

    @property
    def against(self) -> list[str]:
        """The methods that others were compared with here."""
        compared = (item for result in self.results.values() for item in result.differences.items())
        return list(dict.fromkeys(name for name, figures in compared if self.key in figures))

    def column(self, measure: str, minus: str | None = None) -> dict[str, Estimate | None]:
        """Each method's figure, or its paired difference from the method `minus`."""
        figures = {
            name: result.figures if minus is None else result.differences.get(minus, {})
            for name, result in self.results.items()
        }
        return {name: found.get(self.key, {}).get(measure) for name, found in figures.items()}


def sections(report: Report) -> list[Section]:
    plan = report.plan
    k = min(plan.cutoffs, key=lambda cutoff: abs(cutoff - 10))
    ranking = f"ndcg@{k}", [f"hr@{k}", f"mrr@{k}"]
    sliders = plan.steer.model_dump(exclude_defaults=True)
    steering = "".join(f", {slider} {value:g}" for slider, value in sliders.items())
    layout = {
        "repeats": ("Next track, repeats allowed", *ranking),
        "no_repeats": ("Next track, repeats excluded", *ranking),
        "sampled": (f"Next track among {NEGATIVES} sampled negatives, a far easier task", *ranking),
        "continuation": (
            f"Continuations of {plan.length} tracks, with no rules",
            "r_precision",
            ["recall", f"f1@{min(k, plan.length)}", *_SAKURAI],
        ),
        "mix": (
            f"Delivered mixes of {plan.length} tracks{steering}",
            "recall",
            ["cold_recall", *_SAKURAI, "artist_variety", "popularity_bias", "coverage"],
        ),
    }
    found = []
    for key, (title, headline, brief) in layout.items():
        ran = {name: r.figures[key] for name, r in report.results.items() if key in r.figures}
        order = sorted(ran, key=lambda name: -ran[name][headline].mean)
        measures = list(dict.fromkeys(measure for figures in ran.values() for measure in figures))
        shown = [measure for measure in brief if measure in measures]
        results = {name: report.results[name] for name in order}
        found.append(Section(key, title, headline, shown, measures, results))
    return [section for section in found if section.results]


def protocol(report: Report) -> list[str]:
    holdout, plan, sizes = report.holdout, report.plan, report.sizes
    lines = [
        f"Split by {holdout.by} with seed {holdout.seed}: {sizes.trained_entries:,} entries to "
        f"train on and {sizes.held_entries:,} held out. All {sizes.tracks:,} tracks are ranked.",
        f"{sizes.cases:,} cases from {sizes.playlists:,} playlists and sessions; the true track is "
        f"a repeat in {sizes.repeat_cases:,} and cold in {sizes.cold_cases:,}. "
        f"{sizes.continuations:,} lists are continued.",
        "Ranges are 95% bootstrap intervals over playlists. "
        "A * marks a paired difference whose interval excludes zero.",
    ]
    if len(plan.seeds) > 1:
        lines.append(f"Each figure is the mean of {len(plan.seeds)} fits.")
    if plan.history:
        lines.append(f"Methods see only the last {plan.history:,} of a history's tracks.")
    if plan.tune:
        lines.append(f"Each method had up to {plan.tune} trials of settings on validation data.")
    return lines


def label(measure: str) -> str:
    name, at, cutoff = measure.partition("@")
    return _LABELS.get(name, name.replace("_", " ").capitalize()) + at + cutoff


def mean(estimate: Estimate | None, measure: str, *, signed: bool = False) -> str:
    if estimate is None:
        return ""
    return _rounded(estimate.mean, measure, signed) + "*" * (signed and estimate.sign != 0)


def interval(estimate: Estimate | None, measure: str, *, signed: bool = False) -> str:
    if estimate is None or estimate.low is None or estimate.high is None:
        return ""
    return " to ".join(_rounded(end, measure, signed) for end in (estimate.low, estimate.high))


def cost(result: Result) -> list[str]:
    """The seconds of training, the milliseconds of a query, and the settings."""
    times = [
        "" if time is None else f"{time:.2f}" for time in (result.train_seconds, result.query_ms)
    ]
    settings = ", ".join(f"{name}={value}" for name, value in result.settings.items())
    return [*times, settings + f" (best of {result.trials})" * bool(result.trials)]


def _rounded(value: float, measure: str, signed: bool) -> str:
    return f"{value:{'+' if signed else ''}z.{_DECIMALS.get(measure, 4)}f}"
