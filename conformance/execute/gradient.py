"""Proves a reference: that it runs, and for a gradient, that it is the slope of its forward kernel's."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ...backends.dtypes import DTYPES, is_floating
from ...backends.errors import InvalidArgument, Misspecified
from ...backends.tensors import arrays_of, map_arrays, values_of, with_values
from ..claims.claim import call_with
from ..files.case import Case, Listed, Source, Written
from ..inputs.arguments import Binder
from ..inputs.draws import seeded
from ..inputs.instances import instance, with_attrs
from ..inputs.modes import pairs, singles
from ..numerics.arithmetic import Arithmetic
from ..numerics.sparse import densify
from ..spec.definition import Definition, Derivative, source_of
from ..spec.evaluation import evaluate
from ..spec.forms import Role
from ..spec.lineage import shape_of
from ..spec.vetting import vet, vet_shapes

# A central difference errs by about step² from truncation and by 2^-53 / step from rounding. Near a pole or a kink only
# a smaller step is good enough.
STEPS = (2.0**-17, 2.0**-23, 2.0**-27)
_AGREEMENT = 1e-7


def prove(spec: Definition) -> None:
    """Raises UsageError for a reference that is wrong in form, or is not the gradient that it claims to be."""
    with spec.blamed():
        vet(spec)
        dtype = "float64" if "float64" in spec.signature.dtypes else spec.signature.dtypes[0]
        for case in _cases(spec, Role.MAIN):
            arguments = Binder(spec, case, dtype, seed=0).first()
            if not isinstance(arguments.shapes, InvalidArgument):
                vet_shapes(spec, arguments.values)
                spec.expected(arguments.values, arguments.shapes, Arithmetic(arguments.dtype))
        fault = gradient_fault(spec)
    if fault:
        file, line = source_of(spec.reference)
        raise Misspecified(f"{file}:{line}: the reference of {spec.name} fails its gradient check: {fault}")


def gradient_fault(spec: Definition, steps: tuple[float, ...] = STEPS, dtype: str = "float64") -> str | None:
    """How ⟨gradient, δ⟩ differs from the change in ⟨upstream, forward⟩ along a random δ, in any form or mode.

    For a forward kernel that is linear in each input, a step of 1 makes this the adjoint identity.
    """
    link = spec.gradient
    for case in _cases(link.of, Role.MAIN, Role.VARIANT, Role.CORNER) if link else ():
        assert link is not None
        forward = Binder(link.of, case, _nearest(link.of, dtype), seed=0).first()
        if not isinstance(forward.shapes, InvalidArgument):
            fault = next(_faults(spec, link, case.name, forward.values, steps, dtype), None)
            if fault:
                return f"on {case.name}, {fault}"
    return None


def _nearest(spec: Definition, dtype: str) -> str:
    """A kernel may have only complex dtypes, or only real ones, and its gradient the others."""
    return next((each for each in (dtype, "float64", "complex128") if each in spec.signature.dtypes), dtype)


def _cases(forward: Definition, *roles: Role) -> Iterator[Case]:
    signature = forward.signature
    for form in (form for form in signature.forms if form.role in roles):
        case = instance(signature, form, {}, "shape")
        modes = [*singles(signature, form.attrs), *pairs(signature, form.attrs)] if form.role is Role.MAIN else []
        yield from (with_attrs(case, attrs) for attrs in [{}, *modes])


def _faults(
    spec: Definition, link: Derivative, name: str, values: Mapping[str, Any], steps: tuple[float, ...], dtype: str
) -> Iterator[str]:
    def forward(changed: Mapping[str, Any]) -> dict[str, Any]:
        return evaluate(link.of, {**values, **changed}, DTYPES[_nearest(link.of, dtype)], seeded(name))

    def random_like(tensor: Any) -> Any:
        if isinstance(tensor, list):
            return list(map(random_like, tensor))
        drawn = np.real(np.asarray(rng.standard_normal(values_of(tensor).shape), dtype))
        return with_values(
            tensor, np.asarray(drawn + 1j * rng.standard_normal(drawn.shape)) if tensor.dtype.kind == "c" else drawn
        )

    rng, outputs, signature = seeded(name, "upstream"), forward({}), spec.signature
    upstream = {output: random_like(outputs[output]) for output in link.upstream if output in outputs}
    known = {link.names[old]: each for old, each in (outputs | dict(values)).items() if old in link.names}
    known |= {link.upstream[output]: tensor for output, tensor in upstream.items()}
    if link.invariant:
        known |= call_with(link.invariant, known)
        upstream = {output: known[link.upstream[output]] for output in upstream}
    inputs = {key: _source(known[key]) for key in signature.input_names if key in known}
    attrs = signature.in_elements({key: known[key] for key in signature.attrs if key in known}, DTYPES[dtype].itemsize)
    for key, each in ((key, each) for key, each in signature.attrs.items() if each.describes):
        attrs[key] = each.of_output(shape_of(values[link.targets[each.describes]]))
    arguments = Binder(spec, Case(spec.name, name, inputs, attrs), _nearest(spec, dtype), seed=0).first()
    if isinstance(arguments.shapes, InvalidArgument):
        yield f"it refuses what {link.of.name} takes: {arguments.shapes}"
        return
    for output, claimed in evaluate(spec, arguments.values, arguments.dtype, rng).items():
        primal = values.get(link.targets.get(output, ""))
        if primal is None or not all(is_floating(values_of(each).dtype) for each in _items(primal)):
            continue
        delta, slopes = _relative(random_like(primal), primal), []
        if domain := link.of.domain(link.targets[output], values):
            delta = domain.tangent(delta)
        products = _products(claimed, delta)
        for step in steps:
            ends = (forward({link.targets[output]: _moved(primal, delta, move)}) for move in (step, -step))
            up, down = (np.concatenate([_products(upstream[key], end[key]) for key in upstream]) for end in ends)
            # Outside its domain a kernel has no slope, and only there may its gradient be NaN.
            total = np.nansum if np.isnan(up).any() else np.sum
            slopes.append(total(up - down) / (2 * step))
            if abs(total(products) - slopes[-1]) <= _AGREEMENT * (total(np.abs(products)) + total(np.abs(up))):
                break
        else:
            yield f"{output} gives the slope {products.sum():.9g}, not {slopes[0]:.9g}"


def _items(tensor: Any) -> list[Any]:
    return list(arrays_of(tensor).values()) if isinstance(tensor, list) else [tensor]


def _source(tensor: Any) -> Source:
    if isinstance(tensor, list):
        return Listed(tuple(map(Written, tensor)))
    return None if tensor is None else Written(map_arrays(np.asarray, tensor))


def _relative(delta: Any, primal: Any) -> Any:
    """Small beside each small element, so that a step stays clear of a pole at 0."""
    if isinstance(delta, list):
        return [_relative(*pair) for pair in zip(delta, primal, strict=True)]
    size = np.abs(values_of(primal))
    return with_values(delta, np.asarray(values_of(delta) * np.where(size > 0, np.minimum(size, 1), 1)))


def _moved(tensor: Any, delta: Any, step: float) -> Any:
    if isinstance(tensor, list):
        return [_moved(*pair, step) for pair in zip(tensor, delta, strict=True)]
    return with_values(tensor, np.asarray(values_of(tensor) + step * values_of(delta)))


def _products(left: Any, right: Any) -> np.ndarray:
    """The terms of a real inner product. PHI's gradient of a complex kernel is the conjugate one."""
    both = zip(_items(left), _items(right), strict=True)
    # An output at the end of the range, as a log-sum of nothing is, has no slope.
    factors = ((densify(a), np.where(np.abs(densify(b)) > 1e100, 0, densify(b))) for a, b in both)
    return np.concatenate([np.real(np.conj(a) * b).ravel() for a, b in factors])
