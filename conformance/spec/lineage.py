"""How a gradient's tensors descend from the forward kernel's, from which its shape rule and its forms follow."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import prod
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument
from ...backends.prototype import DtypeRule, Prototype
from ...backends.tensors import Coo, Csr, Layout, Shape
from ..claims.claim import call_with
from .families import Broadcasting, Cut, Family
from .forms import Form, Generator, Outline, slot


def shape_of(tensor: Any) -> Any:
    return [each.shape for each in tensor] if isinstance(tensor, list) else tensor.shape


def _stand_in(outline: Outline, layout: Layout) -> Any:
    """A tensor of this shape that takes no memory."""
    shape, split = outline.shape, len(outline.shape) - outline.dense_dims
    zeros = partial(np.broadcast_to, np.int64(0))
    if layout is Layout.CSR:
        return Csr(zeros(prod(shape[:-2]) * (prod(shape[-2:-1]) + 1)), zeros(0), zeros(0), shape)
    return Coo(zeros((split, 0)), zeros((0, *shape[split:])), shape) if layout is Layout.COO else zeros(shape)


def _text(shape: Any) -> str:
    return str([list(each) for each in shape] if isinstance(shape, list) else list(shape))


@dataclass(frozen=True, eq=False)
class Lineage(Generator):
    """`labels` gives each argument and output of `own` the name of the one in `root` whose shape or value it has.

    An input of `root` that a gradient does not take is given the shape of the gradient's first input that is no
    index, or where operands broadcast, that of their result.
    """

    family: Family
    root: Prototype
    own: Prototype
    labels: Mapping[str, str]
    #: Gives attributes of `root` that `own` lacks, from the arguments that it names.
    implied: Callable[..., Mapping[str, Any]] | None = None
    #: The shape rule of each output that an alias adds to those of `root`.
    extra: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def _ruled(self, rooted: Mapping[str, Any]) -> dict[str, Any]:
        added = {name: call_with(rule, rooted) for name, rule in self.extra.items()}
        return self.family.shapes(self.root, rooted) | added

    def attrs_of_root(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return dict(call_with(self.implied, arguments)) if self.implied else {}

    @cached_property
    def proxies(self) -> list[str]:
        """The inputs, in the order in which they stand in for one that is not taken."""
        return [each.name for each in sorted(self.own.inputs, key=lambda each: each.dtype == DtypeRule.INDEX)]

    def _rooted(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments of `root`, and the attributes that only the gradient has."""
        present = {self.labels.get(name, name): each for name, each in reversed(arguments.items()) if each is not None}
        first = next((arguments[name] for name in self.proxies if arguments.get(name) is not None), None)
        if isinstance(self.family, Broadcasting):
            first = present.get(self.root.output_names[0], first)
        hidden = {each.name: None if each.optional or self.family.infers else first for each in self.root.inputs}
        return {**self.root.defaults, **self.attrs_of_root(arguments), **hidden, **present}

    def shapes(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Each output's shape, or None for one that these arguments do not make. Raises InvalidArgument."""
        rooted = self._rooted({name: arguments[name] for name in (*self.own.input_names, *self.own.attrs)})
        shapes = {name: None if rooted[name] is None else shape_of(rooted[name]) for name in self.root.input_names}
        derived = self._ruled(rooted)
        for name in (name for name in self.own.input_names if arguments[name] is not None):
            must = derived.get(self.labels[name], shapes.get(self.labels[name]))
            if must is not None and shape_of(arguments[name]) != must:
                which = "the broadcast shape " * (
                    isinstance(self.family, Broadcasting) and self.labels[name] in derived
                )
                raise InvalidArgument(f"{name} has shape {_text(shape_of(arguments[name]))}, not {which}{_text(must)}")
        absent = [each.name for each in self.own.outputs if each.like and arguments[each.like] is None]
        known = derived if self.family.infers else derived | shapes
        return {name: known[self.labels[name]] for name in self.own.output_names} | dict.fromkeys(absent)

    def inferred(self, label: str, arguments: Mapping[str, Any]) -> Shape | None:
        """The shape of an input of `root` that a gradient does not take, if the rule can tell it from the others."""
        return self.family.shapes(self.root, self._rooted(dict(arguments))).get(label) if self.family.infers else None

    def cuts(self, arguments: Mapping[str, Any]) -> list[Cut]:
        own = (*self.own.input_names, *self.own.attrs, *self.own.output_names)
        labelled = [(name, self.labels.get(name, name)) for name in own]
        cuts = self.family.cuts(self.root, self._rooted(dict(arguments)))
        return [{name: cut[label] for name, label in labelled if label in cut} for cut in cuts]

    def work(self, arguments: Mapping[str, Any]) -> int:
        return call_with(self.family.work, self._rooted(dict(arguments))) if self.family.work else 0

    def ask(self, hook: Callable[..., Any], arguments: Mapping[str, Any], **more: Any) -> Any:
        """One of the family's functions, which may name the arguments of `root` and those of a gradient."""
        return call_with(hook, {**self._rooted(dict(arguments)), **arguments, **more})

    @cached_property
    def _generator(self) -> Generator:
        return self.family.generator(self.root, self.own.attrs)

    def _bearers(self, label: str) -> list[str]:
        names = [name for name in (*self.own.input_names, *self.own.attrs) if self.labels.get(name, name) == label]
        return names or (self.proxies[:1] if label in self.root.input_names[:1] else [])

    @cached_property
    def forms(self) -> tuple[Form, ...]:  # type: ignore
        return self.inherited(self._generator.forms)

    def inherited(self, forms: Iterable[Form]) -> tuple[Form, ...]:
        """Those of these forms of `root` that `own` can take, in its names."""
        usable = (
            form
            for form in forms
            if all(self._bearers(name) or value == self.root.defaults.get(name) for name, value in form.attrs.items())
        )
        outputs = self.own.output_names * (self.own.name == self.root.name)
        return tuple(
            replace(
                form.renamed(self._bearers),
                results={name: form.shapes[name] for name in outputs if name in form.shapes},
            )
            for form in usable
        )

    def complete(
        self, given: Mapping[str, Outline], attrs: Mapping[str, Any], absent: Collection[str] = ()
    ) -> dict[str, Outline]:
        absent = [each.name for each in self.root.inputs if each.optional and each.name in map(self.labels.get, absent)]
        attrs = {**self.root.defaults, **{self.labels.get(name, name): value for name, value in attrs.items()}}
        known = {self.labels.get(name, name) + at: given[name + at] for name, at in map(slot, reversed(list(given)))}
        named = {name for form in self._generator.forms[:1] for name in form.shapes}
        if known and not any(
            slot(name)[0] in (*self.root.input_names, *self.root.attrs) or name in named for name in known
        ):
            known[self.root.input_names[0]] = next(iter(known.values())) if not self.root.inputs[0].listed else None  # type: ignore
        known = {name: outline for name, outline in known.items() if outline is not None}
        found = self._generator.complete(known, attrs)
        listed = {slot(name)[0] for name in known if slot(name)[1]}
        found = {name: outline for name, outline in found.items() if slot(name)[0] not in listed} | known
        if not all(self.labels[each.name] + "[0]" * each.listed in found for each in self.own.inputs):
            # An attribute may make the rule insist on an input whose shape it is about to give.
            single = (each.name for each in self.root.inputs if not each.listed)
            guessed = dict.fromkeys(single, next(iter(found.values()), Outline(())))
            derived = self._derived(found, attrs, absent) if absent else {}
            derived = derived or self._derived(found, attrs) or self._derived(guessed | found, attrs)
            found |= {name: each for name, each in derived.items() if name not in found}
        own = (*self.own.input_names, *self.own.attrs)
        first = next(iter(found.values()), Outline(()))
        return {each.name: first for each in self.own.inputs if not each.listed} | {
            name + at: found[label + at]
            for label, at in map(slot, found)
            for name in own
            if self.labels.get(name, name) == label
        }

    def _derived(
        self, found: Mapping[str, Outline], attrs: Mapping[str, Any], absent: Collection[str] = ()
    ) -> dict[str, Outline]:
        """The shapes that the rule gives. Where it refuses the others, it will do so again, and say why."""
        arguments = dict.fromkeys(self.root.input_names) | dict(attrs)
        layouts = {each.name: each.layout for each in (*self.root.inputs, *self.root.outputs)}
        # The tensors of a list must come in their order.
        for name, at in sorted(map(slot, found), key=lambda each: int(each[1][1:-1] or 0)):
            if name in self.root.attrs:
                given = arguments[name]
                arguments[name] = self.root.attrs[name].of_extents(found[name].shape) if given is None else given
            else:
                tensor = _stand_in(found[name + at], layouts.get(name, Layout.DENSE))
                arguments[name] = [*(arguments.get(name) or ()), tensor] if at else tensor
        first = next((arguments[name] for name in self.root.input_names if arguments[name] is not None), None)
        arguments |= {
            name: first for name in self.root.input_names if arguments[name] is None and not self.family.infers
        }
        arguments |= dict.fromkeys(absent)
        derived: dict[str, Outline] = {}
        with suppress(InvalidArgument):
            for name, shape in self._ruled(arguments).items():
                if isinstance(shape, list):
                    derived |= {f"{name}[{at}]": Outline(each) for at, each in enumerate(shape)}
                elif shape is not None:
                    derived[name] = Outline(shape)
        return derived
