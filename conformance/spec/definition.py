"""A kernel's specification: the one place that says what it takes, refuses and computes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...backends.dtypes import dtype_name
from ...backends.errors import InvalidArgument, UsageError
from ...backends.prototype import Attr, Input, Kind, Output
from ...backends.tensors import Layout, Shape
from .forms import Generator
from .signature import MAX_RANK, RESERVED, Signature
from .sparse import malformation
from .terms import Expected

_KINDS = {bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT, str: Kind.STRING}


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
            {name: Attr(_KINDS.get(type(default), Kind.INTS), default) for name, default in self.attrs.items()},
            tuple(Output(each) if isinstance(each, str) else each for each in self.outputs),
            tuple(map(dtype_name, self.dtypes)),
            tuple(each for each in self.dtypes if each not in ("float16", "bfloat16")),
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
