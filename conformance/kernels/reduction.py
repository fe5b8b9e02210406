"""Sums, means, products, extremes and logical reductions over any set of axes, and their gradients."""

from math import prod
from typing import Any

import numpy as np

from ..language import *
from .registered import SMALL, WIDE
from .rows import Arranged, factors, lone, moving
from .slopes import chained, passed

_ORDERED = (*REAL, "int32", "int64")
_ANY, _NONEMPTY = Reducing(), Reducing(identity=False)


def _raw(of: Definition) -> Definition:
    """The kernel with `reduce_all`, as its gradient sees it. PHI registers it as `sum_raw` and so on."""
    traits: dict[str, Any] = dict(of.domains)

    @kernel(of.lineage.family, of.prototype.native, name=of.name, polynomial=of.polynomial, **traits)
    def raw(x: Value, dims: Ints = (), keep_dim: bool = False, reduce_all: bool = False) -> Value:
        return of.reference(x, dims)

    return raw


def _count(x: Value, dims: Ints) -> int:
    return prod(x.shape[at] for at in dims)


def _divided(x: Value, count: Any) -> Value:
    """Integers are cut toward 0, and a truth stays what it is."""
    if not x.integral:
        return x / count
    if x.array.dtype == bool:
        return x
    numbers, count = x.numbers, np.maximum(count, 1)
    return about((numbers - np.fmod(numbers, count)) // count)


def _summed_dtype(kernel: str, out_dtype: str | None = None) -> str:
    return out_dtype or ("int64" if kernel in ("bool", "int32") else kernel)


@kernel(
    _ANY,
    (*WIDE, *HALF, *SMALL, *COMPLEX),
    polynomial=True,
    out=_summed_dtype,
    out_dtype=tries("float32", "float64", "int32"),
)
def sum_(x: Value, dims: Ints = (), out_dtype: Dtype = None, keep_dim: bool = False) -> Any:
    """Σ x over `dims`, or over all axes if there are none. Each element is first cast to `out_dtype`.

    Without one, bool and int32 give int64. A cast drops an imaginary part and cuts toward 0; where an integer cannot
    hold the value, the sum is unspecified. Half precision may be summed in float32 even for a float64 result.
    """
    array, kept = x.array, tuple(1 if at in dims else extent for at, extent in enumerate(x.shape))
    if out_dtype is None or array.dtype == format_of(out_dtype).dtype:
        return terms(array, shape=kept)
    if array.dtype.name in HALF and out_dtype in ("float64", "complex128"):
        return summed(x, Over(dims))
    array = array if out_dtype in (*COMPLEX, "bool") else np.real(array)
    cast = array.astype(format_of(out_dtype).dtype)
    if x.integral or format_of(cast.dtype).floating or out_dtype == "bool":
        return terms(cast, shape=kept)
    undefined = Over(dims).any(cast != np.trunc(array.astype(np.float64)))
    return where(undefined, unspecified(), summed(verbatim(cast), Over(dims)))


@gradient(_raw(sum_), "x_grad", dtypes=(*WIDE, *HALF, "bool", *COMPLEX), x=UNREAD, keep_dim=INERT)
def sum_grad(x: Value, out_grad: Value, **attrs: Any) -> Value:
    """out_grad, repeated along the reduced axes. `reduce_all` reduces every axis, whatever `dims` is.

    In a gradient `keep_dim` only gives the shape of out_grad, which has the dtype of x.
    """
    return out_grad.broadcast_to(x.shape)


class _Summable(Integers):
    """Integers whose sums do not overflow. Truths are left as they are."""

    def narrowed(self, drawn: np.ndarray, rng: np.random.Generator, beyond: bool) -> np.ndarray:
        return drawn if drawn.dtype == bool else super().narrowed(drawn, rng, beyond)


@kernel(_ANY, (*_ORDERED, "bool", *COMPLEX), polynomial=True, x=_Summable(-1000, 1000))
def mean(x: Value, dims: Ints = (), keep_dim: bool = False) -> Value:
    """Σ x / n over `dims`. The mean of no elements is NaN, and a mean of truths is true if any is.

    A mean of integers is cut toward 0. It is unspecified for no elements, and where their sum may overflow.
    """
    count = _count(x, dims)
    if not x.integral:
        return summed(x, Over(dims), scaled=True) / count
    if x.array.dtype == bool:
        return value(Over(dims).any(x.array)) if count else unspecified(x.sum(dims).shape)
    vast = Over(dims)(np.add, np.abs(x.array * 1.0)) >= np.iinfo(x.array.dtype).max
    return where(vast | (not count), unspecified(), _divided(summed(x, Over(dims)), count))


@gradient(_raw(mean), "x_grad", x=UNREAD, keep_dim=INERT)
def mean_grad(x: Value, out_grad: Value, dims: Ints, **attrs: Any) -> Value:
    """out_grad / n, repeated along the reduced axes, and cut toward 0 in integers."""
    return _divided(out_grad, _count(x, dims)).broadcast_to(x.shape)


@kernel(Family(lambda x: (), *of_any_rank(FIRST)), (*REAL, "bfloat16", *COMPLEX), polynomial=True)
def mean_all(x: Value) -> Value:
    """The mean of all elements, of rank 0. That of none is NaN."""
    return summed(x.reshape((x.size,)), Over((0,)), scaled=True).reshape(()) / x.size


@gradient(mean_all, "x_grad", x=UNREAD)
def mean_all_grad(x: Value, out_grad: Value) -> Value:
    """out_grad / n, for each of the n elements."""
    return (out_grad / x.size).broadcast_to(x.shape)


@kernel(_ANY, (*_ORDERED, *COMPLEX), x=Arranged(_ANY, factors, porous=True))
def prod_(x: Value, dims: Ints = (), keep_dim: bool = False, reduce_all: bool = False) -> Value:
    """Π x over `dims`, in any order, and so with any overflow or underflow that some order meets. Integers wrap."""
    return multiplied(x, Over(dims))


@gradient(prod_, "x_grad", keep_dim=INERT)
def prod_grad(x: Value, out: Value, out_grad: Value, dims: Ints, **attrs: Any) -> Value:
    """out_grad·conj(the product of the other elements). Where none is 0, a kernel may take that product as out / x."""
    direct = out_grad * multiplied(x, Others(dims)).conj()
    if x.integral:
        return direct
    total, each = either(out, multiplied(x, Over(dims))).conj(), x.conj()
    divided = either(direct, out_grad * (total / each), out_grad * total * (1 / each))
    return chained(where(Over(dims).any(x.array == 0), direct, divided), x, out_grad, dims)


def _extreme(name: str, word: str, combine: np.ufunc, find: Any) -> list[Definition]:
    def forward(x: Value, dims: Ints = (), keep_dim: bool = False) -> Value:
        return value(Over(dims)(combine, x.numbers).astype(x.array.dtype))

    def backward(x: Value, out: Value, out_grad: Value, dims: Ints, **attrs: Any) -> Value:
        tied = x.numbers == out.numbers
        count = Over(dims)(np.add, tied)
        return where(count == 0, unspecified(), passed(tied, _divided(out_grad, count), out_grad))

    forward.__doc__ = (
        f"The {word} element over `dims`. NaN wins, and of two zeros either may. An axis of extent 0 cannot be reduced."
    )
    backward.__doc__ = (
        "out_grad is shared equally by the elements that equal out, cut toward 0 in integers. At NaN it is unspecified."
        "\n\nThe others get 0, which a kernel may take as 0·out_grad."
    )
    made = kernel(_NONEMPTY, _ORDERED, name=name, x=Arranged(_NONEMPTY, moving(find)))(forward)
    return [made, gradient(_raw(made), "x_grad", name=f"{name}_grad", keep_dim=INERT)(backward)]


EXTREMES = [
    *(each for name in ("max", "amax") for each in _extreme(name, "largest", np.maximum, np.argmax)),
    *(each for name in ("min", "amin") for each in _extreme(name, "smallest", np.minimum, np.argmin)),
]


class _Locating(Reducing):
    def shapes(self, root: Any, arguments: Any) -> dict[str, Any]:
        if arguments["dtype"] not in ("int32", "int64"):
            raise InvalidArgument(f"dtype is {arguments['dtype']}, not int32 or int64")
        return super().shapes(root, arguments)


def _place(word: str, find: Any) -> Definition:
    def place(
        x: Value, axis: Scalar = 0, keepdims: bool = False, flatten: bool = False, dtype: Dtype = "int64"
    ) -> Value:
        return value(np.asarray(find(x.numbers, None if flatten else axis[0]), dtype))

    place.__doc__ = (
        f"The index of the {word} element along `axis`, or with `flatten`, among all. Of equal ones it is the first."
        "\n\nNaN wins. `dtype` is int32 or int64. An axis of extent 0 cannot be reduced."
    )
    family = _Locating("axis", "keepdims", "flatten", single=True, identity=False)
    traits = {"x": Arranged(family, moving(find)), "dtype": tries("int32"), "out": lambda dtype: dtype or "int64"}
    return kernel(family, (*WIDE, "uint8"), name=find.__name__, **traits)(place)


PLACES = [_place("largest", np.argmax), _place("smallest", np.argmin)]


@kernel(_ANY, (*_ORDERED, "bool", *COMPLEX), out="bool", x=Arranged(_ANY, lone(False)))
def all_(x: Value, dims: Ints = (), keep_dim: bool = False) -> Value:
    """Whether no element over `dims` is 0. NaN is not 0."""
    return value(~Over(dims).any(x.array == 0))


@kernel(_ANY, (*_ORDERED, "bool", *COMPLEX), out="bool", x=Arranged(_ANY, lone(True)))
def any_(x: Value, dims: Ints = (), keep_dim: bool = False) -> Value:
    """Whether some element over `dims` is not 0. NaN is not 0."""
    return value(Over(dims).any(x.array != 0))
