"""Views, which lie in their input's memory, and their gradients."""

from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import movers
from .registered import EVERY

_ALL = EVERY + FLOAT8


def _gathered(out_grad: Value, places: np.ndarray, shape: Shape) -> Value:
    """Each element of out_grad, added at its place in a row-major tensor of this shape."""
    return out_grad.reshape((out_grad.size,)).added_at(places.ravel(), prod(shape)).reshape(shape)


def places_of(dims: Ints, stride: Ints) -> np.ndarray:
    """Those of a view's elements, counted from its first."""
    return np.asarray(sum((at * step for at, step in zip(np.indices(dims, sparse=True), stride, strict=True)), 0))


def reach_of(dims: Ints, stride: Ints, offset: int) -> int:
    """The elements from a view's first to its last."""
    if len(dims) != len(stride) or len(dims) > MAX_RANK or min(*dims, *stride, offset, 0) < 0:
        raise InvalidArgument(f"dims {list(dims)}, strides {list(stride)} and offset {offset} describe no view")
    return prod(dims) and 1 + sum((extent - 1) * step for extent, step in zip(dims, stride, strict=True))


def _view_shape(input: Any, dims: Ints, stride: Ints, offset: int) -> Shape:
    reach, (start, rest) = reach_of(dims, stride, offset), divmod(offset, input.dtype.itemsize)
    if rest or (reach and start + reach > input.size):
        raise InvalidArgument(f"a view from byte {offset} on does not lie on input's {input.size} elements")
    return tuple(dims)


def _window(input: str, dims: str, stride: str, offset: int = 0, role: Role = Role.CORNER) -> Form:
    return Form({"input": input, "dims": dims, "stride": stride, "out": dims}, {"offset": offset}, role)


_AS_STRIDED = Family(
    _view_shape,
    _window("m n", "n m", "1 n", role=Role.MAIN),
    # Every other column, a broadcast row, a diagonal, and windows that overlap.
    _window("m 2*n", "m n", "2*n 2", 1, Role.VARIANT),
    *(_window("n", "m n", "0 1", role=Role.VARIANT), _window("5 5", "5", "6"), _window("9", "3 4", "2 1", 1)),
    _window("600", "3", "2", 300),
    *(_window("7", "", "", 6), _window("", "1 1", "1 1"), _window("a b c d", "b d a c", "c*d 1 b*c*d d")),
)


