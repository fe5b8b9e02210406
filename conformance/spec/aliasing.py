"""`alias`: a kernel that is another one under a different signature."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

import numpy as np

from ...backends.errors import Misspecified, UsageError, unknown
from ...backends.prototype import Attr, Input, Kind, Output, Prototype
from ...backends.tensors import Shape
from ..claims.claim import Unspecified, call_with
from ..numerics.values import value
from .declare import _KINDS, _Draft, _saved
from .definition import Definition, Derivative
from .domains import Arguments, Coordinates, Domain, Index, Integers, When
from .lineage import Lineage

_SIGNATURE = re.compile(r"(\w+)(?:\((.*)\))?(?: *-> *(.+))?")
_ITEM = re.compile(r"(\.\.\.|\w+)(?::(\w+))?(\?)?(?:=(.+))?")
_COMMA = re.compile(r",(?![^(]*\))")


@dataclass(frozen=True)
class _Renaming:
    #: For each argument and output of the base that the alias has, its name there.
    here: Mapping[str, str]
    #: The arguments of the base that the alias lacks, with their values.
    fixed: Mapping[str, Any]

    def based(self, arguments: Arguments) -> dict[str, Any]:
        there = {new: old for old, new in self.here.items()}
        return {**self.fixed, **{there.get(name, name): each for name, each in arguments.items()}}

    def keys(self, mapping: Mapping[str, Any]) -> dict[str, Any]:
        return {self.here[name]: each for name, each in mapping.items() if name in self.here}

    def function(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda **arguments: call_with(function, self.based(arguments))

    def domain(self, domain: Domain | None) -> Any:
        if isinstance(domain, When):
            then, otherwise = self.domain(domain.then), self.domain(domain.otherwise)
            if domain.attr in self.here:
                return When(self.here[domain.attr], then, otherwise)
            return then if self.fixed[domain.attr] else otherwise
        if isinstance(domain, Index | Coordinates):
            return domain.renamed({**self.fixed, **self.here})
        same = not self.fixed and all(old == new for old, new in self.here.items())
        return domain if same or domain is None or isinstance(domain, Integers) else _Renamed(domain, self)


class _Renamed(Domain):
    """A domain of the base, which is shown the arguments under the base's names."""

    def __init__(self, domain: Domain, renaming: _Renaming) -> None:
        self._domain, self._renaming = domain, renaming
        for flag in ("porous", "native", "indexes", "mixes", "shuffles", "narrows", "refuses"):
            setattr(self, flag, getattr(domain, flag))

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Arguments) -> np.ndarray:
        return self._domain.fold(drawn, rng, self._renaming.based(arguments))

    def check(self, name: str, array: np.ndarray, arguments: Arguments) -> None:
        self._domain.check(name, array, self._renaming.based(arguments))


def alias(
    base: Definition,
    signature: str,
    summary: str = "",
    /,
    *,
    dtypes: Sequence[str] | None = None,
    fixed: Mapping[str, Any] | None = None,
    extra: Mapping[str, Callable[..., Shape]] | None = None,
    forward: Definition | None = None,
    **traits: Any,
) -> Definition:
    """The kernel `base` under a signature such as "topk_v1(x, k:k_scalar=1) -> out, indices".

    `...` is all the base's arguments or outputs, and so is a list that is left out. `new:old` renames, `?` marks an
    optional input, and `=` gives a default. An attribute that the base lacks is for its family, or has no effect.
    One that the alias lacks has its value in `fixed`, or else its default; an input that it lacks is absent.
    `extra` has the shape rule of each new output, whose values are unspecified. The alias of a gradient names the
    alias that is its `forward` kernel. Any other keyword is a trait, as for `kernel`.
    """
    try:
        if base.translated:
            raise UsageError(f"{base.name} is an alias itself; name its base")
        if not (found := _SIGNATURE.fullmatch(" ".join(signature.split()))):
            raise UsageError('it does not read as "name(x, y?, axis=-1) -> out"')
        draft, extra = _Draft(found[1]), extra or {}
        here = _read(draft, base.prototype, found[2], found[3], extra)
        renaming = _Renaming(here, _fixed(base, here, fixed or {}, forward))
        draft.domains = {
            name: new for name, old in renaming.keys(base.domains).items() if (new := renaming.domain(old))
        }
        draft.derived = {name: renaming.function(each) for name, each in renaming.keys(base.derived).items()}
        draft.apply(traits)
        own = draft.prototype(base.reference, base.prototype.native if dtypes is None else dtypes, base.polynomial)
        own = replace(own, summary=summary or f"{base.name} under another signature: {base.prototype.summary}")
        own = replace(own, dtypes=base.prototype.dtypes) if dtypes is None else own
    except (ValueError, SyntaxError, KeyError) as error:
        raise Misspecified(f"the alias {signature!r} of {base.name} is wrong: {error}") from None
    link = _derivative(base, own, here, forward)
    fitted = base.fitted and renaming.function(base.fitted)
    return replace(
        base,
        prototype=own,
        reference=_reference(base, own, renaming),
        translated=renaming.based,
        lineage=_lineage(base, own, renaming, extra),
        gradient=link,
        domains=draft.domains,
        derived=draft.derived,
        saved=_saved(link.of, link.names) if link else {},
        returned=tuple(here[name] for name in base.returned),
        fitted=fitted and (lambda **arguments: renaming.keys(fitted(**arguments))),
        cases=None,
    )


