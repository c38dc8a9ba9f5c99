"""Columns that stay flat arrays, so that a model is memory-mapped rather than parsed."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def offsets_of(lengths: Ints | Sequence[int]) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, laid end to end."""
    ends = lengths.cumsum(dtype=np.int64)
    places = (starts - ends + lengths).repeat(lengths)
    places += np.arange(len(places))
    return places


def order_by(*keys: Ints | Bools) -> Ints:
    """The stable order of rows by integer keys, of which the first counts most.

    NumPy sorts plain integers several times faster than it finds an order, so each key is sorted
    with its row's place in its lowest bits.
    """
    order = places = np.arange(len(keys[0]))
    bits = len(places).bit_length()
    for key in reversed(keys):
        packed = (key if order is places else key[order]).astype(np.int64)
        if (packed[1:] >= packed[:-1]).all():
            continue
        least = int(packed.min())
        if (int(packed.max()) - least) >> (63 - bits):
            order = order[packed.argsort(kind="stable")]
            continue
        packed -= least
        packed <<= bits
        packed |= places
        packed.sort()
        packed &= (1 << bits) - 1
        order = packed if order is places else order[packed]
    return order


def distinct(values: Ints) -> Ints:
    """`np.unique`, which from NumPy 2.3 hashes, and takes thirty times as long on large arrays."""
    values = np.sort(values)
    return values[run_starts(values)]


def numbered(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in rising order, and each value's place among them."""
    order = order_by(values)
    values = values[order]
    starts, places = run_starts(values), np.empty(len(values), np.int32)
    places[order] = starts.cumsum(dtype=np.int32) - 1
    return values[starts], places


def run_starts(*columns: Ints | Floats | Bools) -> Bools:
    """Whether each row differs from the row before it."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def best(scores: Floats, count: int) -> Ints:
    """Where the `count` highest scores are, in no order."""
    if count >= len(scores):
        return np.arange(len(scores))
    return scores.argpartition(-count)[-count:]


def draw(items: Ints, weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Sample without replacement, in random order."""
    return rng.permutation(items[best(weights / rng.exponential(size=len(items)), count)])


def project(vectors: Floats, rows: Ints, direction: Floats) -> Floats:
    """`vectors[rows] @ direction`, without copying the rows when they are a large part."""
    if 4 * len(rows) < len(vectors):
        return vectors.take(rows, axis=0) @ direction
    return (vectors @ direction).take(rows)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


@dataclass(frozen=True)
class Ragged:
    """Rows of integers of any length. Row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    values: Ints

    @classmethod
    def of(cls, rows: Sequence[Sequence[int] | Ints]) -> Self:
        return cls(offsets_of([len(row) for row in rows]), np.fromiter(chain(*rows), np.int32))

    @classmethod
    def grouped(cls, rows: Ints, values: Ints, row_count: int) -> Self:
        """Put each value in its row, keeping their order."""
        offsets = offsets_of(np.bincount(rows, minlength=row_count))
        return cls(offsets, values[order_by(rows)].astype(np.int32, copy=False))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int | np.integer[Any]) -> Ints:
        return self.values[self.span(row)]

    def __iter__(self) -> Iterator[Ints]:
        return (self[row] for row in range(len(self)))

    def span(self, row: int | np.integer[Any]) -> slice:
        return slice(self.offsets[row], self.offsets[row + 1])

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The row of each value."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths)

    def locate(self, rows: Ints) -> tuple[Ints, Ints]:
        """Where the values of `rows` lie in `values`, and how many each row has."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        return spans(starts, lengths), lengths

    def take(self, rows: Ints) -> "Ragged":
        places, lengths = self.locate(rows)
        return Ragged(offsets_of(lengths), self.values[places])

    def heads(self, most: int) -> "Ragged":
        """The first `most` values of each row."""
        lengths = np.minimum(self.lengths, most)
        return Ragged(offsets_of(lengths), self.values[spans(self.offsets[:-1], lengths)])

    def firsts(self) -> Ints:
        """Each row's first value, or -1 for an empty row."""
        padded = np.append(self.values, -1)
        return np.where(self.lengths > 0, padded[self.offsets[:-1]], -1).astype(np.int32)

    def matrix(self, value_count: int, weights: Floats | None = None) -> Any:
        """As a SciPy matrix with a weight, or else a 1, for each value."""
        from scipy import sparse  # a quarter of a second that a query should not pay

        weights = np.ones(len(self.values), np.float32) if weights is None else weights
        shape = len(self), value_count
        return sparse.csr_array((weights, self.values, self.offsets), shape, copy=True)

    def inverted(self, value_count: int) -> "Ragged":
        """For each value, the rows that hold it."""
        return Ragged.grouped(self.values, self.owners, value_count)


@dataclass(frozen=True)
class Texts:
    """Strings, as UTF-8 laid end to end."""

    offsets: Ints
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [_encode(text) for text in texts]
        lengths = [len(text) for text in encoded]
        return cls(offsets_of(lengths), np.frombuffer(b"".join(encoded), np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return _decode(self.utf8[self.offsets[row] : self.offsets[row + 1]].tobytes())

    def __iter__(self) -> Iterator[str]:
        utf8 = self.utf8.tobytes()
        return (_decode(utf8[start:end]) for start, end in pairwise(self.offsets.tolist()))

    def sizes(self, rows: Ints) -> Ints:
        """In bytes."""
        return self.offsets[rows + 1] - self.offsets[rows]

    def take(self, rows: Ints) -> "Texts":
        sizes = self.sizes(rows)
        return Texts(offsets_of(sizes), self.utf8[spans(self.offsets[rows], sizes)])


@dataclass(frozen=True)
class Keys:
    """Distinct strings that can be looked up without building a dictionary."""

    texts: Texts
    sorted_rows: Ints

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        return cls(Texts.of(keys), np.array(sorted(range(len(keys)), key=keys.__getitem__), "i4"))

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return self.texts[row]

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def find(self, key: str) -> int | None:
        # Memory views give plain integers, several times faster than indexing an array does.
        rows, offsets, utf8 = self.sorted_rows.data, self.texts.offsets.data, self.texts.utf8.data

        def text(row: int) -> bytes:
            return utf8[offsets[row] : offsets[row + 1]].tobytes()

        wanted = _encode(key)
        place = bisect_left(rows, wanted, key=text)
        return rows[place] if place < len(rows) and text(rows[place]) == wanted else None

    def rows_in(self, other: "Keys") -> Ints:
        """Each key's row in `other`, or -1."""
        rows = {key: row for row, key in enumerate(other)}
        return np.array([rows.get(key, -1) for key in self], np.int32)


# File names that are not valid UTF-8 reach Python as lone surrogates, and must survive.
def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decode(utf8: bytes) -> str:
    return utf8.decode(errors="surrogatepass")
