"""Keeping listens, play counts and ratings: tables of numbers with millions of rows."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, Table, bindparam, select, tuple_, update

from tunehelm.catalog.arrays import Floats, Ints, order_by, run_starts
from tunehelm.catalog.batch import Count
from tunehelm.store import bulk
from tunehelm.store.changes import Changes
from tunehelm.store.dialects import as_values, insert_numbers


def merge_rows(
    connection: Connection, table: Table, columns: Sequence[Ints | Floats], changes: Changes
) -> Count:
    """Add the rows with a new key, and update the others where they say something new.

    `columns` are in the table's order, key first. NaN leaves a stored value as it is. Of several
    rows with one key, only the first is counted.
    """
    keys = [np.asarray(column, np.int64) for column in columns[: len(table.primary_key)]]
    order = order_by(*keys)
    order = order[run_starts(*(key[order] for key in keys))]
    count = Count()
    for start in range(0, len(order), bulk.BLOCK_ROWS):
        block = order[start : start + bulk.BLOCK_ROWS]
        rows = np.column_stack([column[block] for column in columns]).astype(np.float64)
        places, stored = _stored_rows(connection, table, rows)
        insert_numbers(connection, table, np.delete(rows, places, axis=0))
        updated = _update(connection, table, stored, rows[places], changes)
        count.added += len(rows) - len(places)
        count.updated += updated
        count.known += len(places) - updated
    changes.add(count.added)
    return count


def turns(listeners: Ints, times: Floats) -> Ints:
    """Number the listens that share a listener and a second, in the order that they happened.

    Only the order of the rows can tell, and some files run from newest to oldest.
    """
    rows = np.arange(len(times))
    steps = np.diff(times)[listeners[1:] == listeners[:-1]]
    newest_first = (steps < 0).sum() > (steps > 0).sum()
    seconds, fractions = np.divmod((1e6 * times).astype(np.int64), 10**6)
    order = order_by(listeners, seconds, fractions, -rows if newest_first else rows)
    starts = run_starts(listeners[order], seconds[order])
    numbers = np.empty(len(times), np.int32)
    numbers[order] = rows - np.maximum.accumulate(rows * starts)
    return numbers


def _stored_rows(connection: Connection, table: Table, rows: Floats) -> tuple[Ints, Floats]:
    """Which of these sorted rows have a key that is stored, and the stored rows."""
    key = list(table.primary_key)
    keys = rows[:, : len(key)].astype(np.int64)
    lows, highs = keys.min(axis=0).tolist(), keys.max(axis=0).tolist()
    query = select(table).where(
        tuple_(*key) >= tuple(keys[0].tolist()),
        tuple_(*key) <= tuple(keys[-1].tolist()),
        *(
            column.between(*ends)
            for column, *ends in zip(key[1:], lows[1:], highs[1:], strict=True)
        ),
    )
    stored = bulk.read_numbers(connection, query)
    if not len(stored):
        return np.zeros(0, np.int64), stored
    both = np.concatenate([stored[:, : len(key)].astype(np.int64), keys])
    order = order_by(*both.T)
    seconds = np.flatnonzero(~run_starts(*both[order].T))
    return order[seconds] - len(stored), stored[order[seconds - 1]]


def _update(
    connection: Connection, table: Table, old: Floats, said: Floats, changes: Changes
) -> int:
    # A listen's turn depends on what else its file holds, so a second file's is no news.
    silent = np.isnan(said) | [column.name == "turn" for column in table.columns]
    news = [column.name != "rated_at" for column in table.columns]
    differs = (~silent & (said != old) & news).any(axis=1)
    old, new = old[differs], np.where(silent, old, said)[differs]
    names = [f"key_{column.name}" if column.primary_key else column.name for column in table.c]
    statement = update(table).where(
        *(column == bindparam(f"key_{column.name}") for column in table.primary_key)
    )
    rows = zip(*as_values(table, new), strict=True)
    bulk.execute_each(connection, statement, [dict(zip(names, row, strict=True)) for row in rows])
    changes.replace(old[:, news].tolist(), new[:, news].tolist())
    return len(new)
