"""Names for the arrays that pass between modules."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Sparse: TypeAlias = "csr_array[np.float32]"

Image: TypeAlias = NDArray[np.uint8]
"""(height, width, 3) sRGB, in display orientation."""

Labels: TypeAlias = NDArray[np.uint8]
"""(height, width) object numbers, with 0 for the background."""
