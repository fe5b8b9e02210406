"""Pointwise kernels on the stored values of sparse tensors."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..language import *
from . import activation, arithmetic, cast, creation, exponential, logic, power, rectifier, signs, trigonometry
from .registered import SMALL, WIDE

#: By module, the functions that PHI has for complex values too, and those that it has for real ones only.
_FUNCTIONS = {
    activation: ("tanh", ""),
    exponential: ("expm1 log1p", ""),
    power: ("square", "pow sqrt"),
    rectifier: ("", "leaky_relu relu relu6"),
    signs: ("abs", ""),
    trigonometry: ("asin asinh atan atanh sin sinh tan", ""),
}


def _divided() -> Definition:
    @kernel(Pointwise(), REAL, scalar=tries(0, 0.3, usual=-3))
    def divide_scalar(x: Value, scalar: float = 1.0) -> Value:
        """x/scalar."""
        return x / scalar

    return divide_scalar


def _by_name(module: Any) -> dict[str, Definition]:
    held = (each for found in vars(module).values() for each in (found if isinstance(found, list) else [found]))
    return {each.name: each for each in held if isinstance(each, Definition)}


def _lifted(layout: Layout) -> Iterator[Definition]:
    for module, groups in _FUNCTIONS.items():
        dense = _by_name(module)
        for names, dtypes in zip(groups, (REAL + COMPLEX, REAL), strict=True):
            for name in names.split():
                yield (forward := on_values(dense[name], layout, dtypes))
                yield on_values(dense[f"{name}_grad"], layout, dtypes, of=forward)
    yield from (on_values(each, layout, REAL) for each in (arithmetic.scale_, _divided()))
    yield on_values(_by_name(logic)["isnan"], layout, (*REAL, "float16", "int32", "int64"))


def _indexable(x: Coo, index_dtype: str | None = None) -> Shape:
    if index_dtype not in (None, "int32", "int64"):
        raise InvalidArgument(f"index_dtype is {index_dtype}, not int32 or int64")
    if index_dtype == "int32" and max(x.shape[: x.sparse_dims], default=0) > 2**31:
        raise InvalidArgument(f"shape {list(x.shape)} has an extent past what int32 indices hold")
    return x.shape


def _origin(kernel: str, value_dtype: str | None) -> str:
    return kernel if value_dtype is None else "float64" if kernel == "float32" else "float32"


def _others(layout: Layout) -> Iterator[Definition]:
    family, sparse = Family(_indexable, *sparse_forms(layout)), dict[str, Any](polynomial=True, x=layout)

    def cast_(x: Coo, index_dtype: Dtype = None, value_dtype: Dtype = None) -> Entries:
        """x with its indices and values in these dtypes, each unchanged if undefined. Values convert as `cast`'s do."""
        parts = ["indices"] if layout is Layout.COO else ["crows", "cols"]
        like = replace(x, **{part: getattr(x, part).astype(index_dtype or x.index_dtype) for part in parts})
        return Entries(like, cast.cast.reference(x.values, value_dtype) if value_dtype else x.values)

    casting = {**sparse, "name": f"cast_{layout}", "out": (layout, lambda kernel, value_dtype: value_dtype or kernel)}
    yield kernel(
        family, WIDE + SMALL, **casting, index_dtype=tries("int32", "int64"), value_dtype=tries(*WIDE, *SMALL)
    )(cast_)

    # A conversion that rounds has no slope, so the gradient is checked against the one that does not.
    forward, origin = kernel(family, WIDE + SMALL, **casting)(cast_), (layout, _origin)
    traits = {"x": origin, "dx": _origin, "dout": (layout, lambda kernel: kernel), "value_dtype": tries("float32")}

    @gradient(forward, "dx", name=f"cast_{layout}_grad", one_pattern=True, **traits)  # type: ignore
    def cast_grad(x: Coo, dout: Coo, value_dtype: Dtype = None) -> Entries:
        """dout, in x's dtype if there is a `value_dtype`. Then x is float32, or float64 beside a float32 dout."""
        return Entries(
            dout, cast.cast.reference(dout.values, x.values.array.dtype.name) if value_dtype else dout.values
        )

    yield cast_grad
    filling = {**sparse, "val": (creation.VALUES, MAY_BE_COMPLEX), "dtype": CHOOSES, "out": layout}

    @kernel(family, (*WIDE, *HALF, *COMPLEX, "uint8", "bool"), name=f"full_like_{layout}", **filling)
    def full_like(x: Coo, val: Scalar = 0, dtype: Dtype = None) -> Entries:
        """x's entries, each with the value `val`, which converts as `full`'s does."""
        return Entries(x, creation.full.reference(x.values.shape, val))

    yield full_like


SPARSE_UNARY = [each for layout in (Layout.COO, Layout.CSR) for each in (*_lifted(layout), *_others(layout))]
