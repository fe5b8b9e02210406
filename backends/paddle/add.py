"""Broadcast addition, and its gradients up to third order."""

from paddle import Tensor, _C_ops

from ..errors import Unsupported
from ..protocol import Context
from .operators import run_operator

Gradients = tuple[Tensor | None, ...]


def add(ctx: Context, x: Tensor, y: Tensor, axis: int) -> Tensor | None:
    if axis == -1:
        return _C_ops.add(x, y)
    return run_operator("elementwise_add", {"X": x, "Y": y}, {"Out": True}, axis)[0]


def add_grad(ctx: Context, x: Tensor, y: Tensor, dout: Tensor, axis: int) -> Gradients:
    wanted = {"X@GRAD": ctx.wants("dx"), "Y@GRAD": ctx.wants("dy")}
    if all(wanted.values()):
        return tuple(_C_ops.add_grad(x, y, dout, axis))
    return run_operator("elementwise_add_grad", {"X": x, "Y": y, "Out@GRAD": dout}, wanted, axis)


def add_double_grad(
    ctx: Context, y: Tensor, dout: Tensor, ddx: Tensor | None, ddy: Tensor | None, axis: int
) -> Tensor | None:
    if ddx is None and ddy is None:
        raise Unsupported("Paddle picks add_double_grad's kernel by ddx or ddy, so no call can leave out both")
    inputs = {"Y": y, "DOut": dout, "DDX": ddx, "DDY": ddy}
    return run_operator("elementwise_add_grad_grad", inputs, {"DDOut": True}, axis)[0]


def add_triple_grad(ctx: Context, ddx: Tensor, ddy: Tensor, d_ddout: Tensor, axis: int) -> Gradients:
    wanted = {"D_DDX": ctx.wants("d_ddx"), "D_DDY": ctx.wants("d_ddy")}
    return run_operator("elementwise_add_triple_grad", {"DDX": ddx, "DDY": ddy, "D_DDOut": d_ddout}, wanted, axis)
