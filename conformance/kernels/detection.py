"""The boxes of a detector: priors, codes, YOLO's head, and suppression. A box is [left, top, right, bottom]."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Literal

import numpy as np

from ..language import *

# Each side rounds once, an area twice more, and the union adds three areas that are no larger than itself.
_IOU_ROUNDINGS = 16


class _Crowded(Domain):
    """Boxes round a few centres, so that many overlap. With `far`, some lie where the dtype barely tells them apart."""

    native = True

    def __init__(self, far: bool) -> None:
        self._far = far

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        if drawn.shape[1:] != (4,):
            return drawn
        count, groups, own = len(drawn), min(len(drawn) // 8 + 1, 24), format_of(drawn.dtype)
        centres = rng.uniform(0, 8 * groups**0.5, (groups, 1, 2))
        centres += self._far * (rng.random((len(centres), 1, 1)) < 0.3) * 2.0 ** (own.bits - 5)
        sides = rng.uniform(1, 4, (count, 2, 2)) * np.array([[-1], [1]])
        boxes = (centres[rng.integers(len(centres), size=count)] + sides).reshape(count, 4)
        return own.rounded(np.rint(boxes) if rng.random() < 0.3 else boxes)


def _overlaps(boxes: np.ndarray, first: int, threshold: float, roundoff: float) -> tuple[np.ndarray, np.ndarray]:
    """Whether this box suppresses each later one, and whether rounding decides that."""
    box, later = boxes[first], boxes[first + 1 :]
    common = np.maximum(np.minimum(box[2:], later[:, 2:]) - np.maximum(box[:2], later[:, :2]), 0).prod(1)
    both = (box[2:] - box[:2]).prod() + (later[:, 2:] - later[:, :2]).prod(1)
    share = common / (both - common)
    unsure = (np.abs(share - threshold) <= _IOU_ROUNDINGS * roundoff * share) & (share != 0)
    if unsure.any():
        # Small whole numbers give exact areas, and a quotient that equals the threshold is then exact too.
        whole = (later == np.rint(later)).all(1) & (box == np.rint(box)).all() & (both * roundoff < 1)
        unsure &= ~(whole & (share == threshold))
    return share > threshold, unsure | ~np.isfinite(both)


class _Kept(Claim):
    """Any indices that suppression could leave, if each overlap that rounding decides may go either way."""

    leaves_a_choice = True

    def __init__(self, example: np.ndarray, boxes: np.ndarray, threshold: float) -> None:
        self._example, self._boxes, self._rule = example, boxes, (threshold, arithmetic().roundoff)

    @property
    def shape(self) -> Shape:
        return self._example.shape

    def example(self, rng: np.random.Generator) -> np.ndarray:
        return self._example

    def malformed(self, got: Any) -> Any:
        as_long = copy(self)
        as_long._example = np.empty(got.shape) if len(got.shape) == 1 else self._example
        return Claim.malformed(as_long, got)

    @np.errstate(all="ignore")
    def check(self, got: np.ndarray, outputs: Any) -> Any:
        if (np.diff(got, prepend=-1, append=len(self._boxes)) < 1).any():
            return self.fault("must be indices of boxes, in rising order")
        kept, must, may = np.isin(np.arange(len(self._boxes)), got), *np.zeros((2, len(self._boxes)), bool)
        for first in got:
            over, unsure = _overlaps(self._boxes, first, *self._rule)
            must[first + 1 :] |= over & ~unsure
            may[first + 1 :] |= over | unsure
        for at in np.flatnonzero(np.where(kept, must, ~may))[:1]:
            return self.fault(f"has box {at}, which an earlier one suppresses" if kept[at] else f"lacks box {at}")
        return None


def _require_boxes(name: str, boxes: Any, rank: int = 2) -> None:
    if boxes.ndim != rank or boxes.shape[-1] != 4:
        raise InvalidArgument(f"{name} must have rank {rank} and a last extent of 4, not the shape {list(boxes.shape)}")


def _kept_shape(boxes: Any) -> Shape:
    _require_boxes("boxes", boxes)
    return (AtMost(boxes.shape[0]),)


_SUPPRESSING = Family(
    _kept_shape,
    Form({"boxes": "n 4"}),
    work=lambda boxes: boxes.shape[0] * (60 + boxes.shape[0] // 16),
    # As many as a region proposal network ranks.
    chosen=lambda: [Form({"boxes": "6000 4"}, {"threshold": 0.7})],
)


@kernel(_SUPPRESSING, REAL, "output", output="int64", boxes=_Crowded(True), threshold=tries(0.3, 0.0, 0.75, usual=0.5))
def nms(boxes: Value, threshold: float = 1.0) -> Any:
    """In order, the index of each box whose intersection over union with every earlier kept one is at most the
    threshold.

    The boxes come best first. Where rounding decides an overlap, or an area is not finite, either verdict is right.
    """
    kept, doubt = np.ones(boxes.shape[0], bool), False
    for first in (first for first in range(len(kept)) if kept[first]):
        over, unsure = _overlaps(boxes.numbers, first, threshold, arithmetic().roundoff)
        doubt = doubt or bool((unsure & kept[first + 1 :]).any())
        kept[first + 1 :] &= ~over
    return _Kept(np.flatnonzero(kept), boxes.numbers, threshold) if doubt else verbatim(np.flatnonzero(kept))


def _singles(numbers: Sequence[float]) -> Value:
    """A list attribute, which PHI holds in float32."""
    return value(np.array(numbers, np.float32).astype(np.float64))


def _beside(*parts: Value) -> Value:
    return joined(lambda arrays: np.concatenate(np.broadcast_arrays(*arrays), -1), parts)


def _coded_shapes(prior_box: Any, prior_box_var: Any, target_box: Any, code_type: str, axis: int, variance: Any) -> Any:
    decoding = code_type == "decode_center_size"
    _require_boxes("prior_box", prior_box)
    _require_boxes("target_box", target_box, 2 + decoding)
    if len(variance) not in (0, 4) or (variance and prior_box_var is not None):
        raise InvalidArgument("give prior_box_var, or 4 numbers as variance, or neither")
    if decoding and (axis not in (0, 1) or target_box.shape[1 - axis] != prior_box.shape[0]):
        raise InvalidArgument(f"axis is {axis}, and target_box of {list(target_box.shape)} has no code for each prior")
    shape = target_box.shape if decoding else (target_box.shape[0], *prior_box.shape)
    return {"prior_box_var": prior_box.shape, "output_box": shape}


_VARIANCE = (0.1, 0.15, 0.2, 0.3)
_CODING = Family(
    _coded_shapes,
    *(
        Form(
            {"prior_box": "m 4", "target_box": target},
            {"code_type": code, "axis": axis, "variance": variance},
            role,
            absent,
        )
        for target, code, axis in (
            ("n 4", "encode_center_size", 0),
            *((text, "decode_center_size", axis) for axis, text in enumerate(["n m 4", "m n 4"])),
        )
        for variance, role, absent in (((), Role.MAIN, ()), (_VARIANCE, Role.VARIANT, ("prior_box_var",)))
    ),
    work=lambda prior_box, target_box: 2 * target_box.size * (prior_box.shape[0] if target_box.ndim == 2 else 1),
)


@kernel(_CODING, REAL, "output_box", prior_box=_Crowded(False), prior_box_var=Within(0.05, 0.5, porous=False))
def box_coder(
    prior_box: Value,
    prior_box_var: Value | None,
    target_box: Value,
    code_type: Literal["encode_center_size", "decode_center_size"] = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    variance: Scalars = (),
) -> Value:
    """A code is ((centre − prior's centre)/prior's size, log |size/prior's size|), over the variance if one is given.

    Encoding pairs each target with each prior. In decoding, the priors run along the axis that `axis` does not name.
    Unless box_normalized, a size is 1 more than the distance of the corners; as in PHI, only a prior's centre then
    moves by ½.
    """
    extra, by_row = int(not box_normalized), code_type == "decode_center_size" and axis == 1
    spread = (
        _singles(variance or [1] * 4) if prior_box_var is None else prior_box_var[:, None] if by_row else prior_box_var
    )
    near, far = (prior_box[:, None, part] if by_row else prior_box[:, part] for part in (slice(2), slice(2, 4)))
    size = far - near + extra
    centre = near + size * 0.5
    if code_type == "encode_center_size":
        near, far = target_box[:, None, :2], target_box[:, None, 2:]
        middle = either((near + far) * 0.5, near + (far - near) * 0.5)
        return _beside((middle - centre) / size, log(abs((far - near + extra) / size))) / spread
    code = spread * target_box
    middle, half = in_any_order(code[..., :2] * size, [code[..., :2], size]) + centre, exp(code[..., 2:]) * size * 0.5
    return _beside(middle - half, middle + half - extra)


def _ratios(aspect_ratios: Sequence[float], flip: bool) -> list[float]:
    found = [1.0]
    for ratio in np.array(aspect_ratios, np.float32).tolist():
        found += [ratio, 1 / ratio][: 1 + flip] * all(abs(ratio - each) >= 1e-6 for each in found)
    return found


def _prior_shape(
    input: Any, image: Any, min_sizes: Any, max_sizes: Any, aspect_ratios: Any, variances: Any, flip: bool
) -> Shape:
    if input.ndim != 4 or image.ndim != 4 or 0 in image.shape[2:] + input.shape[2:]:
        raise InvalidArgument(f"input and image must be NCHW images, not {list(input.shape)} and {list(image.shape)}")
    if not min_sizes or min(*min_sizes, *aspect_ratios, 1) <= 0 or len(variances) != 4:
        raise InvalidArgument("min_sizes needs a size and variances 4 numbers; sizes and ratios must be positive")
    if max_sizes and (len(max_sizes) != len(min_sizes) or np.less_equal(max_sizes, min_sizes).any()):
        raise InvalidArgument("max_sizes must be empty, or have a larger size for each of min_sizes")
    return (*input.shape[2:], len(min_sizes) * len(_ratios(aspect_ratios, flip)) + len(max_sizes), 4)


def _prior_form(role: Role, **attrs: Any) -> Form:
    return Form({"input": "1 2 h w", "image": "1 1 3*h 4*w"}, {"variances": _VARIANCE, **attrs}, role)


_PRIORS = Family(
    _prior_shape,
    _prior_form(Role.MAIN, min_sizes=(2.0,), max_sizes=(5.0,), aspect_ratios=(2.0,)),
    _prior_form(Role.VARIANT, min_sizes=(1.5, 4.0), max_sizes=(3.0, 9.5), aspect_ratios=(1.0, 3.0, 0.7, 3.0)),
    _prior_form(Role.VARIANT, min_sizes=(3.0, 6.0), max_sizes=(), aspect_ratios=(2.0, 0.5), step_w=2.5, step_h=3.5),
    _prior_form(Role.CORNER, min_sizes=(3.0,), max_sizes=(), aspect_ratios=()),
    Form({"input": "n c 2 3", "image": "n k 6 7"}, {"variances": _VARIANCE, "min_sizes": (2.0,)}, Role.CORNER),
)


@kernel(_PRIORS, REAL, "out var", input=UNREAD, image=UNREAD, step_w=tries(2.5), step_h=tries(3.5), offset=tries(0.2))
def prior_box(
    input: Value,
    image: Value,
    min_sizes: Scalars,
    max_sizes: Scalars = (),
    aspect_ratios: Scalars = (),
    *,
    variances: Scalars,
    flip: bool = True,
    clip: bool = True,
    step_w: float = 0.0,
    step_h: float = 0.0,
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
) -> tuple[Value, Value]:
    """SSD's boxes round each cell of input, as shares of the image, and `variances` for each.

    A cell's centre is (its index + offset)·step. If either step is 0, both are image/input. Each min size gets a box of
    its area for the ratio 1, each new aspect ratio and, with `flip`, its inverse; and a square of √(min·max), which
    comes last, or second with min_max_aspect_ratios_order.
    """
    ratios, halves = _ratios(aspect_ratios, flip), []
    for at, least in enumerate(np.array(min_sizes, np.float32).tolist()):
        own = [(least * least * ratio, least * least / ratio) for ratio in ratios]
        square = [(least * most,) * 2 for most in np.array(max_sizes[at : at + 1], np.float32).tolist()]
        halves += own[:1] + square + own[1:] if min_max_aspect_ratios_order else own + square
    half, extents = sqrt(value(np.array(halves))) * 0.5, value(np.array(image.shape[:1:-1], np.float64))
    step = _singles([step_w, step_h]) if step_w and step_h else extents / np.array(input.shape[:1:-1], np.float64)
    centre = (value(np.indices(input.shape[2:], np.float64)[::-1].transpose(1, 2, 0)[:, :, None]) + offset) * step
    boxes = _beside((centre - half) / extents, (centre + half) / extents)
    return clamped(boxes, 0, 1) if clip else boxes, _singles(variances).broadcast_to(boxes.shape)


def _yolo_shapes(x: Any, anchors: Ints, class_num: int, downsample_ratio: int, iou_aware: bool) -> dict[str, Shape]:
    if not anchors or len(anchors) % 2 or min(class_num, downsample_ratio) < 1:
        raise InvalidArgument("anchors must be pairs, and class_num and downsample_ratio positive")
    if x.ndim != 4 or x.shape[1] != (channels := len(anchors) // 2 * (5 + class_num + iou_aware)):
        raise InvalidArgument(
            f"x of {list(x.shape)} is not images with {5 + class_num + iou_aware} channels for each anchor"
        )
    count = channels // (5 + class_num + iou_aware) * x.shape[2] * x.shape[3]
    return {"img_size": (x.shape[0], 2), "boxes": (x.shape[0], count, 4), "scores": (x.shape[0], count, class_num)}


def _yolo_form(anchors: int, classes: int, aware: bool, role: Role) -> Form:
    attrs = {"anchors": (10, 13, 33, 23, 62, 45)[: 2 * anchors], "class_num": classes, "iou_aware": aware}
    return Form({"x": f"n {anchors * (5 + classes + aware)} h w"}, attrs, role)


_YOLO = Family(
    _yolo_shapes,
    _yolo_form(2, 2, False, Role.MAIN),
    *(_yolo_form(*each, Role.VARIANT) for each in ((3, 3, True), (3, 80, False))),
    _yolo_form(1, 1, True, Role.CORNER),
    # As many classes as Objects365 has.
    _yolo_form(1, 365, False, Role.CORNER),
    Form({"x": "2 6 2 3", "anchors": "a b", "downsample_ratio": "r"}, role=Role.CORNER),
    work=lambda x: 2 * x.size,
)


def _sigmoid(x: Value) -> Value:
    return 1 / (1 + exp(-x))


@kernel(
    _YOLO,
    REAL,
    "boxes scores",
    img_size=("int32", Among((37, 320, 416, 608, 1333))),
    conf_thresh=tries(0.0, 0.5),
    downsample_ratio=tries(8),
    scale_x_y=tries(1.05),
    iou_aware_factor=tries(0.4),
)
def yolo_box(
    x: Value,
    img_size: Value,
    anchors: Ints,
    class_num: int = 1,
    conf_thresh: float = 0.01,
    downsample_ratio: int = 32,
    clip_bbox: bool = True,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Value, Value]:
    """The box and the scores of each anchor at each cell, from channels (x, y, w, h, object, classes) for each anchor.

    The centre is the cell + σ(x, y)·s − (s − 1)/2, and the size is exp(w, h)·anchor/downsample_ratio, both scaled from
    cells to img_size, which is [height, width]. Scores are σ(classes)·c, for c = σ(object). With iou_aware the first
    channels are an iou for each anchor, and c = σ(object)^(1 − f)·σ(iou)^f. Both are 0 where c is below conf_thresh.
    clip_bbox keeps the near corner from 0 up, and the far one below img_size − 1; a NaN there is unspecified.
    """
    (n, _, height, width), count = x.shape, len(anchors) // 2
    head = x[:, count * iou_aware :].reshape((n, count, 5 + class_num, height, width)).transpose((0, 1, 3, 4, 2))
    sure = _sigmoid(head[..., 4:5])
    if iou_aware:
        overlap = _sigmoid(x[:, :count, :, :, None])
        sure = power(sure, 1 - value(iou_aware_factor)) * power(overlap, value(iou_aware_factor))
    image, cells = (
        img_size.numbers[:, None, None, None, ::-1] * 1.0,
        np.indices((height, width))[::-1].transpose(1, 2, 0),
    )
    pixels = value(image) / np.array([width, height], np.float64)
    moved = _sigmoid(head[..., :2])
    centre = either(
        moved * scale_x_y + cells * 1.0 - (value(scale_x_y) - 1) * 0.5, (moved - 0.5) * scale_x_y + (cells + 0.5)
    )
    centre = centre * pixels
    half = exp(head[..., 2:4]) * np.reshape(anchors, (count, 1, 1, 2)).astype(np.float64) * image
    half = half / (np.array([width, height]) * 2.0 * downsample_ratio)
    near, far = centre - half, centre + half
    if clip_bbox:
        near, far = open_at(isnan(near), maximum(near, 0)), open_at(isnan(far), minimum(far, image - 1))
    results = (where(sure < conf_thresh, 0, each) for each in (_beside(near, far), sure * _sigmoid(head[..., 5:])))
    boxes, scores = (each.reshape((n, count * height * width, each.shape[-1])) for each in results)
    return boxes, scores
