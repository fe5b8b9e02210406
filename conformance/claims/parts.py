"""One real array of an output against its bound, a block at a time."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from pathlib import Path

import numpy as np

from ...backends.dtypes import format_of, is_floating, native
from ...backends.tensors import Shape
from ..numerics.bound import Bound, SumBound, Window, within
from ..numerics.glance import surely_right
from ..numerics.terms import Block, blocks
from .diagnosis import Sample

# Windows of outputs up to this many elements are kept between runs: 32 bytes each.
_KEPT_ELEMENTS = 1 << 21
_SAMPLES = 48


@dataclass(frozen=True)
class Tolerance:
    rtol: float = 0.0
    atol: float = 0.0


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
    def _kept(self) -> dict[Shape, Window]:
        return {}

    def _window(self, block: Block) -> Window:
        corner = tuple(part.start for part in block)
        window = self._kept.get(corner) or self.window(block)
        if prod(self.bound.shape) <= _KEPT_ELEMENTS:
            self._kept[corner] = window
        return window

    def windows(self) -> Iterator[tuple[Block, Window]]:
        if self.store is not None:
            return _through(self.store, ((block, self.window(block)) for block in blocks(self.bound.shape)))
        return ((block, self._window(block)) for block in blocks(self.bound.shape))

    def compare(self, whole: np.ndarray, block: Block, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """Which elements of one block are right, and the error of each."""
        got, copied = whole[block], self.bound.terms and self.bound.terms.copied
        if is_floating(got.dtype):
            right, error = within(got, window, self.bound.dtype)
            if isinstance(self.bound, SumBound) and self.written is None and not right.all():
                self.bound.reconsider(block, window, error, right)
            if self.verbatim and copied is not None and not self.tolerance:
                right &= (got != 0) | (np.signbit(got) == np.signbit(copied[block]))
            return right, error
        got, value = got.view(np.uint8) if got.dtype.kind == "b" else native(got), native(window.value)
        right = (got == value) | np.isinf(window.bound)
        return right, np.where(right, 0, np.maximum(np.abs(got.astype(np.float64) - value), 1))

    def _is_a_copy(self, got: np.ndarray) -> bool:
        copied, bits = self.bound.terms and self.bound.terms.copied, f"u{got.itemsize}"
        if copied is None or self.written is not None or copied.dtype != got.dtype:
            return False
        return all((got[at].view(bits) == copied[at].view(bits)).all() for at in blocks(got.shape, 1 << 20))

    def _at_a_glance(self, got: np.ndarray, block: Block) -> bool:
        plain = self.written is None and not self.verbatim and is_floating(got.dtype)
        plain = plain and not format_of(got.dtype).saturates
        return plain and bool(surely_right(got[block], self.bound, block).all())

    def admits(self, values: np.ndarray) -> bool:
        got = self.of(values)
        return self._is_a_copy(got) or all(
            self._at_a_glance(got, block) or self.compare(got, block, self._window(block))[0].all()
            for block in blocks(got.shape)
        )

    def against(self, values: np.ndarray) -> Comparison:
        got = self.of(values)
        if self._is_a_copy(got):
            return Comparison()
        off, samples, widest = 0, [], (0.0, 0.0) if is_floating(got.dtype) and not self.tolerance else None
        for block, window in self.windows() if self.store else ((block, None) for block in blocks(got.shape)):
            if not (window or widest or off) and self._at_a_glance(got, block):
                continue
            window = window or self._window(block)
            right, error = self.compare(got, block, window)
            if not right.all():
                off += right.size - int(np.count_nonzero(right))
                least = samples[-1].share if len(samples) == _SAMPLES else -1.0
                samples += _samples(got, block, window, right, error, least)
                samples = sorted(samples, key=lambda each: -each.share)[:_SAMPLES]
            widest = widest and _vacuous(window, widest)
        return Comparison(off, tuple(samples), widest)

    def cancels(self) -> bool:
        bound = self.bound
        return isinstance(bound, SumBound) and all(bound.cancels(block, window) for block, window in self.windows())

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
    size = np.abs(window.value)
    if not (size <= window.bound).all():
        return None
    bound = np.where((size > 0) & np.isfinite(size), window.bound, 0.0)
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


def _samples(
    got: np.ndarray, block: Block, window: Window, right: np.ndarray, error: np.ndarray, least: float
) -> list[Sample]:
    """The worst wrong elements of a block, of those that take more than the `least` share of their bound."""
    bound, magnitude = np.broadcast_to(window.bound, right.shape), np.broadcast_to(window.magnitude, right.shape)
    # Where the bound is 0, the largest error is the worst.
    share = np.fmin(error / np.maximum(bound, 1e-150), np.inf)
    flat = np.flatnonzero(~right & (share > least))
    shares = share.reshape(-1)[flat]
    if len(flat) > _SAMPLES:
        worst = shares >= np.partition(shares, -_SAMPLES)[-_SAMPLES]
        flat, shares = flat[worst], shares[worst]
    at = np.unravel_index(flat[np.argsort(-shares, kind="stable")[:_SAMPLES]], right.shape)
    values = got[block].view(np.uint8) if got.dtype.kind == "b" else got[block]
    indices = zip(*((inner + part.start).tolist() for inner, part in zip(at, block, strict=True)), strict=True)
    reals = (each[at].astype(np.float64).tolist() for each in (bound, magnitude, share))
    return list(map(Sample, indices, values[at].tolist(), window.value[at].tolist(), *reals))
