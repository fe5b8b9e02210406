"""Generated values of each kind."""

import hashlib
from collections.abc import Sequence
from math import prod

import numpy as np

from ...backends.device import aligned_empty
from ...backends.dtypes import format_of, is_floating, native
from ...backends.tensors import Shape
from ..files.case import Draw
from ..numerics.arithmetic import accumulator_of

_CHUNK = 1 << 20
# The terms at each end of a sum that are never thinned out, since that is where kernels lose them.
_ENDS = 8
# Each row sums to zero, and so does the product of any two.
_WALSH = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]], np.int8)
#: A factor and an offset for normal values.
_SCALED = {
    Draw.TIMES_10: (10, 0),
    Draw.TIMES_60: (60, 0),
    Draw.THOUSANDTHS: (0.001, 0),
    Draw.PLUS_300: (1, 300),
    Draw.PLUS_10000: (1, 10_000),
    Draw.MINUS_300: (1, -300),
    Draw.MINUS_10000: (1, -10_000),
}
#: The draws that only a kernel which is no polynomial needs.
NONLINEAR = (*_SCALED, Draw.EDGES, Draw.TIES, Draw.MASKED, Draw.DOMINANT)
INDEPENDENT = {Draw.RANDOM, Draw.POSITIVE, Draw.TIMES_10, Draw.TIMES_60, Draw.THOUSANDTHS}
#: Whole numbers, whose short sums are known to the last bit.
WHOLE = {Draw.EXACT, Draw.HALFWAY, Draw.HUGE}
BEYOND_DOMAIN = (Draw.SPECIAL, Draw.INFINITE, Draw.EDGES, Draw.MASKED, Draw.NAN, Draw.NANS)


def seeded(*keys: object) -> np.random.Generator:
    """A generator that depends on these keys alone: never on order, shard or worker."""
    return np.random.default_rng(int.from_bytes(hashlib.blake2b(ascii(keys).encode(), digest_size=8).digest()))


def draw(
    rng: np.random.Generator,
    kind: Draw,
    shape: Shape,
    dtypes: Sequence[np.dtype],
    longest: int = 1,
    which: int = 0,
    kinks: Sequence[float] = (),
    signalling: bool = False,
    in_half: bool = False,
) -> np.ndarray:
    """Values of `dtypes[0]` that all of `dtypes` hold, whatever their order.

    Exact values suit sums of `longest` terms; `which` tells apart tensors that are multiplied together.
    With `signalling`, some of the NaNs of `nans` are so. With `in_half`, partial sums of exact values fit the dtype.
    """
    # A huge input goes to the kernel uncopied.
    result = (aligned_empty if prod(shape) > _CHUNK else np.empty)(shape, dtypes[0])
    flat, own = result.reshape(-1), format_of(dtypes[0])
    if all(dtype.kind == "c" for dtype in dtypes):
        flat = flat.view(np.real(flat).dtype)
    floating = sorted((dtype for dtype in dtypes if is_floating(dtype)), key=lambda dtype: -format_of(dtype).bits)
    for start in range(0, flat.size, _CHUNK):
        size = min(_CHUNK, flat.size - start)
        if len(floating) < len(dtypes):
            values = _integers(rng, kind, size, dtypes, longest)
        elif kind is Draw.EXACT:
            values = _exact(rng, size, floating[-1], longest)
        else:
            values = _reals(rng, kind, size, floating, kinks)
        plain = not own.saturates or kind in BEYOND_DOMAIN
        flat[start : start + size] = values if plain else own.rounded(values)
    if kind is Draw.EXACT and len(floating) == len(dtypes) and longest > 4 ** (format_of(floating[-1]).bits - 3):
        if in_half:
            _thin(result, 4 ** (format_of(floating[-1]).bits - 3) / longest)
        else:
            _balance(rng, result, longest, which)
    if kind is Draw.NANS and len(dtypes) == len(floating) == 1 and own.width > 8:
        _plant_nans(rng, flat, signalling)
    if kind in (Draw.MASKED, Draw.DOMINANT) and len(floating) == len(dtypes) and result.size > 1:
        (_mask if kind is Draw.MASKED else _dominate)(rng, np.moveaxis(result, int(np.argmax(shape)), -1))
    return result


def zipf(rng: np.random.Generator, extent: int, shape: Shape) -> np.ndarray:
    """Indices, of which the rth in a shuffled order has a share that falls as 1/r, as words and a graph's nodes do."""
    shares = 1 / np.arange(1, max(extent, 1) + 1)
    return np.asarray(rng.choice(rng.permutation(len(shares)), shape, p=shares / shares.sum()))


