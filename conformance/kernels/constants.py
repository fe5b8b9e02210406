"""Kernels that copy a tensor, make one from their attributes, or tell its shape."""

from math import inf, prod
from typing import Any

import numpy as np

from ..language import *
from . import creation, views
from .integers import in_integers, scalar
from .registered import EVERY, SMALL, UNSIGNED

_INDICES = ("int32", "int64")
_ALIKE = Family(lambda x: x.shape, *of_any_rank("x"))


@kernel(_ALIKE, EVERY + FLOAT8, polynomial=True)
def assign(x: Value) -> Value:
    """A copy of x, bit for bit."""
    return x


def _restored(out_grad: Any, x_grad_grad: Any) -> Shape:
    if out_grad.size != x_grad_grad.size:
        raise InvalidArgument(f"x_grad_grad has {x_grad_grad.size} elements, and out_grad has {out_grad.size}")
    return out_grad.shape


_REGROUPED = [
    ("m*n", "m n", Role.MAIN),
    ("a b c", "a*b c", Role.VARIANT),
    ("", "1 1", Role.CORNER),
    ("1", "", Role.CORNER),
]
_RESTORING = Family(_restored, *(Form({"out_grad": a, "x_grad_grad": b}, role=role) for a, b, role in _REGROUPED))


@gradient(views.reshape_grad, "out_grad_grad=out_grad", family=_RESTORING, dtypes=EVERY + FLOAT8, out_grad=UNREAD)
def reshape_double_grad(out_grad: Value, x_grad_grad: Value) -> Value:
    """x_grad_grad in out_grad's shape."""
    return x_grad_grad.reshape(out_grad.shape)


def _listed(shape: Ints, values: Scalars) -> Shape:
    if min(shape, default=0) < 0 or len(shape) > MAX_RANK or prod(shape) != len(values):
        raise InvalidArgument(f"shape is {list(shape)}, but there are {len(values)} values")
    return shape


_TABLES = [
    ((2, 3), (1, -2.5, 0.1, 0, 70001, 2**40 + 1)),
    *(((), (7,)), ((0, 3), ()), ((1, 2, 1, 1, 2), (inf, -inf, -0.0, 2**53 + 1)), ((33,), tuple(range(33)))),
]
_TABLE = Family(
    _listed,
    *(Form({}, {"shape": s, "values": v}, Role.CORNER if at else Role.MAIN) for at, (s, v) in enumerate(_TABLES)),
    Form({"shape": "2 1 2", "values": "a b c d"}, role=Role.VARIANT),
)


@kernel(_TABLE, (*REAL, *HALF, *COMPLEX, *_INDICES, "int8", "bool"), polynomial=True, dtype=CHOOSES)
def assign_value(shape: Ints, dtype: Dtype, values: Scalars) -> Value:
    """`values` in row-major order, each converted as `full`'s is."""
    whole = all(isinstance(each, int) for each in values)
    return (converted(values) if whole else joined(np.stack, list(map(converted, values)))).reshape(shape)


_ARRAY = Family(
    lambda shape: (len(shape),),
    Form({"shape": "a b c"}),
    *(Form({}, {"shape": each}, Role.CORNER) for each in ((), (-1,), (-70001, 0, 2**40 + 1), tuple(range(-1, 32)))),
)


@kernel(_ARRAY, _INDICES, polynomial=True, dtype=CHOOSES)
def full_int_array(shape: Ints, dtype: Dtype = None) -> Value:
    """The numbers of `shape`, which may be any, as a vector. One that the dtype cannot hold is unspecified."""
    return converted(np.array(shape, np.int64))


@kernel(creation.full.lineage.family, EVERY + FLOAT8, polynomial=True, dtype=CHOOSES)
def empty(shape: Ints, dtype: Dtype = None) -> Value:
    """Newly allocated memory of this shape, whose contents are unspecified."""
    return unspecified(shape)


@kernel(_ALIKE, EVERY, polynomial=True, x=UNREAD, dtype=CHOOSES)
def empty_like(x: Value, dtype: Dtype = None) -> Value:
    """Newly allocated memory of x's shape, whose contents are unspecified."""
    return unspecified(x.shape)


