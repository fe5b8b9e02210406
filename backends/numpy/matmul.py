"""The dense matrix product, and its gradient."""

from math import prod

from .orders import Array, conj, unbroadcast


def _turned(x: Array, transposed: bool) -> Array:
    return x.mT if transposed and x.ndim > 1 else x


def matmul(x: Array, y: Array, transpose_x: bool, transpose_y: bool) -> Array:
    return _turned(x, transpose_x) @ _turned(y, transpose_y)


def matmul_grad(x: Array, y: Array, dout: Array, transpose_x: bool, transpose_y: bool) -> tuple[Array, Array]:
    left, right = conj(_turned(x, transpose_x)), conj(_turned(y, transpose_y))
    if y.ndim == 1:
        right, dout = right[:, None], dout[..., None]
    if x.ndim == 1:
        left, dout = left[None], dout[..., None, :]
    dx = unbroadcast(dout @ right.mT, left)
    if right.ndim == 2 < left.ndim:
        # One product, where a batch of them would each be as large as y. np.dot would give 0 for 0·∞ where k or n is 1.
        dy = left.reshape(rows := prod(left.shape[:-1]), left.shape[-1]).T @ dout.reshape(rows, dout.shape[-1])
    else:
        dy = unbroadcast(left.mT @ dout, right)
    return _turned(dx, transpose_x).reshape(x.shape), _turned(dy, transpose_y).reshape(y.shape)
