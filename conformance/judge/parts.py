"""One real array of an output against its bound, a block at a time."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from pathlib import Path

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import Shape
from ..files.case import Tolerance
from ..spec.terms import Block, blocks
from .bound import Bound, Window, within
from .diagnosis import Sample

# Windows of outputs up to this many elements are kept between runs: 32 bytes each.
_KEPT_ELEMENTS = 1 << 21
_SAMPLES = 48


@dataclass(frozen=True)
class Comparison:
    off: int = 0
    #: The worst wrong elements, worst first.
    samples: tuple[Sample, ...] = ()
    #: Where zeros would pass as well: the widest bound of an element that is not zero, and its size.
    vacuous: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """A real output, or the real or imaginary part of a complex one, and what it must be."""

    #: "", ".real" or ".imag"
    suffix: str
    bound: Bound
    #: Its values are only moved, so they must keep every bit, but for a NaN's payload.
    verbatim: bool = False
    written: np.ndarray | None = None
    #: The same output before the written inputs were rounded.
    unrounded: np.ndarray | None = None
    tolerance: Tolerance | None = None
    #: A file through which processes that judge the same output share its windows.
    store: Path | None = None

    def of(self, values: np.ndarray) -> np.ndarray:
        values = np.imag(values) if self.suffix == ".imag" else np.real(values) if self.suffix else values
        return values.reshape(self.bound.shape)

    def window(self, block: Block) -> Window:
        window = self.bound.window(block)
        if self.written is None:
            return window
        written = self.of(self.written)[block]
        if not is_floating(self.bound.dtype):
            return replace(window, value=written)
        bound = 2 * window.bound
        if self.unrounded is not None:
            bound = bound + np.nan_to_num(np.abs(self.of(self.unrounded)[block] - window.value), posinf=0)
        value = written.astype(np.float64)
        if self.tolerance is not None:
            bound = np.where(np.isfinite(value), self.tolerance.atol + self.tolerance.rtol * np.abs(value), 0.0)
        return replace(window, value=value, rest=0.0, bound=bound)

    @cached_property
    def _kept(self) -> list[tuple[Block, Window]]:
        return [(block, self.window(block)) for block in blocks(self.bound.shape)]

    def windows(self) -> Iterator[tuple[Block, Window]]:
        computed = ((block, self.window(block)) for block in blocks(self.bound.shape))
        if self.store is not None:
            return _through(self.store, computed)
        return iter(self._kept) if prod(self.bound.shape) <= _KEPT_ELEMENTS else computed

    def compare(self, whole: np.ndarray, block: Block, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """Which elements of one block are right, and the error of each."""
        got, copied = whole[block], self.bound.terms and self.bound.terms.copied
        if is_floating(got.dtype):
            right, error = within(got, window, self.bound.dtype)
            if self.verbatim and copied is not None and not self.tolerance:
                right &= (got != 0) | (np.signbit(got) == np.signbit(copied[block]))
            return right, error
        got = got.view(np.uint8) if got.dtype.kind == "b" else got
        right = (got == window.value) | np.isinf(window.bound)
        return right, np.where(right, 0, np.maximum(np.abs(got.astype(np.float64) - window.value), 1))

    def against(self, values: np.ndarray) -> Comparison:
        got, copied = self.of(values), self.bound.terms and self.bound.terms.copied
        if copied is not None and self.written is None and copied.dtype == got.dtype:
            bits = f"u{got.itemsize}"
            if all((got[at].view(bits) == copied[at].view(bits)).all() for at in blocks(got.shape, 1 << 20)):
                return Comparison()
        off, samples, widest = 0, [], (0.0, 0.0) if is_floating(got.dtype) and not self.tolerance else None
        for block, window in self.windows():
            right, error = self.compare(got, block, window)
            if not right.all():
                off += right.size - int(np.count_nonzero(right))
                samples = sorted(samples + _samples(got, block, window, right, error), key=lambda each: -each.share)
                del samples[_SAMPLES:]
            widest = widest and _vacuous(window, widest)
        return Comparison(off, tuple(samples), widest)

    def wrong(self, values: np.ndarray) -> np.ndarray:
        got, right = self.of(values), np.empty(self.bound.shape, bool)
        for block, window in self.windows():
            right[block] = self.compare(got, block, window)[0]
        return ~right

    def agrees_with_reference(self, values: np.ndarray, index: Shape) -> bool:
        """Whether an element that is not as written is what the reference gives."""
        block = tuple(slice(at, at + 1) for at in index)
        return self.tolerance is None and bool(self.compare(self.of(values), block, self.bound.window(block))[0].all())


def _vacuous(window: Window, widest: tuple[float, float]) -> tuple[float, float] | None:
    size, bound = np.broadcast_arrays(np.abs(window.value), window.bound)
    if not (size <= bound).all():
        return None
    bound = np.where((size > 0) & np.isfinite(size), bound, 0.0)
    return max(widest, (float(bound.max()), float(size.flat[bound.argmax()])))


def _through(store: Path, windows: Iterator[tuple[Block, Window]]) -> Iterator[tuple[Block, Window]]:
    """Read the windows from `store`, a file in this run's private folder, or write them there as they are computed."""
    if store.exists():
        with store.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)
        return
    partial = store.with_suffix(".partial")
    with partial.open("wb") as file:
        for window in windows:
            pickle.dump(window, file, protocol=5)
            yield window
    partial.rename(store)


def _samples(got: np.ndarray, block: Block, window: Window, right: np.ndarray, error: np.ndarray) -> list[Sample]:
    """The worst wrong elements of a block."""
    bound, magnitude = np.broadcast_to(window.bound, right.shape), np.broadcast_to(window.magnitude, right.shape)
    # Where the bound is 0, the largest error is the worst.
    share = np.where(right, -1.0, np.nan_to_num(error / np.maximum(bound, 1e-150), nan=np.inf, posinf=np.inf))
    values = got[block].view(np.uint8) if got.dtype.kind == "b" else got[block]
    samples = []
    for flat in np.argsort(-share, axis=None, kind="stable")[: min(_SAMPLES, right.size - np.count_nonzero(right))]:
        at = np.unravel_index(flat, right.shape)
        index = tuple(int(inner) + part.start for inner, part in zip(at, block, strict=True))
        numbers = (values[at].item(), window.value[at].item(), float(bound[at]), float(magnitude[at]), float(share[at]))
        samples.append(Sample(index, *numbers))
    return samples
