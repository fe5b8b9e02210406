"""`kernel` and `gradient`: a specification from its reference, whose parameters are the kernel's signature."""

import inspect
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

from ...backends.dtypes import HALF, dtype_name
from ...backends.errors import Misspecified, UsageError, suggestion, unknown
from ...backends.prototype import Attr, DtypeRule, Input, Kind, Output, Prototype
from ...backends.tensors import Coo, Csr, Layout
from ..numerics.values import Value
from .definition import Definition, Derivative, Saved, source_of
from .domains import Domain, Index
from .families import Family
from .lineage import Lineage
from .signature import RESERVED
from .traits import UNREAD, Trait

Ints: TypeAlias = tuple[int, ...]
Scalars: TypeAlias = Annotated[tuple[float, ...], Kind.SCALARS]
Strings: TypeAlias = Annotated[tuple[str, ...], Kind.STRINGS]
Dtype: TypeAlias = Annotated[str | None, Kind.DTYPE]
#: A kernel may round these to its accumulator, so the reference takes them as Values.
Double: TypeAlias = Annotated[Any, Kind.DOUBLE]
Scalar: TypeAlias = Annotated[Any, Kind.SCALAR]
#: An output as the kernel returned it.
Returned: TypeAlias = Annotated[Value, "returned"]

_KINDS = {bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT, str: Kind.STRING, tuple: Kind.INTS}
_LAYOUTS = {Value: Layout.DENSE, list: Layout.DENSE, Coo: Layout.COO, Csr: Layout.CSR}
# For a real attribute that names no values of its own: neither is near 0, 1 or a usual default.
_REAL_PROBES = (0.3, 2.5)


@dataclass
class _Draft:
    """The arguments and outputs of one kernel, while its declaration is read."""

    name: str
    records: dict[str, Any] = field(default_factory=dict)
    domains: dict[str, Domain] = field(default_factory=dict)
    derived: dict[str, Callable[..., Any]] = field(default_factory=dict)
    returned: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def of_kind(self, kind: type) -> dict[str, Any]:
        return {name: each for name, each in self.records.items() if isinstance(each, kind)}

    def read(self, function: Callable[..., Any], inherited: Callable[[str], Attr | None]) -> None:
        for each in inspect.signature(function, eval_str=True).parameters.values():
            if each.name in RESERVED:
                raise UsageError(f"no argument may be named {each.name}; add an underscore")
            if each.annotation == Returned:
                self.returned.append(each.name)
            elif each.kind is not each.VAR_KEYWORD:
                forward = inherited(each.name) if each.default is each.empty else None
                self.records[each.name] = forward or _record(each)

    def apply(self, traits: Mapping[str, Any]) -> None:
        for name, given in traits.items():
            if name not in self.records:
                raise UsageError(unknown("argument", name, self.records))
            for trait in given if isinstance(given, tuple) else [given]:
                self.records[name] = replace(self.records[name], **self._fields(name, trait))

    def _fields(self, name: str, trait: Any) -> Mapping[str, Any]:
        if isinstance(trait, Trait):
            self.unread += [name] * (trait is UNREAD)
            return trait.fields
        if isinstance(trait, Index) and trait.into not in self.records:
            raise UsageError(unknown("input", trait.into, self.of_kind(Input)))
        if isinstance(trait, Domain):
            self.domains[name] = trait
            return {"dtype": DtypeRule.INDEX} if trait.indexes else {}
        if callable(trait):
            self.derived[name] = trait
            return {"dtype": DtypeRule.DERIVED}
        if isinstance(trait, Layout):
            return {"layout": trait}
        return {"dtype": trait if isinstance(trait, DtypeRule) else dtype_name(trait)}

    def prototype(self, function: Callable[..., Any], native: Sequence[str], polynomial: bool) -> Prototype:
        inputs, native = self.of_kind(Input), tuple(map(dtype_name, [native] if isinstance(native, str) else native))
        read = tuple(name for name in inputs if name not in self.unread) if self.unread else None
        outputs = [replace(each, reads=each.reads or read) for each in self.of_kind(Output).values()]
        for name in (name for each in outputs for name in (*(each.reads or ()), *filter(None, [each.updates]))):
            if name not in inputs:
                raise UsageError(unknown("input", name, inputs))
        for each in (each for each in inputs.values() if each.mix and each.listed):
            raise UsageError(f"{each.name} is a list, which cannot take `may_be`")
        attrs = {name: _probed(each, polynomial) for name, each in self.of_kind(Attr).items()}
        dtypes = tuple(dict.fromkeys(native + HALF * ("float32" in native)))
        summary = inspect.getdoc(function) or ""
        return Prototype(self.name, summary, tuple(inputs.values()), attrs, tuple(outputs), dtypes, native)


