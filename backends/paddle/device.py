"""The device whose arrays are Paddle tensors. Paddle allocates every output itself, so there are no guard bands."""

import ctypes
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
import paddle
from paddle.base import core

from ..device import Device
from ..dtypes import DTYPES, FLOAT8, dtype_name
from ..errors import Unavailable, Unsupported
from ..packing import refuse_packed
from ..tensors import Shape

VERSION: str = paddle.__version__  # pyright: ignore[reportPrivateImportUsage]
_MAX_RANK = 9
_BFLOAT16 = DTYPES["bfloat16"]
#: The dtypes that Paddle's constructor refuses, and so cross as signed words of their size. Before 3.3, it
#: lacks the last two.
_VIEWED = {DTYPES[name]: getattr(paddle, name, None) for name in (*FLOAT8, "uint32", "uint64")}


class PaddleDevice(Device):
    def __init__(self, text: str) -> None:
        numbered = [each for each in paddle.device.get_available_device() if each != "cpu"]
        numbered = [each if ":" in each else f"{each}:0" for each in numbered]
        known = list(dict.fromkeys(["cpu", *(each.partition(":")[0] for each in numbered), *numbered]))
        if text not in known:
            raise Unavailable(f"Paddle {VERSION} has no device {text!r} here; it has {', '.join(known)}")
        self.name = text
        #: The name without its number, as the kernel registry has it.
        self.kind = text.partition(":")[0]
        self.exclusive = self.kind != "cpu"
        self._place = paddle.device.set_device(text)
        if self.kind == "gpu":
            # cuDNN would use TF32 unasked.
            core.set_cudnn_switch(False)  # pyright: ignore[reportAttributeAccessIssue]
            core.set_cublas_switch(False)  # pyright: ignore[reportAttributeAccessIssue]
        self.place = core.Place()
        self.place.set_place(self._place)

    def select(self) -> None:
        """Make this the place where Paddle runs: it has one for the whole process."""
        paddle.device.set_device(self._place)

    def upload(self, array: np.ndarray) -> paddle.Tensor:
        if array.ndim > _MAX_RANK:
            raise Unsupported(f"Paddle has no tensors of a rank above {_MAX_RANK}")
        refuse_packed(array.dtype, "Paddle")
        if array.dtype == np.uint16:
            raise Unsupported("Paddle's Python has no tensors of uint16: it reads them as bfloat16")
        if array.dtype in _VIEWED:
            return self._viewed(array)
        # Unlike `to_tensor`, the constructor never runs a kernel.
        bits = array.view(np.uint16) if array.dtype == _BFLOAT16 else array
        return core.eager.Tensor(value=bits, place=self.place, zero_copy=False, stop_gradient=True)

    def _viewed(self, array: np.ndarray) -> paddle.Tensor:
        """The view is a kernel, which a device may lack, so the CPU makes it."""
        if (dtype := _VIEWED[array.dtype]) is None:
            raise Unsupported(f"Paddle {VERSION}'s Python has no tensors of {array.dtype}")
        words = core.eager.Tensor(value=array.view(f"i{array.itemsize}"), place=core.CPUPlace(), zero_copy=False)
        viewed = words.view(dtype)
        return viewed if self.kind == "cpu" else viewed._copy_to(self.place, True)

    def download(self, array: paddle.Tensor) -> np.ndarray:
        # bfloat16 and float8 come as words of their size.
        return array.numpy().view(self.numpy_dtype(array.dtype))

    def empty(self, shape: Shape, dtype: Any) -> paddle.Tensor:
        return self.upload(np.empty(shape, dtype))

    def overwrite(self, array: paddle.Tensor, values: np.ndarray, changed: slice) -> paddle.Tensor:
        if self.kind == "cpu":
            part = values.reshape(-1)[changed]
            ctypes.memmove(array.data_ptr() + changed.start * part.itemsize, part.ctypes.data, part.nbytes)
        else:
            array.copy_(self.upload(values), True)  # pyright: ignore[reportCallIssue]
        return array

    def synchronize(self) -> None:
        if self.kind != "cpu":
            paddle.device.synchronize(self._place)

    def holds(self, value: Any) -> bool:
        return isinstance(value, paddle.Tensor) and value.is_dense()

    def numpy_dtype(self, dtype: Any) -> np.dtype:
        return DTYPES[dtype_name(dtype)] if isinstance(dtype, paddle.dtype) else np.dtype(dtype)

    def span(self, array: Any) -> tuple[int, int] | None:
        if not (self.holds(array) and array._is_initialized() and array.is_contiguous()):
            return None
        return array.data_ptr(), array.data_ptr() + prod(array.shape) * array.element_size()

    def copier(self, nbytes: int) -> Callable[[], object]:
        source, target = (self.upload(np.ones(nbytes, np.uint8)) for _ in range(2))
        return lambda: target.copy_(source, False)  # pyright: ignore[reportCallIssue]
