"""A case's memory on a device: inputs and outputs between guard bands, and the checks that go with them."""

import ctypes
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from math import prod
from operator import index
from typing import Any

import numpy as np

from ...backends.device import HOST, Device
from ...backends.tensors import Shape
from .findings import Cause, Finding

GUARD_BYTES = 4096
# PHI's allocators align at least this well, so a kernel may rely on it.
_ALIGNMENT = 64
#: All-ones bytes are NaN or -1. The other poison is an ordinary number in every dtype, so that adding to it shows.
POISONS = (0xFF, 0x41)
_BANDS = {poison: bytes([poison]) * GUARD_BYTES for poison in POISONS}


class Stride(Enum):
    """How a dense input lies in memory."""

    CONTIGUOUS = "contiguous"
    TRANSPOSED = "transposed"
    STEPPED = "stepped"
    REVERSED = "reversed"
    #: Rows are contiguous but not adjacent, as in `a[:, :n]`.
    PADDED = "padded"
    PADDED_TRANSPOSED = "padded and transposed"
    #: Only the last two axes change places, and only the first runs backwards.
    SWAPPED = "partly transposed"
    FLIPPED = "reversed along the first axis"
    #: The host array's own zero strides are kept.
    BROADCAST = "stride-0"

    def of(self, array: np.ndarray) -> tuple[int, Shape | None, int]:
        """The offset of the first element, the strides, and the bytes in all."""
        if self is Stride.CONTIGUOUS or array.size == 0 or array.ndim == 0:
            return 0, None, array.nbytes
        inner_first = list(range(array.ndim))
        if self not in (Stride.TRANSPOSED, Stride.PADDED_TRANSPOSED):
            inner_first.reverse()
        if self is Stride.SWAPPED:
            inner_first[:2] = inner_first[1::-1]
        padding = {Stride.STEPPED: 1, Stride.PADDED: 3, Stride.PADDED_TRANSPOSED: 3}.get(self, 0) * array.itemsize
        strides, size = [0] * array.ndim, array.itemsize * (2 if self is Stride.STEPPED else 1)
        for axis in inner_first:
            if self is not Stride.BROADCAST or array.strides[axis]:
                strides[axis], size = size, size * array.shape[axis] + padding
        offset = 0
        for axis in range({Stride.REVERSED: array.ndim, Stride.FLIPPED: 1}.get(self, 0)):
            offset += strides[axis] * (array.shape[axis] - 1)
            strides[axis] *= -1
        return offset, tuple(strides), size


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
            if overrun := self._overrun(band, self._device.download(band.buffer)):
                yield Finding(Cause.MEMORY, f"{overrun[0]} {self._name(band, outputs)}", taints=overrun[1])
        for name, array in self._placed.items():
            if name in self._bare:
                uploaded, _, digest = self._bare[name]
                if name not in taken and _digest(self._device.download(uploaded)) != digest:
                    yield Finding(Cause.MEMORY, f"{name} was modified")
                continue
            band = self._inputs[name]
            now = self._device.download(band.buffer)
            assert band.image is not None
            if tuple(band.array.shape) != array.shape:
                yield Finding(Cause.MEMORY, f"{name} was modified: its shape became {list(band.array.shape)}")
            if _equal(now, band.image):
                continue
            if overrun := self._overrun(band, now):
                yield Finding(Cause.MEMORY, f"{overrun[0]} {name}, an input", taints=overrun[1])
            elif name not in taken:
                yield Finding(Cause.MEMORY, f"{name} was modified{_first_change(name, band, now)}")

    def _overrun(self, band: _Band, now: np.ndarray) -> tuple[str, bool] | None:
        """What was written into the bands, and whether the write may have gone on beyond them."""
        for side, guard in (("past", now[GUARD_BYTES + band.nbytes :]), ("before", now[:GUARD_BYTES])):
            if guard.tobytes() != _BANDS[self._poison]:
                changed = np.flatnonzero((guard if side == "past" else guard[::-1]) != self._poison)
                reach = int(changed[-1]) + 1
                beyond = reach > GUARD_BYTES // 2
                return f"wrote {'at least ' * beyond}{reach} byte{'s' * (reach > 1)} {side}", beyond
        return None

    def _name(self, band: _Band, outputs: Mapping[str, Any]) -> str:
        spans = {name: self._device.span(array) for name, array in outputs.items()}
        inside = (name for name, span in spans.items() if span and band.start <= span[0] <= band.start + band.nbytes)
        return next(inside, f"a scratch buffer of {band.nbytes} bytes")


def _equal(left: np.ndarray, right: np.ndarray) -> bool:
    return left.tobytes() == right.tobytes() if len(left) < 1 << 16 else bool((left == right).all())


def _digest(array: np.ndarray) -> int:
    return zlib.crc32(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def _first_change(name: str, band: _Band, now: np.ndarray) -> str:
    assert band.image is not None
    offset, shape, dtype, strides = band.layout  # type: ignore
    before, after = (
        HOST.view(each, offset, shape, np.dtype(f"V{dtype.itemsize}"), strides) for each in (band.image, now)
    )
    changed = np.argwhere(before != after)
    if not len(changed):
        return ": memory between its strided elements was written"
    return f": {len(changed)} of {before.size} elements changed, first {name}{changed[0].tolist() or ''}"
