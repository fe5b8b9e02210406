"""Right kernels whose arithmetic departs on purpose from float32 that is rounded once."""

from functools import partial
from inspect import signature

import numpy as np

from phi_run.backends.dtypes import DTYPES
from phi_run.backends.numpy import conv, matmul, norm

from .judging import plain

F32 = np.float32


def kernel_of(name, function, dtype):
    """A function with a parameter `rounded` gets one that rounds float32 values to the dtype and back."""

    def rounded(values):
        return np.asarray(values).astype(DTYPES[dtype]).astype(F32)

    return plain(name, partial(function, rounded=rounded) if "rounded" in signature(function).parameters else function)


def _tf32(x):
    return np.where(np.isnan(x), x, (np.array(x).view(np.uint32) & 0xFFFFE000).view(F32))


def tf32_matmul(x, y, *flags):
    return matmul.matmul(_tf32(x), _tf32(y), *flags)


def split_tf32_matmul(x, y, *flags):
    (a, small_a), (b, small_b) = ((_tf32(each), _tf32(each - _tf32(each))) for each in (x, y))
    return matmul.matmul(small_a, b, *flags) + matmul.matmul(a, small_b, *flags) + matmul.matmul(a, b, *flags)


def _flushed(x):
    return np.where(np.abs(x) < np.finfo(F32).tiny, x * 0, x)


def flushed_multiply(x, y):
    return _flushed(_flushed(x) * _flushed(y))


def hardware_tanh(x):
    """With the 11 good bits of tanh.approx."""
    return np.where(np.isnan(x), x, (np.array(np.tanh(x)).view(np.uint32) & 0xFFFFF000).view(F32))


def swiglu_in_steps(x, y, rounded=np.asarray):
    x, y = np.split(x, 2, -1) if y is None else (x, y)
    return rounded(x / (1 + np.exp(-x))) * y


def norm_then_scale(x, scale, bias, epsilon, begin_norm_axis, rounded=np.asarray):
    out, *statistics = norm.layer_norm(x, None, None, epsilon, begin_norm_axis)
    row, out = x.shape[begin_norm_axis:], rounded(out)
    out = out if scale is None else rounded(out * scale.reshape(row))
    return out if bias is None else out + bias.reshape(row), *statistics


def split_k(x, y, transpose_x, transpose_y, rounded):
    axes = (-2 if transpose_x and x.ndim > 1 else -1), (-1 if transpose_y or y.ndim == 1 else -2)
    total = F32(0)
    for a, b in zip(np.array_split(x, 8, axes[0]), np.array_split(y, 8, axes[1]), strict=True):
        total = rounded(total + rounded(matmul.matmul(a, b, transpose_x, transpose_y)))
    return total


def half_mv(x, vec):
    terms = (x * vec).astype(np.float16)
    return np.add.accumulate(terms, 1)[:, -1] if len(vec) else np.zeros(len(x))


def half_softmax(x, axis, rounded):
    if not x.size:
        return x
    rows = np.atleast_1d(x)
    powers = rounded(np.exp(rounded(rows - rows.max(axis, keepdims=True))))
    total = np.add.accumulate(powers.astype(DTYPES["bfloat16"]), axis).take([-1], axis)
    return (powers / total.astype(F32)).reshape(x.shape)


def truncating_product(x, y, block, guard_bits):
    """The published model of tensor cores: exact products, aligned to the largest and cut, a block at a time."""

    def cut(values, largest, bits):
        step = np.ldexp(1.0, np.frexp(largest)[1] - bits)
        return np.trunc(values / step) * step

    total = np.zeros((len(x), y.shape[1]))
    for start in range(0, len(y), block):
        products = x[:, start : start + block].T[:, :, None].astype(float) * y[start : start + block, None]
        terms = np.concatenate([total[None], products])
        total = cut(terms, np.abs(terms).max(0), 24 + guard_bits).sum(0)
        total = cut(total, total, 24)
    return total


direct_convolution = conv.conv2d
_BT = F32(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ]
)
_G = F32([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / F32(24)
_AT = F32([[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]])


def _transformed(valid, input, filter, strides, paddings, algorithm, dilations, groups, data_format):
    """`valid` correlates NCHW images without padding, or returns None for a filter that it cannot take."""
    direct = conv.conv2d(input, filter, strides, paddings, algorithm, dilations, groups, data_format)
    if [*dilations, groups, algorithm, data_format, len(paddings)] != [1, 1, 1, "EXPLICIT", "NCHW", 2]:
        return direct
    padded = np.pad(input, [(0, 0), (0, 0), *((each, each) for each in paddings)])
    out = valid(padded, filter) if input.size and filter.size else None
    return direct if out is None else out[:, :, :: strides[0], :: strides[1]]


def _winograd(x, w):
    if w.shape[2:] != (3, 3):
        return None
    height, width = x.shape[2] - 2, x.shape[3] - 2
    x = np.pad(x, [(0, 0), (0, 0), (0, -height % 4), (0, -width % 4)])
    tiles = np.lib.stride_tricks.sliding_window_view(x, (6, 6), (2, 3))[:, :, ::4, ::4]
    out = _AT @ np.einsum("nchwij,ocij->nohwij", _BT @ tiles @ _BT.T, _G @ w @ _G.T) @ _AT.T
    return out.transpose(0, 1, 2, 4, 3, 5).reshape(*out.shape[:2], -1, 4 * out.shape[3])[:, :, :height, :width]


def _by_fft(x, w):
    spectra = np.einsum("nchw,ochw->nohw", np.fft.rfft2(x), np.fft.rfft2(w, x.shape[2:]).conj())
    return np.fft.irfft2(spectra, x.shape[2:])[:, :, : x.shape[2] - w.shape[2] + 1, : x.shape[3] - w.shape[3] + 1]


def winograd(*arguments):
    return _transformed(_winograd, *arguments)


def fft_convolution(*arguments):
    return _transformed(_by_fft, *arguments)
