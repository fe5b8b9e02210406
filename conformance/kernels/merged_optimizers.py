"""Optimizers that take a step for each of a list of parameters in one call."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..language import *
from . import optimizer

_WIDE = DtypeRule.ACCUMULATOR
_RATE = (_WIDE, Among((0.001, 0.03, 0.5)))
_Listed = list[Value]


def _lists(first: str, *shapes: str, role: Role = Role.CORNER, absent: tuple[str, ...] = (), **attrs: Any) -> Form:
    return Form({f"{first}[{at}]": shape for at, shape in enumerate(shapes)}, attrs, role, absent)


def _forms(first: str, absent: tuple[str, ...] = ()) -> list[Form]:
    # PHI's GPU kernels take at most 110 tensors in a launch.
    corners = [("",), ("a b c d", "1", "n"), ("2600", *("1", "2", "3") * 38)]
    main = _lists(first, "m n", "n", role=Role.MAIN, absent=absent)
    return [main, *(_lists(first, *shapes) for shapes in corners)]


def _state(updated: dict[str, str], first: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The shapes of the tensors that are `updated`, by output, and of those outputs."""
    found: dict[str, Any] = {}
    for out, name in updated.items():
        switch = "amsgrad" if name.endswith("_max") else "multi_precision" if name.startswith("master") else None
        if switch and arguments[switch] and not arguments[name]:
            raise InvalidArgument(f"{switch} needs {name}")
        found[name] = [(1,) if "_pow" in name else each.shape for each in arguments[first]]
        found[out] = found[name] if not switch or arguments[switch] else None
    return found


def _rates(learning_rate: Any, counts: Iterable[int]) -> list[Shape]:
    """Each has one element, at rank 0 or 1. The first count is the usual one."""
    usual, *others = counts
    given = [() if not each.ndim else (1,) for each in learning_rate] if isinstance(learning_rate, list) else []
    return given if len(given) in (usual, *others) else [(1,)] * usual


def _each(step: Callable[..., Any], *lists: _Listed | None) -> tuple[list[Any], ...]:
    count = len(lists[0] or ())
    rows = zip(*(each or [None] * count for each in lists), strict=True)
    return tuple(map(list, zip(*(step(*row) for row in rows), strict=True)))


def _adam(*names: str) -> tuple[dict[str, str], dict[str, Any]]:
    """Its outputs and its traits, from its names for adam's seven tensors that are updated."""
    domains = optimizer.adam.domains
    traits: dict[str, Any] = {"learning_rate": _RATE, "beta1": tries(0.5), "beta2": tries(0.75), "epsilon": tries(0.25)}
    for name, old in zip(names, (str(each.updates) for each in optimizer.adam.prototype.outputs), strict=True):
        wide = (_WIDE,) * (old != "param")
        traits |= {name: (*wide, domains[old]) if old in domains else wide}
        traits |= {f"{name}_out": (updates(name), *wide)}
    return {f"{name}_out": name for name in names}, traits


def _outputs(updated: dict[str, str]) -> str:
    return " ".join(f"{name}[]" for name in updated)


_MERGED, _MERGED_TRAITS = _adam("param", "moment1", "moment2", "moment2_max", "beta1_pow", "beta2_pow", "master_param")


def _merged_shapes(**arguments: Any) -> dict[str, Any]:
    found = _state(_MERGED, "param", arguments)
    return found | {"grad": found["param"], "learning_rate": _rates(arguments["learning_rate"], [len(found["param"])])}


