"""A shape rule and its forms from one string, such as "b m k, b k n -> b m n"."""

import re
from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

from ...backends.errors import InvalidArgument
from ...backends.prototype import Kind, Prototype
from ...backends.tensors import Shape
from .forms import Form, Role

_ANY = "..."
_EXTENT = re.compile(r"(\d+|[A-Za-z]\w*)(\*(\d+|[A-Za-z]\w*))*")
#: How many axes `...` is probed with.
_BATCHES = {1: Role.MAIN, 0: Role.VARIANT, 2: Role.VARIANT, 3: Role.VARIANT, 4: Role.CORNER}


class ShapeString:
    """The inputs in order, then the outputs. An extent is a number, a symbol or a product of those.

    `...` is the same axes wherever it stands. A symbol that names a whole-number attribute has its value.
    """

    def __init__(self, text: str) -> None:
        self._text, sides = text, re.sub(r"\s*\*\s*", "*", text.replace("→", "->").replace("…", _ANY)).split("->")
        if len(sides) != 2:
            raise ValueError(f'a shape string has one arrow, as in "m k, k n -> m n", unlike {text!r}')
        self._inputs, self._outputs = ([each.split() for each in side.split(",")] for side in sides)
        for extents in self._inputs + self._outputs:
            if extents.count(_ANY) > 1 or not all(each == _ANY or _EXTENT.fullmatch(each) for each in extents):
                raise ValueError(f"{' '.join(extents)!r} is no shape: give symbols, numbers, products and one ...")

    def _named(self, root: Prototype) -> dict[str, list[str]]:
        sides = (("inputs", self._inputs, root.input_names), ("outputs", self._outputs, root.output_names))
        for role, shapes, names in (side for side in sides if len(side[1]) != len(side[2])):
            raise ValueError(
                f"{self._text!r} has {len(shapes)} {role}, and the kernel has {', '.join(names) or 'none'}"
            )
        return dict(zip(root.input_names + root.output_names, self._inputs + self._outputs, strict=True))

    def forms(self, root: Prototype) -> Iterator[Form]:
        named, attrs = self._named(root), _whole_attrs(root)
        given, made = (_symbols(shapes) for shapes in (self._inputs, self._outputs))
        for symbol in sorted(made - given - set(attrs)):
            raise ValueError(f"{symbol} is in no input of {self._text!r}, and is no whole-number attribute")
        for count, role in _BATCHES.items() if _ANY in given else [(0, Role.MAIN)]:
            batch = " ".join([each for each in "abcdefghijklmnopqrstuvwxyz" if each not in given | made][:count])
            shapes = {name: " ".join(" ".join(extents).replace(_ANY, batch).split()) for name, extents in named.items()}
            yield Form(shapes | {name: name for name in attrs if name in given | made}, role=role)

    def shapes(self, root: Prototype, arguments: Mapping[str, Any]) -> dict[str, Shape]:
        named = self._named(root)
        sizes: dict[str, Any] = {name: int(arguments[name]) for name in _whole_attrs(root)}
        # A gradient may lack an input, whose shape then follows from those of the outputs.
        present = {name: arguments[name].shape for name in named if arguments.get(name) is not None}
        pairs = [pair for name, shape in present.items() for pair in _paired(name, named[name], shape, sizes)]
        for _ in pairs:
            for extent, size in pairs:
                factors = extent.split("*")
                unknown = [each for each in factors if each not in sizes and not each.isdigit()]
                if len(unknown) == 1:
                    sizes[unknown[0]] = size // max(prod(_size(f, sizes) for f in factors if f not in unknown), 1)
        for symbol in sorted(_symbols(list(named.values())) - sizes.keys()):
            raise InvalidArgument(f"these shapes do not give {symbol} of {self._text!r}")
        found = {name: _shape(extents, sizes) for name, extents in named.items()}
        for name in (
            name for name in found if present.get(name, found[name]) != found[name] or min(found[name], default=0) < 0
        ):
            shape = list(present.get(name, found[name]))
            raise InvalidArgument(f"{name} has shape {shape}, which does not fit its place in {self._text!r}")
        return found


def _whole_attrs(root: Prototype) -> list[str]:
    return [name for name, attr in root.attrs.items() if attr.kind is Kind.INT]


def _symbols(shapes: list[list[str]]) -> set[str]:
    return {each for extents in shapes for extent in extents for each in extent.split("*") if not each.isdigit()}


def _paired(name: str, extents: list[str], shape: Shape, sizes: dict[str, Any]) -> list[tuple[str, int]]:
    """Each extent with its size. What `...` stands for goes into `sizes`."""
    spare = len(shape) - len(extents) + (_ANY in extents)
    if spare < 0 or (spare and _ANY not in extents):
        raise InvalidArgument(f"{name} must be [{', '.join(extents)}], not {list(shape)}")
    if _ANY in extents:
        at = extents.index(_ANY)
        sizes.setdefault(_ANY, shape[at : at + spare])
        extents, shape = extents[:at] + extents[at + 1 :], shape[:at] + shape[at + spare :]
    return list(zip(extents, shape, strict=True))


def _size(factor: str, sizes: Mapping[str, Any]) -> int:
    return int(factor) if factor.isdigit() else sizes[factor]


def _shape(extents: list[str], sizes: Mapping[str, Any]) -> Shape:
    parts = (sizes[_ANY] if each == _ANY else [prod(_size(f, sizes) for f in each.split("*"))] for each in extents)
    return tuple(extent for part in parts for extent in part)
