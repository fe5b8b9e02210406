"""The device whose arrays are torch tensors. It serves Triton and raw-pointer kernels too."""

from collections.abc import Callable, Iterable
from math import prod
from typing import Any

import numpy as np
import torch

from ..device import Device
from ..dtypes import DTYPES, PACKED, format_of
from ..errors import Unavailable, Unsupported
from ..packing import packing, refuse_packed
from ..tensors import Shape

_TO_TORCH: dict[np.dtype, torch.dtype] = {
    dtype: getattr(torch, name) for name, dtype in DTYPES.items() if dtype not in PACKED
}
_TO_NUMPY = {theirs: ours for ours, theirs in _TO_TORCH.items()}
#: The dtypes that NumPy lacks, and so cross only as words of their size.
_WORDS = {dtype: np.dtype(f"i{dtype.itemsize}") for dtype in _TO_TORCH if format_of(dtype).foreign}

# From this size NumPy asks Linux for huge pages, and PyTorch never does. Copying 64 MiB into fresh memory took
# 18 ms with NumPy's allocator and 71 ms with PyTorch's, which would hand every NumPy-backed rival that lead.
_HUGE_PAGE_BYTES = 4 << 20


class TorchDevice(Device):
    """Kernels receive and return torch tensors on `device`: "cpu", "cuda", "cuda:1", or another accelerator's name."""

    guards = True

    def __init__(self, device: str | torch.device = "cpu") -> None:
        self.device = _find(str(device))
        self._on_host = self.device.type == "cpu"
        self.exclusive, self.shares_memory = not self._on_host, self._on_host
        self.name = torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else str(self.device)
        if not self._on_host:
            # Triton and raw-pointer kernels launch on the current device, wherever their tensors are.
            torch.accelerator.set_device_index(self.device)

    def storable(self, dtypes: Iterable[str]) -> tuple[str, ...]:
        """Those of `dtypes` that the device can hold: Apple's has no float64."""

        def allocates(name: str) -> bool:
            try:
                packing(self.empty)((1,), DTYPES[name])
            except (TypeError, NotImplementedError):
                return False
            return True

        return tuple(filter(allocates, dtypes))

    def upload(self, array: np.ndarray) -> torch.Tensor:
        # torch has no read-only tensors, so it may share only what can be written.
        return _share(array if array.flags.writeable else array.copy()).to(self.device)

    def download(self, array: torch.Tensor) -> np.ndarray:
        if (dtype := self.numpy_dtype(array.dtype)) in _WORDS:
            return array.detach().resolve_neg().view(_TO_TORCH[_WORDS[dtype]]).numpy(force=True).view(dtype)
        return array.numpy(force=True)

    def empty(self, shape: Shape, dtype: Any) -> torch.Tensor:
        shape = (shape,) if isinstance(shape, int) else shape
        theirs = _torch_dtype(dtype)
        if self._on_host and (nbytes := prod(shape) * theirs.itemsize) >= _HUGE_PAGE_BYTES:
            return torch.from_numpy(np.empty(nbytes, np.uint8)).view(theirs).view(shape)
        return torch.empty(shape, dtype=theirs, device=self.device)

    def synchronize(self) -> None:
        if not self._on_host:
            torch.accelerator.synchronize(self.device)

    def time(self, work: Callable[[], object]) -> float:
        if self.device.type != "cuda":
            return super().time(work)
        stream = torch.cuda.current_stream(self.device)
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        self.synchronize()
        start.record(stream)
        work()
        end.record(stream)
        self.synchronize()
        return start.elapsed_time(end) / 1e3

    def holds(self, value: Any) -> bool:
        return isinstance(value, torch.Tensor) and value.layout == torch.strided and value.device == self.device

    def numpy_dtype(self, dtype: Any) -> np.dtype:
        if isinstance(dtype, torch.dtype):
            return _TO_NUMPY[dtype] if dtype in _TO_NUMPY else np.dtype(str(dtype).removeprefix("torch."))
        return np.dtype(dtype)

    def view(
        self, buffer: torch.Tensor, offset: int, shape: Shape, dtype: np.dtype, strides: Shape | None = None
    ) -> torch.Tensor:
        theirs = _torch_dtype(dtype)
        start, size = int(buffer.storage_offset()) + offset, theirs.itemsize
        if strides is None:
            strides = tuple(size * prod(max(extent, 1) for extent in shape[axis + 1 :]) for axis in range(len(shape)))
        if min(strides, default=0) < 0:
            raise Unsupported("PyTorch has no negative strides")
        if any(step % size for step in (start, *strides)):
            raise Unsupported("PyTorch counts offsets and strides in whole elements")
        array = torch.empty(0, dtype=theirs, device=self.device)
        return array.set_(buffer.untyped_storage(), start // size, shape, [step // size for step in strides])

    def write(self, buffer: torch.Tensor, data: np.ndarray) -> None:
        buffer.copy_(_share(np.require(data, requirements=["C", "W"])))

    def span(self, array: Any) -> tuple[int, int] | None:
        if not self.holds(array):
            return None
        start = array.data_ptr()
        if array.is_contiguous():
            return start, start + array.nbytes
        last = sum((extent - 1) * step for extent, step in zip(array.shape, array.stride(), strict=True))
        return start, start + (last + 1) * array.element_size()

    def copier(self, nbytes: int) -> Callable[[], object]:
        # Both are written first, so that the copy meets no page fault and no shared zero page.
        source, target = (self.empty((nbytes,), torch.uint8).fill_(1) for _ in range(2))
        return lambda: target.copy_(source)


def _find(text: str) -> torch.device:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    known = {"cpu": torch.device("cpu")}
    if accelerator is not None:
        known[accelerator.type] = torch.device(accelerator.type, 0)
        for index in range(torch.accelerator.device_count()):
            known[f"{accelerator.type}:{index}"] = torch.device(accelerator.type, index)
    if text not in known:
        raise Unavailable(f"PyTorch {torch.__version__} has no device {text!r} here; it has {', '.join(known)}")
    return known[text]


def _torch_dtype(dtype: Any) -> torch.dtype:
    if isinstance(dtype, torch.dtype):
        return dtype
    dtype = np.dtype(dtype)
    refuse_packed(dtype, "PyTorch")
    return _TO_TORCH[dtype] if dtype in _TO_TORCH else getattr(torch, dtype.name)


def _share(array: np.ndarray) -> torch.Tensor:
    """A CPU tensor on the memory of a host array."""
    refuse_packed(array.dtype, "PyTorch")
    if array.dtype in _WORDS:
        return torch.from_numpy(array.view(_WORDS[array.dtype])).view(_TO_TORCH[array.dtype])
    return torch.from_numpy(array)
