"""Between the protocol's sparse tensors and Paddle's. Both directions share memory."""

from typing import Any

import paddle
from paddle import _C_ops
from paddle.base import core

from ..errors import InvalidArgument, Unsupported
from ..tensors import Coo, Csr, arrays_of
from .device import PaddleDevice
from .refusals import MissingKernel, translated

_INT32_MAX = 2**31 - 1


def to_paddle(value: Any) -> Any:
    """A sparse tensor is built by Paddle's public constructor, whose checks are all that Paddle has."""
    if not isinstance(value, Coo | Csr):
        return value
    if isinstance(value, Csr):
        _require_int32_extents(value)
    # The public constructor takes a maximum over the entries, so it needs one.
    elif value.indices.shape[1:] == value.values.shape[:1] and 0 in value.indices.shape[1:]:
        return _unchecked(value)
    try:
        return _checked(value)
    except MissingKernel:
        # Its checks run kernels of their own, which a device may lack, as the CPU does for int8 and bool values.
        return _unchecked(value)
    except ValueError as error:
        raise InvalidArgument(str(error)) from None


def from_paddle(device: PaddleDevice, returned: Any) -> Any:
    """A kernel's outputs as the protocol has them."""
    if isinstance(returned, tuple):
        return tuple(from_paddle(device, output) for output in returned)
    if returned is None:
        return None
    output = returned
    if returned.is_sparse_coo():
        output = Coo(returned.indices(), returned.values(), returned.shape)
    elif returned.is_sparse_csr():
        output = Csr(returned.crows(), returned.cols(), returned.values(), returned.shape)
    for array in arrays_of(output).values():
        if array._is_initialized() and not array.place._equals(device.place):
            raise Unsupported(f"Paddle ran the kernel on {array.place}, not on {device.name}")
    return output


@translated
def _checked(tensor: Coo | Csr) -> paddle.Tensor:
    shape, place = list(tensor.shape), tensor.values.place
    if isinstance(tensor, Coo):
        return paddle.sparse.sparse_coo_tensor(tensor.indices, tensor.values, shape, place=place)
    return paddle.sparse.sparse_csr_tensor(tensor.crows, tensor.cols, tensor.values, shape, place=place)


def _unchecked(tensor: Coo | Csr) -> paddle.Tensor:
    shape = list(tensor.shape)
    if isinstance(tensor, Csr):
        return core.eager.sparse_csr_tensor(tensor.crows, tensor.cols, tensor.values, shape, True)
    if max(shape, default=0) > _INT32_MAX:
        return _C_ops.sparse_sparse_coo_tensor(tensor.values, tensor.indices, shape)
    return core.eager.sparse_coo_tensor(tensor.indices, tensor.values, shape, True)


def _require_int32_extents(tensor: Csr) -> None:
    if max(tensor.shape, default=0) > _INT32_MAX:
        raise Unsupported("Paddle's CSR constructor takes no extent past int32")
