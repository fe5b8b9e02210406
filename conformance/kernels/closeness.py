"""Kernels that tell whether two tensors agree, or step one toward the other."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..language import *
from .rows import lone

_COMPARED = (*REAL, "int32", "int64", "bool")


def _closeness(x: Value, y: Value, rtol: Value, atol: Value, equal_nan: bool) -> tuple[np.ndarray, np.ndarray]:
    """Where x is close to y, and where a rounding may decide that."""
    floating = format_of(x.array.dtype).floating
    work = np.finfo(x.array.dtype if x.array.dtype.kind == "c" else np.float32 if x.array.itemsize < 8 else np.float64)
    a, b = (each.numbers if floating else each.numbers.astype(np.float64) for each in (x, y))
    gap, limit = np.abs(a - b), float(atol.numbers) + float(rtol.numbers) * np.abs(b)
    margin = 4 * float(work.eps) * limit + 2 * float(work.smallest_subnormal) * (limit > 0)
    if not floating:
        # Each integer may be converted to floating point first.
        margin += sum(np.abs(each) * work.eps * (np.abs(each) * work.eps >= 2) for each in (a, b))
    same = (x.numbers == y.numbers) | (equal_nan & np.isnan(a) & np.isnan(b))
    apart = np.isfinite(a) & np.isfinite(b) & ~same
    doubtful = (np.abs(gap - limit) <= margin) | (np.maximum(np.abs(b), limit) > work.max)
    return np.asarray(same | (apart & (gap <= limit) & (gap > 0))), np.asarray(apart & doubtful)


def _unless(doubtful: Any, truths: Any) -> Value | Claim:
    if not np.any(doubtful):
        return verbatim(np.asarray(truths))
    return Valid(truths, Holds("it must tell whether x is close to y", lambda out: doubtful | (out == truths)))


def _shift(x: np.ndarray, y: np.ndarray, distances: Any, rng: np.random.Generator) -> None:
    """Puts x this far from y, either way. As drawn, no element would be close."""
    turns = [1, -1, *[1j, 0.6 - 0.8j] * (x.dtype.kind == "c")]
    steps = distances * rng.choice(turns, x.shape)
    x[...] = y + (steps if format_of(x.dtype).floating else steps.astype(x.dtype))


def _limits(y: np.ndarray, rtol: float, atol: float) -> np.ndarray:
    return atol + rtol * np.abs(y.astype(np.complex128))


def _round_the_limit(x: np.ndarray, y: np.ndarray, rtol: float, atol: float, rng: np.random.Generator) -> None:
    _shift(x, y, _limits(y, rtol, atol) * rng.choice([0, 0.5, 0.9, 0.99, 1.01, 1.1, 2, 1e3], x.shape), rng)


def _needle(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    """True at one place that is easily missed, or nowhere."""
    row = np.zeros((1, int(np.prod(shape))), bool)
    if row.size:
        lone(True)(row, rng)
    return row.reshape(shape)


def _spoil(x: np.ndarray, needle: np.ndarray, rng: np.random.Generator) -> None:
    """Flips the lowest bit, or for integers at times a high one."""
    high = x.dtype.kind == "i" and rng.random() < 0.5
    x.view(f"u{x.itemsize}")[needle] ^= 1 << (8 * x.itemsize - 2) * high


def _within_the_limit(x: np.ndarray, y: np.ndarray, rtol: float, atol: float, rng: np.random.Generator) -> None:
    needle, floating = _needle(x.shape, rng), format_of(x.dtype).floating
    _shift(x, y, _limits(y, rtol, atol) * np.where(needle, 1.5, rng.choice([0, 0.2, 0.4], x.shape)), rng)
    if not floating:
        _spoil(x, needle, rng)
    elif rng.random() < 0.3:
        both = _needle(x.shape, rng)
        x[both] = y[both] = np.nan


def _all_but_one(x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> None:
    if x.size == y.size:
        x[...] = y.reshape(x.shape)
        _spoil(x, _needle(x.shape, rng) & (x.shape == y.shape), rng)


_TOLERANCES: dict[str, Any] = {"rtol": tries(0.0, 1e-10, 0.25), "atol": tries(0.0, 0.125, 2.5)}
_EACH = Family(lambda x: dict.fromkeys(("y", "out"), x.shape), *of_any_rank("x"), arrange=_round_the_limit)
_ALL = Family(lambda x: {"y": x.shape, "out": ()}, *of_any_rank("x"), arrange=_within_the_limit)


@kernel(_EACH, REAL + COMPLEX, out="bool", **_TOLERANCES)
def isclose(x: Value, y: Value, rtol: Scalar = 1e-5, atol: Scalar = 1e-8, equal_nan: bool = False) -> Value | Claim:
    """Whether |x − y| ≤ atol + rtol·|y|. Within a rounding of that limit, either answer is right.

    An infinity is close only to itself. A NaN is close to nothing, or with `equal_nan` to another NaN.
    """
    close, doubtful = _closeness(x, y, rtol, atol, equal_nan)
    return _unless(doubtful, close)


@kernel(_ALL, _COMPARED, out="bool", **_TOLERANCES)
def allclose(x: Value, y: Value, rtol: Scalar = 1e-5, atol: Scalar = 1e-8, equal_nan: bool = False) -> Value | Claim:
    """Whether `isclose` holds everywhere, as a tensor of rank 0."""
    close, doubtful = _closeness(x, y, rtol, atol, equal_nan)
    return _unless(doubtful.any() and (close | doubtful).all(), close.all())


_PAIRS = {
    Role.MAIN: [("n", "n"), ("m n", "m n")],
    Role.VARIANT: [("a b c d", "a b c d")],
    Role.CORNER: [("", ""), ("2 3", "3 2"), ("n", "1 n"), ("", "1"), ("m n", "n"), ("0 2", "0 3")],
}
_EQUAL = Family(
    lambda y: {"y": y.shape, "out": ()},
    *(Form({"x": x, "y": y}, role=role) for role in _PAIRS for x, y in _PAIRS[role]),
    arrange=_all_but_one,
)


@kernel(_EQUAL, _COMPARED, out="bool")
def equal_all(x: Value, y: Value) -> Value:
    """Whether x and y have one shape and `equal` holds everywhere, as a tensor of rank 0."""
    return verbatim(np.asarray(x.shape == y.shape and (x.numbers == y.numbers).all()))


def _stepped(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The bits of a magnitude count up with it."""
    bits = np.where(x == 0, np.copysign(x, y), x).view(f"i{x.itemsize}")
    outward = (x == 0) | ((x < y) == (x > 0))
    neighbour = (bits + np.where(outward, 1, -1)).astype(bits.dtype).view(x.dtype)
    return np.where(np.isnan(x), x, np.where((x == y) | np.isnan(y), y, neighbour))


