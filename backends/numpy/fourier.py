"""Fourier transforms."""

from typing import Any

import numpy as np
import scipy


def fft_c2c(x: np.ndarray, axes: list[int], normalization: str, forward: bool) -> Any:
    return (scipy.fft.fftn if forward else scipy.fft.ifftn)(x, axes=axes, norm=normalization)


#: The adjoint of a transform is the one in the other direction, with the same scale.
_ADJOINT = {"backward": "forward", "ortho": "ortho", "forward": "backward"}


def fft_c2c_grad(out_grad: np.ndarray, axes: list[int], normalization: str, forward: bool) -> Any:
    return fft_c2c(out_grad, axes, _ADJOINT[normalization], not forward)


def fft_r2c(x: np.ndarray, axes: list[int], normalization: str, forward: bool, onesided: bool) -> Any:
    if not onesided:
        return fft_c2c(x, axes, normalization, forward)
    return (scipy.fft.rfftn if forward else scipy.fft.ihfftn)(x, axes=axes, norm=normalization)


def fft_r2c_grad(
    x: np.ndarray, out_grad: np.ndarray, axes: list[int], normalization: str, forward: bool, _: bool
) -> Any:
    transform: Any = scipy.fft.ifftn if forward else scipy.fft.fftn
    return transform(out_grad, [x.shape[axis] for axis in axes], axes, _ADJOINT[normalization]).real


def fft_c2r(x: np.ndarray, axes: list[int], normalization: str, forward: bool, last_dim_size: int) -> Any:
    lengths = [*(x.shape[axis] for axis in axes[:-1]), last_dim_size or 2 * (x.shape[axes[-1]] - 1)]
    return (scipy.fft.hfftn if forward else scipy.fft.irfftn)(x, lengths, axes, normalization)


def fft_c2r_grad(out_grad: np.ndarray, axes: list[int], normalization: str, forward: bool, last_dim_size: int) -> Any:
    half = fft_r2c(out_grad, axes, _ADJOINT[normalization], not forward, True)
    np.moveaxis(half, axes[-1], 0)[1 : (out_grad.shape[axes[-1]] + 1) // 2] *= 2
    return half
