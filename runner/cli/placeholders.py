"""What `new kernel` writes for each kind of kernel: a formula that works, to be changed into the user's own."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Formula:
    #: The parameters of the reference.
    typed: str
    summary: str
    reference: str
    numpy: str
    case: str

    @property
    def names(self) -> str:
        return ", ".join(re.findall(r"(?:^|, )(\w+)", self.typed))


@dataclass(frozen=True)
class Placeholder:
    imports: str
    #: The arguments of `kernel`, and those of `gradient` after the first.
    declared: str
    forward: Formula
    gradients: str = ""
    gradient: Formula | None = None


def _case(name: str, inputs: str, attrs: str, expect: str) -> str:
    return f"name: {name}\ninputs: {{{inputs}}}\nattrs: {{{attrs}}}\nexpect: {{{expect}}}"


_OUT, _DX = (f'out=ctx.empty(ctx.shape("{name}"), x.dtype)' for name in ("out", "dx"))
_AXES = "axes = tuple(dims) if dims and x.ndim else None\n"
_ROWS = (
    "rows = np.atleast_1d(x)\nr = 1 / np.sqrt((rows * rows).sum(axis, keepdims=True) / rows.shape[axis] + epsilon)\n"
)
_INVERSE = "r = 1 / sqrt((x * x).mean(axis, keepdims=True) + epsilon)\n"
_MATRICES = "x: [[[1, 2]]], y: [[[3], [4]]]"

PLACEHOLDERS = {
    "pointwise": Placeholder(
        "REAL, Pointwise, gradient, kernel, tanh",
        'Pointwise(), REAL, "out"',
        Formula(
            "x, alpha: float = 1.0",
            "out = tanh(alpha·x).",
            "return tanh(alpha * x)",
            f"return np.tanh(alpha * x, {_OUT})",
            _case(
                "three-points", "x: [-0.5, 0, 0.5]", "alpha: 2", "out: [-0.76159415595576489, 0, 0.76159415595576489]"
            ),
        ),
        '"dx"',
        Formula(
            "x, dout, alpha: float",
            "dx = dout·alpha·(1 − tanh(alpha·x)²).",
            "return dout * alpha * (1 - tanh(alpha * x) ** 2)",
            f"slope = alpha * (1 - np.tanh(alpha * x) ** 2)\nreturn np.multiply(dout, slope, {_DX})",
            _case(
                "three-points",
                "x: [-0.5, 0, 0.5], dout: [0.5, 3, -0.5]",
                "alpha: 2",
                "dx: [0.41997434161402607, 6, -0.41997434161402607]",
            ),
        ),
    ),
    "reduction": Placeholder(
        "REAL, Ints, Reducing, gradient, kernel",
        'Reducing(), REAL, "out", polynomial=True',
        Formula(
            "x, dims: Ints = (), keep_dim: bool = False",
            "The sum of x² over `dims`, or over all axes if there are none.",
            "return (x * x).sum(dims)",
            f"{_AXES}return np.sum(x * x, axes, keepdims=keep_dim, {_OUT})",
            _case("rows", "x: [[1, 2], [3, 4]]", "dims: [1]", "out: [5, 25]"),
        ),
        '"dx"',
        Formula(
            "x, dout, dims: Ints, keep_dim: bool",
            "dx = 2·x·dout.",
            "return 2 * x * dout",
            f"{_AXES}spread = dout if keep_dim or axes is None else np.expand_dims(dout, axes)\n"
            f"return np.multiply(2 * x, spread, {_DX})",
            _case("rows", "x: [[1, 2], [3, 4]], dout: [1, -1]", "dims: [1]", "dx: [[2, 4], [-6, -8]]"),
        ),
    ),
    "rowwise": Placeholder(
        "REAL, Rowwise, gradient, kernel, sqrt",
        'Rowwise(), REAL, "out"',
        Formula(
            "x, axis: int = -1, epsilon: float = 1e-6",
            "out = x·r, where r = 1/√(mean(x²) + epsilon) along `axis`.",
            f"{_INVERSE}return x * r",
            f"{_ROWS}return np.multiply(x, r if x.ndim else r[0], {_OUT})",
            _case("one-row", "x: [1, -7]", "epsilon: 0", "out: [0.2, -1.4]"),
        ),
        '"dx"',
        Formula(
            "x, dout, axis: int, epsilon: float",
            "dx = r·(dout − h·mean(dout·h)), where h = x·r.",
            f"{_INVERSE}return r * (dout - x * r * (dout * (x * r)).mean(axis, keepdims=True))",
            f"{_ROWS}rest = dout - rows * r * ((dout * (rows * r)).sum(axis, keepdims=True) / rows.shape[axis])\n"
            f"return np.positive((r * rest).reshape(x.shape), {_DX})",
            _case("one-row", "x: [1, -7], dout: [5, 0]", "epsilon: 0", "dx: [0.98, 0.14]"),
        ),
    ),
    "product": Placeholder(
        "REAL, gradient, kernel, matrix_product",
        '"b m k, b k n -> b m n", REAL, "out", polynomial=True',
        Formula(
            "x, y",
            "out = x @ y for each batch.",
            "return matrix_product(x, y)",
            f"return np.matmul(x, y, {_OUT})",
            _case("dot", _MATRICES, "", "out: [[[11]]]"),
        ),
        '"dx dy"',
        Formula(
            "x, y, dout",
            "dx = dout @ yᵀ and dy = xᵀ @ dout.",
            "return matrix_product(dout, y.transpose((0, 2, 1))), matrix_product(x.transpose((0, 2, 1)), dout)",
            f'dx = np.matmul(dout, y.mT, {_DX}) if ctx.wants("dx") else None\n'
            'dy = np.matmul(x.mT, dout, out=ctx.empty(y.shape, y.dtype)) if ctx.wants("dy") else None\n'
            "return dx, dy",
            _case("dot", f"{_MATRICES}, dout: [[[2]]]", "", "dx: [[[6, 8]]], dy: [[[2], [4]]]"),
        ),
    ),
}
