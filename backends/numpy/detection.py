"""The boxes of a detector."""

from typing import Any

import numpy as np
import scipy

Array = np.ndarray


def nms(boxes: Array, threshold: float) -> Array:
    (left, top, right, bottom), waiting, kept = boxes.T, np.arange(len(boxes)), []
    areas = (right - left) * (bottom - top)
    while len(waiting):
        best, rest = waiting[0], waiting[1:]
        width = np.minimum(right[best], right[rest]) - np.maximum(left[best], left[rest])
        common = width.clip(0) * (np.minimum(bottom[best], bottom[rest]) - np.maximum(top[best], top[rest])).clip(0)
        waiting = rest[~(common / (areas[best] + areas[rest] - common) > threshold)]
        kept.append(best)
    return np.array(kept, np.int64)


def box_coder(prior: Array, spread: Any, target: Array, code: str, normalized: bool, axis: int, variance: Any) -> Array:
    spread = np.broadcast_to(np.array(variance or 1, np.float32), prior.shape) if spread is None else spread
    size = prior[:, 2:] - prior[:, :2] + (not normalized)
    centre = prior[:, :2] + size / 2
    if code == "encode_center_size":
        near, far = np.split(target[:, None], 2, axis=2)
        sizes = np.log(np.abs((far - near + (not normalized)) / size))
        return np.concatenate([((near + far) / 2 - centre) / size, sizes], axis=2) / spread
    moves, growths = np.split(target.swapaxes(0, axis) * spread, 2, axis=2)
    middle, half = moves * size + centre, np.exp(growths) * size / 2
    return np.concatenate([middle - half, middle + half - (not normalized)], axis=2).swapaxes(0, axis)


def prior_box(input: Array, image: Array, *attrs: Any) -> tuple[Array, Array]:
    least, most, asked, variances = (np.array(each, np.float32).astype(np.float64) for each in attrs[:4])
    (flip, clip, step_w, step_h, offset, square_second), ratios = attrs[4:], [1.0]
    for ratio in asked:
        ratios += [] if np.isclose(ratios, ratio, 0, 1e-6).any() else [ratio, 1 / ratio] if flip else [ratio]
    sizes = least[:, None, None] * np.power(np.array(ratios)[:, None], [0.5, -0.5])
    if len(most):
        sizes = np.insert(sizes, 1 if square_second else len(ratios), np.sqrt(least * most)[:, None], axis=1)
    extents, half = np.array(image.shape[:1:-1]), sizes.reshape(-1, 2) / 2
    cells = np.stack(np.meshgrid(*map(np.arange, input.shape[:1:-1])), axis=2)[:, :, None]
    centres = (cells + offset) * ([step_w, step_h] if step_w and step_h else extents / input.shape[:1:-1])
    boxes = np.concatenate([(centres - half) / extents, (centres + half) / extents], axis=3)
    return boxes.clip(0, 1) if clip else boxes, np.broadcast_to(variances, boxes.shape)


def yolo_box(x: Array, img_size: Array, anchors: list[int], classes: int, *attrs: Any) -> tuple[Array, Array]:
    (threshold, ratio, clip, scale, aware, factor), (n, _, h, w), count = attrs, x.shape, len(anchors) // 2
    head = np.moveaxis(x[:, count * aware :].reshape(n, count, 5 + classes, h, w), 2, 0).astype(np.float64)
    sure = (
        scipy.special.expit(head[4]) ** (1 - factor) * scipy.special.expit(x[:, :count].astype(np.float64)) ** factor
        if aware
        else scipy.special.expit(head[4])
    )
    corners = np.empty((4, *sure.shape))
    for axis, (cells, extent) in enumerate([(np.arange(w), w), (np.arange(h)[:, None], h)]):
        pixels = img_size[:, 1 - axis, None, None, None]
        centre = cells + 0.5 + (scipy.special.expit(head[axis]) - 0.5) * scale
        half = np.exp(head[2 + axis]) * np.reshape(anchors[axis::2], (-1, 1, 1)) / (2 * ratio)
        near, far = (centre - half) * pixels / extent, (centre + half) * pixels / extent
        corners[axis::2] = (np.maximum(near, 0), np.minimum(far, pixels - 1)) if clip else (near, far)
    boxes, scores = (np.where(sure < threshold, 0, each) for each in (corners, sure * scipy.special.expit(head[5:])))
    return np.moveaxis(boxes, 0, -1).reshape(n, count * h * w, 4), np.moveaxis(scores, 0, -1).reshape(
        n, count * h * w, classes
    )
