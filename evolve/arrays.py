"""Names for the array types that pass between packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Unsigned = NDArray[np.unsignedinteger[Any]]
WordIds = NDArray[np.uint16]  # places in the game's sorted guesses
Records = NDArray[Any]  # a structured array