def _record(parameter: inspect.Parameter) -> Input | Attr:
    """With no annotation, a parameter is a tensor unless its default says otherwise."""
    hint, default = parameter.annotation, None if parameter.default is parameter.empty else parameter.default
    if hint is parameter.empty:
        hint = type(default) if default is not None else Value if parameter.default is parameter.empty else Value | None
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return Attr(parts[1], default)
    if origin is Literal:
        return Attr(Kind.STRING, default, parts)
    if (origin or hint) in _KINDS:
        return Attr(_KINDS[origin or hint], default)
    optional = origin in (types.UnionType, typing.Union) and type(None) in parts
    hint = parts[0] if optional else hint
    kind = typing.get_origin(hint) or hint
    if kind not in _LAYOUTS:
        raise UsageError(f"{parameter.name} is annotated with {hint}, which is neither a tensor nor an attribute")
    return Input(parameter.name, _LAYOUTS[kind], optional, listed=kind is list)


def _probed(attr: Attr, polynomial: bool) -> Attr:
    """A float of a polynomial is a factor, and is probed as one."""
    real = isinstance(attr.default, float) and not (attr.kind is Kind.FLOAT and polynomial)
    return replace(attr, probes=attr.probes or ((False, True) if attr.kind is Kind.BOOL else _REAL_PROBES * real))


def _outputs(text: str) -> dict[str, Output]:
    """From "dx=x dy[]": the names, each with any input that it is the gradient of, and `[]` for a list."""
    found = {}
    for word in text.replace(",", " ").split():
        name, _, like = word.partition("=")
        found[name.removesuffix("[]")] = Output(name.removesuffix("[]"), like or None, listed=name.endswith("[]"))
    return found


def _located(define: Callable[[Any], Definition]) -> Callable[[Callable[..., Any]], Definition]:
    def decorate(function: Callable[..., Any]) -> Definition:
        try:
            return define(function)
        except (ValueError, TypeError, NameError, AttributeError) as error:
            file, line = source_of(function)
            raise Misspecified(f"{file}:{line}: the specification of {function.__name__} is wrong: {error}") from None

    return decorate


def kernel(
    family: Family | str,
    dtypes: Sequence[str],
    outputs: str = "out",
    /,
    *,
    name: str = "",
    also: Sequence[str] = (),
    kinks: Sequence[float] = (),
    polynomial: bool = False,
    coalesced: bool = False,
    gathers: bool = False,
    cases: Path | str | None = None,
    **traits: Any,
) -> Callable[[Callable[..., Any]], Definition]:
    """Specify the kernel of which the decorated function is the reference. float32 brings float16 and bfloat16.

    `also` are dtypes that PHI's own kernel lacks. The family may be a shape string.
    Any other keyword is an argument or an output, with a trait or a tuple of them.
    """

    def define(function: Callable[..., Any]) -> Definition:
        draft = _Draft(name or function.__name__.rstrip("_"))
        draft.read(function, lambda _: None)
        draft.records |= {key: replace(each, optional=False) for key, each in _outputs(outputs).items()}
        draft.apply(traits)
        own = draft.prototype(function, dtypes, polynomial)
        own = replace(own, dtypes=(*own.dtypes, *map(dtype_name, also)))
        return Definition(
            prototype=own,
            reference=function,
            lineage=Lineage(
                Family(family) if isinstance(family, str) else family, own, own, {key: key for key in draft.records}
            ),
            domains=draft.domains,
            returned=tuple(draft.returned),
            derived=draft.derived,
            kinks=tuple(kinks),
            polynomial=polynomial,
            coalesced=coalesced,
            gathers=gathers,
            cases=Path(cases) if cases else None,
        )

    return _located(define)


