"""Copies between places, layouts and strides. They are compared bit for bit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..language import *
from . import strided
from .registered import EVERY, UNSIGNED

_ALL = EVERY + FLOAT8


def _memcpy(name: str, summary: str, places: int, *tried: int) -> Definition:
    def check(dst_place_type: int) -> None:
        if not 0 <= dst_place_type < places:
            raise InvalidArgument(f"dst_place_type is {dst_place_type}, outside 0 to {places - 1}")

    def copied(x: Value, dst_place_type: int = 0) -> Value:
        return x

    copied.__doc__ = summary
    return kernel(Pointwise(check), _ALL, name=name, polynomial=True, dst_place_type=(INERT, tries(*tried)))(copied)


COPIES = [
    _memcpy("memcpy", "A copy of x at the kind of place that `dst_place_type` names. 0 is the host.", 5),
    _memcpy("memcpy_h2d", "A copy of x on the kernel's device, whichever kind `dst_place_type` names.", 4, 1),
    _memcpy("memcpy_d2h", "A copy of x on the host, which is pinned if `dst_place_type` is 1.", 2),
]


@kernel(Family(lambda input: input.shape, *of_any_rank("input")), _ALL + UNSIGNED, polynomial=True, input=STRIDED)
def contiguous(input: Value) -> Value:
    """A row-major copy of input, which has any strides."""
    return input


def _target(input: Any, dims: Ints, out_stride: Ints, offset: int) -> Shape:
    strided.reach_of(dims, out_stride, offset)
    if tuple(dims) != input.shape or offset % input.dtype.itemsize:
        raise InvalidArgument(f"input of {list(input.shape)} cannot be copied to {list(dims)} at byte {offset}")
    reach = 1
    for step, extent in sorted(each for each in zip(out_stride, dims, strict=True) if each[1] > 1 and input.size):
        if step < reach:
            raise InvalidArgument(f"the strides {list(out_stride)} interleave the axes of {list(dims)}, or overlap")
        reach += step * (extent - 1)
    return input.shape


def _into(input: str, out_stride: str, offset: int, role: Role = Role.CORNER) -> Form:
    return Form({"input": input, "dims": input, "out_stride": out_stride}, {"offset": offset}, role)


_STRIDED_COPY = Family(
    _target,
    _into("m n", "2*n 1", 3, Role.MAIN),
    *(_into(*row, Role.VARIANT) for row in (("m n", "1 m", 0), ("n", "3", 1), ("a b c", "b*c c 1", 0))),
    *(_into("", "", 300), _into("a b c d", "2*d 2*a*c*d 2*a*d 2", 5), _into("a 1 c", "c 0 1", 0)),
)


@kernel(
    _STRIDED_COPY,
    _ALL + UNSIGNED,
    polynomial=True,
    input=STRIDED,
    offset=IN_BYTES,
    out=laid_out("out_stride", "offset"),
)
def strided_copy(input: Value, dims: Ints, out_stride: Ints, offset: int = 0) -> Value:
    """input, written from the byte `offset` of out's memory on, at strides in elements. Nothing between is written."""
    return input


# By their numbers in PHI's DataLayout.
_NHWC, _NCHW, _ONEDNN = 1, 2, 5
_ORDERS = {(_NCHW, _NHWC): (0, 2, 3, 1), (_NHWC, _NCHW): (0, 3, 1, 2)}


def _order(x: Any, src_layout: int, dst_layout: int) -> Ints:
    if {src_layout, dst_layout} == {_NCHW, _ONEDNN} and 0 < x.ndim < 7:
        return tuple(range(x.ndim))
    if (src_layout, dst_layout) not in _ORDERS or x.ndim != 4:
        raise InvalidArgument(f"no transfer from layout {src_layout} to {dst_layout} is specified at rank {x.ndim}")
    return _ORDERS[src_layout, dst_layout]


_TRANSFER = Family(
    lambda x, **layouts: tuple(x.shape[at] for at in _order(x, **layouts)),
    *(Form({"x": "a b c d"}, {"src_layout": source, "dst_layout": target}) for source, target in _ORDERS),
    Form({"x": "a b c"}, {"src_layout": _NCHW, "dst_layout": _ONEDNN}, Role.CORNER),
)


