"""Kernels of Paddle's older operators, which do what newer ones do under other arguments."""

from math import prod
from typing import Any, Literal

from ..language import *
from . import creation, dropout, norm, ranking, repeats, slicing, views
from .registered import EVERY, SMALL, WIDE

_ORDERED = (*REAL, "int32", "int64")


def _recorded(x: Any) -> Shape:
    """An empty tensor whose other extents tell the gradient x's shape."""
    if x.ndim == MAX_RANK:
        raise InvalidArgument(f"xshape would have rank {MAX_RANK + 1}; the highest is {MAX_RANK}")
    return 0, *x.shape


def _with_xshape(base: Definition, dtypes: tuple[str, ...]) -> Definition:
    summary = f"{base.name}. xshape has no elements: its shape is 0 and then x's."
    return alias(base, f"{base.name}_with_xshape -> out, xshape", summary, dtypes=dtypes, extra={"xshape": _recorded})


WITH_XSHAPE = [
    _with_xshape(views.flatten, (*WIDE, *SMALL, "bfloat16")),
    *(_with_xshape(base, EVERY + FLOAT8) for base in (views.reshape, views.squeeze, views.unsqueeze)),
]


def _matrix_shapes(x: Any, axis: int) -> list[Shape]:
    if not x.ndim or not 0 <= axis <= x.ndim:
        raise InvalidArgument(f"shape {list(x.shape)} cannot be cut in two before axis {axis}")
    return [(prod(x.shape[:axis]), prod(x.shape[axis:])), _recorded(x)]


_CUTS = [("n", 0), ("n", 1), ("a b c", 3), ("a b c d", 2), ("a b c d e f g h", 5)]
_FLATTEN2 = Family(_matrix_shapes, *(Form({"x": x}) for x in ("a b 3", "m n")), *corners("axis", _CUTS))


@kernel(_FLATTEN2, WIDE + SMALL, "out x_shape", polynomial=True)
def flatten2(x: Value, axis: int = 1) -> tuple[Value, Value]:
    """x as a matrix, whose rows are the axes before `axis`. x_shape has no elements: its shape is 0 and then x's."""
    out, recorded = _matrix_shapes(x, axis)
    return x.reshape(out), zeros(recorded)


@gradient(flatten2, "x_grad", x=UNREAD, x_shape=UNREAD, axis=INERT)
def flatten2_grad(x: Value, x_shape: Value, out_grad: Value, axis: int) -> Value:
    """out_grad in x's shape."""
    return out_grad.reshape(x.shape)


def _tiled(x: Any, shape: Ints) -> Shape:
    if not 1 <= x.ndim == len(shape) <= 8 or min(shape) < 1:
        raise InvalidArgument(f"shape is {list(shape)}; it needs a positive count for each of x's 1 to 8 axes")
    return tuple(times * extent for times, extent in zip(shape, x.shape, strict=True))


_TILINGS = [("m n", (1, 1)), ("a 1 c", (1, 4, 1)), ("a b c d e f", (2, 1, 3, 1, 1, 2)), ("a b c d e f g h", (1, 2) * 4)]
_EXPAND = Family(
    _tiled,
    *(Form({"x": "m n", "shape": "2 3"}), Form({"x": "n", "shape": "r"})),
    *(Form({"x": x, "shape": times}, role=Role.VARIANT) for x, times in (("a b c", "r 1 1"), ("a b c d", "1 r 1 1"))),
    *corners("shape", _TILINGS),
)


@kernel(_EXPAND, (*_ORDERED, "bool"), polynomial=True)
def legacy_expand(x: Value, shape: Ints) -> Value:
    """tile, where `shape` has the repeats of each axis."""
    return repeats.tile.reference(x, shape)


@gradient(legacy_expand, "in_grad", dtypes=_ORDERED, x=UNREAD)
def legacy_expand_grad(x: Value, out_grad: Value, shape: Ints) -> Value:
    """The sum of out_grad's tiles."""
    return repeats.tile_grad.reference(x, out_grad, shape)


topk_v1 = alias(ranking.topk, "topk_v1(x, k:k_scalar)", "The k largest along the last axis, in order.")
topk_v1_grad = alias(ranking.topk_grad, "topk_v1_grad(x, indices, out_grad, k)", forward=topk_v1)


@kernel(slicing.tril.lineage.family, slicing.tril.prototype.native, polynomial=True, diagonal=tries(1, -2, 1000, -1000))
def tril_triu(x: Value, diagonal: int = 0, lower: bool = True) -> Value:
    """tril if `lower`, and otherwise triu."""
    return (slicing.tril if lower else slicing.triu).reference(x, diagonal)


@gradient(tril_triu, "x_grad")
def tril_triu_grad(out_grad: Value, diagonal: int, lower: bool) -> Value:
    """The same triangle of out_grad."""
    return tril_triu.reference(out_grad, diagonal, lower)


batch_norm_infer = alias(
    norm.batch_norm,
    "batch_norm_infer(x, mean, variance, scale, bias, momentum, epsilon, data_layout) -> y, mean_out, variance_out",
    "batch_norm with `is_test`: it uses the running statistics, which stay as they are.",
    fixed={"is_test": True},
    momentum=INERT,
)


