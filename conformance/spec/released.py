"""`Spec`: a specification whose reference takes plain arrays and returns `terms`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

from ...backends.dtypes import dtype_name
from ...backends.errors import UsageError
from ...backends.prototype import Attr, Input, Kind, Output, Prototype
from ...backends.tensors import Shape, values_of, with_values
from .definition import Definition, Derivative
from .families import Family
from .forms import Generator
from .lineage import Lineage
from .signature import RESERVED, Signature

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
    """A kernel that is a sum of products. `check` and `reference` take its arguments by keyword.

    `attrs` holds defaults, which also give the types: a float is rounded to float32, and None is a list of extents.
    `check` returns each output's shape, or raises InvalidArgument. `reference` returns for each output `terms`, or a
    sum of them, from which the bound is derived; an array of copied values, which must be exact; or `Entries`, if it is
    sparse. A factor may be a function's values, computed in float64, but the bound then allows that function no error.
    `generator` is `Broadcast` for an elementwise kernel, or a `Generator` of `Form`s. With `gradient`, the reference is
    checked by finite differences at loading.
    """

    name: str
    summary: str
    inputs: Sequence[Input | str]
    attrs: Mapping[str, Any] = field(default_factory=dict)
    outputs: Sequence[Output | str]
    dtypes: Sequence[str]
    check: Callable[..., Sequence[Shape]]
    reference: Callable[..., Sequence[Any]]
    generator: Generator
    gradient: Gradient | None = None
    #: A case file that `phi-run check` adds to its suite.
    cases: Path | str | None = None

    @property
    def signature(self) -> Signature:
        return self.definition.signature

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Shape]:
        """Each output's shape, or InvalidArgument."""
        return self.definition.validate(arguments)

    def expected(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return dict(zip(self.definition.prototype.output_names, self.reference(**arguments), strict=True))

    @cached_property
    def definition(self) -> Definition:
        inputs = tuple(Input(each) if isinstance(each, str) else each for each in self.inputs)
        outputs = tuple(Output(each) if isinstance(each, str) else each for each in self.outputs)
        attrs = {
            name: Attr(_KINDS.get(type(default), Kind.INTS), default, extents=True)
            for name, default in self.attrs.items()
        }
        attrs |= {name: Attr(Kind.BOOL, v, (False, True)) for name, v in self.attrs.items() if isinstance(v, bool)}
        dtypes = tuple(map(dtype_name, self.dtypes))
        own = Prototype(self.name, self.summary, inputs, attrs, outputs, dtypes, dtypes)
        names = {name: name for name in (*own.input_names, *attrs)}
        if reserved := set(names) & set(RESERVED):
            raise UsageError(f"{self.name}: no argument may be named {min(reserved)}")

        @wraps(self.reference)
        def reference(**values: Any) -> Any:
            tensors = {name: each for name in own.input_names if (each := values[name]) is not None}
            results = self.reference(**values | {n: with_values(t, values_of(t).exact) for n, t in tensors.items()})
            return results if len(outputs) > 1 or len(results) != 1 else results[0]

        link, targets = self.gradient, {each.name: each.like for each in outputs if each.like}
        family = Family(lambda **arguments: list(map(tuple, self.check(**arguments))), lambda: self.generator)
        return Definition(
            prototype=own,
            reference=reference,
            lineage=Lineage(family, own, own, names | {name: name for name in own.output_names}),
            gradient=link and Derivative(link.of.definition, names, link.upstream, targets),
            polynomial=True,
            cases=Path(self.cases) if self.cases else None,
        )
