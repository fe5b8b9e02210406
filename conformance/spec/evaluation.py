"""A reference's outputs as plain numbers, for saved inputs and for finite differences."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..numerics.arithmetic import Arithmetic
from .definition import Definition
from .pieces import pieces_of


def evaluate(
    spec: Definition, arguments: Mapping[str, Any], dtype: np.dtype, rng: np.random.Generator
) -> dict[str, Any]:
    """Each output, as precise as float64. Random ones are drawn, and unspecified ones are zero."""
    shapes = spec.validate(arguments)
    pieces = None if spec.gradient else pieces_of(spec, arguments, shapes)
    if pieces is None:
        return _at_once(spec, arguments, shapes, dtype, rng)
    outputs: dict[str, Any] = {}
    for at in range(len(pieces)):
        piece = pieces.of(arguments, at)
        for name, part in _at_once(spec, piece, spec.validate(piece), dtype, rng).items():
            if name not in outputs:
                outputs[name] = np.empty(shapes[name], part.dtype)
            outputs[name][pieces.box(name, shapes[name], at)] = part
    return outputs


def _at_once(
    spec: Definition, arguments: Mapping[str, Any], shapes: Mapping[str, Any], dtype: np.dtype, rng: np.random.Generator
) -> dict[str, Any]:
    rules = Arithmetic(dtype, bare=True)
    expected = spec.expected(arguments, shapes, rules)
    drawn = {name: each.example(rng) for name, each in expected.items() if each.leaves_a_choice}
    if drawn and spec.returned:
        expected = spec.expected(arguments, shapes, rules, drawn)

    def numbers(name: str) -> Any:
        return drawn[name] if name in drawn else expected[name].example(rng)

    with np.errstate(all="ignore"):
        return {
            name: [numbers(f"{name}[{at}]") for at in range(len(shape))] if isinstance(shape, list) else numbers(name)
            for name, shape in shapes.items()
        }
