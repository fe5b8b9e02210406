"""The layers of a network on point clouds, and their gradients. x is a coalesced COO tensor whose channels are dense.

A rulebook has a column for each pair of entries that a tap of the window joins: the tap, x's entry and the output's,
in order of tap and then of x's entry. `counter` has the number of pairs of each tap.
"""

from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import norm
from .entries import distinct, pattern, raveled, require_coalesced

_COO = Layout.COO


def _out_shape(x: Coo, sizes: Ints, channels: int, paddings: Ints, dilations: Ints, strides: Ints) -> Shape:
    require_coalesced(x=x)
    if not 2 <= x.ndim - 2 == x.sparse_dims - 1 == len(sizes) == len(paddings) == len(dilations) == len(strides):
        raise InvalidArgument("the window, paddings, dilations and strides need a number for each spatial axis of x")
    if min(*sizes, *dilations, *strides) < 1 or min(paddings) < 0:
        raise InvalidArgument("the window, dilations and strides must be positive, and no padding negative")
    axes = zip(x.shape[1:-1], sizes, paddings, dilations, strides, strict=True)
    counts = [(n + 2 * pad - gap * (size - 1) - 1) // step + 1 for n, size, pad, gap, step in axes]
    shape = (x.shape[0], *counts, channels)
    if min(counts) < 1 or max(counts) > np.iinfo(x.index_dtype).max or prod(filter(None, shape)) >= 2**63:
        raise InvalidArgument(f"a window of {list(sizes)} does not fit x of {list(x.shape)}, or its indices")
    return shape


def _rules(x: Coo, sizes: Ints, channels: int, *attrs: Ints, subm: bool = False) -> tuple[Any, np.ndarray]:
    """The output's pattern and the rulebook. `attrs` are the paddings, dilations and strides."""
    shape, (image, *cells) = _out_shape(x, sizes, channels, *attrs), coordinates(x)
    pads, gaps, steps, counts = (np.reshape(each, (-1, 1, 1)) for each in (*attrs, shape[1:-1]))
    at, rest = np.divmod(np.array(cells)[:, None] + pads - np.indices(sizes).reshape(len(sizes), -1, 1) * gaps, steps)
    tap, entry = np.nonzero(((rest == 0) & (at >= 0) & (at < counts)).all(0))
    targets = raveled([image[entry], *at[:, tap, entry]], shape, len(entry))
    out = pattern(x, positions(x) if subm else distinct(targets), shape, shape[-1:])
    kept, target = stored_at(out, targets)
    return out, np.array([tap, entry, target])[:, kept]


def _shapes(x: Coo, sizes: Ints, *rest: Any, rulebook: Any = None) -> dict[str, Shape]:
    """`rest` is as for `_out_shape`. The rulebook that a gradient is given keeps its length."""
    rules = (3, AtMost(x.nnz * prod(sizes))) if rulebook is None else rulebook.shape
    return {"out": _out_shape(x, sizes, *rest), "rulebook": rules, "counter": (prod(sizes),)}


def _saved(rules: np.ndarray, sizes: Ints) -> tuple[Value, Value]:
    return value(rules), value(np.bincount(rules[0], minlength=prod(sizes)))


def _by_tap(rules: np.ndarray, weights: Value) -> Iterator[tuple[Value, np.ndarray, np.ndarray]]:
    """Each tap's matrix, and the entries of x and of the output that it joins."""
    matrices = weights.reshape((prod(weights.shape[:-2]), *weights.shape[-2:]))
    return ((matrices[tap], *rules[1:, rules[0] == tap]) for tap in range(matrices.shape[0]))


def _scattered(parts: list[tuple[Value, np.ndarray]], count: int) -> Value:
    rows, targets = zip(*parts, strict=True)
    return joined(np.concatenate, rows).added_at(np.concatenate(targets), count)


class _Rulebook(Domain):
    """Pairs of entries, in x's index dtype. A generated one is the forward kernel's."""

    indexes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.zeros(drawn.shape)

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        x, out, dout = (arguments[each] for each in ("x", "out", "out_grad"))
        require_coalesced(x=x, out=out)
        if not np.array_equal(positions(out), positions(dout)):
            raise InvalidArgument("out_grad must have the entries of out")
        if array.ndim != 2 or len(array) != 3 or array.dtype != x.index_dtype:
            raise InvalidArgument(f"{name} must have 3 rows, and x's index dtype")
        if ((array < 0) | (array >= np.array([[arguments["counter"].size], [x.nnz], [out.nnz]]))).any():
            raise InvalidArgument(f"{name} names a tap or an entry that does not exist")


def _conv_windows(x: Coo, kernel: Any, attrs: Mapping[str, Any]) -> tuple[Any, ...]:
    """The arguments of `_out_shape`."""
    if x.ndim not in (4, 5) or kernel.ndim != x.ndim or kernel.shape[-2] != x.shape[-1]:
        raise InvalidArgument(f"a kernel of {list(kernel.shape)} does not fit x of {list(x.shape)}")
    if attrs["groups"] != 1 or attrs["key"]:
        raise InvalidArgument("only groups of 1 and an empty key are specified; a tensor here holds no rulebooks")
    sizes, (paddings, dilations, strides) = kernel.shape[:-2], (attrs[name] for name in _GEOMETRY)
    if attrs["subm"]:
        if not all(size % 2 for size in sizes):
            raise InvalidArgument(f"subm is not specified for a window of {list(sizes)}, which has no centre")
        paddings, strides = (
            tuple(size // 2 * gap for size, gap in zip(sizes, dilations, strict=False)),
            (1,) * len(sizes),
        )
    return x, sizes, kernel.shape[-1], paddings, dilations, strides


def _conv_rules(x: Coo, kernel: Any, **attrs: Any) -> tuple[Any, np.ndarray]:
    return _rules(*_conv_windows(x, kernel, attrs), subm=attrs["subm"])


def _fit(out: Any, rules: np.ndarray) -> dict[str, Any]:
    return {"out": out, "out_grad": out, "rulebook": rules.shape}


def _points(x: str, sizes: Any) -> dict[str, str]:
    """The shapes of a form. A gradient's rulebook is then fitted to x's entries."""
    return {"x": f"{x} | c", "rulebook": "3 1", "counter": "*".join(map(str, sizes))}


def _conv_form(x: str, sizes: str, role: Role, *geometry: Ints, subm: bool = False) -> Form:
    ones = (1,) * len(sizes.split())
    attrs = {**dict(zip(_GEOMETRY, geometry or (ones,) * 3, strict=True)), "subm": subm}
    return Form({**_points(x, sizes.split()), "kernel": f"{sizes} c o"}, attrs, role)


_GEOMETRY = ("paddings", "dilations", "strides")
_PLAIN = ((0, 0, 0), (1, 1, 1), (1, 1, 1))
_UNPADDED: dict[str, Any] = dict(zip(_GEOMETRY, _PLAIN, strict=True))
_CONV = Family(
    lambda x, kernel, **attrs: _shapes(*_conv_windows(x, kernel, attrs), rulebook=attrs.get("rulebook")),
    _conv_form("n 2 h w", "3 3 3", Role.MAIN, (1, 1, 1), (1, 1, 1), (2, 2, 2)),
    _conv_form("1 d 2 w", "3 3 3", Role.MAIN, subm=True),
    _conv_form("2 5 7 w", "2 3 1", Role.VARIANT, (0, 2, 1), (3, 2, 1), (1, 2, 3)),
    _conv_form("n h w", "2 3", Role.VARIANT, (1, 2), (1, 2), (2, 1)),
    _conv_form("n h w", "3 5", Role.VARIANT, (0, 0), (1, 1), (2, 2), subm=True),
    _conv_form("2 4 6 8", "2 2 2", Role.CORNER, (0, 0, 0), (1, 1, 1), (2, 2, 2)),
    _conv_form("2 5 6 7", "3 1 3", Role.CORNER, (1, 0, 1), (2, 1, 2), (1, 1, 1), subm=True),
    *(
        _conv_form("n d h w", "1 1 1", Role.CORNER, (0, 0, 0), (1, 1, 1), (1, 1, 1), subm=subm)
        for subm in (False, True)
    ),
    *(
        Form({**_points(f"1 {sizes}", sizes.split()), "kernel": f"{sizes} c 2"}, _UNPADDED, Role.CORNER)
        for sizes in ("i 1 1", "1 j 1", "1 1 k")
    ),
    Form(
        {**_points("2 3 2", (3, 3)), "kernel": "3 3 c 2", "paddings": "p q", "dilations": "p q", "strides": "s 1"},
        role=Role.CORNER,
    ),
    work=lambda x, kernel: x.nnz * prod(kernel.shape[:-2]) * (8 + sum(kernel.shape[-2:]) // 2),
)
_TABLES: dict[str, Any] = {"rulebook": (lambda x: x.index_dtype.name, PRIVATE), "counter": ("int32", PRIVATE)}
_OUTPUTS = "out rulebook counter"


@kernel(_CONV, REAL, _OUTPUTS, polynomial=True, coalesced=True, out=_COO, groups=INERT, key=INERT, **_TABLES)
def conv3d_coo(
    x: Coo,
    kernel: Value,
    paddings: Ints,
    dilations: Ints,
    strides: Ints,
    groups: int = 1,
    subm: bool = False,
    key: str = "",
) -> tuple[Any, ...]:
    """The convolution of x's entries, in 2 or 3 axes with the channels last, by a kernel of [*window, inputs, outputs].

    The output has an entry for each window that holds one of x's. With `subm` it has x's own entries, each at the
    centre of its window, and paddings and strides are ignored. Other groups than 1, a key, and subm with an even window
    are refused.
    """
    out, rules = _conv_rules(**locals())
    parts = [(matrix_product(x.values[entries], weights), to) for weights, entries, to in _by_tap(rules, kernel)]
    return Entries(out, _scattered(parts, out.nnz)), *_saved(rules, kernel.shape[:-2])


@gradient(
    conv3d_coo,
    "x_grad kernel_grad",
    fitted=lambda x, kernel, **attrs: _fit(*_conv_rules(x, kernel, **attrs)),
    rulebook=(_Rulebook(), PRIVATE),
    **dict.fromkeys((*_GEOMETRY, "subm"), INERT),
)
def conv3d_coo_grad(
    x: Coo, kernel: Value, out: Coo, rulebook: Value, counter: Value, out_grad: Coo, **attrs: Any
) -> tuple[Entries, Value]:
    """For each pair, out_grad times the tap's matrix goes to x's entry, and times that entry to the tap."""
    taps = [(weights, entries, out_grad.values[to]) for weights, entries, to in _by_tap(rulebook.numbers, kernel)]
    x_grad = _scattered([(matrix_product(up, weights.transpose((1, 0))), at) for weights, at, up in taps], x.nnz)
    matrices = [matrix_product(x.values[at].transpose((1, 0)), up) for _, at, up in taps]
    return Entries(x, x_grad), joined(np.stack, matrices).reshape(kernel.shape)


def _pool_shapes(x: Coo, kernel_sizes: Ints, paddings: Ints, dilations: Ints, strides: Ints) -> dict[str, Shape]:
    if x.ndim != 5:
        raise InvalidArgument(f"x must be NDHWC, not of the shape {list(x.shape)}")
    return _shapes(x, kernel_sizes, x.shape[-1], paddings, dilations, strides)


def _pool_form(x: str, role: Role, sizes: Ints, *geometry: Ints) -> Form:
    return Form(_points(x, sizes), {"kernel_sizes": sizes, **dict(zip(_GEOMETRY, geometry, strict=False))}, role)


def _pool_work(x: Coo, kernel_sizes: Ints) -> int:
    return x.nnz * prod(kernel_sizes) * (8 + x.shape[-1])


_WIDE_WINDOW = Form({**_points("1 1 2 k", "k"), "kernel_sizes": "1 1 k"}, role=Role.CORNER)
_POOL = Family(
    _pool_shapes,
    _pool_form("n 2 h w", Role.MAIN, (3, 3, 3), (1, 1, 1), (1, 1, 1), (2, 2, 2)),
    _pool_form("1 2*d 2*h 2*w", Role.VARIANT, (2, 2, 2), (0, 0, 0), (1, 1, 1), (2, 2, 2)),
    _pool_form("2 5 7 w", Role.VARIANT, (2, 3, 1), (0, 2, 1), (3, 2, 1), (1, 2, 3)),
    _pool_form("n d h w", Role.CORNER, (1, 1, 1)),
    Form(
        {**_points("2 3 2 2", (3, 3, 1)), "paddings": "p q 0", "dilations": "p q 1", "strides": "s 1 1"},
        {"kernel_sizes": (3, 3, 1)},
        Role.CORNER,
    ),
    _WIDE_WINDOW,
    work=_pool_work,
)


@kernel(_POOL, REAL, _OUTPUTS, coalesced=True, out=_COO, **_TABLES)
def maxpool_coo(
    x: Coo, kernel_sizes: Ints, paddings: Ints = _PLAIN[0], dilations: Ints = _PLAIN[1], strides: Ints = _PLAIN[2]
) -> tuple[Any, ...]:
    """The largest of the stored entries in each window of NDHWC volumes that holds any. NaN wins."""
    out, rules = _rules(x, kernel_sizes, x.shape[-1], paddings, dilations, strides)
    # A tap that meets no entry repeats one that does.
    taps = np.empty((out.nnz, prod(kernel_sizes)), np.int64)
    taps[rules[2]] = rules[1, :, None]
    taps[rules[2], rules[0]] = rules[1]
    return Entries(out, x.values[taps].max(1)), *_saved(rules, kernel_sizes)


def _pooled_shapes(x: Coo, rulebook: Any, out: Coo, kernel_sizes: Ints) -> dict[str, Shape]:
    if not all(each.ndim == 5 and each.sparse_dims == 4 for each in (x, out)) or x.shape[::4] != out.shape[::4]:
        raise InvalidArgument(f"x of {list(x.shape)} and out of {list(out.shape)} must be NDHWC, with dense channels")
    if len(kernel_sizes) != 3 or min(kernel_sizes) < 1:
        raise InvalidArgument(f"kernel_sizes is {list(kernel_sizes)}; it needs 3 positive numbers")
    return {"out_grad": out.shape, "counter": (prod(kernel_sizes),)}


@gradient(
    maxpool_coo,
    "x_grad",
    # It is not told the strides, so any rulebook is valid. Those that are generated are of windows that overlap.
    family=Family(
        _pooled_shapes,
        _pool_form("n 2 3*h 2*w", Role.MAIN, (2, 3, 2)),
        _pool_form("2 3*d 3 w", Role.VARIANT, (3, 3, 1)),
        _pool_form("n d h w", Role.CORNER, (1, 1, 1)),
        _WIDE_WINDOW,
        work=_pool_work,
    ),
    fitted=lambda x, kernel_sizes: _fit(*_rules(x, kernel_sizes, x.shape[-1], *_PLAIN)),
    rulebook=(_Rulebook(), PRIVATE),
    kernel_sizes=INERT,
)
def maxpool_coo_grad(x: Coo, rulebook: Value, counter: Value, out: Coo, out_grad: Coo, kernel_sizes: Ints) -> Entries:
    """Each entry gets out_grad of every window whose largest it equals. As in PHI, all that tie get the whole of it."""
    _, entries, windows = rulebook.numbers
    chosen = x.values[entries] == out.values[windows]
    return Entries(x, where(chosen, out_grad.values[windows], 0).added_at(entries, x.nnz))


def _norm_shapes(x: Coo, mean: Any, variance: Any, **attrs: Any) -> dict[str, Any]:
    require_coalesced(x=x)
    return norm._batch_shapes(x.values, mean, variance, **attrs)


@kernel(
    Family(
        _norm_shapes,
        norm._batch_form("n w | c", "NHWC", Role.MAIN),
        norm._batch_form("n d 2 w | c", "NHWC", Role.VARIANT),
        *(norm._batch_form(x, layout) for x, layout in (("n | c", "NCHW"), ("n | c w", "NCHW"), ("n | w c", "NHWC"))),
    ),
    REAL,
    " ".join(norm.batch_norm.prototype.output_names),
    coalesced=True,
    y=_COO,
    momentum=tries(0.25),
    epsilon=norm._EPSILONS,
    **norm._BATCH_TRAITS,
)
def batch_norm_coo(
    x: Coo,
    mean: Value,
    variance: Value,
    scale: Value,
    bias: Value,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_layout: norm._Layout = "NHWC",
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
) -> tuple[Any, ...]:
    """batch_norm of the stored values, whose first axis counts the entries. y has x's entries."""
    y, *statistics = norm.batch_norm.reference(**{**locals(), "x": x.values})
    return Entries(x, y), *statistics


@gradient(
    batch_norm_coo,
    "x_grad=x scale_grad=scale bias_grad=bias",
    one_pattern=True,
    bias=UNREAD,
    reserve_space=UNREAD,
    momentum=INERT,
)
def batch_norm_coo_grad(
    x: Coo,
    scale: Value,
    bias: Value,
    mean: Value | None,
    variance: Value | None,
    saved_mean: Value,
    saved_variance: Value,
    reserve_space: Value | None,
    y_grad: Coo,
    momentum: float,
    epsilon: float,
    data_layout: str,
    is_test: bool,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> tuple[Any, ...]:
    """batch_norm_grad of the stored values. y_grad has x's entries."""
    x_grad, *others = norm.batch_norm_grad.reference(**{**locals(), "x": x.values, "y_grad": y_grad.values})
    return Entries(x, x_grad), *others
