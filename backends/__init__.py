"""The backend protocol: all that a kernel author imports."""

from .device import Device
from .errors import InvalidArgument, Unavailable, Unimplemented, Unsupported
from .packing import pack, unpack
from .protocol import Backend, Context
from .tensors import Coo, Csr

__all__ = [
    "Backend",
    "Context",
    "Coo",
    "Csr",
    "Device",
    "InvalidArgument",
    "Unavailable",
    "Unimplemented",
    "Unsupported",
    "pack",
    "unpack",
]
