"""What a kernel takes and returns, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from ...backends.errors import UsageError, unknown
from ...backends.tensors import Layout
from .forms import Form

MAX_RANK = 9
RESERVED = ("ctx", "backend", "outputs", "threads")


@dataclass(frozen=True)
class Input:
    name: str
    layout: Layout = Layout.DENSE
    optional: bool = False


@dataclass(frozen=True)
class Output:
    """`like` is the input whose gradient this is. `reads` are the inputs whose values matter; by default, all."""

    name: str
    like: str | None = None
    reads: tuple[str, ...] | None = None
    layout: Layout = Layout.DENSE


@dataclass(frozen=True)
class Signature:
    """The plain data of a specification: all that a process needs to plan cases without loading the backend."""

    name: str
    summary: str
    inputs: tuple[Input, ...]
    #: Defaults, whose types are the attributes' types. A float is a float32 scalar; None is a list of extents.
    attrs: Mapping[str, Any]
    outputs: tuple[Output, ...]
    dtypes: tuple[str, ...]
    forms: tuple[Form, ...]
    cases: Path | None

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.inputs)

    @cached_property
    def output_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.outputs)

    def read_by(self, outputs: Sequence[str]) -> set[str]:
        """The inputs whose values these outputs depend on."""
        wanted = (each for each in self.outputs if each.name in outputs)
        return {name for each in wanted for name in (self.input_names if each.reads is None else each.reads)}

    def wanted(self, outputs: Sequence[str] | None) -> tuple[str, ...]:
        """The named outputs in the kernel's order, or all for None."""
        if outputs is None:
            return self.output_names
        for name in outputs:
            if name not in self.output_names:
                raise UsageError(unknown(f"output of {self.name}", name, self.output_names))
        if not outputs:
            raise UsageError("at least one output must be wanted")
        return tuple(name for name in self.output_names if name in outputs)

    def require_dtype(self, dtype: str) -> None:
        if dtype not in self.dtypes:
            raise UsageError(f"{self.name} is not specified for {dtype}; its dtypes are {', '.join(self.dtypes)}")

    def attribute(self, name: str, value: Any, rounded: bool = True) -> Any:
        """An attribute's value as a kernel gets it."""
        if name not in self.attrs:
            raise UsageError(unknown(f"attribute of {self.name}", name, self.attrs))
        default = self.attrs[name]
        if isinstance(default, bool | str):
            kind, result = type(default).__name__, value if isinstance(value, type(default)) else None
        elif isinstance(default, float):
            kind, result = "number that float32 can hold", _scalar(value, rounded)
        elif isinstance(default, int):
            kind, result = "whole number", _whole(value)
        else:
            items = [_whole(item) for item in (value if isinstance(value, list | tuple | np.ndarray) else [value])]
            kind, result = "list of whole numbers", None if None in items else tuple(items)
        if result is None:
            raise UsageError(f"attribute {name} must be a {kind}, not {value!r}")
        return result


def _whole(value: Any) -> int | None:
    if type(value) is int:
        return value
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    return int(value) if whole and not isinstance(value, bool) else None


def _scalar(value: Any, rounded: bool) -> float | None:
    if type(value) is not float and (isinstance(value, bool) or not isinstance(value, Real)):
        return None
    number: Any = value
    if 3.4028235e38 < abs(number) < np.inf:
        return None
    return float(np.float32(number)) if rounded else float(number)
