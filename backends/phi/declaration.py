"""A kernel's C++ declaration, from its prototype and the types in PHI's registry."""

from dataclasses import dataclass

from ..errors import UsageError
from ..prototype import Input, Output, Prototype
from .registry import CLASSES, stock_table

_BY_VALUE = ("bool", "int", "int64_t", "float", "double", "DataType", "DataLayout")
_DTYPES = {"float32": "float", "float64": "double", "int32": "int", "bool": "bool"}


@dataclass(frozen=True)
class Declaration:
    prototype: Prototype
    #: What it is registered as, which may end in `_raw`.
    name: str
    parameters: list[str]
    dtypes: list[str]

    @property
    def function(self) -> str:
        return self.name.title().replace("_", "") + "Kernel"


def declare(prototype: Prototype) -> Declaration:
    """Import paddle first. Raises UsageError if PHI has no such kernel."""
    for name in (prototype.name, f"{prototype.name}_raw"):
        found = stock_table().find(name, ["CPU"])
        kernel = next(iter(found.values()), None)
        if kernel and not kernel.disagreement(prototype) and len(kernel.attrs) == len(prototype.attrs):
            break
    else:
        raise UsageError(f"the installed Paddle registers no CPU kernel with the signature of {prototype.name}")
    scratch = [Output(f"scratch_{at}") for at in range(len(kernel.outputs) - len(prototype.outputs))]
    parameters = [
        *map(_input, prototype.inputs, kernel.inputs),
        *map(_attr, prototype.attrs, kernel.attrs),
        *map(_output, (*prototype.outputs, *scratch)),
    ]
    dtypes = [dtype for dtype in prototype.dtypes if dtype in found]
    usual = [dtype for dtype in dtypes if dtype in ("float32", "float64")] or dtypes
    return Declaration(prototype, name, parameters, list(map(_dtype, usual)))


def _input(tensor: Input, registered: str) -> str:
    type_ = next(name for name in CLASSES[tensor.layout] if name in registered)
    type_ = f"std::vector<const {type_}*>" if tensor.listed else type_
    return f"const {f'paddle::optional<{type_}>' if tensor.optional else type_}& {tensor.name}"


def _attr(name: str, registered: str) -> str:
    type_ = f"std::{registered}" if registered.startswith(("vector", "string")) else registered
    return f"{type_} {name}" if type_ in _BY_VALUE else f"const {type_}& {name}"


def _output(tensor: Output) -> str:
    pointer = f"{CLASSES[tensor.layout][0]}*"
    return f"{f'std::vector<{pointer}>' if tensor.listed else pointer} {tensor.name}"


def _dtype(name: str) -> str:
    return _DTYPES.get(name) or (f"{name}_t" if "int" in name else f"phi::{name}")
