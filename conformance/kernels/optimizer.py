"""Optimizers. Each output may take the memory of the input that it updates."""

from typing import Any

from ...backends.dtypes import REAL
from ...backends.errors import InvalidArgument
from ...backends.prototype import DtypeRule
from ...backends.tensors import Shape
from ..spec.declare import Scalar, kernel
from ..spec.domains import Among, Within
from ..spec.families import Family
from ..spec.forms import Form, Role
from ..spec.functions import either, maximum, mistake
from ..spec.library import sqrt
from ..spec.traits import INERT, tries, updates
from ..spec.values import Value

_WIDE = DtypeRule.ACCUMULATOR
_STEPS = (1, 2, 10_000)
_UPDATED = {
    "param_out": "param",
    **{f"{name}_out": name for name in ("moment1", "moment2", "moment2_max", "beta1_pow", "beta2_pow")},
    "master_param_outs": "master_param",
}


def _adam_shapes(param: Any, moment2_max: Any, master_param: Any, **others: Any) -> dict[str, Shape | None]:
    for switch, name, tensor in (
        ("amsgrad", "moment2_max", moment2_max),
        ("multi_precision", "master_param", master_param),
    ):
        if others[switch] and tensor is None:
            raise InvalidArgument(f"{switch} needs {name}")
    unmade = ["moment2_max_out"] * (not others["amsgrad"]) + ["master_param_outs"] * (not others["multi_precision"])
    single = ("learning_rate", "beta1_pow", "beta2_pow", "skip_update", "beta1_pow_out", "beta2_pow_out")
    whole = dict.fromkeys(("grad", "moment1", "moment2", "moment2_max", "master_param"), param.shape)
    return {**whole, **dict.fromkeys(single, (1,)), **dict.fromkeys(unmade)}


_ADAM = Family(
    _adam_shapes,
    Form({"param": "n"}, absent=("skip_update",)),
    *(Form({"param": shape}, role=Role.VARIANT) for shape in ("", "m n", "a b c", "a b c d", "1 n", "m 1")),
    *(Form({"param": "m n"}, {name: True}, Role.VARIANT) for name in ("amsgrad", "multi_precision")),
)
_ADAM_TRAITS: dict[str, Any] = {
    "learning_rate": (_WIDE, Among((0.001, 0.03, 0.5))),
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
    """
    if skip_update is not None and skip_update[0]:
        return param, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param
    first = either(beta1 * moment1 + (1 - beta1) * grad, moment1 + (1 - beta1) * (grad - moment1))
    second = beta2 * moment2 + (1 - beta2) * (grad * grad)
    peak = maximum(second, moment2_max) if amsgrad and moment2_max is not None else second
    rate, weights = learning_rate[0] * lr_ratio, master_param if multi_precision and master_param is not None else param
    if mistake("epsilon were added inside the square root"):
        deviation = sqrt(peak / (1 - beta2_pow[0]) + epsilon)
    else:
        deviation = sqrt(peak) / sqrt(1 - beta2_pow[0]) + epsilon
    decayed = weights * (1 - rate * coeff) if with_decay else weights
    new = decayed - rate / (1 - beta1_pow[0]) * first / deviation
    powers = (beta1_pow, beta2_pow) if use_global_beta_pow else (beta1_pow * beta1, beta2_pow * beta2)
    return new, first, second, peak, *powers, new