def _read(
    draft: _Draft, base: Prototype, arguments: str | None, outputs: str | None, extra: Mapping[str, Any]
) -> dict[str, str]:
    """Fills the draft, and gives the new name of each argument and output that is kept."""
    here: dict[str, str] = {}
    taken = {each.name: each for each in base.inputs} | dict(base.attrs)
    for text, theirs in ((arguments, taken), (outputs, {each.name: each for each in base.outputs})):
        for item in map(str.strip, _COMMA.split(text or "...")):
            if not (found := _ITEM.fullmatch(item)):
                raise UsageError(f"{item!r} is none of name, new:old, name? and name=default")
            name, old, optional, default = found.groups()
            if name == "...":
                here |= {key: key for key in theirs}
                draft.records |= theirs
            elif record := theirs.get(old or name):
                here[old or name] = name
                if isinstance(record, Attr):
                    record = replace(record, default=ast.literal_eval(default)) if default else record
                else:
                    record = replace(record, name=name)
                draft.records[name] = replace(record, optional=bool(optional)) if isinstance(record, Input) else record
            elif theirs is taken and default and not old:
                draft.records[name] = Attr(_KINDS[type(usual := ast.literal_eval(default))], usual)
            elif theirs is not taken and name in extra:
                draft.records[name] = Output(name, optional=False)
            else:
                raise UsageError(unknown(f"argument or output of {base.name}", old or name, theirs))
    for name, each in draft.of_kind(Output).items():
        reads = each.reads and tuple(here[key] for key in each.reads if key in here)
        named = {field: here.get(getattr(each, field)) for field in ("like", "updates", "views")}
        draft.records[name] = replace(each, reads=reads, **named)
    return here


def _fixed(
    base: Definition, here: Mapping[str, str], given: Mapping[str, Any], forward: Definition | None
) -> dict[str, Any]:
    """A gradient's attributes are fixed as its forward kernel's are."""
    own, link = base.prototype, base.gradient
    if forward and not link:
        raise UsageError(f"{base.name} is no gradient, so its alias has no forward kernel")
    inherited = forward.translated({}) if forward and forward.translated else {}
    inherited = {link.names[name]: each for name, each in inherited.items() if link and name in link.names}
    for name in (name for name in given if name not in own.attrs or name in here):
        raise UsageError(unknown("attribute to fix", name, own.attrs.keys() - here.keys()))
    values = own.defaults | {each.name: None for each in own.inputs if each.optional} | inherited | dict(given)
    for name in (name for name in (*own.input_names, *own.attrs, *base.returned) if name not in here):
        if name not in values or (values[name] is None and name in own.attrs and own.attrs[name].required):
            raise UsageError(f"{base.name} cannot do without {name}")
    return {name: each for name, each in values.items() if name not in here}


def _reference(base: Definition, own: Prototype, renaming: _Renaming) -> Callable[..., Any]:
    """It takes the arguments under the base's names, as the family does."""
    theirs = base.prototype
    wide = [name for name, each in theirs.attrs.items() if each.kind in (Kind.DOUBLE, Kind.SCALAR)]

    @wraps(base.reference)
    def reference(**arguments: Any) -> Any:
        taken = {name: arguments[name] for name in (*theirs.input_names, *theirs.attrs, *base.returned)}
        results = base.reference(**taken | {name: value(taken[name]) for name in wide if name in renaming.fixed})
        named = renaming.keys(dict(zip(theirs.output_names, results if theirs.outputs[1:] else [results], strict=True)))
        found = tuple(named.get(name, Unspecified()) for name in own.output_names)
        return found if found[1:] else found[0]

    return reference


def _lineage(base: Definition, own: Prototype, renaming: _Renaming, extra: Mapping[str, Any]) -> Lineage:
    """Its root has the new attributes too, and has the fixed values as its defaults."""
    old = base.lineage
    labels = {name: name for name in (*own.input_names, *own.attrs, *own.output_names)} | renaming.keys(old.labels)
    attrs = {labels[name]: each for name, each in own.attrs.items()} | dict(old.root.attrs)
    for name in (name for name in renaming.fixed if old.labels.get(name) in attrs):
        attrs[old.labels[name]] = replace(attrs[old.labels[name]], default=renaming.fixed[name])
    root = replace(old.root, attrs=attrs, name=own.name if old.root.name == base.name else old.root.name)
    return replace(
        old, root=root, own=own, labels=labels, implied=old.implied and renaming.function(old.implied), extra=extra
    )


def _derivative(
    base: Definition, own: Prototype, here: Mapping[str, str], forward: Definition | None
) -> Derivative | None:
    if not (link := base.gradient):
        return None
    of = forward or link.of
    names = (*of.prototype.input_names, *of.prototype.attrs, *of.prototype.output_names)
    fixed = of.translated({}) if of.translated else {}
    ahead = (of.translated or dict)({name: name for name in names})
    ahead = {old: new for old, new in ahead.items() if old not in fixed}

    def renamed(mapping: Mapping[str, str]) -> dict[str, str]:
        return {ahead[old]: here[new] for old, new in mapping.items() if old in ahead and new in here}

    shared = {name: name for name in own.attrs if name in of.prototype.attrs}
    targets = {here[output]: ahead[target] for output, target in link.targets.items() if output in here}
    return replace(link, of=of, names=shared | renamed(link.names), upstream=renamed(link.upstream), targets=targets)
