"""Dropout, and its gradient."""

from typing import Any, Literal

from ..language import *


def _shapes(x: Any, p: float, is_test: bool) -> dict[str, Shape | None]:
    if not 0 <= p <= 1:
        raise InvalidArgument(f"p is {p}, outside 0 to 1")
    return {"seed_tensor": (1,), "mask": None if is_test else x.shape}


_DROPOUT = Family(
    _shapes,
    Form({"x": "m n"}, absent=("seed_tensor",)),
    *(Form({"x": shape}, role=Role.CORNER) for shape in ("", "64 65")),
    *(Form({"x": shape}, role=Role.VARIANT) for shape in ("n", *ranks(3))),
    cuts=lambda x: along(("x", "out", "mask"), x.ndim),
)


def _dropped(x: Value, mask: Value, p: Value, is_test: bool, mode: str) -> Value:
    # PHI holds p and 1 − p in float32, whatever the dtype.
    kept = stored(1 - stored(p, "float32"), "float32")
    if is_test:
        return x if mode == "upscale_in_train" else x * kept
    scaled = mode == "upscale_in_train" and p != 1 and not mistake("the kept values were not scaled by 1/(1 − p)")
    return where(mask.array != 0, x / kept if scaled else x, where(abs(x) < float("inf"), 0, either(0, 0 * x)))


TRAITS: dict[str, Any] = {
    "seed_tensor": ("int32", Among((7, 2024))),
    "p": tries(0, 0.1, 0.75, 1),
    "seed": tries(42, 2**31 - 1),
}


@kernel(_DROPOUT, REAL + HALF, "out mask", mask=("uint8", PRIVATE), **TRAITS)
def dropout(
    x: Value,
    seed_tensor: Value | None,
    p: Scalar = 0.5,
    is_test: bool = False,
    mode: Literal["upscale_in_train", "downgrade_in_infer"] = "upscale_in_train",
    seed: int = 0,
    fix_seed: bool = False,
    *,
    mask: Returned,
) -> tuple[Value, Random]:
    """mask keeps each element with the chance 1 − p. out is x there, over 1 − p if `upscale_in_train`, and otherwise 0.

    With `is_test` there is no mask, and out is x, times 1 − p if `downgrade_in_infer`. A dropped NaN may stay NaN.
    seed_tensor, or else `seed` with `fix_seed`, fixes the mask unless it is 0. With neither, each call draws a new one.
    """
    if seed_tensor is not None:
        law = bernoulli(1 - float(p), bool(seed_tensor[0]) or None, "seed_tensor")
    else:
        law = bernoulli(1 - float(p), (bool(seed) or None) if fix_seed else False, "seed")
    return _dropped(x, mask, p, is_test, mode), law


@gradient(dropout, "x_grad")
def dropout_grad(mask: Value, out_grad: Value, p: Scalar, is_test: bool, mode: str) -> Value:
    """out_grad, masked and scaled as x was."""
    return _dropped(out_grad, mask, p, is_test, mode)
