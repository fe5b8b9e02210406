"""A signal in frames that may overlap, the sum that puts them back, and the transform of each."""

from math import log2 as bits_of
from math import prod
from typing import Any

import numpy as np

from ..language import *
from .spectra import complex_of

_DTYPES = (*REAL, "int32", "int64", *COMPLEX)


def _framed(x: Any, frame_length: int, hop_length: int, axis: int) -> Shape:
    if not x.ndim or axis not in (0, -1) or hop_length < 1 or not 0 < frame_length <= x.shape[axis]:
        raise InvalidArgument(f"axis {axis} of {list(x.shape)} has no frames of {frame_length}, {hop_length} apart")
    count = 1 + (x.shape[axis] - frame_length) // hop_length
    return (*x.shape[:-1], frame_length, count) if axis else (count, frame_length, *x.shape[1:])


def _frames(signal: np.ndarray, length: int, hop: int, axis: int) -> np.ndarray:
    places = np.arange(0, signal.shape[axis] - length + 1, hop)[:, None] + np.arange(length)
    return signal.take(places.T if axis else places, axis)


def _overlapped(frames: Value, shape: Shape, hop: int, axis: int) -> Value:
    places = _frames(np.arange(prod(shape)).reshape(shape), frames.shape[-2 if axis else 1], hop, axis)
    return frames.reshape((frames.size,)).added_at(places.ravel(), prod(shape)).reshape(shape)


def _forms(*rows: tuple[str, int, Role], **attrs: str) -> list[Form]:
    return [Form({"x": x, **attrs}, {"axis": axis}, role) for x, axis, role in rows]


_FRAME = Family(
    _framed,
    *_forms(("b n", -1, Role.MAIN), ("n*k b", 0, Role.MAIN), frame_length="k", hop_length="h"),
    *_forms(("n*k", -1, Role.VARIANT), ("n*k", 0, Role.VARIANT), frame_length="k", hop_length="h"),
    *_forms(("a b n*k", -1, Role.CORNER), ("n*k a b", 0, Role.CORNER), frame_length="k", hop_length="2"),
)


@kernel(_FRAME, _DTYPES, polynomial=True)
def frame(x: Value, frame_length: int, hop_length: int, axis: int = -1) -> Value:
    """Frames that start `hop_length` apart: [..., frame_length, frames], or for axis 0, [frames, frame_length, ...]."""
    return x.moved(lambda signal: _frames(signal, frame_length, hop_length, axis))


@gradient(frame, "dx", x=UNREAD)
def frame_grad(x: Value, dout: Value, frame_length: int, hop_length: int, axis: int) -> Value:
    """`overlap_add` of dout, with 0 where no frame reaches."""
    return _overlapped(dout, x.shape, hop_length, axis)


def _joined(x: Any, hop_length: int, axis: int) -> Shape:
    count, length = x.shape[:-3:-1] if axis and x.ndim > 1 else (*x.shape, 0, 0)[:2]
    if axis not in (0, -1) or not count or not 0 < hop_length <= length:
        raise InvalidArgument(f"axis {axis} of {list(x.shape)} has no frames that are {hop_length} apart and meet")
    total = (count - 1) * hop_length + length
    return (*x.shape[:-2], total) if axis else (total, *x.shape[2:])


_OVERLAP = Family(
    _joined,
    *_forms(("b k*h n", -1, Role.MAIN), ("n k*h b", 0, Role.MAIN), hop_length="h"),
    *_forms(("k n", -1, Role.VARIANT), ("n k", 0, Role.VARIANT), hop_length="h"),
    *_forms(("a b 2*k n", -1, Role.CORNER), ("n 2*k a b", 0, Role.CORNER), hop_length="2"),
)


@kernel(_OVERLAP, _DTYPES, polynomial=True)
def overlap_add(x: Value, hop_length: int, axis: int = -1) -> Value:
    """The sum of frames that start `hop_length` apart, at most their length. They lie as `frame` gives them."""
    return _overlapped(x, _joined(x, hop_length, axis), hop_length, axis)


@gradient(overlap_add, "x_grad", x=UNREAD)
def overlap_add_grad(x: Value, out_grad: Value, hop_length: int, axis: int) -> Value:
    """`frame` of out_grad."""
    return out_grad.moved(lambda signal: _frames(signal, x.shape[-2 if axis else 1], hop_length, axis))


def _spectrogram(x: Any, n_fft: int, hop_length: int, onesided: bool) -> dict[str, Shape]:
    if x.ndim != 2:
        raise InvalidArgument(f"x must be [batch, length], not {list(x.shape)}")
    batch, _, count = _framed(x, n_fft, hop_length, -1)
    return {"window": (n_fft,), "out": (batch, n_fft // 2 + 1 if onesided else n_fft, count)}


def _windows(x: str, length: str, hop: str, role: Role) -> Form:
    return Form({"x": x, "window": length, "n_fft": length, "hop_length": hop}, role=role)


_STFT = Family(
    _spectrogram,
    _windows("b n", "k", "h", Role.MAIN),
    _windows("b n*k", "k", "h", Role.VARIANT),
    *(_windows("2 4000", *pair, Role.CORNER) for pair in (("400", "160"), ("512", "128"), ("1009", "97"))),
)


@kernel(_STFT, REAL, out=complex_of)
def stft(
    x: Value, window: Value, n_fft: int, hop_length: int, normalized: bool = False, onesided: bool = True
) -> Valid:
    """`fft_r2c` of each frame times the window, as [batch, frequencies, frames]. `normalized` divides by √n_fft."""
    frames, rules = _frames(x.numbers, n_fft, hop_length, -1) * window.numbers[:, None], arithmetic()
    whole = np.fft.fft(frames, axis=1, norm="ortho" if normalized else "backward")
    exact = whole[:, : n_fft // 2 + 1 if onesided else n_fft]
    vast = ~(np.abs(frames).max(1, keepdims=True) * n_fft**2 < rules.working.largest / 16)
    poisoned = ~np.isfinite(frames).all(1)
    return Valid(
        exact,
        Residual("out − the transform", lambda out: out - exact, whole, bits_of(n_fft) + 3, axes=(1,), unless=vast),
        Holds("a NaN or an infinity must reach it", lambda out: ~np.isfinite(out).all(1) | ~poisoned),
    )


@gradient(stft, "x_grad=x", x=UNREAD)
def stft_grad(
    x: Value, window: Value, out_grad: Value, n_fft: int, hop_length: int, normalized: bool, onesided: bool
) -> Near:
    """`frame_grad` of the window times `fft_r2c_grad` of each frame. The window gets no gradient."""
    whole = np.fft.ifft(out_grad.numbers, n_fft, 1, "ortho" if normalized else "forward")
    weights, rules = window.numbers[:, None], arithmetic()
    spread = (
        norm(whole, (1,)) / n_fft**0.5 * 2 * step_error(n_fft.bit_length()) + n_fft * rules.accumulator.smallest_normal
    )
    terms = whole.real * weights
    errors = (
        spread * np.abs(weights)
        + step_error(-(-n_fft // hop_length)) * np.abs(terms)
        + rules.accumulator.smallest_normal
    )
    places = _frames(np.arange(x.size).reshape(x.shape), n_fft, hop_length, -1).ravel()
    exact, radius = (np.bincount(places, each.ravel(), x.size).reshape(x.shape) for each in (terms, errors))
    peak = np.abs(out_grad.numbers).max((1, 2))[:, None] * np.maximum(np.abs(weights).max(), 1)
    return Near(exact, radius, axes=(1,), unless=~(peak * n_fft**2 < rules.working.largest / 16))
