"""Embedding tables that update only the rows that a batch touches (row-wise AdaGrad)."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from tunehelm.catalog.arrays import Floats


class Table(NamedTuple):
    vectors: Array  # (rows, width)
    squares: Array  # (rows,): the summed mean square of each row's gradients


def new_table(vectors: Floats, prior_square: float) -> Table:
    """`prior_square` damps the first steps of a row, and so all the steps of a rare one."""
    return Table(jnp.asarray(vectors), jnp.full(len(vectors), prior_square, jnp.float32))


def descend(table: Table, rows: Array, gradients: Array, rate: Array | float) -> Table:
    """One step. `gradients` has a vector for each of `rows`, which may repeat."""
    rows, gradients = rows.reshape(-1), gradients.reshape(rows.size, -1)
    squares = table.squares.at[rows].add((gradients**2).mean(1))
    steps = gradients * (rate / jnp.sqrt(squares[rows]))[:, None]
    return Table(table.vectors.at[rows].add(-steps), squares)