def _matrix(num_rows: int, num_columns: int) -> Shape:
    if num_rows % 1 or num_columns % 1 or num_rows < 0 or num_columns < -1:
        raise InvalidArgument(f"no matrix has {num_rows} rows and {num_columns} columns")
    return int(num_rows), int(num_rows if num_columns == -1 else num_columns)


_EYE = Family(
    _matrix,
    Form({"num_rows": "m", "num_columns": "n"}),
    *(Form({"num_rows": n}, role=Role.CORNER) for n in ("0", "5", "67")),
)


@kernel(_EYE, (*REAL, *COMPLEX, *_INDICES, "float16"), polynomial=True, dtype=CHOOSES)
def eye(num_rows: Scalar, num_columns: Scalar = -1, dtype: Dtype = None) -> Value:
    """1 on the main diagonal, and 0 elsewhere. With -1 columns it is square."""
    return verbatim(np.eye(*_matrix(int(num_rows), int(num_columns)), dtype=arithmetic().dtype))


def _filled(x: Any, value: float) -> Shape:
    if value != value:
        raise InvalidArgument("value is NaN")
    return x.shape


_FILLS = tries(1, 0.1, -100_003, 2**53 + 1, -inf, usual=2.5)


@kernel(Family(_filled, *of_any_rank("x")), EVERY + FLOAT8 + UNSIGNED, polynomial=True, x=UNREAD, value=_FILLS)
def fill(x: Value, value: Scalar = 0) -> Value:
    """`full` in x's shape, but that a NaN is invalid."""
    return creation.full.reference(x.shape, value)


@gradient(fill, "in_grad", dtypes=(*REAL, *HALF, *_INDICES, "bool"), out_grad=UNREAD, value=INERT)
def fill_grad(out_grad: Value, value: Scalar) -> Value:
    """Zeros."""
    return zeros(out_grad.shape)


def _counter(x: Any) -> Shape:
    if x.size > 1:
        raise InvalidArgument(f"x must hold one element, not {x.size}")
    return x.shape


def _addends(number: float) -> list[Value]:
    return [scalar(value(number))] if in_integers() else [value(number), converted(number)]


_COUNTER = Family(_counter, Form({"x": "1"}), *(Form({"x": x}, role=Role.VARIANT) for x in ("", "1 1", "0")))


@kernel(_COUNTER, (*REAL, *_INDICES), value=tries(-2.5, 0.1, 1000))
def increment(x: Value, value: float = 1.0) -> Value:
    """x + value, for an x of one element. A kernel may first convert `value` to its dtype, and for integers it does."""
    first, *others = (x + each for each in _addends(value))
    return either(first, *others) if others else first


_COUNTED = Family(lambda: (), *of_any_rank(FIRST))


@kernel(_COUNTED, EVERY + UNSIGNED, polynomial=True, input=UNREAD, out="int64")
def numel(input: Value) -> Value:
    """The number of elements, as a tensor of rank 0."""
    return verbatim(np.array(input.size))


@kernel(_COUNTED, (*REAL, *_INDICES), polynomial=True, x=UNREAD, out="bool")
def is_empty(x: Value) -> Value:
    """Whether x has no elements, as a tensor of rank 0."""
    return verbatim(np.array(not x.size))


_MEASURED = Family(lambda input: (input.ndim,), *of_any_rank("input"))
_MEASURED_DTYPES = (*REAL, *SMALL, *COMPLEX, *_INDICES)


@kernel(_MEASURED, _MEASURED_DTYPES, polynomial=True, input=UNREAD, out="int32")
def shape_(input: Value) -> Value:
    """The extents, as a vector. They wrap past int32."""
    return verbatim(np.array(input.shape, np.int64).astype(np.int32))


@kernel(_MEASURED, _MEASURED_DTYPES + HALF, polynomial=True, input=UNREAD, out="int64")
def shape64(input: Value) -> Value:
    """The extents, as a vector."""
    return verbatim(np.array(input.shape, np.int64))
