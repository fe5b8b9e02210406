"""Matrix times vector, and its gradient."""

from paddle import Tensor, _C_ops

from ..protocol import Context
from .operators import run_operator


def mv(ctx: Context, x: Tensor, vec: Tensor) -> Tensor:
    return _C_ops.mv(x, vec)


def mv_grad(ctx: Context, x: Tensor, vec: Tensor, out_grad: Tensor) -> tuple[Tensor | None, ...]:
    wanted = {"X@GRAD": ctx.wants("x_grad"), "Vec@GRAD": ctx.wants("vec_grad")}
    if all(wanted.values()):
        return tuple(_C_ops.mv_grad(x, vec, out_grad))
    return run_operator("mv_grad", {"X": x, "Vec": vec, "Out@GRAD": out_grad}, wanted)
