"""Convolutions, and their gradients."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import prod
from typing import Any, Literal

from ..language import *

_Algorithm = Literal["EXPLICIT", "SAME", "VALID"]
_Layout = Literal["NCHW", "NHWC"]


def _dilations(dilations: Ints, algorithm: str, rank: int) -> Ints:
    if len(dilations) != rank or min(dilations) < 1:
        raise InvalidArgument(f"dilations is {list(dilations)}; it needs {rank} positive numbers")
    return (1,) * rank if algorithm == "SAME" else dilations


def _convolution(side: Any, input: Any, filter: Any, attrs: Mapping[str, Any]) -> Convolution:
    last, groups, strides = attrs["data_format"].endswith("C"), attrs["groups"], attrs["strides"]
    if not input.ndim == filter.ndim == (rank := len(attrs["data_format"])):
        raise InvalidArgument(
            f"input and filter must have rank {rank}, not the shapes {list(input.shape)} and {list(filter.shape)}"
        )
    channels, extents = (input.shape[-1], input.shape[1:-1]) if last else (input.shape[1], input.shape[2:])
    if groups < 1 or filter.shape[0] % groups or filter.shape[1] * groups != channels:
        raise InvalidArgument(f"a filter of {list(filter.shape)} does not fit {channels} channels in {groups} groups")
    dilations = _dilations(attrs["dilations"], attrs["padding_algorithm"], rank - 2)
    pads = Windows.pads(attrs["paddings"], attrs["padding_algorithm"], extents, filter.shape[2:], strides)
    axes = zip(extents, filter.shape[2:], strides, pads, dilations, strict=True)
    windows = [
        Windows.sliding(extent, size, stride, pad, dilation=dilation) for extent, size, stride, pad, dilation in axes
    ]
    counts = [each.count for each in windows]
    out = (input.shape[0], *((*counts, filter.shape[0]) if last else (filter.shape[0], *counts)))
    return Convolution(side, (input.shape, filter.shape, out), windows, groups, last)


def _shape(input: Any, filter: Any, **attrs: Any) -> Shape:
    return _convolution(Convolution.OUTPUT, input, filter, attrs).shape


def _depthwise_shape(input: Any, filter: Any, **attrs: Any) -> Shape:
    if filter.shape[1:2] != (1,):
        raise InvalidArgument(
            f"a depthwise filter is [channels · multiplier, 1, height, width], not {list(filter.shape)}"
        )
    return _shape(input, filter, **attrs)


def _form(input: str, filter: str, groups: int | str, role: Role = Role.CORNER, /, **attrs: Any) -> Form:
    """`input` is written as NCHW, whatever the layout."""
    images, channels, *extents = input.split()
    attrs = {**attrs, "data_format": attrs.get("data_format", "NCHW")}
    shapes = {
        "input": " ".join([images, *extents, channels]) if attrs["data_format"].endswith("C") else input,
        "filter": filter,
    }
    if isinstance(groups, str):
        return Form({**shapes, "groups": groups}, attrs, role)
    return Form(shapes, {**attrs, "groups": groups}, role)


_ALL_AT_ONCE = {"strides": (2, 1), "paddings": (1, 0, 2, 2), "dilations": (1, 2), "data_format": "NHWC"}
# The sizes that libraries have paths of their own for, windows that skip elements, and ones that lie wholly in padding.
_WINDOWS: list[tuple[str, dict[str, Any]]] = [
    *(("1 1", {}), ("1 1", {"strides": (2, 2)}), ("1 1", {"paddings": (1, 2)}), ("9 12", {}), ("3 3", {})),
    *(("3 3", {"strides": (2, 2), "paddings": (1, 1)}), ("7 7", {"strides": (2, 2), "paddings": (3, 3)})),
    *(("5 5", {"paddings": (2, 2)}), ("3 3", {"dilations": (2, 2), "paddings": (2, 2)}), ("3 4", {"strides": (3, 4)})),
    *(("2 1", {"strides": (4, 5)}), ("2 2", {"paddings": (3, 0, 1, 4)}), ("1 3", {"dilations": (3, 5)})),
    ("2 3", {"strides": (3, 2), "dilations": (2, 3), "paddings": (0, 2, 3, 1)}),
    *((size, {"strides": (2, 3), "padding_algorithm": "SAME", "paddings": (5, 5)}) for size in ("4 4", "1 2")),
    ("2 3", {"strides": (2, 2), "dilations": (2, 1), "padding_algorithm": "VALID", "paddings": (1, 1)}),
]
_EACH_LAYOUT = [(size, {**attrs, "data_format": layout}) for size, attrs in _WINDOWS for layout in ("NCHW", "NHWC")]
# Those of real networks.
_USUAL: list[tuple[str, dict[str, Any]]] = [
    ("1 1", {}),
    ("1 1", {"strides": (2, 2)}),
    ("3 3", {"strides": (2, 2), "paddings": (1, 1)}),
    ("3 3", {"paddings": (1, 1), "data_format": "NHWC"}),
    ("7 7", {"strides": (2, 2), "paddings": (3, 3)}),
]


def _growing(channels: str, groups: int | str) -> Iterator[Form]:
    """Forms in which the window, the strides, the paddings and the dilations are sizes too."""
    rows = [
        ("3*i 2*j", "i j", {"strides": "i j"}),
        ("i j", "i j", {"paddings": "i j"}),
        ("2*s 3*t", "2 3", {"strides": "s t"}),
        ("4 5", "3 2", {"paddings": "p q"}),
        ("3*d 2*e", "2 2", {"dilations": "d e"}),
    ]
    for at, (extents, size, attrs) in enumerate(rows):
        form = _form(f"2 c {extents}", f"{channels} {size}", groups, data_format="NHWC" if at % 2 else "NCHW")
        yield replace(form, shapes={**form.shapes, **attrs})


def _work(input: Any, filter: Any, **attrs: Any) -> int:
    """Gathering a tap costs about a quarter of what an element does, and multiplying it far less."""
    taps = prod(_shape(input, filter, **attrs)) // max(filter.shape[0], 1) * attrs["groups"] * prod(filter.shape[1:])
    return taps // 4 + taps * filter.shape[0] // attrs["groups"] // 400


_CONV = Family(
    _shape,
    _form("n c h w", "o c 3 3", 1, Role.MAIN, paddings=(1, 1)),
    _form("2 2*c h w", "6 c 2 3", 2, Role.MAIN, **_ALL_AT_ONCE),
    *(
        _form("2 6 9 12", f"9 {6 // groups} {size}", groups, **attrs)
        for size, attrs in _EACH_LAYOUT
        for groups in (1, 3)
    ),
    _form("2 4 9 12", "8 1 3 3", 4),
    *(_form("n c h w", f"o c {size}", 1, Role.VARIANT, **attrs) for size, attrs in _USUAL),
    _form("n c h w", "o c 3 3", 1, Role.VARIANT, dilations=(2, 2), paddings=(2, 2)),
    # Grouped and depthwise layers, which Paddle may send here too.
    _form("n g*c h w", "g*o c 3 3", "g", Role.VARIANT, paddings=(1, 1)),
    _form("n g h w", "g 1 3 3", "g", Role.VARIANT, strides=(2, 2), paddings=(1, 1)),
    _form("n g h w", "g 1 3 3", "g", Role.VARIANT, dilations=(2, 2), paddings=(2, 2), data_format="NHWC"),
    *_growing("3 c", 1),
    work=_work,
)
_DEPTHWISE = Family(
    _depthwise_shape,
    _form("n c h w", "c 1 3 3", "c", Role.MAIN, paddings=(1, 1)),
    _form("2 c h w", "2*c 1 2 3", "c", Role.MAIN, **_ALL_AT_ONCE),
    *(_form("2 4 9 12", f"{outputs} 1 {size}", 4, **attrs) for size, attrs in _EACH_LAYOUT for outputs in (4, 12)),
    *(_form("n c h w", f"c 1 {size}", "c", Role.VARIANT, **attrs) for size, attrs in _USUAL if size != "1 1"),
    *_growing("c 1", "c"),
    work=_work,
)
_READS: dict[str, Any] = {"input_grad": reads("filter", "out_grad"), "filter_grad": reads("input", "out_grad")}


@kernel(_CONV, REAL, polynomial=True)
def conv2d(
    input: Value,
    filter: Value,
    strides: Ints = (1, 1),
    paddings: Ints = (0, 0),
    padding_algorithm: _Algorithm = "EXPLICIT",
    dilations: Ints = (1, 1),
    groups: int = 1,
    data_format: _Layout = "NCHW",
) -> Value:
    """The cross-correlation with a filter of [outputs, inputs / groups, height, width], whatever the layout.

    paddings is [h, w] or [top, bottom, left, right]. SAME puts an odd one last and, as in PHI, ignores `dilations`.
    A factor that is not finite may give NaN where it meets the padding.
    """
    return _convolution(Convolution.OUTPUT, input, filter, locals()).of(input, filter)


@gradient(conv2d, "input_grad filter_grad", **_READS)
def conv2d_grad(input: Value, filter: Value, out_grad: Value, **attrs: Any) -> tuple[Value, Value]:
    """Each sums the products of out_grad with the other operand, over the taps that joined them."""
    input_grad = _convolution(Convolution.INPUT, input, filter, attrs).of(filter, out_grad)
    return input_grad, _convolution(Convolution.FILTER, input, filter, attrs).of(input, out_grad)


@kernel(_DEPTHWISE, REAL, polynomial=True)
def depthwise_conv2d(
    input: Value,
    filter: Value,
    strides: Ints = (1, 1),
    paddings: Ints = (0, 0),
    padding_algorithm: _Algorithm = "EXPLICIT",
    *,
    groups: int,
    dilations: Ints = (1, 1),
    data_format: _Layout = "NCHW",
) -> Value:
    """conv2d with a group for each channel of the input, and one or more filters for each group."""
    return conv2d.reference(**locals())


@gradient(depthwise_conv2d, "input_grad filter_grad", **_READS)
def depthwise_conv2d_grad(input: Value, filter: Value, out_grad: Value, **attrs: Any) -> tuple[Value, Value]:
    """conv2d_grad, for depthwise_conv2d."""
    return conv2d_grad.reference(input, filter, out_grad, **attrs)
