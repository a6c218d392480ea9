"""Names for the arrays that pass between modules."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

type Bools = NDArray[np.bool_]
type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
type Sparse = csr_array[np.float32]

type Image = NDArray[np.uint8]
"""(height, width, 3) sRGB, in display orientation."""

type Labels = NDArray[np.uint8]
"""(height, width) object numbers, with 0 for the background."""
