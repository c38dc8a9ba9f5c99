"""Compare methods on held-out data, under one protocol."""

from tunehelm.evaluation.entrants import Entrant
from tunehelm.evaluation.experiment import evaluate
from tunehelm.evaluation.files import write_report
from tunehelm.evaluation.plan import Holdout, Plan
from tunehelm.evaluation.predictions import Predictions
from tunehelm.evaluation.report import Report
from tunehelm.evaluation.split import Split
from tunehelm.evaluation.split_files import load_split, save_split

__all__ = [
    "Entrant",
    "Holdout",
    "Plan",
    "Predictions",
    "Report",
    "Split",
    "evaluate",
    "load_split",
    "save_split",
    "write_report",
]
