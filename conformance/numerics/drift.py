"""How far a long sum of real data may drift, from its own terms.

Each addition errs by at most a roundoff of the partial sum. Those errors cancel like a random walk, except that terms
which are equal, or nearly, all round the same way. Real data has many: an image's background, or the gradient of a
mean. With m terms in each such set, the walk has a step of m for each set, and it never passes the count of all.
"""

from math import prod

import numpy as np

from ...backends.tensors import Shape

_LANES = 64
# Terms that differ by less than a sixteenth of the partial sum's ulp, which is 2 roundoffs, round alike.
_ALIKE = 2 / 16


def reach_of(terms: np.ndarray) -> float:
    """The largest partial sum, of any run of these terms or of vector lanes."""
    partial = np.cumsum(terms)
    return max(partial.max(initial=0) - partial.min(initial=0), reach_in_lanes(terms))


def reach_in_lanes(terms: np.ndarray) -> float:
    return np.abs(terms[: len(terms) // _LANES * _LANES].reshape(-1, _LANES).sum(axis=0)).sum() / 4


def drift_of(terms: np.ndarray, roundoff: float, known: float = 0.0) -> float:
    """In roundoffs, and at least `known`. Adding a zero is exact."""
    terms = terms[terms != 0]
    reach = reach_of(terms)
    if not known < len(terms) * reach < np.inf:
        return known
    sets = np.unique(np.rint(terms / (_ALIKE * roundoff * reach)), return_counts=True)[1]
    return max(known, reach * min(len(terms), 4 * float(np.linalg.norm(sets))))


def drifts_of(terms: np.ndarray, axes: Shape, roundoff: float, known: np.ndarray) -> np.ndarray:
    """The same for each sum over these axes."""
    if terms.dtype.kind == "c":
        return np.hypot(*(drifts_of(part, axes, roundoff, known) for part in (np.real(terms), np.imag(terms))))
    rows = np.moveaxis(terms, sorted(axes), range(-len(axes), 0)).reshape(
        known.size, prod(terms.shape[at] for at in axes)
    )
    return np.reshape([drift_of(row, roundoff, each) for row, each in zip(rows, known.flat, strict=True)], known.shape)