def _filled_shape(value: Any, shape: Ints) -> dict[str, Shape]:
    if value.size != 1:
        raise InvalidArgument(f"value has {value.size} elements, not one")
    return {"out": creation.shape_to_fill(shape)}


_FILLS = [Form({"value": "1", **each.shapes}, role=each.role) for each in of_any_rank("shape")]


@kernel(Family(_filled_shape, *_FILLS, Form({"value": "", "shape": "m n"})), EVERY, polynomial=True, dtype=CHOOSES)
def full_with_tensor(value: Value, shape: Ints, dtype: Dtype = None) -> Value:
    """value's one element everywhere. It has the kernel's dtype."""
    return value.reshape(()).broadcast_to(shape)


def _batched(x: Any, shape: Ints, x_batch_size_dim: int, out_batch_size_dim: int) -> Shape:
    if not (0 <= x_batch_size_dim < x.ndim and 0 <= out_batch_size_dim < len(shape)):
        raise InvalidArgument(f"x of {list(x.shape)} or shape {list(shape)} lacks the axis of the batch")
    at = out_batch_size_dim
    return creation.shape_to_fill((*shape[:at], x.shape[x_batch_size_dim], *shape[at + 1 :]))


_BATCHED = Family(
    lambda x, val, dtype, **attrs: creation.shape_like(x, val, dtype)[:0] + _batched(x, **attrs),
    Form({"x": "m 3", "shape": "-1 n"}),
    Form({"x": "2 m", "shape": "a 1 b"}, {"x_batch_size_dim": 1, "out_batch_size_dim": 1}, Role.VARIANT),
    Form({"x": "m", "shape": "a b c 7"}, {"out_batch_size_dim": 3}, Role.CORNER),
)


@kernel(
    _BATCHED, (*_ORDERED, "bool"), polynomial=True, x=UNREAD, val=tries(0.1, -100_003, 2**40, usual=1), dtype=CHOOSES
)
def full_batch_size_like(
    x: Value, shape: Ints, val: Scalar = 0, dtype: Dtype = None, x_batch_size_dim: int = 0, out_batch_size_dim: int = 0
) -> Value:
    """full_like in `shape`, whose extent at `out_batch_size_dim` is x's at `x_batch_size_dim`. x has no LoD."""
    return creation.full.reference(_batched(x, shape, x_batch_size_dim, out_batch_size_dim), val)


def _mask_shape(x: Any, p: float, axis: Ints) -> Shape:
    if not 0 <= p <= 1:
        raise InvalidArgument(f"p is {p}, outside 0 to 1")
    if not axis or not all(0 <= each < x.ndim for each in axis):
        raise InvalidArgument(f"axis is {list(axis)}; it needs one or more of 0 to {x.ndim - 1}")
    return tuple(extent if at in axis else 1 for at, extent in enumerate(x.shape))


def _masks(name: str) -> list[Form]:
    return [
        *(Form({name: "m n"}, {"axis": (at,)}, absent=("seed_tensor",) * (name == "x")) for at in (1, 0)),
        *(Form({name: x}, {"axis": axis}, Role.VARIANT) for x, axis in (("a b c d", (0, 1)), ("a b c d", (0, 3)))),
        *(Form({name: x}, {"axis": axis}, Role.CORNER) for x, axis in (("n", (0,)), ("64 3 65", (2, 0)))),
    ]


def _dropout_shapes(x: Any, p: float, is_test: bool, axis: Ints) -> dict[str, Shape | None]:
    mask = _mask_shape(x, p, axis)
    return {"seed_tensor": (1,), "mask": None if is_test else mask}


@kernel(Family(_dropout_shapes, *_masks("x")), REAL, "out mask", mask=("uint8", PRIVATE), **dropout.TRAITS)
def dropout_nd(
    x: Value,
    seed_tensor: Value | None,
    p: Scalar = 0.5,
    is_test: bool = False,
    mode: Literal["upscale_in_train", "downgrade_in_infer"] = "upscale_in_train",
    seed: int = 0,
    fix_seed: bool = False,
    axis: Ints = (0,),
    *,
    mask: Returned,
) -> tuple[Value, Random]:
    """dropout with a mask that has x's extents along `axis`, and is shared along the other axes."""
    return dropout.dropout.reference(x, seed_tensor, p, is_test, mode, seed, fix_seed, mask=mask.broadcast_to(x.shape))


_MASKED = Family(
    lambda out_grad, p, axis: {"mask": _mask_shape(out_grad, p, axis), "x_grad": out_grad.shape}, *_masks("out_grad")
)


@gradient(dropout_nd, "x_grad", family=_MASKED, axis=INERT)
def dropout_nd_grad(mask: Value, out_grad: Value, p: Scalar, is_test: bool, mode: str, axis: Ints) -> Value:
    """out_grad, masked and scaled as x was."""
    return dropout.dropout_grad.reference(mask.broadcast_to(out_grad.shape), out_grad, p, is_test, mode)