@kernel(_AS_STRIDED, _ALL, polynomial=True, input=CONTIGUOUS, offset=IN_BYTES, out=view_of("input"))
def as_strided(input: Value, dims: Ints, stride: Ints, offset: int = 0) -> Value:
    """A view of input's memory from the byte `offset` on, with these extents, and strides in elements."""
    return input.moved(lambda array: array.ravel()[offset // input.array.itemsize + places_of(dims, stride)])


@gradient(as_strided, "input_grad", input=(UNREAD, CONTIGUOUS), out_grad=STRIDED)
def as_strided_grad(input: Value, out_grad: Value, dims: Ints, stride: Ints, offset: int) -> Value:
    """out_grad, added to zeros where the view lay. An element that it holds several times gets the sum."""
    return _gathered(out_grad, offset // input.array.itemsize + places_of(dims, stride), input.shape)


def _unfolded(input: Any, axis: int, size: int, step: int) -> Shape:
    at, shape = axis_of(axis, input.ndim), input.shape
    if not 0 < input.ndim < MAX_RANK or not 0 < size <= shape[at] or step < 1:
        raise InvalidArgument(f"axis {axis} of {list(shape)} has no windows of {size} in steps of {step}")
    return *shape[:at], (shape[at] - size) // step + 1, *shape[at + 1 :], size


def _windows(array: np.ndarray, axis: int, size: int, step: int) -> np.ndarray:
    at = axis % array.ndim
    taken = np.arange(0, array.shape[at] - size + 1, step)[:, None] + np.arange(size)
    return np.moveaxis(array.take(taken, at), at + 1, -1)


_UNFOLDINGS = [("7", 0, 7, 1), ("9", -1, 1, 1), ("a 11 c", 1, 2, 4), ("a b 8 d e", -3, 3, 2), ("5 n", 0, 2, 9)]
_UNFOLD = Family(
    _unfolded,
    Form({"input": "m 3*n"}, {"axis": 1, "size": 3, "step": 2}),
    Form({"input": "m 2*s", "step": "s"}, {"axis": -1, "size": 1}, Role.VARIANT),
    Form({"input": "2*s n", "size": "s", "step": "s"}, {"axis": 0}, Role.VARIANT),
    *(Form({"input": x}, {"axis": at, "size": n, "step": step}, Role.CORNER) for x, at, n, step in _UNFOLDINGS),
)


@kernel(_UNFOLD, _ALL, polynomial=True, input=STRIDED, out=view_of("input"))
def tensor_unfold(input: Value, axis: int = 0, size: int = 1, step: int = 1) -> Value:
    """A view of the windows of `size` along `axis`, one every `step`. Their elements lie along a new last axis."""
    return input.moved(lambda array: _windows(array, axis, size, step))


@gradient(tensor_unfold, "input_grad", input=(UNREAD, CONTIGUOUS), out_grad=STRIDED)
def tensor_unfold_grad(input: Value, out_grad: Value, axis: int, size: int, step: int) -> Value:
    """out_grad, added to zeros where each window lay."""
    return _gathered(out_grad, _windows(np.arange(input.size).reshape(input.shape), axis, size, step), input.shape)


def _selected(x: Any, index: int, dim: int) -> Shape:
    at = axis_of(dim, x.ndim, "dim")
    if not x.ndim or not 0 <= index < x.shape[at]:
        raise InvalidArgument(f"index is {index}, outside axis {dim} of {list(x.shape)}")
    return x.shape[:at] + x.shape[at + 1 :]


_SELECT = Family(
    _selected,
    *(Form({"x": "3 n"}, {"index": 1, "dim": 0}), Form({"x": "a b c"}, {"index": 0, "dim": 1})),
    *(Form({"x": text.format("4")}, {"index": 2, "dim": dim}, role) for text, dim, role in each_axis()),
    Form({"x": "m 2*n", "index": "n"}, {"dim": 1}, Role.VARIANT),
)


@kernel(_SELECT, _ALL, "output", polynomial=True, x=STRIDED, output=view_of("x"))
def index_select_strided(x: Value, index: int = 0, dim: int = 0) -> Value:
    """A view of x at `index` along `dim`, without that axis. Only `dim` may count from the end."""
    return x.moved(lambda array: np.asarray(array.take(index, dim)))


@gradient(index_select_strided, "x_grad", x=(UNREAD, CONTIGUOUS), out_grad=STRIDED)
def index_select_strided_grad(x: Value, out_grad: Value, index: int, dim: int) -> Value:
    """out_grad where the view lay, and zeros round it."""
    before = (slice(None),) * (dim % x.ndim)

    def placed(array: np.ndarray) -> np.ndarray:
        whole = np.zeros(x.shape, array.dtype)
        whole[(*before, index)] = array
        return whole

    return out_grad.moved(placed)


PIECES = [
    alias(base, f"{base.name}_strided", f"{base.name}, as views of x.", dtypes=_ALL, x=STRIDED, out=view_of("x"))
    for base in (movers.split, movers.split_with_num)
]


def _rows(input: Any, begin_idx: int, end_idx: int) -> Shape:
    if not input.ndim or not 0 <= begin_idx < end_idx <= input.shape[0]:
        raise InvalidArgument(f"a tensor of shape {list(input.shape)} has no rows from {begin_idx} up to {end_idx}")
    return end_idx - begin_idx, *input.shape[1:]


_ROWS = Family(
    _rows,
    Form({"input": "3*n", "begin_idx": "n", "end_idx": "2*n"}),
    Form({"input": "3*a b c", "begin_idx": "a", "end_idx": "3*a"}, role=Role.VARIANT),
    *(Form({"input": x}, {"begin_idx": 0, "end_idx": 1}, Role.CORNER) for x in ("1", "4 n")),
)


@kernel(_ROWS, _ALL, polynomial=True, input=CONTIGUOUS, out=view_of("input"))
def view_slice(input: Value, begin_idx: int = 0, end_idx: int = 1) -> Value:
    """A view of input[begin_idx:end_idx], which must have a row."""
    return input[begin_idx:end_idx]


def _regrouped(input: Any, dims: Ints) -> Shape:
    known = prod(extent for extent in dims if extent != -1)
    shape = tuple(input.size // known if extent == -1 and known else extent for extent in dims)
    if dims.count(-1) > 1 or min(shape, default=0) < 0 or prod(shape) != input.size or len(shape) > MAX_RANK:
        raise InvalidArgument(f"shape {list(input.shape)} cannot be viewed as {list(dims)}")
    return shape


_REGROUPINGS = [("a b c*d", "a b c d"), ("a b c d", "a b*c*d"), ("a b c", "-1 c"), ("n", "1 n 1 1")]
_VIEW = Family(
    _regrouped,
    Form({"input": "m n", "dims": "n m"}),
    *(Form({"input": x, "dims": dims}, role=Role.VARIANT) for x, dims in _REGROUPINGS),
    *corners("dims", [("", (1, 1)), ("1 1", ()), ("a b 6", (2, -1, 1))]),
)


@kernel(_VIEW, _ALL, polynomial=True, input=CONTIGUOUS, out=view_of("input"))
def view_shape(input: Value, dims: Ints) -> Value:
    """A view of input's elements, in their order. One -1 is inferred, and a 0 is an extent. input is row-major."""
    return input.reshape(_regrouped(input, dims))


@gradient(view_shape, "input_grad", input=(UNREAD, CONTIGUOUS), out_grad=CONTIGUOUS)
def view_shape_grad(input: Value, out_grad: Value, dims: Ints) -> Value:
    """out_grad in input's shape."""
    return out_grad.reshape(input.shape)


def _reinterpreted(input: Any, dtype: str | None) -> Shape:
    own, other = input.dtype.itemsize, format_of(dtype or input.dtype).dtype.itemsize
    if own == other:
        return input.shape
    if not input.ndim or input.shape[-1] * own % other:
        raise InvalidArgument(f"the rows of {list(input.shape)} in {input.dtype} are no whole number of {dtype}s")
    return *input.shape[:-1], input.shape[-1] * own // other


def _bits(x: Value, dtype: np.dtype) -> Value:
    return verbatim(np.array(x.array, order="C").view(dtype))


# 16 elements of any dtype fill whole ones of any other.
_BITS = Family(
    _reinterpreted,
    Form({"input": "m 16*n"}),
    *(Form({"input": x}, role=Role.VARIANT) for x in ("16*n", "a b 16")),
    Form({"input": "m 3"}, {"dtype": "uint8"}, Role.CORNER),
    Form({"input": ""}, {"dtype": "int32"}, Role.CORNER),
)
_TARGETS = tries("uint8", "int16", "float16", "int32", "float32", "float64", "complex128", usual="int64")


@kernel(_BITS, _ALL, input=CONTIGUOUS, dtype=_TARGETS, out=(lambda dtype: dtype or "int8", view_of("input")))
def view_dtype(input: Value, dtype: Dtype = "int8") -> Value:
    """A view of input's bytes as elements of `dtype`. Where the two differ in size, so does the last extent."""
    return _bits(input, format_of(dtype or "int8").dtype)


@gradient(
    view_dtype,
    "input_grad",
    fitted=lambda input, dtype: {"out_grad": _reinterpreted(input, dtype)},
    input=(UNREAD, CONTIGUOUS),
    out_grad=CONTIGUOUS,
    dtype=INERT,
)
def view_dtype_grad(input: Value, out_grad: Value, dtype: Dtype) -> Value:
    """out_grad's bytes in input's dtype. That is no derivative, but it is what PHI does."""
    return _bits(out_grad, input.array.dtype)