def gradient(
    of: Definition,
    outputs: str,
    /,
    *,
    name: str = "",
    dtypes: Sequence[str] | None = None,
    family: Family | None = None,
    like: Definition | None = None,
    names: Mapping[str, str] | None = None,
    upstream: Mapping[str, str] | None = None,
    polynomial: bool | None = None,
    one_pattern: bool = False,
    fitted: Callable[..., Mapping[str, Any]] | None = None,
    implied: Callable[..., Mapping[str, Any]] | None = None,
    invariant: Callable[..., Mapping[str, Any]] | None = None,
    cases: Path | str | None = None,
    **traits: Any,
) -> Callable[[Callable[..., Any]], Definition]:
    """Specify the gradient of a kernel, from which it takes its shapes, forms, dtypes, domains and attributes.

    An argument with the name of one of the forward kernel's is that argument, and one with the name of its output is
    that output, saved; `names` maps any that differ to the forward kernel's. The other inputs are the gradients of its
    outputs, in order, unless `upstream` maps outputs to them. `outputs` are the gradients of its inputs, in order,
    unless written as "dx=x". A reference with `**attrs` takes all the forward kernel's attributes.

    Where the shapes do not follow from the forward kernel's, give a `family`, or a kernel that it is `like`, tensor for
    tensor. Where they follow from indices, `fitted` gives them. `implied` gives the forward kernel's attributes
    that this one does not take. Both take the arguments that they name. So does `invariant`, where the forward kernel
    leaves a choice such as a phase: it turns gradients of the outputs into those of a function that ignores it.
    """
    forward = of.prototype
    theirs = {each.name: each for each in (*forward.inputs, *forward.outputs)}

    def there(key: str) -> str:
        return (names or {}).get(key, key)

    def define(function: Callable[..., Any]) -> Definition:
        draft = _Draft(name or function.__name__)
        draft.read(function, lambda key: forward.attrs.get(there(key)))
        if function.__code__.co_flags & inspect.CO_VARKEYWORDS:
            draft.records |= {key: each for key, each in forward.attrs.items() if key not in draft.records}
        inputs = draft.of_kind(Input)
        new = [key for key in inputs if there(key) not in theirs]
        if not upstream and len(new) > len(forward.outputs):
            likely = max(new, key=lambda key: bool(suggestion(key, forward.input_names)))
            raise UsageError(unknown(f"argument or output of {forward.name}", likely, theirs))
        ups = dict(upstream or zip(forward.output_names, new, strict=False))
        here = {there(key): key for key in draft.records if key not in ups.values()}
        counterparts = {key: there(key) for key in draft.records} | {key: output for output, key in ups.items()}
        for key in inputs:
            if counterparts[key] not in theirs:
                raise UsageError(unknown(f"argument or output of {forward.name}", key, theirs))
            label = counterparts[key]
            draft.records[key] = replace(inputs[key], dtype=theirs[label].dtype, mix=forward.mix_of(label))
        targets = _targets(_outputs(outputs), forward)
        for key, target in targets.items():
            shaped = theirs[target]
            draft.records[key] = Output(key, here.get(target), None, shaped.layout, shaped.dtype, shaped.listed)
        draft.domains = {here[key]: domain.renamed(here) for key, domain in of.domains.items() if key in here}
        draft.derived = {key: of.derived[label] for key, label in counterparts.items() if label in of.derived}
        draft.apply(traits)
        linear = of.polynomial if polynomial is None else polynomial
        own = draft.prototype(function, forward.native if dtypes is None else dtypes, linear)
        model, pairs = of, counterparts | targets
        if like:
            model, others = like, (*like.prototype.input_names, *like.prototype.attrs, *like.prototype.output_names)
            pairs = dict(zip((*own.input_names, *own.attrs, *own.output_names), others, strict=True))
        labels = {key: model.lineage.labels.get(label, label) for key, label in pairs.items()}
        return Definition(
            prototype=own,
            reference=function,
            lineage=Lineage(family, own, own, {key: key for key in labels})
            if family
            else replace(model.lineage, own=own, labels=labels, implied=implied),
            gradient=Derivative(of, here, ups, targets, invariant),
            domains=draft.domains,
            saved=_saved(of, here),
            returned=tuple(draft.returned),
            derived=draft.derived,
            kinks=of.kinks,
            polynomial=linear,
            coalesced=of.coalesced,
            gathers=of.gathers,
            one_pattern=one_pattern,
            fitted=fitted,
            cases=Path(cases) if cases else None,
        )

    return _located(define)


def _targets(outputs: Mapping[str, Output], forward: Prototype) -> dict[str, str]:
    real = iter(each.name for each in forward.inputs if each.dtype in set(DtypeRule) - {DtypeRule.INDEX})
    targets = {name: each.like or next(real, "") for name, each in outputs.items()}
    for name, target in targets.items():
        if not target:
            raise UsageError(f"{forward.name} has no real input left for {name} to be the gradient of")
        if target not in forward.input_names:
            raise UsageError(unknown(f"input of {forward.name}", target, forward.input_names))
    return targets


def _saved(of: Definition, here: Mapping[str, str]) -> dict[str, Saved]:
    """Those that the forward kernel was itself handed come first, since it computes its outputs from them."""
    handed = {
        here[key]: replace(each, names={old: here[new] for old, new in each.names.items() if new in here})
        for key, each in of.saved.items()
        if key in here
    }
    return handed | {here[key]: Saved(of, key, here) for key in of.prototype.output_names if key in here}
