"""A case's memory on a device: inputs and outputs between guard bands, and the checks that go with them."""

import threading
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from operator import index
from typing import Any

import numpy as np

from ...backends.device import HELD, HOST
from ...backends.protocol import Backend
from ..claims.findings import Cause, Clue, Finding, Sign
from ..inputs.views import Stride
from .returned import owner

GUARD_BYTES = 4096
#: Arrays start on such a boundary, as they do from PHI's allocators, unless a call gives them an offset.
BOUNDARY = 64
#: All-ones bytes are NaN or -1. The other poison is an ordinary number in every dtype, so that adding to it shows.
POISONS = (0xFF, 0x41)
_BANDS = {poison: bytes([poison]) * GUARD_BYTES for poison in POISONS}


def allocation(at: int) -> str:
    """The name of what a call's `ctx.empty` returns, counted from 0."""
    return f"ctx.empty #{at + 1}"


@dataclass
class _Band:
    """`nbytes` of a buffer, from `lead` on, between two guard bands."""

    buffer: Any
    address: int
    size: int
    lead: int = 0
    nbytes: int = 0
    #: What the buffer held before the call; kept for inputs.
    image: np.ndarray | None = None
    array: Any = None
    layout: object = None

    @property
    def start(self) -> int:
        return self.address + self.lead


