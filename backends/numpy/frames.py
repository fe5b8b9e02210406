"""A signal in frames that may overlap, the sum that puts them back, and the transform of each."""

from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.lib.stride_tricks import sliding_window_view

from .fourier import fft_r2c, fft_r2c_grad


def frame(x: Array, frame_length: int, hop_length: int, axis: int) -> Array:
    windows = sliding_window_view(x, frame_length, axis)
    return windows[..., ::hop_length, :].mT if axis else np.moveaxis(windows[::hop_length], -1, 1)


def frame_grad(x: Array, dout: Array, frame_length: int, hop_length: int, axis: int) -> Array:
    dx = np.zeros(x.shape, dout.dtype)
    signal, frames = (dx.T, dout.T) if axis else (dx, dout)
    np.add.at(signal, hop_length * np.arange(len(frames))[:, None] + np.arange(frame_length), frames)
    return dx


def overlap_add(x: Array, hop_length: int, axis: int) -> Array:
    frames = x.T if axis else x
    like = np.empty(((len(frames) - 1) * hop_length + frames.shape[1], *frames.shape[2:]))
    out = frame_grad(like, frames, frames.shape[1], hop_length, 0)
    return out.T if axis else out


def overlap_add_grad(x: Array, out_grad: Array, hop_length: int, axis: int) -> Array:
    return frame(out_grad, x.shape[-2 if axis else 1], hop_length, axis)


def stft(x: Array, window: Array, n_fft: int, hop_length: int, normalized: bool, onesided: bool) -> Any:
    frames = frame(x, n_fft, hop_length, -1) * window[:, None]
    return fft_r2c(frames, [1], "ortho" if normalized else "backward", True, onesided)


def stft_grad(
    x: Array, window: Array, out_grad: Array, n_fft: int, hop_length: int, normalized: bool, onesided: bool
) -> Array:
    like = frame(x, n_fft, hop_length, -1)
    frames = fft_r2c_grad(like, out_grad, [1], "ortho" if normalized else "backward", True, onesided)
    return frame_grad(x, frames * window[:, None], n_fft, hop_length, -1)
