"""Slips that ports make, and that only unusual values or attributes show, fail the default check."""

import numpy as np
import pytest

from phi_run.backends.numpy import boxes, losses, ranking, regions, sampling, unique

from .judging import failures, plain


def bounds_in_int32(x, axes, *bounds):
    return boxes.strided_slice(x, axes, *(np.array(each, np.int64).astype(np.int32).tolist() for each in bounds))


def minus_one_is_before_the_first(x, axes, starts, ends, strides):
    ends = [None if end == -1 and stride < 0 else end for end, stride in zip(ends, strides, strict=True)]
    return boxes.strided_slice(x, axes, starts, ends, strides)


def sorted_as_doubles(x, axis, descending, stable):
    order = ranking.argsort(x.astype(np.float64), axis, descending, stable)[1]
    return np.take_along_axis(x, order, axis) if x.ndim else x, order


def told_apart_as_doubles(x, *attrs):
    first = unique.unique(x.astype(np.float64), True, False, False, *attrs[3:])[1]
    return x.take(first, *attrs[3]), *unique.unique(x, *attrs)[1:]


def one_sample_means_adaptive(*arguments):
    *others, ratio, aligned = arguments
    return regions.roi_align(*others, ratio if ratio > 1 else -1, aligned)


def corners_put_in_order(x, corners, *others):
    return regions.roi_pool(x, np.sort(corners.reshape(-1, 2, 2), 1).reshape(-1, 4), *others)


def divided_by_no_labels(x, label, weight, normalize, ignored):
    loss = losses.sigmoid_cross_entropy_with_logits(x, label, weight, False, ignored)
    return loss / x.dtype.type((label != ignored).sum()) if normalize else loss


def weights_with_a_floor(x, *attrs):
    return sampling.multinomial(np.where(x > 0, np.maximum(x, 1e-6), 0), *attrs)


def keys_of_15_bits(n, dtype):
    return np.argsort(np.random.default_rng().integers(2**15, size=n), stable=True)


#: With a part of the names of the cases that are tried.
SLIPS = [
    ("strided_slice", "float32", bounds_in_int32, "starts=5"),
    ("strided_slice", "float32", minus_one_is_before_the_first, "starts=5"),
    ("argsort", "int64", sorted_as_doubles, ""),
    ("unique", "int64", told_apart_as_doubles, ""),
    ("roi_align", "float32", one_sample_means_adaptive, "sampling_ratio=1"),
    ("roi_pool", "float32", corners_put_in_order, ""),
    ("sigmoid_cross_entropy_with_logits", "float32", divided_by_no_labels, "normalize=True"),
    ("multinomial", "float32", weights_with_a_floor, ""),
    ("randperm", "int64", keys_of_15_bits, "chosen"),
]


@pytest.mark.parametrize(("name", "dtype", "slip", "part"), SLIPS, ids=[each[2].__name__ for each in SLIPS])
def test_a_slip_fails(name, dtype, slip, part):
    _, words = next(failures(name, plain(name, slip), dtype, lambda case: case.generated and part in case.name))
    assert "raised" not in words
