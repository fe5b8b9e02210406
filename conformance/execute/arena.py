"""A case's memory on a device: inputs and outputs between guard bands, and the checks that go with them."""

import ctypes
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from operator import index
from typing import Any

import numpy as np

from ...backends.device import HOST, Device
from ..inputs.views import Stride
from .findings import Cause, Clue, Finding, Sign

GUARD_BYTES = 4096
# PHI's allocators align at least this well, so a kernel may rely on it.
_ALIGNMENT = 64
#: All-ones bytes are NaN or -1. The other poison is an ordinary number in every dtype, so that adding to it shows.
POISONS = (0xFF, 0x41)
_BANDS = {poison: bytes([poison]) * GUARD_BYTES for poison in POISONS}


def _aligned(nbytes: int) -> tuple[np.ndarray, int]:
    """A buffer, and its address."""
    raw = np.empty(nbytes + _ALIGNMENT, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(raw.data))
    skip = -address % _ALIGNMENT
    return raw[skip : skip + nbytes], address + skip


@dataclass
class _Band:
    """`nbytes` of a buffer between two guard bands."""

    buffer: Any
    nbytes: int
    #: The address of the first byte after the leading band.
    start: int
    #: What the buffer held before the call; kept for inputs.
    image: np.ndarray | None = None
    array: Any = None
    layout: object = None


class Arena:
    """Buffers keep their addresses from call to call, which exposes a kernel that remembers what they held."""

    def __init__(self, device: Device, lean: bool) -> None:
        self._device, self._lean = device, lean
        self._poison = POISONS[0]
        self._inputs: dict[str, _Band] = {}
        self._outputs: list[_Band] = []
        self._allocated = 0
        self._bare: dict[str, tuple[Any, np.ndarray, int]] = {}
        self._bare_outputs: list[Any] = []
        self._placed: dict[str, np.ndarray] = {}

    def begin(self, poison: int) -> None:
        self._poison, self._allocated = poison, 0
        self._bare, self._bare_outputs, self._placed = {}, [], {}

    def _fill(self, band: _Band | None, image: np.ndarray) -> _Band:
        device, nbytes = self._device, len(image) - 2 * GUARD_BYTES
        if band is not None and band.nbytes == nbytes:
            device.write(band.buffer, image)
            return band
        if device is HOST:
            buffer, address = _aligned(len(image))
            buffer[...] = image
            return _Band(buffer, nbytes, address + GUARD_BYTES)
        buffer = device.upload(image.copy())
        span = device.span(buffer)
        return _Band(buffer, nbytes, span[0] + GUARD_BYTES if span else 0)

    def place(self, name: str, array: np.ndarray, stride: Stride = Stride.CONTIGUOUS) -> Any:
        """An input on the device."""
        self._placed[name] = array
        if self._lean or not self._device.guards:
            uploaded = self._device.upload(array if self._lean else np.array(array, order="C"))
            self._bare[name] = (uploaded, array, _digest(array))
            return uploaded
        offset, strides, nbytes = stride.of(array)
        image = np.empty(nbytes + 2 * GUARD_BYTES, np.uint8)
        image.fill(self._poison)
        layout = (GUARD_BYTES + offset, array.shape, array.dtype, strides)
        HOST.view(image, *layout)[...] = array
        band = self._inputs[name] = self._fill(self._inputs.get(name), image)
        if band.layout != layout or tuple(band.array.shape) != array.shape:
            band.array, band.layout = self._device.view(band.buffer, *layout), layout
        band.image = image
        return band.array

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
        at, self._allocated = self._allocated, self._allocated + 1
        previous = self._outputs[at] if at < len(self._outputs) else None
        size = nbytes + 2 * GUARD_BYTES
        # The host fills its buffer in place, so that a huge output is not held twice.
        image = np.ndarray(size, np.uint8, _BANDS[self._poison], strides=(0,))
        band = self._fill(previous, image if self._device is HOST else image.copy())
        self._outputs[at : at + 1] = [band]
        return self._device.view(band.buffer, GUARD_BYTES, shape, dtype)

    def home(self, array: Any) -> int | None:
        """Which of this call's allocations holds an array, if any."""
        if not self._device.guards:
            return next((at for at, each in enumerate(self._bare_outputs) if array is each), None)
        span = self._device.span(array)
        bands = enumerate(self._outputs[: self._allocated] if span else ())
        return next((at for at, band in bands if span and band.start <= span[0] < band.start + band.nbytes), None)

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
        """What was written into the bands. A write that reaches far into one may have gone on beyond it."""
        for side, guard in (("past", now[GUARD_BYTES + band.nbytes :]), ("before", now[:GUARD_BYTES])):
            if guard.tobytes() != _BANDS[self._poison]:
                changed = np.flatnonzero((guard if side == "past" else guard[::-1]) != self._poison)
                reach = int(changed[-1]) + 1
                beyond = reach > GUARD_BYTES // 2
                return Finding.of(
                    Cause.MEMORY, Sign.OVERRUN_FAR if beyond else Sign.OVERRUN, reach, side, name, taints=beyond
                )
        return None

    def _name(self, band: _Band, outputs: Mapping[str, Any]) -> str:
        spans = {name: self._device.span(array) for name, array in outputs.items()}
        inside = (name for name, span in spans.items() if span and band.start <= span[0] <= band.start + band.nbytes)
        return next(inside, "")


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
