"""A kernel's specification: the one place that says what it takes, refuses and computes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from ..backends.dtypes import dtype_name
from ..backends.errors import InvalidArgument, UsageError, unknown
from ..backends.tensors import Layout, Shape
from .forms import Form, Generator
from .sparse import malformation
from .terms import Expected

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


@dataclass(frozen=True)
class Gradient:
    """Says that a kernel is the gradient of `of`.

    `upstream` maps each output of `of` to the input that holds its gradient. `of` takes the arguments of the same name;
    `shapes` names, for each of its others, the input whose shape it has.
    """

    of: "Spec"
    upstream: Mapping[str, str]
    shapes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, eq=False)
class Spec:
    """`check` and `reference` take the kernel's arguments by keyword, and return one value for each output, in order.

    `check` returns shapes or raises InvalidArgument. `reference` returns unevaluated terms, from which the error bound
    and the count of operations follow.
    """

    name: str
    summary: str
    inputs: Sequence[Input | str]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    outputs: Sequence[Output | str]
    dtypes: Sequence[str]
    check: Callable[..., Sequence[Shape]]
    reference: Callable[..., Sequence[Expected]]
    generator: Generator
    gradient: Gradient | None = None
    #: A case file that `phi-run check` adds to its suite.
    cases: Path | str | None = None

    @cached_property
    def signature(self) -> Signature:
        inputs = tuple(Input(each) if isinstance(each, str) else each for each in self.inputs)
        for name in (*(each.name for each in inputs), *self.attrs):
            if name in RESERVED:
                raise UsageError(f"{self.name}: no argument may be named {name}")
        return Signature(
            self.name,
            self.summary,
            inputs,
            dict(self.attrs),
            tuple(Output(each) if isinstance(each, str) else each for each in self.outputs),
            tuple(map(dtype_name, self.dtypes)),
            self.generator.forms,
            Path(self.cases) if self.cases else None,
        )

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Shape]:
        """The shared shape check: each output's shape, or InvalidArgument."""
        signature = self.signature
        for each in signature.inputs:
            tensor = arguments[each.name]
            if tensor is None:
                if not each.optional:
                    raise InvalidArgument(f"{each.name} is required")
            elif len(tensor.shape) > MAX_RANK:
                raise InvalidArgument(f"{each.name} has rank {len(tensor.shape)}; the highest is {MAX_RANK}")
            elif each.layout is not Layout.DENSE and (problem := malformation(tensor)):
                raise InvalidArgument(each.name + problem)
        return dict(zip(signature.output_names, self.check(**arguments), strict=True))

    def expected(self, arguments: Mapping[str, Any]) -> dict[str, Expected]:
        return dict(zip(self.signature.output_names, self.reference(**arguments), strict=True))
