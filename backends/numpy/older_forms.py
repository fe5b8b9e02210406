"""Kernels of Paddle's older operators."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from ..plain import Formulas, functions_of
from . import creation, dropout, norm, ranking, repeats, views
from .orders import Array


def _with_xshape(base: Callable[..., Array]) -> Callable[..., tuple[Array, Array]]:
    return lambda x, *attrs: (base(x, *attrs), np.empty((0, *x.shape), x.dtype))


def batch_norm_infer(*arguments: Any) -> tuple[Any, ...]:
    """is_test comes after the five tensors."""
    return norm.batch_norm(*arguments[:5], True, *arguments[5:], False, False)[:3]  # type: ignore


def full_batch_size_like(x: Array, shape: list[int], val: float, dtype: str, source: int, target: int) -> Array:
    return creation.full([*shape[:target], x.shape[source], *shape[target + 1 :]], val, dtype)


def dropout_nd(x: Array, seed_tensor: Any, p: float, is_test: bool, mode: str, *rest: Any) -> tuple[Array, Array]:
    *seeding, axis = rest
    shared = np.zeros([extent if at in axis else 1 for at, extent in enumerate(x.shape)])
    _, mask = dropout.dropout(shared, seed_tensor, p, is_test, mode, *seeding)
    return dropout.dropout_grad(mask, x, p, is_test, mode), mask


_VIEWS = functions_of(views)
FORMULAS: Formulas = {
    **{f"{name}_with_xshape": _with_xshape(_VIEWS[name]) for name in ("flatten", "reshape", "squeeze", "unsqueeze")},
    "flatten2": _with_xshape(lambda x, axis: x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))),
    "flatten2_grad": lambda x, x_shape, up, axis: up.reshape(x.shape),
    "legacy_expand": repeats.tile,
    "legacy_expand_grad": repeats.tile_grad,
    "topk_v1": lambda x, k: ranking.topk(x, k, -1, True, True),
    "topk_v1_grad": lambda x, indices, up, k: ranking.topk_grad(x, indices, up, k, -1, True, True),
    **dict.fromkeys(("tril_triu", "tril_triu_grad"), lambda x, k, lower: (np.tril if lower else np.triu)(x, k)),
    "full_with_tensor": lambda value, shape, dtype: np.full(shape, value.reshape(())),
    "dropout_nd_grad": lambda mask, up, p, is_test, mode, axis: dropout.dropout_grad(mask, up, p, is_test, mode),
}
