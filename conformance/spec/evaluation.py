"""A reference's outputs as plain numbers, for saved inputs and for finite differences."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...backends.dtypes import is_floating
from ...backends.tensors import with_values
from ..claims.laws import Random
from ..numerics.arithmetic import Arithmetic
from ..numerics.balls import Ball
from ..numerics.terms import Entries, Terms, blocks
from .definition import Definition, Expected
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
    drawn = {name: law.quantile(rng.random(shapes[name])) for name, law in expected.items() if isinstance(law, Random)}
    if drawn and spec.returned:
        expected = spec.expected(arguments, shapes, rules, drawn)

    def numbers(name: str, shape: Any) -> Any:
        return np.asarray(drawn[name]) if name in drawn else numbers_of(expected[name], shape)

    with np.errstate(all="ignore"):
        return {
            name: [numbers(f"{name}[{at}]", each) for at, each in enumerate(shape)]
            if isinstance(shape, list)
            else numbers(name, shape)
            for name, shape in shapes.items()
        }


def numbers_of(expected: Expected, shape: Any) -> Any:
    if isinstance(expected, Entries):
        return with_values(expected.like, numbers_of(expected.values, expected.like.values.shape))
    if not isinstance(expected, Terms):
        if isinstance(expected, Ball):
            return np.asarray(expected.centre)
        return np.zeros(shape) if expected is None else expected
    if any(array.dtype.kind == "c" for array in expected.arrays):
        result = np.empty(shape, np.complex128)
        result.real, result.imag = (_summed(expected.part(imaginary)).reshape(shape) for imaginary in (False, True))
        return result
    return _summed(expected).reshape(shape)


def _summed(terms: Terms) -> np.ndarray:
    floating = any(is_floating(array.dtype) for array in terms.arrays)
    values = np.empty(terms.shape, np.float64 if floating else np.int64)
    for block in blocks(terms.shape):
        total = terms.evaluate(block, paired=floating)
        values[block] = total.high + total.low if floating else total.high
    return values
