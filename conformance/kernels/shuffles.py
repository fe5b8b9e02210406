"""Kernels that move elements between the channels and the other axes of images, and their gradients."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

import numpy as np

from ..language import *
from . import pool

_Layout = Literal["NCHW", "NHWC"]


def _first(arguments: Mapping[str, Any]) -> Shape:
    """The shape of the one tensor, as NCHW."""
    x = next(each for each in arguments.values() if hasattr(each, "shape"))
    if x.ndim != 4:
        raise InvalidArgument(f"the input must have rank 4, not the shape {list(x.shape)}")
    return tuple(x.shape[at] for at in pool._ORDERS[arguments["data_format"]])


def _parts(extent: int, count: int, what: str) -> int:
    if count < 1 or extent % count:
        raise InvalidArgument(f"{what} of {extent} cannot be divided by {count}")
    return extent // count


def _family(attr: str, x: str, rule: Callable[..., Shape], *usual: int) -> Family:
    """`x` is written as NCHW, with `{r}` for the attribute. `rule` takes those extents and the attribute."""

    def shape(**arguments: Any) -> Shape:
        if not 0 < (ratio := arguments.get("shift_ratio", 0.25)) < 0.5:
            raise InvalidArgument(f"shift_ratio is {ratio}; it must lie between 0 and 0.5")
        found = rule(*_first(arguments), arguments[attr])
        return tuple(found[at] for at in np.argsort(pool._ORDERS[arguments["data_format"]]))

    def forms() -> Iterator[Form]:
        for layout in ("NCHW", "NHWC"):
            text = " ".join(x.split()[at] for at in np.argsort(pool._ORDERS[layout]))
            for r, role in zip(usual, (Role.MAIN, Role.VARIANT, Role.CORNER), strict=True):
                yield Form({FIRST: text.format(r=r)}, {attr: r, "data_format": layout}, role)
            yield Form({FIRST: text.format(r="r"), attr: "r"}, {"data_format": layout}, Role.CORNER)

    return Family(shape, *forms())


def _as_nchw(x: Value, layout: str, move: Callable[[np.ndarray], np.ndarray]) -> Value:
    return x.transpose(pool._ORDERS[layout]).moved(move).transpose(np.argsort(pool._ORDERS[layout]))


def _shuffled(n: int, c: int, h: int, w: int, r: int) -> Shape:
    return n, _parts(c, r * abs(r), "a count of channels"), h * r, w * r


def _unshuffled(n: int, c: int, h: int, w: int, r: int) -> Shape:
    return n, c * r * r, _parts(h, r, "a height"), _parts(w, r, "a width")


@kernel(_family("upscale_factor", "n {r}*{r}*c h w", _shuffled, 2, 3, 1), REAL)
def pixel_shuffle(x: Value, upscale_factor: int = 1, data_format: _Layout = "NCHW") -> Value:
    """For a factor r, channel (c·r + i)·r + j at (h, w) becomes channel c at (h·r + i, w·r + j)."""
    r, (n, c, h, w) = upscale_factor, _first(locals())
    split, shape = (n, c // r**2, r, r, h, w), _shuffled(n, c, h, w, r)
    return _as_nchw(x, data_format, lambda a: a.reshape(split).transpose(0, 1, 4, 2, 5, 3).reshape(shape))


@kernel(_family("downscale_factor", "n c {r}*h {r}*w", _unshuffled, 2, 3, 1), REAL)
def pixel_unshuffle(x: Value, downscale_factor: int = 1, data_format: _Layout = "NCHW") -> Value:
    """The inverse of pixel_shuffle."""
    r, (n, c, h, w) = downscale_factor, _first(locals())
    split, shape = (n, c, h // r, r, w // r, r), _unshuffled(n, c, h, w, r)
    return _as_nchw(x, data_format, lambda a: a.reshape(split).transpose(0, 1, 3, 5, 2, 4).reshape(shape))


@gradient(pixel_shuffle, "x_grad", like=pixel_unshuffle)
def pixel_shuffle_grad(out_grad: Value, upscale_factor: int, data_format: str) -> Value:
    """pixel_unshuffle of out_grad."""
    return pixel_unshuffle.reference(out_grad, upscale_factor, data_format)


@gradient(pixel_unshuffle, "x_grad", like=pixel_shuffle)
def pixel_unshuffle_grad(out_grad: Value, downscale_factor: int, data_format: str) -> Value:
    """pixel_shuffle of out_grad."""
    return pixel_shuffle.reference(out_grad, downscale_factor, data_format)


def _interleaved(x: Value, rows: int, layout: str) -> Value:
    return _as_nchw(x, layout, lambda a: a[:, np.arange(a.shape[1]).reshape(rows, a.shape[1] // rows).T.ravel()])


_GROUPED = _family(
    "groups", "n {r}*c h w", lambda n, c, h, w, r: (n, r * _parts(c, r, "a count of channels"), h, w), 2, 3, 1
)


@kernel(_GROUPED, REAL)
def channel_shuffle(x: Value, groups: int, data_format: _Layout = "NCHW") -> Value:
    """The first channel of each group, then the second of each, and so on."""
    return _interleaved(x, groups, data_format)


@gradient(channel_shuffle, "x_grad")
def channel_shuffle_grad(out_grad: Value, groups: int, data_format: str) -> Value:
    """out_grad, with each channel back in its place."""
    return _interleaved(out_grad, max(_first(locals())[1] // groups, 1), data_format)


_NCHW = {"data_format": "NCHW"}
shuffle_channel = alias(channel_shuffle, "shuffle_channel(x, group:groups=1)", "channel_shuffle of NCHW.", fixed=_NCHW)
shuffle_channel_grad = alias(
    channel_shuffle_grad, "shuffle_channel_grad(out_grad, group:groups=1)", forward=shuffle_channel
)


def _shifted(x: Value, frames: int, ratio: float, layout: str, later: int) -> Value:
    def move(a: np.ndarray) -> np.ndarray:
        channels, share = np.arange(a.shape[1]), np.float32(a.shape[1]) * np.float32(ratio)
        by = later * np.select([channels < int(share), channels < int(2 * share)], [1, -1])
        frame = np.arange(len(a))[:, None]
        inside = (frame - by) // frames == frame // frames
        return np.where(inside[..., None, None], a[(frame - by) * inside, channels], np.zeros((), a.dtype))

    return _as_nchw(x, layout, move)


_FRAMES = _family("seg_num", "{r}*n c h w", lambda n, c, h, w, r: (r * _parts(n, r, "a batch"), c, h, w), 3, 8, 1)


@kernel(_FRAMES, REAL, shift_ratio=tries(0.125, 0.35, 0.49))
def temporal_shift(x: Value, seg_num: int, shift_ratio: float = 0.25, data_format: _Layout = "NCHW") -> Value:
    """In each clip of seg_num images, channels below ⌊s⌋ come from the frame before, and the rest below ⌊2·s⌋ from the
    one after, where s is channels·shift_ratio in float32. Zeros come from outside the clip.
    """
    return _shifted(x, seg_num, shift_ratio, data_format, 1)


@gradient(temporal_shift, "x_grad")
def temporal_shift_grad(out_grad: Value, seg_num: int, shift_ratio: float, data_format: str) -> Value:
    """out_grad, shifted the other way."""
    return _shifted(out_grad, seg_num, shift_ratio, data_format, -1)
