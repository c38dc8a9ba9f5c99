import random

import pytest

from tunehelm.catalog.arrays import Texts
from tunehelm.mixing import lookup

TESTS = {None: str.__contains__, "start": str.startswith, "end": str.endswith}


@pytest.mark.parametrize("at", TESTS)
def test_a_search_of_the_bytes_agrees_with_python_across_blocks(at, monkeypatch):
    monkeypatch.setattr(lookup, "_BLOCK_BYTES", 7)
    rng = random.Random(0)

    def text(least):
        return "".join(rng.choices("aé ", k=rng.randint(least, 6)))

    for count in range(60):
        rows, part = [text(0) for _ in range(count)], text(1)
        expected = [row for row, it in enumerate(rows) if TESTS[at](it, part)]
        assert lookup.containing(Texts.of(rows), part, at=at).tolist() == expected
