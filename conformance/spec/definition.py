"""A kernel's specification: the one place that says what it takes, refuses and computes."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import prod
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, format_of, is_floating
from ...backends.errors import InvalidArgument, Misspecified, UsageError, is_harness
from ...backends.prototype import DtypeRule, Input, Kind, Output, Prototype
from ...backends.tensors import Coo, Csr, Layout, Shape, arrays_of, values_of, with_values
from ..claims.bounded import Bounded
from ..claims.claim import AtMost, Claim, Leaf, Slot, Unspecified, call_with
from ..claims.entries import Entries
from ..numerics.arithmetic import Arithmetic
from ..numerics.balls import Ball
from ..numerics.sparse import malformation, same_indices
from ..numerics.terms import Terms
from ..numerics.values import Value, value
from .domains import Domain, Integers
from .families import Family, Pointwise
from .lineage import Lineage
from .signature import MAX_RANK, Signature

_NOT_AN_ARRAY = ". A Value is no array: its functions come from phi_run.conformance.language, not from NumPy or math"


@dataclass(frozen=True)
class Saved:
    """An input that `of` computed as its `output`. `names` are those that the arguments of `of` have here."""

    of: "Definition"
    output: str
    names: Mapping[str, str]


@dataclass(frozen=True)
class Derivative:
    """Says that a kernel is the gradient of `of`, by the names that the arguments and outputs of `of` have here."""

    of: "Definition"
    names: Mapping[str, str]
    #: For each output of `of`, the input that holds its gradient.
    upstream: Mapping[str, str]
    #: For each output, the input of `of` whose gradient it is.
    targets: Mapping[str, str]
    #: From the arguments that it names: gradients of outputs, less any part for which this one is not defined.
    invariant: Callable[..., Mapping[str, Any]] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Definition:
    prototype: Prototype
    #: Takes the arguments by keyword, with tensors as Values, and returns a value for each output.
    reference: Callable[..., Any]
    lineage: Lineage
    gradient: Derivative | None = None
    domains: Mapping[str, Domain] = field(default_factory=dict)
    saved: Mapping[str, Saved] = field(default_factory=dict)
    #: Outputs that the reference takes too, as the kernel returned them, since the others depend on its choice.
    returned: tuple[str, ...] = ()
    #: For each tensor whose dtype is derived, a function of any attributes and of `kernel`, the kernel's dtype.
    derived: Mapping[str, Callable[..., str]] = field(default_factory=dict)
    #: Values at which the formula changes, beside 0, ±1 and the attributes.
    kinks: tuple[float, ...] = ()
    polynomial: bool = False
    #: Its sparse inputs are generated in order, with no cell repeated.
    coalesced: bool = False
    #: They must all have the same entries.
    one_pattern: bool = False
    #: A sum may take one element many times, by its index, so that its roundings do not cancel.
    gathers: bool = False
    #: From the arguments that it names: the shapes, or the patterns, of inputs that follow from the others' indices.
    fitted: Callable[..., Mapping[str, Any]] | None = None
    #: For an alias: from its arguments, those that the family and the reference take.
    translated: Callable[[Mapping[str, Any]], dict[str, Any]] | None = None
    cases: Path | None = None
    #: The name under which reports gather a built-in kernel with its kin.
    family: str = ""

    @property
    def name(self) -> str:
        return self.prototype.name

    @cached_property
    def signature(self) -> Signature:
        plain = {each.name: getattr(self.prototype, each.name) for each in fields(Prototype)}
        with self.blamed():
            forms = self.lineage.forms
        reals = (each.otherwise if isinstance(each, Integers) else each for each in self.domains.values())
        return Signature(
            **plain,
            forms=forms,
            chosen=self.lineage.inherited(self.lineage.family.chosen()),
            cases=self.cases,
            polynomial=self.polynomial,
            coalesced=self.coalesced,
            constrained=frozenset({*self.saved, *(name for name, each in self.domains.items() if each.narrows)}),
            pointwise=isinstance(self.lineage.family, Pointwise)
            and not (self.saved or self.returned)
            and all(each is None or each.porous for each in reals),
        )

    def restricted(self, family: Family | None = None, **domains: Domain) -> "Definition":
        """The same kernel on fewer shapes, modes or values, such as those at which it has a gradient."""
        lineage = replace(self.lineage, family=family) if family else self.lineage
        return replace(self, lineage=lineage, domains={**self.domains, **domains})

    def draws(self, arguments: Mapping[str, Any]) -> bool:
        """Whether the call makes random draws that are no output, or is the gradient of one that did."""
        return bool(self.lineage.ask(self.lineage.family.draws, arguments))

    def domain(self, name: str, attrs: Mapping[str, Any]) -> Domain | None:
        return self.domains[name].under(attrs) if name in self.domains else None

    def holds_indices(self, tensor: Input | Output, attrs: Mapping[str, Any]) -> bool:
        if tensor.dtype != DtypeRule.INDEX or tensor.name not in self.domains:
            return tensor.dtype == DtypeRule.INDEX
        return getattr(self.domain(tensor.name, attrs), "indexes", False)

    def dtype_of(self, tensor: Input | Output, dtype: np.dtype, arguments: Mapping[str, Any]) -> np.dtype:
        """A tensor's dtype in the kernel for `dtype`. Indices are int64 unless a case says otherwise.

        An input that may have another dtype keeps the one that it has among the arguments, and so does its gradient.
        """
        name = tensor.name if isinstance(tensor, Input) else tensor.like
        mix, given = self.prototype.mix_of(name), arguments.get(name or "")
        if mix and given is not None and mix.allows(given.dtype.name, dtype.name):
            return given.dtype
        match tensor.dtype:
            case DtypeRule.KERNEL:
                return dtype
            case DtypeRule.REAL:
                return np.real(np.zeros((), dtype)).dtype
            case DtypeRule.ACCUMULATOR:
                return DTYPES["float32"] if is_floating(dtype) and format_of(dtype).bits < 24 else dtype
            case DtypeRule.DERIVED:
                return DTYPES[call_with(self.derived[tensor.name], {**arguments, "kernel": dtype.name})]
            case DtypeRule.INDEX:
                return DTYPES["int64"] if self.holds_indices(tensor, arguments) else dtype
        return DTYPES[tensor.dtype]

    def mixed(self, asked: Mapping[str, str], dtype: np.dtype, attrs: Mapping[str, Any]) -> dict[str, np.dtype]:
        """The inputs that leave their usual dtype, where a case asks for these. Raises ValueError."""
        usual, found = {each.name: self.dtype_of(each, dtype, attrs) for each in self.prototype.inputs}, {}
        for name, other in ((name, other) for name, other in asked.items() if DTYPES[other] != usual[name]):
            mix = self.prototype.mix_of(name)
            if not mix or not mix.allows(other, dtype.name):
                raise ValueError(f"{name} cannot be {other} in the {dtype} kernel")
            if any(asked.get(each, other) != other for each in self.prototype.mixes[mix]):
                raise ValueError(f"{' and '.join(self.prototype.mixes[mix])} must have one dtype")
            found |= dict.fromkeys(self.prototype.mixes[mix], DTYPES[other])
        return found

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The shared shape check: the shape of each output that is made, or InvalidArgument."""
        for each in self.prototype.inputs:
            _check_tensor(each, arguments[each.name])
        for names in self.prototype.mixes.values():
            if len({arguments[name].dtype for name in names if arguments[name] is not None}) > 1:
                raise InvalidArgument(f"{' and '.join(names)} must have one dtype")
        sparse = [name for name in self.prototype.input_names if isinstance(arguments[name], Coo | Csr)]
        for name in sparse[1:] if self.one_pattern else ():
            if not same_indices(arguments[name], arguments[sparse[0]]):
                raise InvalidArgument(f"{name} must have the entries of {sparse[0]}, in the same order")
        with self.blamed():
            shapes = self.lineage.shapes(arguments)
        for name in self.domains:
            if arguments[name] is not None and (domain := self.domain(name, arguments)):
                domain.check(name, arguments[name], arguments)
        return {name: shape for name, shape in shapes.items() if shape is not None}

    def expected(
        self,
        arguments: Mapping[str, Any],
        shapes: Mapping[str, Any],
        rules: Arithmetic,
        returned: Mapping[str, Any] | None = None,
    ) -> dict[str, Claim]:
        """What each output must be, those of a list as "out[0]" and so on. `shapes` is what `validate` gave."""
        outputs, found = self.prototype.outputs, {}
        with self.blamed(), rules.in_force():
            values = {name: self._taken(name, each, rules) for name, each in arguments.items()}
            for name in self.returned:
                given = (returned or {}).get(name, np.zeros(shapes.get(name, ()), np.int64))
                values[name] = Value.of_array(np.asarray(given))
            values = self.translated(values) if self.translated else values
            results = self.lineage.family.evaluate(self._run, values, [shapes.get(each.name) for each in outputs])
            for each, result in zip(outputs, results, strict=True):
                leaves = leaves_of(each, shapes, self.dtype_of(each, rules.dtype, arguments))
                for (name, leaf), part in (
                    zip(leaves.items(), result if each.listed else [result], strict=True) if leaves else ()
                ):
                    claim = _claim(each.name, part, leaf.shape, leaf.dtype, self.polynomial)
                    found[name] = claim.at(Slot(name, leaf, rules, arguments))
                    _require_shape(each.name, found[name].shape, leaf.shape)
        return found

    def longest_sum(
        self, arguments: Mapping[str, Any], shapes: Mapping[str, Any], dtype: np.dtype, wanted: Sequence[str]
    ) -> int:
        """The most terms in an element of a polynomial. They are counted from the structure, and never evaluated."""
        stated = self.expected(arguments, shapes, Arithmetic(dtype)) if self.polynomial else {}
        return max([1, *(each.terms.longest for name, each in stated.items() if name in wanted and each.terms)])

    def _run(self, values: Mapping[str, Any]) -> Sequence[Any]:
        results, count = self.reference(**values), len(self.prototype.outputs)
        if count > 1 and (not isinstance(results, tuple | list) or len(results) != count):
            raise ValueError(f"it must return ({', '.join(self.prototype.output_names)})")
        if count == 1 and isinstance(results, tuple) and not self.prototype.outputs[0].listed:
            raise ValueError(f"it must return {self.prototype.output_names[0]} alone, not {len(results)} values")
        return results if count > 1 else (results,)

    def _taken(self, name: str, argument: Any, rules: Arithmetic) -> Any:
        """An argument as the reference takes it."""
        attr, saved = self.prototype.attrs.get(name), self.saved.get(name)
        if argument is None:
            return None
        if attr:
            return value(argument) if attr.kind in (Kind.DOUBLE, Kind.SCALAR) else argument
        if isinstance(argument, list):
            return list(map(Value.of_array, argument))
        taken = Value.of_array(values_of(argument))
        if saved and is_floating(argument.dtype) and set(saved.of.prototype.input_names) <= set(saved.names):
            # The kernel has all that it needs to compute it again, and would then not round it.
            own = format_of(argument.dtype)
            taken.operand = Ball(
                taken.ball.centre, taken.ball.given(max(own.roundoff, rules.roundoff)).radius + own.smallest
            )
            taken.terms = None
        return with_values(argument, taken)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns an error in the specification's own code into one that names the kernel and the line."""
        try:
            yield
        except (InvalidArgument, UsageError, MemoryError):
            raise
        except Exception as error:
            file, line = source_of(self.reference)
            if is_harness(file):
                # A UsageError would be taken for a wrong case, which a search passes over.
                raise
            frames = [each for each in traceback.walk_tb(error.__traceback__) if each[0].f_code.co_filename == file]
            cause = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
            if frames:
                frame, line = frames[-1]
                valued = any(isinstance(each, Value) for each in frame.f_locals.values())
                cause += _NOT_AN_ARRAY * (valued and isinstance(error, TypeError | AttributeError))
            raise Misspecified(f"{file}:{line}: the specification of {self.name} is wrong: {cause}") from None


