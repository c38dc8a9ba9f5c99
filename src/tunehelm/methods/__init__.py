"""The default engine, the two papers' systems and their baselines."""

from pkgutil import resolve_name

from tunehelm.errors import InputError
from tunehelm.mixing.method import Method

# Named by path, so that a request imports only the method that it uses.
METHODS = {
    "default": "default:Default",
    "kgrl": "kgrl:Kgrl",
    "phrr": "phrr:Phrr",
    "phrr-s": "phrr:PhrrSongsOnly",
    "dj-mc": "dj_mc:DjMc",
    "prcm": "prcm:Prcm",
    "pgpr": "pgpr:Pgpr",
    "pgpr-acoustic": "pgpr:PgprAcoustic",
    "acoustic-walk": "acoustic_walk:AcousticWalk",
    "gru": "gru:Gru",
    "wmf": "wmf:Wmf",
    "knn": "knn:SessionKnn",
    "rules": "sequential_rules:SequentialRules",
    "markov": "sequential_rules:Markov",
    "same-artist": "same_artist:SameArtist",
    "popular": "popular:Popular",
    "random": "random:Random",
}


def method_class(name: str) -> type[Method]:
    if name not in METHODS:
        raise InputError(f"No method is named {name!r}. Use one of: {', '.join(METHODS)}.")
    return resolve_name(f"{__name__}.{METHODS[name]}")
