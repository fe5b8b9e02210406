"""Optimizers, and the unscaling of gradients. Each output may take the memory of the input that it updates."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from ..language import *

_WIDE = DtypeRule.ACCUMULATOR
_STEPS = (1, 2, 10_000)
_UPDATED = {
    "param_out": "param",
    **{f"{name}_out": name for name in ("moment1", "moment2", "moment2_max", "beta1_pow", "beta2_pow")},
    "master_param_outs": "master_param",
}


# The tensors of one element, and the switches without which a tensor is not used.
_SINGLE = ("learning_rate", "beta1_pow", "beta2_pow", "skip_update", "beta1_pow_out", "beta2_pow_out")
_SWITCHES = {"moment2_max": "amsgrad", "master_param": "multi_precision"}
_RATES = Among((0.001, 0.03, 0.5))
_RATE = (_WIDE, _RATES)
# Training with master gradients sums those of a half parameter in float32.
_MASTER_GRAD = may_be("float32", within=HALF)


def _optimizer(tensors: str, *forms: Form, absent: tuple[str, ...] = ()) -> Family:
    """`tensors` are all its inputs and outputs. Each output is named after the input that it updates."""
    names = tensors.split()
    whole = [name for name in names if name not in _SINGLE]

    def shapes(param: Any, learning_rate: Any, **others: Any) -> dict[str, Any]:
        found: dict[str, Any] = {name: param.shape if name in whole else (1,) for name in names}
        for name, switch in ((name, switch) for name, switch in _SWITCHES.items() if name in names):
            if others[switch] and others[name] is None:
                raise InvalidArgument(f"{switch} needs {name}")
            found |= {out: None for out in names if out.startswith(f"{name}_out") and not others[switch]}
        # Paddle's own is of rank 0.
        return found | {"learning_rate": () if param.ndim and not learning_rate.ndim else (1,)}

    def cuts(param: Any) -> Any:
        return along(whole, param.ndim)

    thin = (Form({"param": shape}, role=Role.CORNER) for shape in ("1 n", "m 1"))
    scalar = (Form({"param": shape, "learning_rate": ""}, role=Role.VARIANT) for shape in ("n", "m n", "a b c d"))
    return Family(shapes, *of_any_rank("param", absent), *scalar, *thin, *forms, cuts=cuts)


def _or_at_infinity(weights: Value, main: Value, other: Callable[[], Value]) -> Value:
    """A kernel may subtract the decay, and switch it off by a factor of 0. An infinite weight then gives NaN."""
    finite = np.isfinite(weights.numbers)
    return main if finite.all() else where(finite, main, either(main, other))


def _larger(new: Value, old: Value) -> Value:
    """Where one of them is NaN, a kernel may give the other, as fmax does, or NaN."""
    if not (np.isnan(new.numbers).any() or np.isnan(old.numbers).any()):
        return maximum(new, old)
    return either(maximum(where(isnan(new), old, new), where(isnan(old), new, old)), maximum(new, old))


_ADAM = _optimizer(
    f"grad learning_rate skip_update {' '.join([*_UPDATED, *_UPDATED.values()])}",
    *(Form({"param": "m n"}, {name: True}, Role.CORNER) for name in _SWITCHES.values()),
    absent=("skip_update",),
)
_ADAM_TRAITS: dict[str, Any] = {
    "grad": _MASTER_GRAD,
    "learning_rate": _RATE,
    **dict.fromkeys(("moment1", "master_param"), _WIDE),
    **dict.fromkeys(("moment2", "moment2_max"), (_WIDE, Within(0, porous=False))),
    "beta1_pow": (_WIDE, Among(lambda arguments: [arguments["beta1"] ** step for step in _STEPS])),
    "beta2_pow": (_WIDE, Among(lambda arguments: [arguments["beta2"] ** step for step in _STEPS])),
    "skip_update": ("bool", Among((0, 1))),
    **{"beta1": tries(0.5), "beta2": tries(0.75), "epsilon": tries(0.25)},
    **dict.fromkeys(("lazy_mode", "min_row_size_to_use_multithread"), INERT),
    **{out: (updates(name), *[_WIDE] * (name != "param")) for out, name in _UPDATED.items()},
}


@kernel(_ADAM, REAL, " ".join(_UPDATED), lr_ratio=tries(0.5), coeff=tries(0.3), **_ADAM_TRAITS)
def adamw(
    param: Value,
    grad: Value,
    learning_rate: Value,
    moment1: Value,
    moment2: Value,
    moment2_max: Value | None,
    beta1_pow: Value,
    beta2_pow: Value,
    master_param: Value | None,
    skip_update: Value | None,
    beta1: Scalar = 0.9,
    beta2: Scalar = 0.999,
    epsilon: Scalar = 1e-8,
    lr_ratio: float = 1.0,
    coeff: float = 0.01,
    with_decay: bool = True,
    lazy_mode: bool = False,
    min_row_size_to_use_multithread: int = 1000,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Value | None, ...]:
    """One step of Adam with decoupled decay, at the rate lr = learning_rate·lr_ratio.

    param_out = param·(1 − lr·coeff) − lr·m̂/(√v̂ + epsilon), where m̂ and v̂ are the new moments over 1 − beta_pow.
    `amsgrad` takes the largest second moment so far, and `multi_precision` takes master_param for param.
    A true skip_update changes nothing. With `use_global_beta_pow`, the powers are not advanced.
    In half precision, grad may be float32. The largest second moment may skip a NaN, or become one.
    """
    if skip_update is not None and skip_update[0]:
        return param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param
    first = either(beta1 * moment1 + (1 - beta1) * grad, moment1 + (1 - beta1) * (grad - moment1))
    second = beta2 * moment2 + (1 - beta2) * (grad * grad)
    peak = _larger(second, moment2_max) if amsgrad and moment2_max is not None else second
    rate, weights = (
        learning_rate.reshape(()) * lr_ratio,
        master_param if multi_precision and master_param is not None else param,
    )
    if mistake("epsilon were added inside the square root"):
        deviation = sqrt(peak / (1 - beta2_pow[0]) + epsilon)
    else:
        deviation = sqrt(peak) / sqrt(1 - beta2_pow[0]) + epsilon
    decayed = weights * (1 - rate * coeff) if with_decay else weights
    decayed = _or_at_infinity(weights, decayed, lambda: weights - rate * (coeff * with_decay) * weights)
    step = rate / (1 - beta1_pow[0]) * first / deviation
    # A kernel may form v̂ itself, as the paper does, and then takes no step where that overflows.
    step = either(step, lambda: where((peak / (1 - beta2_pow[0])).may_overflow(regrouped=True), 0, step))
    # A kernel may divide before it applies the rate and the corrections, and overflow there.
    new = decayed - regrouped(step, lambda: [settled(first / deviation / sqrt(1 - beta2_pow[0]) / (1 - beta1_pow[0]))])
    if amsgrad and moment2_max is not None and (nan := isnan(second) | isnan(moment2_max)).holds.any():
        # A maximum that becomes NaN passes it on to the weight.
        new = either(new, where(nan, np.nan, new))
    powers = (beta1_pow, beta2_pow) if use_global_beta_pow else (beta1_pow * beta1, beta2_pow * beta2)
    return new, first, second, peak, *powers, new


@kernel(_ADAM, REAL, " ".join(_UPDATED), **_ADAM_TRAITS)
def adam(
    param: Value,
    grad: Value,
    learning_rate: Value,
    moment1: Value,
    moment2: Value,
    moment2_max: Value | None,
    beta1_pow: Value,
    beta2_pow: Value,
    master_param: Value | None,
    skip_update: Value | None,
    beta1: Scalar = 0.9,
    beta2: Scalar = 0.999,
    epsilon: Scalar = 1e-8,
    lazy_mode: bool = False,
    min_row_size_to_use_multithread: int = 1000,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Value | None, ...]:
    """adamw without decay."""
    return adamw.reference(**locals(), with_decay=False)


_MASTER: dict[str, Any] = {
    "learning_rate": _RATE,
    "master_param": _WIDE,
    "param_out": updates("param"),
    "master_param_out": (updates("master_param"), _WIDE),
}
_PLAIN = "param grad learning_rate master_param param_out master_param_out"
# Paddle converts the rate to the kernel's dtype before it calls sgd.
_SGD_TRAITS: dict[str, Any] = {**_MASTER, "learning_rate": _RATES}


@kernel(_optimizer(_PLAIN), (*REAL, "bfloat16"), "param_out master_param_out", **_SGD_TRAITS)
def sgd(
    param: Value, learning_rate: Value, grad: Value, master_param: Value | None, multi_precision: bool = False
) -> tuple[Value, Value]:
    """param − learning_rate·grad. `multi_precision` takes master_param for param."""
    weights = master_param if multi_precision and master_param is not None else param
    new = either(weights - learning_rate.reshape(()) * grad)
    return new, new


_EVERY_MODE = {"use_nesterov": True, "regularization_method": "l2_decay", "multi_precision": True, "rescale_grad": 0.25}
_MOMENTUM = _optimizer(f"{_PLAIN} velocity velocity_out", Form({"param": "m n"}, _EVERY_MODE, Role.CORNER))


def _velocity_dtype(kernel: str, multi_precision: bool) -> str:
    return "float32" if multi_precision and kernel in HALF else kernel


_MOMENTUM_TRAITS: dict[str, Any] = {
    **_MASTER,
    **{"grad": _MASTER_GRAD, "velocity": _velocity_dtype, "velocity_out": (updates("velocity"), _velocity_dtype)},
    **{"mu": tries(0, 0.5), "regularization_coeff": tries(1e-4, usual=0.3), "rescale_grad": tries(0.25)},
}


@kernel(_MOMENTUM, REAL, "param_out velocity_out master_param_out", **_MOMENTUM_TRAITS)
def momentum(
    param: Value,
    grad: Value,
    velocity: Value,
    learning_rate: Value,
    master_param: Value | None,
    mu: float = 0.9,
    use_nesterov: bool = False,
    regularization_method: Literal["", "l2_decay"] = "",
    regularization_coeff: float = 0.0,
    multi_precision: bool = False,
    rescale_grad: float = 1.0,
) -> tuple[Value, ...]:
    """velocity_out = mu·velocity + g, where g is grad·rescale_grad, plus regularization_coeff·param for `l2_decay`.

    param_out = param − learning_rate·velocity_out, or with `use_nesterov`, − learning_rate·(g + mu·velocity_out).
    `multi_precision` takes master_param for param. In half precision, velocity is float32 with it, and has param's
    dtype without it; grad may be float32 either way.
    """
    weights, g = master_param if multi_precision and master_param is not None else param, grad * rescale_grad
    g = (
        g + regularization_coeff * weights
        if regularization_method and regularization_coeff
        else _or_at_infinity(weights, g, lambda: g + 0 * weights)
    )
    moved = either(mu * velocity + g)
    new = weights - learning_rate.reshape(()) * (g + mu * moved if use_nesterov else moved)
    return new, moved, new


def _gradients(*shapes: str, role: Role = Role.CORNER) -> Form:
    return Form({f"xs[{at}]": shape for at, shape in enumerate(shapes)}, role=role)


_UNSCALING = Family(
    lambda xs: {"scale": (1,), "outs": [each.shape for each in xs], "found_infinite": (1,)},
    _gradients("m n", "n", "m", role=Role.MAIN),
    _gradients("a b c d", "n", role=Role.VARIANT),
    *(_gradients(""), _gradients("a b c d", "0", "1"), _gradients(*["1", "2", "3"] * 44)),
)
_UNSCALING_TRAITS: dict[str, Any] = {
    "scale": (_WIDE, Among((1024, 3, 0.5))),
    "outs": updates("xs"),
    "found_infinite": "bool",
}


@kernel(_UNSCALING, REAL, "outs[] found_infinite", **_UNSCALING_TRAITS)
def check_finite_and_unscale(xs: list[Value], scale: Value) -> tuple[list[Value], Value]:
    """Each of xs over scale, and whether any element of them is not finite. If one is, outs are unspecified.

    Where only a quotient overflows, a kernel may report that too.
    """
    outs, found = [x / scale.reshape(()) for x in xs], not all(np.isfinite(x.array).all() for x in xs)
    largest = format_of(arithmetic().dtype).largest
    if found or any((np.abs(each.numbers) + each.radius > largest).any() for each in outs):
        return [unspecified(x.shape) for x in xs], value(np.ones(1, bool)) if found else unspecified((1,))
    return outs, value(np.zeros(1, bool))
