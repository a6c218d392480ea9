"""Names for the arrays that pass between modules."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]

Image: TypeAlias = NDArray[np.uint8]
"""(height, width, 3) sRGB, in display orientation."""

Labels: TypeAlias = NDArray[np.uint8]
"""(height, width) object numbers, with 0 for the background."""