@kernel(Broadcasting(), REAL)
def nextafter(x: Value, y: Value) -> Value:
    """The number of the dtype that is next to x, toward y. It is y if the two are equal, and NaN if either is."""
    return exactly(_stepped, x, y)


class _Classes(Domain):
    """So few that about half of the rows are right. A few differ from others only past int32."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return rng.integers(arguments["out"].shape[-1] + 2, size=drawn.shape) + 2**32 * (rng.random(drawn.shape) < 0.1)

    def check(self, name: str, array: Any, arguments: Mapping[str, Any]) -> None:
        if name == "label" and (array < 0).any():
            raise InvalidArgument(f"label has the class {array.min()}; none may be negative")


_CLASSES = (_Classes(), "int64")
_SCORES: dict[str, Any] = {"accuracy": "float32", "correct": "int32", "total": "int32"}


@kernel(
    "n k, n k, n 1 -> , , ", REAL, "accuracy correct total", out=UNREAD, indices=_CLASSES, label=_CLASSES, **_SCORES
)
def accuracy(out: Value, indices: Value, label: Value) -> tuple[Value, Value, Value]:
    """The share of the rows of indices that hold their label, or 0 of no rows; the count of those; and that of all.

    out and indices are what `topk` gave.
    """
    correct, total = np.isin(np.arange(label.size), np.nonzero(indices.array == label.array)[0]).sum(), label.size
    return about(correct / max(total, 1)), verbatim(np.array(correct)), verbatim(np.array(total))
