"""Transposed convolutions, and their gradients. Each is a convolution whose input and output have changed places."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod
from typing import Any

from ..language import *
from . import conv, conv_volumes


def _extent(least: int, stride: int, dilation: int, size: int | None, extra: int) -> int:
    if size is not None and not least <= size < least + stride:
        raise InvalidArgument(f"output_size has {size}, where the windows give {least} to {least + stride - 1}")
    if size is None and not 0 <= extra < max(stride, dilation):
        raise InvalidArgument(f"output_padding has {extra}; it must be less than the stride or the dilation")
    if (extent := least + extra if size is None else size) < 1:
        raise InvalidArgument("the padding leaves nothing of the output")
    return extent


def _convolution(side: Any, x: Any, filter: Any, attrs: Mapping[str, Any]) -> Convolution:
    """The one of which x is the output."""
    last, groups, strides, rank = attrs["data_format"] == "NHWC", attrs["groups"], attrs["strides"], x.ndim - 2
    channels, extents = (x.shape[-1], x.shape[1:-1]) if last else (x.shape[1], x.shape[2:])
    if groups < 1 or channels % groups or filter.shape[0] != channels or 0 in extents:
        raise InvalidArgument(f"a filter of {list(filter.shape)} does not fit x of {list(x.shape)} in {groups} groups")
    sizes, extras = attrs["output_size"] or [None] * rank, attrs["output_padding"] or [0] * rank
    if len(sizes) != rank or len(extras) != rank:
        raise InvalidArgument(f"output_size and output_padding must each be empty or have {rank} numbers")
    dilations = conv._dilations(attrs["dilations"], attrs["padding_algorithm"], rank)
    pads = Windows.pads(attrs["paddings"], attrs["padding_algorithm"], extents, filter.shape[2:], strides)
    windows, spatial = [], []
    for n, k, step, pad, gap, *asked in zip(
        extents, filter.shape[2:], strides, pads, dilations, sizes, extras, strict=True
    ):
        spatial.append(_extent((n - 1) * step + (k - 1) * gap + 1 - sum(pad), step, gap, *asked))
        windows.append(Windows.sliding(spatial[-1], k, step, pad, dilation=gap).first(n))
    out = (x.shape[0], *((*spatial, filter.shape[1] * groups) if last else (filter.shape[1] * groups, *spatial)))
    return Convolution(side, (out, filter.shape, x.shape), windows, groups, last)


def _family(rank: int, *forms: Form, depthwise: bool = False) -> Family:
    def shape(x: Any, filter: Any, **attrs: Any) -> Shape:
        if not x.ndim == filter.ndim == rank:
            raise InvalidArgument(f"x and filter must have rank {rank}, not {x.ndim} and {filter.ndim}")
        if depthwise and attrs["groups"] != filter.shape[0]:
            raise InvalidArgument(f"groups is {attrs['groups']}, and not the {filter.shape[0]} channels of the filter")
        return _convolution(Convolution.INPUT, x, filter, attrs).shape

    def work(x: Any, filter: Any, groups: int) -> int:
        taps = x.size // max(filter.shape[0], 1) * groups * prod(filter.shape[1:])
        return taps // 4 + taps * filter.shape[0] // groups // 400 + 20 * prod(filter.shape[2:])

    return Family(shape, *(each.renamed(lambda name: ["x" if name == "input" else name]) for each in forms), work=work)


_form = conv._form
_UPSAMPLING = {"strides": (2, 2), "paddings": (1, 1)}
_ALL_AT_ONCE = {"strides": (2, 3), "paddings": (1, 0, 0, 2), "dilations": (1, 2), "output_padding": (1, 2)}
_WINDOWS: list[tuple[str, dict[str, Any]]] = [
    *(("1 1", {}), ("1 1", {"strides": (2, 2)}), ("3 3", {"paddings": (1, 1)}), ("2 1", {"strides": (4, 5)})),
    *(("3 3", {**_UPSAMPLING, "output_padding": (1, 1)}), ("3 3", {**_UPSAMPLING, "output_size": (10, 11)})),
    *(("2 2", {"paddings": (3, 0, 1, 4)}), ("3 2", {"dilations": (3, 2), "output_padding": (2, 1)})),
    ("2 3", {"strides": (3, 2), "output_padding": (2, 0), "output_size": (14, 14)}),
    ("4 3", {"strides": (2, 3), "padding_algorithm": "SAME", "paddings": (5, 5), "dilations": (2, 3)}),
    ("2 3", {"strides": (2, 2), "dilations": (2, 1), "padding_algorithm": "VALID", "paddings": (1, 1)}),
]


def _growing(channels: str, groups: int | str, depth: str = "") -> Iterator[Form]:
    """Forms in which the window, the strides, the paddings, the dilations and the output are sizes too."""
    rows = [("2 3", "i j", "strides", "i j"), ("3*p 2*q", "2 3", "paddings", "p q"), ("3 2", "2 2", "dilations", "d e")]
    for attr, width in (("output_padding", 0), ("output_size", 3)):
        form = _form(f"2 c {depth} 1 2", f"{channels} {depth} 1 2", groups)
        lengths = f"{depth and int(attr == 'output_size')} i {width}"
        yield replace(form, shapes={**form.shapes, "strides": f"{depth} 2*i 1", attr: lengths})
    for at, (extents, size, attr, values) in enumerate(rows):
        layout = "NHWC" if at % 2 else "NCHW"
        form = _form(f"2 c {'3 ' * bool(depth)}{extents}", f"{channels} {depth} {size}", groups, data_format=layout)
        yield replace(form, shapes={**form.shapes, attr: f"{depth} {values}"})


_IMAGES = _family(
    4,
    _form("n c h w", "c o 4 4", 1, Role.MAIN, **_UPSAMPLING),
    _form("2 2*c h w", "2*c 3 2 3", 2, Role.MAIN, **_ALL_AT_ONCE, data_format="NHWC"),
    *(
        _form("2 6 5 6", f"6 2 {size}", groups, **attrs, data_format=layout)
        for size, attrs in _WINDOWS
        for groups, layout in ((1, "NHWC"), (3, "NCHW"))
    ),
    _form("n c h w", "c o 2 2", 1, Role.VARIANT, strides=(2, 2)),
    _form("n g*c h w", "g*c 2 3 3", "g", Role.VARIANT, **_UPSAMPLING, output_padding=(1, 1)),
    *_growing("c 3", 1),
)
_DEPTHWISE = _family(
    4,
    _form("n c h w", "c 1 4 4", "c", Role.MAIN, **_UPSAMPLING),
    _form("2 c h w", "c 2 2 3", "c", Role.MAIN, **_ALL_AT_ONCE, data_format="NHWC"),
    *(_form("2 4 5 6", f"4 1 {size}", 4, **attrs) for size, attrs in _WINDOWS),
    *_growing("c 1", "c"),
    _form("2 3 2 2", "3 m 2 2", 3),
    depthwise=True,
)
_ALL_IN_DEPTH = {
    "strides": (2, 1, 3),
    "paddings": (0, 1, 1, 0, 0, 2),
    "dilations": (1, 2, 2),
    "output_padding": (1, 0, 2),
}
_VOLUMES = _family(
    5,
    _form("n c d h w", "c o 2 2 2", 1, Role.MAIN, strides=(2, 2, 2)),
    _form("2 2*c 2 h w", "2*c 3 2 2 3", 2, Role.MAIN, **_ALL_IN_DEPTH, data_format="NHWC"),
    *(
        _form("2 4 4 3 5", f"4 2 {size}", groups, **attrs, data_format=layout)
        for size, attrs in conv_volumes.WINDOWS
        for groups, layout in ((1, "NHWC"), (2, "NCHW"))
    ),
    _form("2 3 2 3 4", "3 2 3 3 3", 1, strides=(2, 2, 2), paddings=(1, 1, 1), output_size=(4, 5, 8)),
    *_growing("c 3", 1, "1"),
    _form("2 g 2 2 2", "g 1 k 1 2", "g"),
)
_READS: dict[str, Any] = {"dx": reads("filter", "dout"), "dfilter": reads("x", "dout")}


def _specified(name: str, family: Family, rank: int, first_line: str) -> list[Definition]:
    usual_groups: Any = None if family is _DEPTHWISE else 1

    def forward(
        x: Value,
        filter: Value,
        strides: Ints = (1,) * rank,
        paddings: Ints = (0,) * rank,
        output_padding: Ints = (),
        output_size: Ints = (),
        padding_algorithm: conv._Algorithm = "EXPLICIT",
        groups: int = usual_groups,
        dilations: Ints = (1,) * rank,
        data_format: conv._Layout = "NCHW",
    ) -> Value:
        return _convolution(Convolution.INPUT, x, filter, locals()).of(filter, x)

    def backward(x: Value, filter: Value, dout: Value, **attrs: Any) -> tuple[Value, Value]:
        """dx is the convolution of dout with the filter. dfilter sums the products of dout with x."""
        dx = _convolution(Convolution.OUTPUT, x, filter, attrs).of(dout, filter)
        return dx, _convolution(Convolution.FILTER, x, filter, attrs).of(dout, x)

    forward.__doc__ = f"""{first_line}

    Each element of x adds a scaled copy of the filter to the output, and `paddings` are then cut from its ends.
    output_size, or else output_padding, lengthens the far ends. As in PHI, SAME takes the padding that a convolution of
    x would have, and ignores `dilations`. A filter that is not finite may give NaN anywhere in its channel.
    """
    spec = kernel(family, REAL, name=name, polynomial=True)(forward)
    return [spec, gradient(spec, "dx dfilter", name=f"{name}_grad", **_READS)(backward)]


TRANSPOSED = [
    *_specified(
        "conv2d_transpose", _IMAGES, 2, "conv2d's transpose, with a filter of [inputs, outputs / groups, h, w]."
    ),
    *_specified("depthwise_conv2d_transpose", _DEPTHWISE, 2, "conv2d_transpose with a group for each channel of x."),
    *_specified("conv3d_transpose", _VOLUMES, 3, "conv2d_transpose with a depth. Its layouts keep their 2-D names."),
]
