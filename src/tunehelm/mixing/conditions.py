"""Conditions on a column, such as `tempo>=120`, `explicit=false` or `title!~live`."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tunehelm.catalog.arrays import Bools, Floats, Texts
from tunehelm.catalog.dataset import Dataset
from tunehelm.catalog.names import fold
from tunehelm.catalog.tracks import Labels
from tunehelm.errors import InputError
from tunehelm.mixing import remote
from tunehelm.mixing.lookup import containing
from tunehelm.model.measured import Measured

_CONDITION = re.compile(
    r"""("[^"]+"\s*|'[^']+'\s*|.+?)(==|!=|<>|<=|>=|!~|[=<>~]|\scontains\s)(.*)""",
    re.IGNORECASE | re.DOTALL,
)
_SAME_SIGN = {"==": "=", "<>": "!=", "contains": "~"}
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "~": operator.contains,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NAME_COLUMNS = ("title", "artist", "album", "genre", "id", "path")
_SAME_COLUMN = {"artists": "artist", "genres": "genre", "track id": "id"}
_TRUTH = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}
# Tables also abbreviate. A typed letter stays a letter, or `key=F` would match a 0.
_STORED_TRUTH = _TRUTH | {"t": 1.0, "y": 1.0, "f": 0.0, "n": 0.0}


@dataclass(frozen=True)
class Condition:
    text: str
    column: str
    sign: str  # a key of _TESTS
    negated: bool
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = _CONDITION.fullmatch(text.strip())
        if parts is None or not _unquoted(parts[3]):
            raise InputError(
                f"Cannot read the condition {text!r}. Write a column, one of = != < <= > >= "
                '~ (contains) !~, and a value, in quotes for the shell: "tempo>=120".'
            )
        sign = parts[2].strip().lower()
        sign = _SAME_SIGN.get(sign, sign)
        return cls(text, _unquoted(parts[1]), sign.lstrip("!"), sign[0] == "!", _unquoted(parts[3]))

    def passed_by(self, data: Dataset) -> Bools:
        """Which tracks meet the condition. A track that lacks the value never does."""
        catalog, numbers = data.catalog, Measured(data)
        match column := self._find_column([*numbers, *catalog.categories]):
            case "title":
                hits = self._on_names(catalog.titles, catalog.search_words)
                return self._of_texts(catalog.titles, hits)
            case "artist" | "album" | "genre":
                labels = getattr(catalog, f"{column}s")
                return self._of_labels(labels, self._on_names(labels.names, labels.keys.texts))
            case "path" if not remote.is_trusted():
                # A few such requests would spell out the server's folders.
                raise InputError("Only the home's owner can filter by path. Use another column.")
            case "id" | "path":
                texts = catalog.paths if column == "path" else catalog.ids.texts
                return self._of_texts(texts, self._on_texts(texts, _caseless_path))
        if column not in catalog.categories:
            return self._of_numbers(numbers[column])
        labels = catalog.categories[column]
        return self._of_labels(labels, self._on_category(labels.names))

    def _find_column(self, columns: list[str]) -> str:
        known = [*_NAME_COLUMNS, *sorted(columns)]
        if self.column in known:
            return self.column
        key = fold(self.column)
        for column in known:
            if fold(column) == key or column == _SAME_COLUMN.get(key):
                return column
        raise InputError(
            f"No track has the column {self.column!r} of {self.text!r}. "
            f"Use one of: {', '.join(known)}."
        )

    def _of_numbers(self, numbers: Floats) -> Bools:
        wanted = _TRUTH.get(self.value.casefold(), _number(self.value))
        if self.sign == "~" or math.isnan(wanted):
            raise InputError(
                f"Cannot apply {self.text!r}: the column {self.column!r} holds numbers. Compare it "
                "with one number, such as 120 or 0.5, by one of = != < <= > >=."
            )
        hits = _TESTS[self.sign](numbers, wanted)
        return ~hits & ~np.isnan(numbers) if self.negated else hits

    def _of_texts(self, texts: Texts, hits: Bools) -> Bools:
        return (hits != self.negated) & (np.diff(texts.offsets) > 0)

    def _of_labels(self, labels: Labels, hits: Bools) -> Bools:
        """A track passes if any of its labels is a hit; for a negation, if none is."""
        passed = np.zeros(len(labels.of_track), bool)
        passed[labels.tracks.take(np.flatnonzero(hits)).values] = True
        return ~passed & (labels.of_track.lengths > 0) if self.negated else passed

    def _on_texts(self, texts: Iterable[str], plain: Callable[[str], str]) -> Bools:
        test, wanted = _TESTS[self.sign], plain(self.value)
        return np.array([test(plain(text), wanted) for text in texts], bool)

    def _on_names(self, names: Texts, index: Texts) -> Bools:
        """Compare folded names. Each row of `index` holds the folded name of that row."""
        if self.sign not in "=~":
            return self._on_texts(names, fold)
        hits = np.zeros(len(names), bool)
        rows = containing(index, fold(self.value))
        hits[rows] = self._on_texts((names[row] for row in rows), fold)
        return hits

    def _on_category(self, names: Texts) -> Bools:
        """A text column may hold flags, or numbers among words such as "unknown"."""
        wanted = _caseless(self.value)
        if self.sign == "=" and wanted in _TRUTH:
            truths = [_STORED_TRUTH.get(_caseless(name)) for name in names]
            return np.array([truth == _TRUTH[wanted] for truth in truths], bool)
        if self.sign not in "=~" and not math.isnan(number := _number(wanted)):
            numbers = np.array([_number(name) for name in names])
            if not np.isnan(numbers).all():
                return _TESTS[self.sign](numbers, number)
        return self._on_texts(names, _caseless)


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] + text[-1:] in ('""', "''", "“”", "‘’") else text


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _caseless(text: str) -> str:
    # The catalogue writes a whole number in a text column as "5.0".
    plain = unicodedata.normalize("NFC", text).casefold().strip()
    return plain[:-2] if plain.endswith(".0") and plain[:-2].isdigit() else plain


def _caseless_path(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/")
