"""How wrong the values of an output are, for a known failure that excuses only an error of some size or kind."""

from typing import Any

import numpy as np

from .judge import Judge

#: The ways to be wrong that have no size, or whose size would pass for a large rounding error.
KINDS = ("nan", "inf", "finite", "zeros", "negated", "distribution", "rule")
# An output is negated if this many signs are wrong for each that is right.
_OPPOSED = 9


def miss_of(judge: Judge, name: str, got: Any) -> tuple[float | None, tuple[str, ...]]:
    """The largest error among the finite elements that are outside their bound, and the kinds of the others.

    An error is relative to the right value, or to the median magnitude of the right values if that is larger, since
    a small element may be a difference of large ones.
    """
    values, kinds, error = judge.values(name, got), set(), None
    usual, signs = 0.0, np.zeros(3, np.int64)
    for part in judge.parts(name):
        whole = part.of(values)
        for block, window in part.windows():
            wrong, distance = part.compare(whole, block, window)
            wrong, mine = ~wrong, whole[block].astype(np.float64)
            right = np.broadcast_to(window.value, mine.shape).astype(np.float64)
            finite = np.isfinite(mine) & np.isfinite(right)
            if (sizes := np.abs(right[np.isfinite(right) & (right != 0)])).size:
                usual = max(usual, float(np.partition(sizes, (sizes.size - 1) // 2)[(sizes.size - 1) // 2]))
            agreement = np.sign(mine[finite]) * np.sign(right[finite])
            signs += [np.count_nonzero(mine), np.count_nonzero(agreement > 0), np.count_nonzero(agreement < 0)]
            special = mine[wrong & ~finite]
            found = {"nan": np.isnan(special), "inf": np.isinf(special), "finite": np.isfinite(special)}
            kinds.update(kind for kind, at in found.items() if at.any())
            if (at := wrong & finite).any():
                error = max(error or 0.0, float((distance[at] / np.maximum(np.abs(right[at]), usual or 1.0)).max()))
    nonzero, agreeing, opposed = signs
    if error and (not nonzero or opposed > _OPPOSED * agreeing):
        error, kinds = None, kinds | {"negated" if nonzero else "zeros"}
    return error and float(f"{min(error, 1e300):.3g}"), tuple(kind for kind in KINDS if kind in kinds)
