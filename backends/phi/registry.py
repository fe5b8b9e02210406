"""Tables of compiled kernels: PHI's own, or those that one library registers."""

import ctypes
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ..errors import UsageError
from ..prototype import Input, Kind, Output, Prototype
from ..tensors import Layout
from .shim import PhiError, made, shim

#: The backend under which oneDNN's kernels are registered. They run on the CPU.
ONEDNN = "ONEDNN"
#: PHI's types for each kind of attribute, as the registry prints them.
_ATTR_TYPES = {
    Kind.BOOL: ("bool",),
    Kind.INT: ("int", "int64_t", "Scalar"),
    Kind.FLOAT: ("float",),
    Kind.DOUBLE: ("double", "float"),
    Kind.SCALAR: ("Scalar",),
    Kind.STRING: ("string", "DataLayout"),
    Kind.INTS: ("IntArray", "vector<int>", "vector<int64_t>", "vector<Scalar>"),
    Kind.SCALARS: ("vector<Scalar>", "vector<float>", "vector<double>"),
    Kind.STRINGS: ("vector<string>",),
    Kind.DTYPE: ("DataType",),
}
CLASSES = {
    Layout.DENSE: ("DenseTensor", "TensorBase"),
    Layout.COO: ("SparseCooTensor",),
    Layout.CSR: ("SparseCsrTensor",),
}


@dataclass(frozen=True)
class Registration:
    """One kernel in one dtype. Its inputs, attributes and outputs are C++ types."""

    name: str
    address: int
    site: int | None = None
    #: The key that it is registered under, such as "GPUDNN".
    backend: str = ""
    strided: bool = False

    @cached_property
    def _arguments(self) -> list[list[str]]:
        return _rows(shim().kernel_arguments(self.address))

    @cached_property
    def inputs(self) -> list[str]:
        return [type_ for role, type_ in self._arguments if role == "input"]

    @cached_property
    def places(self) -> list[str]:
        """Where it wants each input: "host", "device" or "either"."""
        return [place for role, place in self._arguments if role == "place"]

    @cached_property
    def attrs(self) -> list[str]:
        return [type_ for role, type_ in self._arguments if role == "attr"]

    @cached_property
    def outputs(self) -> list[str]:
        return [type_ for role, type_ in self._arguments if role == "output"]

    @property
    def file(self) -> Path:
        """The library whose code it runs."""
        return Path(os.fsdecode(shim().kernel_file(self.address)))

    def is_in(self, folder: Path) -> bool:
        return _real(self.file).is_relative_to(folder)

    def signatures(self, prototype: Prototype) -> str:
        """Its own, and the specification's."""
        own = (", ".join(map(_plain, types)) for types in (self.inputs, self.attrs, self.outputs))
        attrs = (f"{_ATTR_TYPES[each.kind][0]} {name}" for name, each in prototype.attrs.items())
        inputs, outputs = (
            ", ".join(f"{_type(each)} {each.name}" for each in side) for side in (prototype.inputs, prototype.outputs)
        )
        return "it is registered as ({}; {}) -> ({}), and specified as ({}; {}) -> ({})".format(
            *own, inputs, ", ".join(attrs), outputs
        )

    def disagreement(self, prototype: Prototype) -> str | None:
        """Why it cannot be called as `prototype`. It may lack the last attributes, and have scratch outputs."""
        for role, types, names, fits in (
            ("inputs", self.inputs, prototype.input_names, len(self.inputs) == len(prototype.inputs)),
            ("attributes", self.attrs, prototype.attrs, len(self.attrs) <= len(prototype.attrs)),
            ("outputs", self.outputs, prototype.output_names, len(self.outputs) >= len(prototype.outputs)),
        ):
            if not fits:
                return f"it has {len(types)} {role}, not {len(names)} ({', '.join(names)})"
        tensors = zip((*prototype.inputs, *prototype.outputs), self.inputs + self.outputs, strict=False)
        for tensor, type_ in tensors:
            if not _holds(type_, tensor):
                return f"its {tensor.name} is a {type_.partition(',')[0]}, not {_wording(tensor)}"
        for (name, attr), type_ in zip(prototype.attrs.items(), self.attrs, strict=False):
            if type_ not in _ATTR_TYPES[attr.kind]:
                return f"its {name} is of type {type_}, not {' or '.join(_ATTR_TYPES[attr.kind])}"
        return None


@dataclass(frozen=True)
class Table:
    address: int
    #: The address of the device that its library brings; see site.h.
    site: int | None = None
    #: The lines of its custom operators; see shim/operators.h.
    operators: str = ""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(shim().table_names(self.address).decode().split())

    def backends(self) -> set[str]:
        return {row[1] for name in self.names for row in _rows(shim().table_keys(self.address, name.encode()))}

    def find(self, name: str, backends: Collection[str], strided: bool = False) -> dict[str, Registration]:
        """By dtype, what is registered for any of `backends`. The first of them that has a dtype wins."""
        rows = _rows(shim().table_keys(self.address, name.encode())) if name in self.names else []
        return {
            dtype: Registration(name, int(address, 16), self.site, backend, strided)
            for wanted in reversed(list(backends))
            for address, backend, layout, dtype in rows
            if backend == wanted and (layout == "ONEDNN") == (backend == ONEDNN) and (layout == "STRIDED") == strided
        }


@cache
def stock_table() -> Table:
    return Table(shim().stock_table())


@cache
def library_table(path: Path, own_symbols_first: bool) -> Table:
    """Cached, because a library registers its kernels only the first time that a process loads it."""
    flags = os.RTLD_NOW | (getattr(os, "RTLD_DEEPBIND", 0) if own_symbols_first else 0)
    operators = ctypes.c_char_p()
    try:
        address = made(shim().load_table, bytes(path), flags, ctypes.byref(operators))
    except PhiError as error:
        raise UsageError(str(error).removeprefix(f"{path}: ")) from None
    site = getattr(ctypes.CDLL(str(path), flags), "phi_run_site", None)
    return Table(
        address, site and ctypes.cast(site, ctypes.CFUNCTYPE(ctypes.c_void_p))(), (operators.value or b"").decode()
    )


_real = cache(Path.resolve)


def _rows(text: bytes) -> list[list[str]]:
    return [line.split("\t") for line in text.decode().splitlines()]


def _holds(type_: str, tensor: Input | Output) -> bool:
    optional = isinstance(tensor, Input) and tensor.optional
    return (
        any(name in type_ for name in CLASSES[tensor.layout])
        and ("vector" in type_) == tensor.listed
        and ("optional" in type_) == optional
    )


def _wording(tensor: Input | Output) -> str:
    optional = "an optional" if isinstance(tensor, Input) and tensor.optional else "a"
    return f"{optional} {'vector of ' * tensor.listed}{CLASSES[tensor.layout][0]}"


def _plain(type_: str) -> str:
    """Without namespaces and allocators."""
    return re.sub(r"\w+::|, std::allocator<[^<>]*> ?| const\b", "", type_)


def _type(tensor: Input | Output) -> str:
    type_ = f"vector<{CLASSES[tensor.layout][0]}*>" if tensor.listed else CLASSES[tensor.layout][0]
    return f"optional<{type_}>" if isinstance(tensor, Input) and tensor.optional else type_
