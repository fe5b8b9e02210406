"""The `_raw` forms of kernels, which take the attributes that Paddle's older operators had, and their like."""

from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import add, arithmetic, binary, creation, division, logic, power, reduction
from .integers import quotient, scalar
from .registered import EVERY, WIDE

_ORDERED = (*REAL, "int32", "int64")


def _placed(base: Definition, **options: Any) -> Definition:
    summary = f"{base.name}, with `axis` placing the operand of lower rank as add's does."
    return alias(base, f"{base.name}_raw(..., axis=-1)", summary, **options)


def _of_all(base: Definition, rest: str = "") -> Definition:
    summary = f"{base.name}, over every axis if `reduce_all`, whatever `dims` is."
    return alias(base, f"{base.name}_raw(x, dims, keep_dim, reduce_all=False{rest})", summary)


BINARY = [
    alias(add.add, "add_raw", "add itself. Paddle calls it where there is an axis."),
    alias(add.add, "grad_add(x, y)", "x + y, with which Paddle accumulates gradients.", y=UNMIXED),
    *map(_placed, (arithmetic.subtract, arithmetic.multiply, binary.maximum_, binary.minimum_)),
    *map(_placed, (division.floor_divide, division.remainder, power.elementwise_pow)),
    _placed(division.divide, dtypes=(*_ORDERED, *COMPLEX, "bool")),
    *(_placed(each) for each in logic.TABLE if each.name.endswith(("equal", "than"))),
]
REDUCTIONS = [
    _of_all(reduction.sum_, ", out_dtype"),
    *map(_of_all, (reduction.mean, reduction.all_, reduction.any_)),
    *(_of_all(each) for each in reduction.EXTREMES if not each.gradient),
    alias(reduction.prod_, "prod_infer(x, dims, keep_dim)", "prod without `reduce_all`.", dtypes=_ORDERED),
]


@kernel(Pointwise(), WIDE + COMPLEX, polynomial=True)
def negative(x: Value) -> Value:
    """−x. A zero may have either sign."""
    return 0 - x


@kernel(Pointwise(), EVERY, scale=(tries(3, 7.5, -2, usual=2.5), MAY_BE_COMPLEX))
def div_scale(x: Value, scale: Scalar = 1) -> Value:
    """x/scale. For integers scale is cut toward 0, and so is the quotient, which is unspecified if that gave 0."""
    divisor = scalar(scale)
    if not x.integral:
        return x / divisor
    return open_at(divisor != divisor.moved(lambda array: array.astype(x.array.dtype)), quotient(x, divisor))


_ASSIGN = Family(lambda x: {"out": None if x is None else x.shape}, *of_any_rank("x"))


@kernel(_ASSIGN, EVERY + FLOAT8, polynomial=True)
def assign_raw(x: Value | None) -> Value | None:
    """A copy of x. Without x there is no result."""
    return x


@kernel(
    creation.one_hot.lineage.family,
    ("int32", "int64"),
    polynomial=True,
    x=(Index("num_classes"), DtypeRule.KERNEL),
    dtype=tries("float64", "int64", "int32"),
    allow_out_of_range=INERT,
    out=lambda dtype: dtype or "float32",
)
def one_hot_raw(x: Value, num_classes: Scalar, dtype: Dtype = "float32", allow_out_of_range: bool = False) -> Value:
    """one_hot in `dtype`. An id outside the classes is invalid even with `allow_out_of_range`, as it is in PHI."""
    return verbatim(creation.one_hot.reference(x, num_classes).array.astype(format_of(dtype or "float32").dtype))


def _diagonal(shape: Ints, diag_num: int, diag_step: int) -> np.ndarray:
    if diag_num > 0 and (diag_step < 0 or (diag_num - 1) * (diag_step + 1) >= prod(shape)):
        raise InvalidArgument(f"{diag_num} elements with {diag_step} between them do not fit in {list(shape)}")
    return np.arange(max(diag_num, 0)) * (diag_step + 1)


def _uniform_shape(shape: Ints, min: float, max: float, diag_num: int, diag_step: int) -> Shape:
    _diagonal(shape, diag_num, diag_step)
    return creation.shape_to_fill(shape, min, max)


class _AroundDiagonal(Claim):
    """The draws of a law, but for a constant at some places of the flattened output."""

    leaves_a_choice = indivisible = True

    def __init__(self, law: Random, places: np.ndarray, constant: Value) -> None:
        self._law, self._places, self._constant = law, places, constant.array

    def example(self, rng: np.random.Generator) -> np.ndarray:
        drawn = np.array(self._law.at(self.slot).example(rng))
        drawn.flat[self._places] = self._constant
        return drawn

    def check(self, got: np.ndarray, outputs: Any) -> Any:
        if (got.flat[self._places] != self._constant.astype(got.dtype)).any():
            return self.fault("its diagonal must hold diag_val")
        rest = np.delete(got, self._places)
        return self._law.at(self.slot).check(rest, outputs) if rest.size else None

    def across_calls(self, got: np.ndarray, again: Any) -> Any:
        def others(changes: Any) -> Any:
            return None if (drawn := again(changes)) is None else np.delete(drawn, self._places)

        return self._law.at(self.slot).across_calls(np.delete(got, self._places), others)


_DIAGONALS = [("5 5", 5, 5), ("7", 7, 0), ("3 4 5", 2, 58), ("300 300", 300, 300), ("", 1, 3)]
_UNIFORM = Family(
    _uniform_shape,
    *of_any_rank("shape"),
    Form({"shape": "512 515"}, {"min": 3, "max": 3.5, "seed": 7}, Role.CORNER),
    *(Form({"shape": shape}, {"diag_num": n, "diag_step": step}, Role.CORNER) for shape, n, step in _DIAGONALS),
)
_UNIFORM_TRAITS: dict[str, Any] = {"dtype": CHOOSES, "seed": tries(42, 2**31 - 2), "diag_val": tries(-7.5, usual=2.5)}


@kernel(_UNIFORM, (*REAL, "bfloat16"), min=tries(0, -100), max=tries(0.02, 1000), **_UNIFORM_TRAITS)
def uniform_raw(
    shape: Ints,
    dtype: Dtype = None,
    min: Scalar = -1.0,
    max: Scalar = 1.0,
    seed: int = 0,
    diag_num: int = 0,
    diag_step: int = 0,
    diag_val: float = 1.0,
) -> Claim:
    """uniform, with `diag_val` at `diag_num` places: the first, and each next one after a gap of `diag_step`."""
    law = creation.uniform_.reference(shape, dtype, min, max, seed)
    return _AroundDiagonal(law, _diagonal(shape, diag_num, diag_step), converted(diag_val)) if diag_num > 0 else law