def _integers(rng: np.random.Generator, kind: Draw, size: int, dtypes: Sequence[np.dtype], longest: int) -> np.ndarray:
    if any(dtype.kind == "b" for dtype in dtypes):
        # A long logical or of fair coins is always true; in exact values about half of them are.
        return rng.random(size, np.float32) < {Draw.POSITIVE: 1.0, Draw.EXACT: min(0.5, 0.7 / longest)}.get(kind, 0.5)
    if kind is Draw.TIES:
        return rng.integers(0, 3, size, np.int8)
    if len(set(dtypes)) > 1 or kind in (Draw.EXACT, Draw.POSITIVE):
        return rng.integers(1, min(8, *(format_of(each).largest for each in dtypes)) + 1, size, np.int8)
    own, held = format_of(dtypes[0]), native(np.empty(0, dtypes[0])).dtype
    if kind is Draw.SPECIAL:
        return rng.choice(np.array([own.lowest, own.largest, 0, 1], held), size)
    if kind in NONLINEAR:
        return rng.integers(max(own.lowest, -60), min(own.largest, 60) + 1, size, held)
    values = rng.integers(own.lowest, own.largest, size, held, endpoint=True)
    # Past what a float64 holds, but so far from overflow that a kernel may think one safe.
    return values >> 8 if kind is Draw.MIXED and own.width == 64 else values


def _exact(rng: np.random.Generator, size: int, dtype: np.dtype, longest: int) -> np.ndarray:
    """Whole numbers other than zero, so small that a sum of `longest` products still shows each term in `dtype`."""
    room = 2.0 ** accumulator_of(dtype).bits
    top = int(min(8, max(1, min(2.0 ** (format_of(dtype).bits - 3) / longest**0.5, room / 8 / longest) ** 0.5)))
    values = rng.integers(-top, top, size, np.int8)
    values += values >= 0
    if longest > room:
        values *= rng.random(size, np.float32) < 0.9 * room / longest
    return values


