"""The shapes that a picture may have, and the order of its tokens."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rotowalk.arrays import Floats, Ints

CELL = 32
"""Pixels along a cell's side. It holds 8x8 fine tokens, 4x4 middle ones and 2x2 coarse ones."""

FINE, MIDDLE, COARSE = 8, 4, 2

CHANNELS, MEMORY_CHANNELS = 256, 64
"""Of a coarse token, and of what is remembered of one."""

GROUP_SIDE = 7
"""In cells. The encoder's later stages were trained to attend within squares of this side."""


def _groups_along(cells: int) -> int:
    """Groups stretch or shrink a little to fit, which saves padding them."""
    return max(1, round(cells / GROUP_SIDE))


SIDES = tuple(cells for cells in range(3, 43) if cells % _groups_along(cells) == 0)
"""The numbers of rows or columns that a grid may have."""


class Grid(NamedTuple):
    """A picture's size in cells.

    Tokens go group by group, within a group cell by cell, and within a cell in Z order.
    """

    rows: int
    columns: int

    @property
    def groups(self) -> int:
        return _groups_along(self.rows) * _groups_along(self.columns)

    @property
    def pixels(self) -> tuple[int, int]:
        """The picture's width and height."""
        return self.columns * CELL, self.rows * CELL

    @property
    def size(self) -> Floats:
        """Width and height in coarse tokens."""
        return np.array([self.columns, self.rows], np.float32) * COARSE

    @property
    def centres(self) -> Floats:
        """Of the coarse tokens: (x, y) rows from 0 to 1."""
        y, x = np.divmod(self.order(COARSE), self.columns * COARSE)
        return np.asarray((np.column_stack([x, y]) + 0.5) / self.size, np.float32)

    def order(self, level: int) -> Ints:
        """Each token's number when they are counted row by row."""
        return _order(self, level)

    def to_tokens(self, plane: Floats) -> Floats:
        """From (height, width, ...) at any level."""
        return plane.reshape(-1, *plane.shape[2:])[self.order(len(plane) // self.rows)]

    def to_plane(self, tokens: Floats, level: int) -> Floats:
        plane = np.empty_like(tokens)
        plane[self.order(level)] = tokens
        return plane.reshape(self.rows * level, self.columns * level, *tokens.shape[1:])


@lru_cache(64)
def _order(grid: Grid, level: int) -> Ints:
    halvings = [2] * (level.bit_length() - 1)
    down, across = ([_groups_along(n), n // _groups_along(n), *halvings] for n in grid)
    interleaved = [axis for i in range(len(down)) for axis in (i, len(down) + i)]
    numbers = np.arange(grid.rows * grid.columns * level**2, dtype=np.int64)
    return numbers.reshape(down + across).transpose(interleaved).ravel()