def specified_in(module: ModuleType) -> dict[str, Definition]:
    """Those that a module holds, alone or in a list."""
    held = (each for value in vars(module).values() for each in (value if isinstance(value, list) else [value]))
    return {each.name: each for each in held if isinstance(each, Definition)}


def source_of(function: Callable[..., Any]) -> tuple[str, int]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (repr(function), 1)


def _check_tensor(each: Input, tensor: Any) -> None:
    if tensor is None or (each.listed and not tensor):
        if not each.optional:
            raise InvalidArgument(f"{each.name} is required")
        return
    for part, array in arrays_of(tensor).items() if each.listed else [("", tensor)]:
        if len(array.shape) > MAX_RANK:
            raise InvalidArgument(f"{each.name}{part} has rank {len(array.shape)}; the highest is {MAX_RANK}")
    if each.layout is not Layout.DENSE and (problem := malformation(tensor)):
        raise InvalidArgument(each.name + problem)


def leaves_of(output: Output, shapes: Mapping[str, Any], dtype: np.dtype) -> dict[str, Leaf]:
    """None, if these arguments do not make it."""
    if output.name not in shapes:
        return {}
    parts = {f"[{at}]": s for at, s in enumerate(shapes[output.name])} if output.listed else {"": shapes[output.name]}
    return {output.name + at: Leaf(output.name, output.layout, shape, dtype) for at, shape in parts.items()}