def _balance(rng: np.random.Generator, values: np.ndarray, longest: int, which: int) -> None:
    """Give signs that nearly cancel along every axis, alone or times another tensor's, where a random walk would
    leave the range in which the dtype shows one term."""
    signs = np.ones((), np.int8)
    for extent in values.shape:
        order = seeded("balance", extent).permutation(extent)
        along = _WALSH[which % 3][order % 4] * rng.choice(np.array([-1, 1], np.int8), extent // 4 + 1)[order // 4]
        signs = np.multiply.outer(signs, along)
    flips = rng.integers(0, max(values.size, 1), min(values.size // 8, 128 * prod(values.shape) // longest))
    signs.reshape(-1)[flips] *= -1
    np.multiply(np.abs(values), signs.astype(values.dtype), out=values)


def _thin(values: np.ndarray, share: float) -> None:
    """Zero all but this share of the longest axis, and its ends. Tensors that are multiplied keep the same places."""
    if values.ndim:
        rows = np.moveaxis(values, int(np.argmax(values.shape)), 0)
        dropped = seeded("thin", len(rows)).random(len(rows)) > share
        dropped[:_ENDS] = dropped[-_ENDS:] = False
        rows[dropped] = 0


def _reals(
    rng: np.random.Generator, kind: Draw, size: int, dtypes: Sequence[np.dtype], kinks: Sequence[float]
) -> np.ndarray:
    formats = [format_of(dtype) for dtype in dtypes]
    values = rng.random(size) + 0.5 if kind is Draw.POSITIVE else rng.standard_normal(size)
    if kind in _SCALED:
        values = values * _SCALED[kind][0] + _SCALED[kind][1]
    elif kind is Draw.TIES:
        values = np.rint(values).clip(-1, 2)
    elif kind is Draw.EDGES:
        values = _edges(rng, size, min(dtypes, key=lambda dtype: format_of(dtype).largest), kinks)
    elif kind is Draw.WIDE:
        # Products stay inside the accumulator's range; sums of float16 may overflow the output, as they should.
        reach = int(
            min(np.log2(each.largest) - 1.5 if each.largest < 1e5 else np.log2(each.largest) // 3 for each in formats)
        )
        values = np.ldexp(values.clip(-3.9, 3.9), rng.integers(-reach, reach + 1, size).astype(np.int32))
    elif kind is Draw.TINY:
        values *= max(each.smallest_normal for each in formats) / 4
    elif kind is Draw.HALFWAY:
        # Neighbours are 1 or 2 apart here, so that a sum with small whole numbers often lies halfway between two.
        values = np.copysign(np.rint(rng.uniform(0.5, 2, size) * 2.0 ** min(each.bits for each in formats)), values)
    elif kind is Draw.HUGE:
        # Two of these add up to just below the tie from which a sum rounds to infinity, to the tie, or to far past it.
        limits = min(formats, key=lambda each: each.largest)
        step = float(limits.ulp(np.array(limits.largest)))
        values = np.copysign(rng.choice([limits.largest, limits.largest - step, step / 2, step / 4, 1], size), values)
    elif kind is Draw.ZEROS:
        values *= rng.random(size) < 0.4
    elif kind is Draw.INFINITE:
        # Where a kernel that pads a tail by loading an end again, and weighting it 0, makes a NaN.
        values[[0, -1]] = np.inf
    elif kind is Draw.NAN:
        values[rng.choice([-1, int(rng.integers(size))])] = np.nan
    elif kind is Draw.SPECIAL:
        specials = np.array([np.nan, np.inf, -np.inf, 0.0, -0.0])
        places = rng.permutation(size)[: min(len(specials), (size + 2) // 3)]
        values[places] = rng.permutation(specials)[: len(places)]
    for dtype in dtypes if len(dtypes) > 1 else ():
        with np.errstate(over="ignore"):
            values = np.real(format_of(dtype).rounded(values))
    return values


def _edges(rng: np.random.Generator, size: int, dtype: np.dtype, kinks: Sequence[float]) -> np.ndarray:
    """Each kink with its two neighbours and the ends of the dtype's range, among values of every size that it holds."""
    limits = format_of(dtype)
    # Where exp and its square overflow and underflow, and where adding it to 1 stops showing.
    logs = np.log([limits.largest, limits.largest**0.5, limits.smallest_normal, limits.smallest, limits.roundoff])
    marks = np.abs([0, 0.5, 1, 1.5, limits.smallest_normal, *logs, *kinks])
    marks = np.real(marks[marks < limits.largest].astype(dtype)).astype(np.float64)
    steps = (limits.ulp(marks), -limits.ulp(marks * (1 - 2 * limits.roundoff)), 0)
    sizes = np.concatenate([*(marks + step for step in steps), [limits.largest, np.inf]])
    edges = np.concatenate([sizes, -sizes, [np.nan]])
    low, high = np.log2([limits.smallest, limits.largest / 2])
    anywhere = rng.choice([-1.0, 1.0], size) * np.exp2(rng.uniform(low, high, size))
    repeated = np.resize(rng.permutation(edges), max(size * 3 // 4, min(size, len(edges))))
    return rng.permutation(np.concatenate([repeated, anywhere[len(repeated) :]]))


def _plant_nans(rng: np.random.Generator, flat: np.ndarray, signalling: bool) -> None:
    """NaNs by their bits. Rounding a full payload carries into the sign, and cutting a low one off leaves infinity."""
    words = flat.view(f"u{flat.itemsize}")
    infinity, sign = int(np.array(np.inf, flat.dtype).view(words.dtype)), 1 << 8 * flat.itemsize - 1
    quiet = (infinity & -infinity) >> 1
    payloads = [0, 1, quiet - 1, quiet - 1 - int(rng.integers(quiet >> 8 | 1)), int(rng.integers(1, quiet))]
    kinds = [quiet, 0] if signalling else [quiet]
    nans = [each | infinity | kind | load for each in (0, sign) for kind in kinds for load in payloads if kind | load]
    places = rng.permutation(min(flat.size, _CHUNK))[: min(len(nans), (flat.size + 2) // 3)]
    words[places] = rng.permutation(np.array(nans, words.dtype))[: len(places)]


def _mask(rng: np.random.Generator, rows: np.ndarray) -> None:
    """Rows that are masked with −∞ at their start, at their end or here and there, but never wholly."""
    length = rows.shape[-1]
    at, kept = np.arange(length), rng.integers(length, size=(*rows.shape[:-1], 1))
    choices = [at < kept, at > kept, (rng.random(rows.shape) < 0.5) & (at != kept)]
    rows[np.choose(rng.integers(3, size=kept.shape), choices)] = -np.inf


def _dominate(rng: np.random.Generator, rows: np.ndarray) -> None:
    """One large value in each row: at each end, then round the edges of tiles. A long sum hides any other term."""
    length = rows.shape[-1]
    edges = [0, length - 1]
    for bits in range(3, length.bit_length()):
        last = (length - 1) >> bits << bits
        edges += [(1 << bits) - 1, 1 << bits, last - 1, last]
    places = np.resize([at for at in dict.fromkeys(edges) if 0 <= at < length], (*rows.shape[:-1], 1))
    np.put_along_axis(rows, places, 16 + 4 * length**0.5 * rng.random(places.shape), axis=-1)
