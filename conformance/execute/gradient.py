"""Proves a gradient's reference against its forward kernel's, by finite differences."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...backends.errors import InvalidArgument
from ...backends.tensors import Tensor, values_of, with_values
from ..inputs.arguments import Binder
from ..inputs.draws import seeded
from ..inputs.probes import instance
from ..spec.definition import Gradient, Spec
from ..spec.forms import Role
from ..spec.sparse import densify
from ..spec.terms import Entries, Terms, blocks

# A central difference errs by about step² from truncation and by 2^-53 / step from rounding.
STEP = 2.0**-17
_AGREEMENT = 1e-7


def evaluate(spec: Spec, arguments: Mapping[str, Any]) -> dict[str, Tensor]:
    """The reference's outputs for real arguments, rounded to float64. Unspecified values are left out."""
    shapes, outputs = spec.validate(arguments), {}
    for name, expected in spec.expected(arguments).items():
        like, stated = (expected.like, expected.values) if isinstance(expected, Entries) else (None, expected)
        if isinstance(stated, Terms):
            values = np.empty(stated.shape)
            for block in blocks(stated.shape):
                total = stated.evaluate(block, paired=True)
                values[block] = total.high + total.low
            stated = values
        if stated is not None:
            outputs[name] = with_values(like, stated.reshape(shapes[name] if like is None else like.values.shape))
    return outputs


def gradient_fault(spec: Spec, step: float = STEP) -> str | None:
    """How ⟨gradient, δ⟩ differs from the change in ⟨upstream, forward⟩ along a random δ, on any of the spec's forms.

    For a forward kernel that is linear in each input, a step of 1 makes this the adjoint identity.
    """
    if spec.gradient is None:
        return None
    for form in (form for form in spec.signature.forms if form.role is not Role.RARE):
        case = instance(spec.signature, form, {}, "shape")
        arguments = Binder(spec, replace(case, dtypes=("float64",)), "float64", seed=0).first()
        if isinstance(arguments.shapes, InvalidArgument):
            continue
        gradients = evaluate(spec, arguments.values)
        for output in (output for output in spec.signature.outputs if output.like):
            assert output.like is not None
            primal = arguments.values[output.like]
            delta = seeded(case.name, output.name).standard_normal(values_of(primal).shape)
            up, down = (
                _weighted(
                    spec.gradient, {**arguments.values, output.like: with_values(primal, values_of(primal) + move)}
                )
                for move in (step * delta, -step * delta)
            )
            products = densify(gradients[output.name]) * densify(with_values(primal, delta))
            claimed, measured = products.sum(), (up - down).sum() / (2 * step)
            if not abs(claimed - measured) <= _AGREEMENT * (np.abs(products).sum() + np.abs(up).sum()):
                return f"on {case.name}, {output.name} gives the slope {claimed:.9g}, not {measured:.9g}"
    return None


def _weighted(gradient: Gradient, values: Mapping[str, Any]) -> np.ndarray:
    """The terms of ⟨upstream, forward⟩."""
    signature = gradient.of.signature
    arguments = {name: np.asarray(v) if isinstance(v, np.generic) else v for name, v in values.items()}
    arguments = {
        name: arguments[gradient.shapes.get(name, name)] for name in (*signature.input_names, *signature.attrs)
    }
    arguments |= {name: arguments[name].shape for name in gradient.shapes if name in signature.attrs}
    outputs = evaluate(gradient.of, arguments)
    return np.concatenate(
        [np.ravel(densify(outputs[name]) * densify(values[up])) for name, up in gradient.upstream.items()]
    )
