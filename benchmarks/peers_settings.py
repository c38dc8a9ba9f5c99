"""How each data set is split, and what each peer may try on it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Network:
    window: int
    factors: int = 64
    blocks: int = 2
    heads: int = 2
    dropout: float = 0.2
    rate: float = 0.003
    batch: int = 1024  # transitions
    features: tuple[str, ...] = ("artists",)
    fewest_plays: int = 1
    negatives: int = 0  # with some, it is eSASRec: LiGR layers and a sampled softmax


@dataclass(frozen=True)
class Search:
    """Each network trains for `trial_seconds` of CPU, and the best of them up to `seconds`."""

    trial_seconds: float
    seconds: float
    networks: list[Network]


@dataclass(frozen=True)
class Contest:
    searches: dict[str, Search]
    holdout: dict = field(default_factory=lambda: {"cases": 4000})
    validation: dict = field(default_factory=dict)  # where it differs from `holdout`
    refits: bool = True  # the best network is trained anew, with the validation playlists too
    trials: int = 16  # for `implicit` and our baselines, with repeats and again without
    fewest_plays: int = 1  # of a track that `implicit` ranks


YES_SMALL = {
    "sasrec": Search(
        60,
        300,
        [
            Network(30),
            Network(30, features=("artists", "genres")),
            Network(30, blocks=1, factors=128, dropout=0.4),
            Network(30, blocks=1, features=(), rate=0.006),
            Network(30, blocks=1, features=(), rate=0.006, dropout=0.4, batch=2048),
            Network(50, features=(), rate=0.006, dropout=0.3, factors=32),
        ],
    ),
    "esasrec": Search(40, 300, [Network(30, blocks=1, features=(), rate=0.006, negatives=1024)]),
}

YES_COMPLETE = {
    "sasrec": Search(
        160,
        2250,
        [
            Network(100, blocks=1, rate=0.004, fewest_plays=10),
            Network(100, rate=0.005, dropout=0.1, fewest_plays=10),
        ],
    ),
    "esasrec": Search(
        0, 400, [Network(100, blocks=1, rate=0.004, dropout=0.1, fewest_plays=10, negatives=1024)]
    ),
}
SPOTIFY_SONGS = {
    "sasrec": Search(0, 20, [Network(30, blocks=1, rate=0.006, batch=256)]),
    "esasrec": Search(0, 20, [Network(30, blocks=1, rate=0.006, batch=256, negatives=1024)]),
}
LASTFM_1K = {
    "sasrec": Search(
        7,
        30,
        [
            Network(20, blocks=1, batch=256),
            Network(10, blocks=1, batch=256, dropout=0.4, rate=0.006, factors=128),
        ],
    ),
    "esasrec": Search(0, 30, [Network(20, blocks=1, batch=256, negatives=256)]),
}

CONTESTS = {
    "yes_small": Contest(YES_SMALL),
    "yes_complete": Contest(
        YES_COMPLETE, validation={"share": 0.02}, refits=False, trials=12, fewest_plays=5
    ),
    "spotify_songs": Contest(SPOTIFY_SONGS, trials=8),
    "lastfm_1k": Contest(LASTFM_1K, holdout={"by": "time", "share": 0.2}, trials=30),
}
