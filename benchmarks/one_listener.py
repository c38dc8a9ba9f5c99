"""One real listener's next track, split by time: the default engine against a tuned blend."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from public_data import load, parser_of
from tables import estimates

from tunehelm.evaluation import Entrant, Plan, Split, evaluate
from tunehelm.methods.same_artist import SameArtist
from tunehelm.methods.sequential_rules import SequentialRules
from tunehelm.mixing.method import Fitting, Method

WEIGHTS = 1.0, 0.3, 3.0, 0.1, 10.0, 0.03, 0.0
MEASURES = [(of, "ndcg@10") for of in ("repeats", "no_repeats")]


@dataclass(frozen=True)
class Blend(Method):
    """Past transitions, the current session's transitions, and the same artist."""

    past: SequentialRules
    artist: SameArtist
    chosen_settings: dict

    settings: ClassVar = {
        "past": WEIGHTS,
        "session": WEIGHTS,
        "window": (1, 2, 5),
        "decay": (0.0, 0.3, 0.6),
        "artist_decay": (0.0, 0.3, 0.7),
        "flat": (True, False),  # an artist's tracks get equal votes, or votes by their plays
        "heard": (1.0, 0.5, 0.1, 2.0),  # what the artist's vote counts for on a track just heard
    }

    @classmethod
    def fit(cls, data, fitting):
        chosen = cls.chosen(fitting)
        past = SequentialRules.counted(data, chosen["decay"], chosen["window"], 2.0, 1.0)
        artist = SameArtist.fit(data, Fitting(settings={"decay": chosen["artist_decay"]}))
        return cls(data, past, artist, chosen)

    def scores(self, state, allowed):
        chosen, history = self.chosen_settings, state.history
        session = np.zeros(len(self.data.catalog))
        after = np.flatnonzero(history[:-1] == history[-1]) + 1
        np.add.at(session, history[after], 0.99 ** (len(history) - after) / max(len(after), 1))
        artist = self.artist.votes(*self.artist.voters(state))
        artist = (artist > 0) * artist.max() if chosen["flat"] else artist
        artist = artist / max(artist.max(), 1e-9)
        artist[history] *= chosen["heard"]
        past = self.past.votes(*self.past.voters(state))
        blend = artist + chosen["past"] * past + chosen["session"] * session
        return (blend + 1e-6 * self.past.prior)[allowed]


def main() -> None:
    options = parser_of(__doc__).parse_args()
    split = Split.of(load(options.data_folder, "lastfm_1k"), by="time", share=0.2)
    entrants = [Entrant(Blend, label="blend"), "default", "rules", "same-artist"]
    plan = Plan(continuations=0, tune=60, seeds=(0, 1, 2), against=("blend",))
    results = evaluate(split, entrants, plan).results
    figures = {name: result.figures for name, result in results.items()}
    print(f"{len(split.cases)} cases.\n\n{estimates('Method', figures, MEASURES)}\n")
    for section, measure in MEASURES:
        ours, theirs = (figures[name][section][measure].mean for name in ("default", "blend"))
        print(f"Default over the blend, {section}: {ours / theirs:.3f}")
    print("The blend's settings:", results["blend"].settings)


if __name__ == "__main__":
    main()
