"""How results are compared."""

from collections.abc import Sequence

import numpy as np

from benchmarks.process import Failed
from benchmarks.schemes import Array


def relative_difference(fields: Array, reference: Array) -> float:
    """The largest in any run, relative to that run's size. Both arrays have a row per run."""
    return float(np.max(np.abs(fields - reference).max(axis=1) / np.abs(reference).max(axis=1)))


def first_as_accurate(errors: Sequence[float], target: float) -> int:
    """Given the errors of ever costlier settings, finds the cheapest that meets the target."""
    for index, error in enumerate(errors):
        if error <= target:
            return index
    raise Failed(f"no setting reaches an error of {target:.1e}")