@kernel(_TRANSFER, _ALL, polynomial=True, src_layout=tries(usual=_NCHW), dst_layout=tries(usual=_NHWC))
def transfer_layout(x: Value, src_layout: int = _NCHW, dst_layout: int = _NHWC) -> Value:
    """An image of rank 4, moved between NHWC, which is layout 1, and NCHW, which is 2.

    Between NCHW and oneDNN's layout, 5, the tensor stays as it is. Other layouts are refused.
    """
    return x.transpose(_order(x, src_layout, dst_layout))


def _slots(input: list[Any], use_align: bool, align_size: int, size_of_dtype: int) -> list[int]:
    """The elements of the buffer that each tensor takes up."""
    itemsize = input[0].dtype.itemsize if size_of_dtype == -1 else size_of_dtype
    if not all(each.size for each in input):
        raise InvalidArgument("no tensor of input may be empty")
    if use_align and align_size < 1:
        raise InvalidArgument("use_align is not specified without an align_size: each device has its own")
    if use_align and (itemsize < 1 or align_size % itemsize):
        raise InvalidArgument(f"align_size is {align_size}, which is no whole number of elements of {itemsize} bytes")
    unit = align_size // itemsize if use_align else 1
    return [-(-each.size // unit) * unit for each in input]


def _buffer_shapes(input: list[Any], use_align: bool, align_size: int, size_of_dtype: int) -> dict[str, Any]:
    total = sum(_slots(input, use_align, align_size, size_of_dtype))
    return {"output": [each.shape for each in input], "fused_output": (total,)}


def _tensors(*shapes: str, role: Role = Role.CORNER, **attrs: Any) -> Form:
    return Form({f"input[{at}]": shape for at, shape in enumerate(shapes)}, attrs, role)


_COALESCE = Family(
    _buffer_shapes,
    _tensors("m n", "n", "3", role=Role.MAIN),
    *(_tensors(""), _tensors("a b c d", "64", "1"), _tensors("2600", *["1", "2", "3"] * 44)),
    _tensors("m n", "n", copy_data=False, set_constant=True),
)
_COALESCE_TRAITS: dict[str, Any] = {
    **{"dtype": CHOOSES, "output": view_of("fused_output"), "constant": tries(-7, usual=3)},
    **{"align_size": tries(512, usual=32), "size_of_dtype": tries(2), "copy_data": tries(False, True, usual=True)},
    **dict.fromkeys(("persist_output", "concated_shapes", "concated_ranks"), INERT),
}


@kernel(_COALESCE, (*REAL, "int32"), "output[] fused_output", **_COALESCE_TRAITS)
def coalesce_tensor(
    input: list[Value],
    dtype: Dtype = None,
    copy_data: bool = False,
    set_constant: bool = False,
    persist_output: bool = False,
    constant: float = 0.0,
    use_align: bool = False,
    align_size: int = -1,
    size_of_dtype: int = -1,
    concated_shapes: Ints = (),
    concated_ranks: Ints = (),
) -> tuple[list[Value], Value]:
    """A buffer, and a view of it for each input. `use_align` starts each at a multiple of `align_size` bytes.

    They hold the inputs with `copy_data`, or else the buffer holds `constant` with `set_constant`. All else in it is
    unspecified. `size_of_dtype` is the bytes that an element counts as. Inputs have values, and outputs had none.
    """
    slots = _slots([each.array for each in input], use_align, align_size, size_of_dtype)
    if not copy_data:
        filling: Callable[[Shape], Value] = converted(constant).broadcast_to if set_constant else unspecified
        return [filling(each.shape) for each in input], filling((sum(slots),))
    gaps = [slot - each.size for slot, each in zip(slots, input, strict=True)]

    def padded(arrays: Any) -> np.ndarray:
        return np.concatenate([np.pad(array.ravel(), (0, gap)) for array, gap in zip(arrays, gaps, strict=True)])

    fused, held = joined(padded, input), padded([np.ones(each.size, bool) for each in input])
    return input, fused if held.all() else open_at(Condition(~held), fused)
