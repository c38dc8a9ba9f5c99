"""Score the rankings that an outside tool made for a saved split."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from tunehelm.errors import InputError
from tunehelm.evaluation.next_track import Measures, rank_measures
from tunehelm.evaluation.plan import Plan
from tunehelm.evaluation.split import Split
from tunehelm.evaluation.split_files import read_lines


@dataclass(frozen=True)
class Predictions:
    """A JSON Lines file with `{"tracks": [ids, best first]}` for each line of cases.jsonl."""

    path: str | PathLike[str]
    label: str = ""  # by default, the file's name

    @property
    def name(self) -> str:
        return self.label or Path(self.path).stem

    def measure(self, split: Split, plan: Plan) -> tuple[Measures, list[str]]:
        """The next-track measures, and notes on what puts these rankings at a disadvantage."""
        rankings = list(read_lines(Path(self.path), _ranking))
        if len(rankings) != len(split.cases):
            raise InputError(
                f"{self.path} has {len(rankings):,} rankings and the split has "
                f"{len(split.cases):,} cases. Write one for each line of its cases.jsonl, in order."
            )
        catalog = split.data.catalog
        ids = list(catalog.ids)
        known = {ids[track] for track in catalog.known}
        ranks = {section: np.full(len(rankings), np.nan) for section in ("repeats", "no_repeats")}
        short, targets = 0, split.targets
        for case, context in enumerate(split.contexts(plan.history)):
            target, heard = ids[targets[case]], {ids[track] for track in context.history}
            ranking = [track for track in rankings[case] if track in known]
            unheard = [track for track in ranking if track not in heard]
            ranks["repeats"][case] = _rank(target, ranking)
            if target not in heard:
                ranks["no_repeats"][case] = _rank(target, unheard)
            short += len(unheard) < min(max(plan.cutoffs), len(known) - len(heard))
        strangers = set().union(*rankings) - known
        return rank_measures(ranks, plan.cutoffs), self._notes(strangers, short, plan)

    def _notes(self, strangers: set[str], short: int, plan: Plan) -> list[str]:
        notes = []
        if strangers:
            notes.append(
                f"{self.name}: {len(strangers):,} ids, such as {min(strangers)!r}, are not among "
                "the ranked tracks and were passed over."
            )
        if short:
            notes.append(
                f"{self.name}: {short:,} rankings have fewer than {max(plan.cutoffs)} tracks once "
                "the history is struck out, which lowers the figures. Write longer ones."
            )
        return notes


def _ranking(line: Any) -> list[str]:
    """Ids, or objects with an id as `tunehelm next --batch` writes them. Only the first counts."""
    tracks = line.get("tracks") if isinstance(line, dict) else None
    if isinstance(tracks, list):
        ids = [track.get("id") if isinstance(track, dict) else track for track in tracks]
        if all(isinstance(track, str | int) for track in ids):
            return list(dict.fromkeys(map(str, ids)))
    raise ValueError('it must look like {"tracks": ["id", "id"]}.')


def _rank(target: str, ranking: list[str]) -> float:
    return ranking.index(target) + 1 if target in ranking else np.inf