class Arena:
    """Buffers keep their addresses from call to call, which exposes a kernel that remembers what they held."""

    def __init__(self, backend: Backend, lean: bool, copied: Collection[str] = ()) -> None:
        """A `lean` one keeps digests of the inputs and no images, and gives guard bands only to those `copied`."""
        self._copied = copied
        self._device, self._upload, self._lean = backend.device, backend.upload, lean
        self._boundary = max(backend.alignment, BOUNDARY)
        self._poison = POISONS[0]
        self._offsets: Mapping[str, int] = {}
        self._inputs: dict[str, _Band] = {}
        self._outputs: list[_Band] = []
        self._allocated, self._allocating = 0, threading.Lock()
        self._bare: dict[str, tuple[Any, np.ndarray, int]] = {}
        self._bare_outputs: list[Any] = []
        self._placed: dict[str, np.ndarray] = {}

    def begin(self, poison: int, offsets: Mapping[str, int]) -> None:
        self._poison, self._offsets, self._allocated = poison, offsets, 0
        self._bare, self._bare_outputs, self._placed = {}, [], {}

    def _band(self, band: _Band | None, name: str, nbytes: int, itemsize: int) -> _Band:
        """The old band if it has room, and not far too much."""
        size = nbytes + 2 * GUARD_BYTES + self._boundary + self._device.padding
        if band is None or not size <= band.size <= 4 * size:
            # A small buffer has room for the same shape in a wider dtype.
            size += min(3 * nbytes, 2 * GUARD_BYTES)
            buffer = self._device.empty((size,), np.dtype(np.uint8))
            band = _Band(buffer, (self._device.span(buffer) or [0])[0], size)
        offset = self._offsets.get(name, 0)
        band.lead = GUARD_BYTES + (offset + -offset % itemsize - band.address) % self._boundary
        band.nbytes = nbytes
        return band

    def place(self, name: str, array: np.ndarray, stride: Stride = Stride.CONTIGUOUS) -> Any:
        """An input on the device."""
        self._placed[name] = array
        if self._lean or not self._device.guards:
            if self._device.guards and owner(name) in self._copied and array.size:
                uploaded = self._between_bands(name, array)
            else:
                uploaded = self._upload(
                    array if self._lean and owner(name) not in self._copied else np.array(array, order="C")
                )
            self._bare[name] = (uploaded, array, _digest(array))
            return uploaded
        offset, strides, nbytes = stride.of(array)
        band = self._inputs[name] = self._band(self._inputs.get(name), name, nbytes, array.itemsize)
        band.image = np.empty(band.size, np.uint8)
        band.image.fill(self._poison)
        layout = (band.lead + offset, array.shape, array.dtype, strides)
        HOST.view(band.image, *layout)[...] = array
        self._device.write(band.buffer, band.image)
        if band.layout != layout or tuple(band.array.shape) != array.shape:
            band.array, band.layout = self._device.view(band.buffer, *layout), layout
        return band.array

    def _between_bands(self, name: str, array: np.ndarray) -> Any:
        band = self._inputs[name] = self._band(self._inputs.get(name), name, array.nbytes, array.itemsize)
        guard, data = (
            np.full(GUARD_BYTES, self._poison, np.uint8),
            np.ascontiguousarray(array).reshape(-1).view(np.uint8),
        )
        past = band.lead + band.nbytes + self._device.padding
        for start, part in ((band.lead - GUARD_BYTES, guard), (band.lead, data), (past, guard)):
            self._device.write(self._device.view(band.buffer, start, part.shape, part.dtype), part)
        return self._device.view(band.buffer, band.lead, array.shape, array.dtype)

    def empty(self, shape: Any, dtype: Any) -> Any:
        """`ctx.empty` under test."""
        shape = tuple(map(index, shape)) if np.iterable(shape) else (index(shape),)
        dtype = self._device.numpy_dtype(dtype)
        if min(shape, default=0) < 0:
            raise ValueError(f"ctx.empty was given the negative shape {shape}")
        nbytes = prod(shape) * dtype.itemsize
        if not self._device.guards:
            self._bare_outputs.append(
                self._device.upload(np.full(nbytes, self._poison, np.uint8).view(dtype).reshape(shape))
            )
            return self._bare_outputs[-1]
        # A kernel's own threads may allocate at once.
        with self._allocating:
            at, self._allocated = self._allocated, self._allocated + 1
            previous = self._outputs[at] if at < len(self._outputs) else None
            previous = None if previous and previous.start in HELD else previous
            band = self._band(previous, allocation(at), nbytes, dtype.itemsize)
            self._outputs[at : at + 1] = [band]
        if self._device is HOST:
            band.buffer.fill(self._poison)
        else:
            self._device.write(band.buffer, np.full(band.size, self._poison, np.uint8))
        return self._device.view(band.buffer, band.lead, shape, dtype)

    def home(self, array: Any) -> int | None:
        """Which of this call's allocations holds an array, if any."""
        if not self._device.guards:
            return next((at for at, each in enumerate(self._bare_outputs) if array is each), None)
        span = self._device.span(array)
        bands = enumerate(self._outputs[: self._allocated] if span else ())
        return next((at for at, band in bands if span and band.start <= span[0] < band.start + band.nbytes), None)

    def holds_only(self, array: Any, values: np.ndarray, offset: int, strides: Sequence[int]) -> bool:
        """Whether an array's allocation has these values from this byte on, at these strides, and poison elsewhere."""
        if not self._device.guards or len(strides) != values.ndim:
            return True
        steps, at = tuple(each * values.itemsize for each in strides), self.home(array)
        last = offset + sum((extent - 1) * step for extent, step in zip(values.shape, steps, strict=True))
        if at is None or last + values.itemsize > (band := self._outputs[at]).nbytes:
            return False
        image = np.full(band.nbytes, self._poison, np.uint8)
        HOST.view(image, offset, values.shape, values.dtype, steps)[...] = values
        return _equal(self._device.download(band.buffer)[band.lead : band.lead + band.nbytes], image)

    def damage(self, outputs: Mapping[str, Any], taken: set[str]) -> Iterator[Finding]:
        """Writes outside the outputs. The inputs in `taken` have become outputs, so they may change."""
        for band in self._outputs[: self._allocated]:
            now = self._device.download(band.buffer)
            if self._overrun(band, now, ""):
                name = self._name(band, outputs)
                overrun = self._overrun(band, now, name or "scratch memory")
                assert overrun is not None
                yield overrun if name else overrun.noting(Clue(Sign.SCRATCH, band.nbytes))
        for name, array in self._placed.items():
            if name in self._bare:
                uploaded, _, digest = self._bare[name]
                if band := self._inputs.get(name):
                    yield from filter(
                        None, [self._overrun(band, self._device.download(band.buffer), f"{name}, an input")]
                    )
                if name not in taken and _digest(self._device.download(uploaded)) != digest:
                    yield Finding.of(Cause.MEMORY, Sign.MODIFIED, name)
                continue
            band = self._inputs[name]
            now = self._device.download(band.buffer)
            assert band.image is not None
            if tuple(band.array.shape) != array.shape:
                yield Finding.of(Cause.MEMORY, Sign.RESHAPED, name, tuple(band.array.shape))
            if _equal(now, band.image):
                continue
            if overrun := self._overrun(band, now, f"{name}, an input"):
                yield overrun
            elif name not in taken:
                yield Finding(Cause.MEMORY, (_first_change(name, band, now),))

    def _overrun(self, band: _Band, now: np.ndarray, name: str) -> Finding | None:
        """What was written into the bands."""
        past, before = band.lead + band.nbytes + self._device.padding, band.lead - GUARD_BYTES
        for side, guard in (("past", now[past : past + GUARD_BYTES]), ("before", now[before : band.lead])):
            if guard.tobytes() != _BANDS[self._poison]:
                changed = np.flatnonzero((guard if side == "past" else guard[::-1]) != self._poison)
                return written_outside(name, side, int(changed[-1]) + 1)
        return None

    def _name(self, band: _Band, outputs: Mapping[str, Any]) -> str:
        spans = {name: self._device.span(array) for name, array in outputs.items()}
        inside = (name for name, span in spans.items() if span and band.start <= span[0] <= band.start + band.nbytes)
        return next(inside, "")


def written_outside(name: str, side: str, reach: int) -> Finding:
    """A write that reaches far into a band may have gone on beyond it."""
    beyond = reach > GUARD_BYTES // 2
    return Finding.of(Cause.MEMORY, Sign.OVERRUN_FAR if beyond else Sign.OVERRUN, reach, side, name, taints=beyond)


def _equal(left: np.ndarray, right: np.ndarray) -> bool:
    return left.tobytes() == right.tobytes() if len(left) < 1 << 16 else bool((left == right).all())


def _digest(array: np.ndarray) -> int:
    return zlib.crc32(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def _first_change(name: str, band: _Band, now: np.ndarray) -> Clue:
    assert band.image is not None
    offset, shape, dtype, strides = band.layout  # type: ignore
    before, after = (
        HOST.view(each, offset, shape, np.dtype(f"V{dtype.itemsize}"), strides) for each in (band.image, now)
    )
    changed = np.argwhere(before != after)
    if not len(changed):
        return Clue(Sign.MODIFIED_BETWEEN, name)
    return Clue(Sign.MODIFIED_AT, name, len(changed), before.size, changed[0].tolist() or "")
