"""The dense matrix product, and its gradient."""

from torch import Tensor

from .counterparts import Counterparts, vjp, widened


def _matmul(x: Tensor, y: Tensor, transpose_x: bool, transpose_y: bool) -> Tensor:
    return (x.mT if transpose_x and x.ndim > 1 else x) @ (y.mT if transpose_y and y.ndim > 1 else y)


def _matmul_grad(x: Tensor, y: Tensor, up: Tensor, transpose_x: bool, transpose_y: bool) -> tuple[Tensor, ...]:
    """Autograd would compute the product first, which only vectors and broadcast batches are left to."""
    if x.ndim < 2 or y.ndim < 2 or x.shape[:-2] != y.shape[:-2]:
        return widened(lambda *tensors: vjp(lambda a, b: _matmul(a, b, transpose_x, transpose_y), *tensors))(up, x, y)
    left, right = (x.mT if transpose_x else x).conj(), (y.mT if transpose_y else y).conj()
    return right @ up.mT if transpose_x else up @ right.mT, up.mT @ left if transpose_y else left.mT @ up


COUNTERPARTS: Counterparts = {"matmul": _matmul, "matmul_grad": _matmul_grad}