def _require_shape(name: str, shape: Shape, ruled: Shape) -> None:
    pairs = zip(shape, ruled, strict=True)
    if len(shape) != len(ruled) or not all(n <= most if isinstance(most, AtMost) else n == most for n, most in pairs):
        raise ValueError(f"it gives {name} the shape {list(shape)}, but the shape rule says {list(ruled)}")


def _claim(name: str, result: Any, shape: Shape, dtype: np.dtype, polynomial: bool) -> Claim:
    """What the reference returned, in the sharpest form that it has."""
    if isinstance(result, Entries):
        inner, values = result.like.values.shape, result.values
        values = Unspecified() if values is None else _claim(name, values, inner, dtype, polynomial)
        return replace(result, like=with_values(result.like, _plain(result.like.values)), values=values)
    if isinstance(result, Claim):
        return result
    if result is None:
        raise ValueError(f"it returned None for {name}")
    if isinstance(result, Terms):
        _require_shape(name, shape if prod(result.shape) == prod(shape) else result.shape, shape)
        return Bounded(result)
    _require_shape(name, (result := value(result)).shape, shape)
    if result.exact is not None and result.verbatim and result.exact.dtype == dtype:
        return Bounded(result.exact, result.shape)
    sums = result.terms if result.exact is None or result.exact.dtype == dtype else None
    # Only a polynomial is spared the draws at the ends of the range, where the order of three factors matters,
    # and so does that of a complex product's parts.
    ordered = sums and (polynomial or (sums.depth < 2 and dtype.kind != "c"))
    if sums and ordered and all(is_floating(each.dtype) == is_floating(dtype) for each in sums.arrays):
        return Bounded(sums, result.shape)
    return Bounded(result.ball, result.shape)


def _plain(values: Any) -> np.ndarray:
    return values.array if isinstance(values, Value) else values
