"""How much memory a case needs, known before it is allocated."""

from collections.abc import Collection, Mapping
from typing import Any

from ...backends.device import Device
from ...backends.tensors import Coo, Csr, Layout, nbytes_of
from ..files.case import DoesNotFit
from ..numerics.limits import check_tensor_bytes, size_text
from ..spec.signature import Signature
from .machine import free_bytes

#: Past this many bytes of inputs and outputs, a case runs once and its inputs are not copied.
LEAN_BYTES = 256 << 20


def footprint(
    signature: Signature, values: Mapping[str, Any], leaves: Collection[Any], read: Collection[str], device: Device
) -> int:
    """The bytes of the inputs that are read and of these outputs. Raises DoesNotFit."""
    nbytes = sum(nbytes_of(values[name]) for name in read)
    sparse = max((nbytes_of(tensor) for tensor in values.values() if isinstance(tensor, Coo | Csr)), default=0)
    for leaf in leaves:
        if leaf.layout is Layout.DENSE:
            nbytes += check_tensor_bytes(leaf.shape, leaf.dtype.itemsize)
        else:
            nbytes += sparse + (check_tensor_bytes(leaf.shape[:-1], 8) if leaf.layout is Layout.CSR else 0)
    unread = sum(nbytes_of(values[name]) for name in signature.input_names if name not in read)
    # What comes back from a device is a copy in host memory, and so is what is on one that lives there.
    copies = 0 if device.shares_memory else 1 if device.exclusive else 2
    reserve(nbytes + copies * (nbytes + unread))
    return nbytes if nbytes + unread <= LEAN_BYTES else max(nbytes, LEAN_BYTES + 1)


def reserve(nbytes: int) -> None:
    """Raise DoesNotFit unless these bytes are free, with a quarter more for the kernel's scratch and the judge."""
    if nbytes > LEAN_BYTES and 1.25 * nbytes > (free := free_bytes()):
        raise DoesNotFit(f"needs {size_text(1.25 * nbytes)} of memory, and {size_text(free)} is free")
