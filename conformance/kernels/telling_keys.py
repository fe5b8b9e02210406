"""Inputs for attention under which each key matters in turn, and the domain of lengths, offsets and tables.

On random values an output is a mean of n terms, and one of 2,048 is lost in bfloat16's bound. So each key is given
one column of v, and if keys are many, one class, which some queries attend to far more than to the others. An element
of the output then has about eight terms of like size, at any length.
For a gradient, dout and q are as sparse.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..language import *

# The bound of a sum of so many terms is a tenth of one in bfloat16.
_TERMS = 8
# The deviation of q and of k. That of a score is its square, so that no weight is below a third of the usual one.
SPREAD = 0.5
# Past the range of exp in float32, on either side.
_SHIFT = 120
# As loss scaling does, this keeps the gradient of the scores clear of float16's subnormals.
_LOSS_SCALE = 16
# Under dropout, the tiles in which the same keys are revealed.
_COPIES = 4


def arrange_keys(
    rng: np.random.Generator,
    q: np.ndarray,
    k: np.ndarray,
    v: np.ndarray,
    scale: float,
    causal: bool = False,
    dropout: float = 0.0,
    dout: np.ndarray | None = None,
    turn: int = 0,
) -> None:
    """Changes normal draws in place. Each is [b, heads, length, size]. The sequences of one call each take a `turn`."""
    (n, d), m, width = k.shape[2:], q.shape[2], v.shape[3]
    if not (q.size and v.size and scale):
        return
    seen = min(m, n) if causal else n
    # The terms of a sum in dk or dv.
    queries = 0 if dout is None else m * q.shape[1] // k.shape[1]
    classes = min(2 * max(seen, queries) // (_TERMS * width), d // 2, m, seen // 2)
    classes = 1 if classes < 3 or dropout else classes
    if m >= d and queries > _TERMS * d // 2:
        _spike(q[..., classes * (classes > 1) :], np.arange(m) // classes, True, d**0.5)
    _attend_by_class(rng, q, k, 1 / (scale * d**0.5), classes)
    if dropout:
        _reveal(rng, v, seen)
        return
    run = arrange_values(v, seen, classes, turn)
    if dout is not None:
        _spike(dout, np.arange(m) // run, True, _LOSS_SCALE)


def arrange_values(v: np.ndarray, seen: int, classes: int = 1, turn: int = 0) -> int:
    """Where the classes are too few for the keys that are `seen`, heads and sequences take turns at them.

    Gives the count of neighbouring keys that have one column.
    """
    (batch, heads, n, width), keys = v.shape, np.arange(v.shape[2])
    turns = max(round(seen * min(classes, 2) / (classes * _TERMS * width)), 1)
    units = np.arange(batch * heads).reshape(batch, heads, 1) + turn * heads
    if v.size:
        _spike(v, keys // (classes * turns), ((keys // classes + units) % turns == 0) | (keys == n - 1), 1)
    return classes * turns


def _attend_by_class(rng: np.random.Generator, q: np.ndarray, k: np.ndarray, gain: float, classes: int) -> None:
    """Key j is of class j mod `classes`. Query i favours the classes of keys i and i + 1, where a causal mask ends."""
    left, right = (each.astype(np.float32) * SPREAD for each in (q, k))
    (m, d), n = q.shape[2:], k.shape[2]
    if classes > 1:
        # The other classes together get a fourteenth of the weight. The scores that matter stay small, and so precise.
        code = ((np.log(classes) + 2) * d**0.5) ** 0.5
        left[..., :classes], right[..., :classes] = -code, 0
        left[..., np.arange(m), np.arange(m) % classes] = left[..., np.arange(m), np.arange(1, m + 1) % classes] = 0
        right[..., np.arange(n), np.arange(n) % classes] = code
    if m > 2 and d > 2 and rng.random() < 0.25:
        # Some rows have all their scores far to one side of zero.
        right[..., d // 2], left[..., d // 2] = 8, 0
        left[..., 1::8, d // 2], left[..., 2::8, d // 2] = -_SHIFT * d**0.5 / 8, _SHIFT * d**0.5 / 8
    q[...], k[...] = left * gain, right


def _spike(x: np.ndarray, slots: np.ndarray, lit: Any, size: float) -> None:
    """Each row that is `lit` is large in the column of its slot. The rest of a column adds up to about one such."""
    length, width = x.shape[2:]
    period = min(width, int(slots[-1]) + 1)
    drawn = x.astype(np.float32)
    large = (slots[:, None] % period == np.arange(width) % period) & np.asarray(lit)[..., None]
    large = np.broadcast_to(large, x.shape)
    spikes = drawn[large]
    drawn *= min(1 / length, 1) * size
    drawn[large] = (np.copysign(1, spikes) + spikes / 16) * size
    x[...] = drawn


def _reveal(rng: np.random.Generator, v: np.ndarray, seen: int) -> None:
    """Each column has one key, and each such key two columns, so that the output shows which weights were dropped."""
    width, drawn = v.shape[3], v.astype(np.float32)
    count = min(seen, max(width // 2, 1))
    # The same keys in each head, so that draws which repeat from one head to another show.
    copies = _COPIES if seen >= 2 * _COPIES * count and not count % _COPIES else 1
    # Of many keys, they lie a power of two apart, so that draws which repeat from one tile to another show too.
    step = seen if copies == 1 else 1 << (int(seen) // copies).bit_length() - 1
    back = np.array([0, *1 + rng.permutation(step - 1)[: count // copies - 1]]) + step * np.arange(copies)[:, None]
    lit = seen - 1 - back.ravel()[np.arange(width) % count]
    v[...] = 0
    spikes = drawn[..., lit, np.arange(width)]
    v[..., lit, np.arange(width)] = np.copysign(1, spikes) + spikes / 16


def arrange_mask(rng: np.random.Generator, mask: np.ndarray | None) -> None:
    """Small biases, and rows that are masked at their start, at their end, here and there, or wholly."""
    if mask is None or not mask.size:
        return
    keys, rows = np.arange(mask.shape[-1]), (*mask.shape[:-1], 1)
    edge, kind = rng.integers(len(keys), size=rows), rng.permuted(np.resize(np.arange(7), rows[:-1]).ravel())
    kind = kind.reshape(rows)
    hidden = ((kind == 0) & (keys < edge)) | ((kind == 1) & (keys > edge)) | (kind == 6)
    biases = np.where(hidden, -np.inf, mask.astype(np.float32) / 8)
    scattered = ((kind == 2) | (kind == 3)) & (rng.random(mask.shape, np.float32) < 0.5) & (keys != edge)
    mask[...] = np.where(scattered, np.where(kind == 2, -np.inf, -10_000), biases)


def near_edges(rng: np.random.Generator, low: int, high: int, count: int) -> np.ndarray:
    """Lengths from `low` to `high`. The first is the highest, and half of the others lie just by the end of a tile."""
    lengths, tiles = rng.integers(low, max(high, low) + 1, count), rng.choice([16, 32, 64, 128], count)
    edges = lengths // tiles * tiles + rng.integers(-1, 2, count)
    lengths = np.where((rng.random(count) < 0.5) & (edges > 1), edges, lengths).clip(low, high)
    lengths[:1] = high
    return lengths


def shared_out(rng: np.random.Generator, total: int, count: int, most: int, least: int = 0) -> np.ndarray:
    """`count` lengths that add up to `total`. If there is room, one is as long as it may be, and one as short."""
    lengths, left = near_edges(rng, least, min(most, total), count), total
    lengths[1:2] = least
    for at in range(count):
        rest = count - at - 1
        lengths[at] = max(min(lengths[at], left - rest * least), left - rest * most)
        left -= lengths[at]
    return rng.permutation(lengths)


@dataclass(frozen=True)
class Bookkeeping(Domain):
    """Numbers that must agree with other arguments. They are drawn first and in order, so each sees those before it.

    `rule` is the kernel's shape rule. `make(rng, size, arguments)` gives the numbers, and `fault(array, arguments)`
    says what is wrong with some, if anything is.
    """

    rule: Callable[..., Any]
    make: Callable[[np.random.Generator, int, Mapping[str, Any]], Any]
    fault: Callable[[np.ndarray, Mapping[str, Any]], str | None]

    def refuses(self, dtype: np.dtype) -> bool:
        return True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        try:
            self.rule(**arguments)
        except InvalidArgument:
            return np.zeros(drawn.shape)
        return np.reshape(self.make(rng, drawn.size, arguments), drawn.shape) if drawn.size else drawn

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        if fault := self.fault(array, arguments):
            raise InvalidArgument(f"{name} {fault}")