@kernel(Family(_merged_shapes, *_forms("param")), REAL, _outputs(_MERGED), **_MERGED_TRAITS)
def merged_adam(
    param: _Listed,
    grad: _Listed,
    learning_rate: _Listed,
    moment1: _Listed,
    moment2: _Listed,
    moment2_max: _Listed | None,
    beta1_pow: _Listed,
    beta2_pow: _Listed,
    master_param: _Listed | None,
    beta1: Scalar = 0.9,
    beta2: Scalar = 0.999,
    epsilon: Scalar = 1e-8,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[list[Any], ...]:
    """adam on each parameter, with a learning rate of its own."""
    switches = {"multi_precision": multi_precision, "use_global_beta_pow": use_global_beta_pow, "amsgrad": amsgrad}
    return _each(
        lambda *tensors: optimizer.adam.reference(*tensors, None, beta1, beta2, epsilon, **switches),
        *(param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param),
    )


_FUSED, _FUSED_TRAITS = _adam(
    "params", "moments1", "moments2", "moments2_max", "beta1_pows", "beta2_pows", "master_params"
)
_FUSED_TRAITS |= {"skip_update": ("bool", Among((0, 1))), "chunk_size": (INERT, tries(64)), "weight_decay": tries(0.3)}


def _fused_shapes(**arguments: Any) -> dict[str, Any]:
    found, rate = _state(_FUSED, "params", arguments), arguments["learning_rate"]
    scalar = getattr(rate, "shape", None) == ()
    return found | {"grads": found["params"], "learning_rate": () if scalar else (1,), "skip_update": (1,)}


@kernel(Family(_fused_shapes, *_forms("params", ("skip_update",))), REAL, _outputs(_FUSED), **_FUSED_TRAITS)
def fused_adam(
    params: _Listed,
    grads: _Listed,
    learning_rate: Value,
    moments1: _Listed,
    moments2: _Listed,
    moments2_max: _Listed | None,
    beta1_pows: _Listed,
    beta2_pows: _Listed,
    master_params: _Listed | None,
    skip_update: Value | None,
    beta1: Scalar = 0.9,
    beta2: Scalar = 0.999,
    epsilon: Scalar = 1e-8,
    chunk_size: int = 65536,
    weight_decay: float = 0.01,
    use_adamw: bool = False,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[list[Any], ...]:
    """adam on each parameter, or with `use_adamw`, adamw with `weight_decay`. All have one learning rate."""
    attrs = {"multi_precision": multi_precision, "use_global_beta_pow": use_global_beta_pow, "amsgrad": amsgrad}
    attrs |= {"coeff": weight_decay, "with_decay": use_adamw}
    rates = [learning_rate] * len(params)
    return _each(
        lambda *tensors: optimizer.adamw.reference(*tensors, skip_update, beta1, beta2, epsilon, **attrs),
        *(params, grads, rates, moments1, moments2, moments2_max, beta1_pows, beta2_pows, master_params),
    )


_MOMENTUM = {f"{name}_out": name for name in ("param", "velocity", "master_param")}


def _momentum_shapes(**arguments: Any) -> dict[str, Any]:
    found, methods = _state(_MOMENTUM, "param", arguments), arguments["regularization_method"]
    count = len(found["param"])
    if methods and not (len(methods) == len(arguments["regularization_coeff"]) == count):
        raise InvalidArgument(
            f"regularization_method and regularization_coeff need an item for each of {count} tensors"
        )
    if unknown := set(methods) - {"", "l2_decay"}:
        raise InvalidArgument(f"regularization_method has {min(unknown)!r}, which is neither '' nor 'l2_decay'")
    return found | {"grad": found["param"], "learning_rate": _rates(arguments["learning_rate"], [1, count])}


_DECAYED = {"regularization_method": ("l2_decay", ""), "regularization_coeff": (0.3, 0.5)}
_MOMENTUM_FORMS = [
    *_forms("param"),
    _lists("param", "m n", "n", role=Role.VARIANT, **_DECAYED),  # type: ignore
    Form({"param[0]": "m n", "param[1]": "n", "learning_rate[0]": "", "learning_rate[1]": ""}, role=Role.VARIANT),
]
_VELOCITY = optimizer.momentum.derived["velocity"]
_MOMENTUM_TRAITS: dict[str, Any] = {
    **{"learning_rate": _RATE, "mu": tries(0, 0.5), "rescale_grad": tries(0.25), "param_out": updates("param")},
    **{"velocity": _VELOCITY, "velocity_out": (updates("velocity"), _VELOCITY)},
    **{"master_param": _WIDE, "master_param_out": (updates("master_param"), _WIDE)},
}


@kernel(Family(_momentum_shapes, *_MOMENTUM_FORMS), REAL, _outputs(_MOMENTUM), **_MOMENTUM_TRAITS)
def merged_momentum(
    param: _Listed,
    grad: _Listed,
    velocity: _Listed,
    learning_rate: _Listed,
    master_param: _Listed | None,
    mu: float = 0.9,
    use_nesterov: bool = False,
    regularization_method: Strings = (),
    regularization_coeff: Scalars = (),
    multi_precision: bool = False,
    rescale_grad: float = 1.0,
) -> tuple[list[Any], ...]:
    """momentum on each parameter, with one learning rate or one for each. A regularization is given for each."""

    def step(*row: Any) -> Any:
        *tensors, method, coeff = row
        decay = float(np.float32(coeff)) if method else 0.0
        return optimizer.momentum.reference(*tensors, mu, use_nesterov, method, decay, multi_precision, rescale_grad)

    rates = learning_rate * (len(param) // len(learning_rate))
    decays: Any = (regularization_method, regularization_coeff if regularization_method else ())
    return _each(step, param, grad, velocity, rates, master_param, *decays)
