"""Slips in a declaration that would otherwise pass unnoticed, or show only far from their cause."""

import re
from collections.abc import Mapping
from typing import Any

from ...backends.errors import unknown
from .definition import Definition
from .forms import slot

_EXTENT = re.compile(r"-?\w+(\*\w+)*")


def vet(spec: Definition) -> None:
    """Raises ValueError. A gradient that takes its shapes from another kernel answers only for its own dtypes."""
    own, family = spec.prototype, spec.lineage.family
    if not own.dtypes or not own.outputs:
        raise ValueError("it needs at least one dtype and one output")
    if spec.lineage.root is not own:
        return
    forms = family.generator(own, own.attrs).forms
    for form in forms:
        # Kernels may share forms, so a name is wrong only while a required input goes without.
        shaped = {slot(key)[0] for key in form.shapes}
        unshaped = [each.name for each in own.inputs if each.name not in shaped and not each.optional]
        for name in sorted(shaped.difference(own.input_names, own.attrs, own.output_names)) if unshaped else ():
            raise ValueError(unknown("input in a form", name, unshaped))
        for text in form.shapes.values():
            if not isinstance(text, str) or not all(map(_EXTENT.fullmatch, text.replace("|", " ").split())):
                raise ValueError(f'a form gives a shape as extents between spaces, such as "m n 2*k", not {text!r}')
    if not spec.signature.forms:
        named = {name for form in forms for name in form.attrs} - set(own.attrs)
        raise ValueError(f"its family needs the attribute {min(named)}" if named else "its family has no form")


def vet_shapes(spec: Definition, arguments: Mapping[str, Any]) -> None:
    """What its shape rule gives for these valid arguments."""
    own = spec.prototype
    tensors = {each.name: each for each in (*own.inputs, *own.outputs)}
    for name, shape in spec.lineage.family.shapes(own, arguments).items() if spec.lineage.root is own else ():
        if name not in tensors:
            raise ValueError(unknown("tensor in the shape rule", name, tensors))
        if not isinstance(shape, list | None if tensors[name].listed else tuple | None):
            raise ValueError(f"the shape rule gives {name} the shape {shape!r}; a shape is a tuple")
