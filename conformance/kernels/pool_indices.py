"""Pooling that says where each largest element was, unpooling, and their gradients.

A place counts the cells of one channel of one image, in row-major order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ..language import *
from . import pool


@dataclass(frozen=True)
class Places(Domain):
    """Places in x, or −1 for none."""

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.zeros(drawn.shape)

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        cells = prod(arguments["x"].shape[2:])
        if array.size and not -1 <= array.min() <= array.max() < cells:
            raise InvalidArgument(f"{name} has a place outside the {cells} cells of a channel")


def largest(taps: Value, places: np.ndarray, inside: np.ndarray) -> tuple[Value, np.ndarray]:
    """Along the last axis, the largest tap that is inside and the place of the first such. NaN wins; −1 is none."""
    numbers, places, inside = np.broadcast_arrays(taps.numbers, places, inside)
    first = np.where(inside, numbers, -np.inf).argmax(-1, keepdims=True)
    first = np.where(np.take_along_axis(inside, first, -1), first, inside.argmax(-1, keepdims=True))
    peak = taps.moved(lambda array: np.take_along_axis(array, first, -1)[..., 0])
    return peak, np.where(inside.any(-1), np.take_along_axis(places, first, -1)[..., 0], -1)


def _planes(x: Value) -> Value:
    return x.reshape((*x.shape[:2], prod(x.shape[2:])))


def _pooled(x: Value, windows: Sequence[Windows]) -> tuple[Value, Value]:
    places, inside = pool._cells(windows, x.shape[2:])
    peak, place = largest(_planes(x)[:, :, places], places, inside)
    return where(place < 0, unspecified(), peak), about(
        place, np.where((place < 0) | np.isnan(peak.numbers), np.inf, 0)
    )


def routed(dout: Value, planes: np.ndarray, places: np.ndarray, shape: Shape) -> Value:
    """Zeros of this shape, with each dout added at its place in its plane."""
    targets = planes.reshape(*planes.shape, *[1] * (places.ndim - 2)) * prod(shape[2:]) + places
    return dout[places >= 0].added_at(targets[places >= 0], prod(shape)).reshape(shape)


def _masked_grad(of: Definition) -> Definition:
    inert: dict[str, Any] = dict.fromkeys(of.prototype.attrs, INERT)

    @gradient(of, "dx", name=f"{of.name}_grad", x=UNREAD, mask=Places(), **inert)
    def backward(x: Value, mask: Value, dout: Value, **attrs: Any) -> Value:
        """Each dout is added at the place that mask names. One with a place of −1 is dropped."""
        return routed(dout, np.arange(prod(x.shape[:2])).reshape(x.shape[:2]), mask.numbers, x.shape)

    return backward


def _indexed(rank: int, *forms: Form) -> list[Definition]:
    fixed = {"data_format": "NCHW" if rank == 2 else "NCDHW", "padding_algorithm": "EXPLICIT"}

    def shape(x: Any, **attrs: Any) -> Shape:
        if len(attrs["paddings"]) != rank:
            raise InvalidArgument(f"paddings is {list(attrs['paddings'])}; it needs {rank} numbers")
        return pool._shape(x, **attrs, **fixed)

    def cuts() -> list[Any]:
        return along(("x", "out", "mask"), 2)

    family = Family(shape, *forms, work=lambda **each: pool._work(**each, **fixed), cuts=cuts)

    @kernel(family, REAL, "out mask", name=f"max_pool{rank}d_with_index", mask="int32")
    def forward(
        x: Value,
        kernel_size: Ints,
        strides: Ints = (1,) * rank,
        paddings: Ints = (0,) * rank,
        global_pooling: bool = False,
        adaptive: bool = False,
        ceil_mode: bool = False,
    ) -> tuple[Value, Value]:
        """The largest of each of pool2d's or pool3d's windows, and the place of the first such within its channel.

        NaN wins, and its place is unspecified. So are both outputs of a window that lies wholly outside x.
        """
        return _pooled(x, pool._windows(x.shape, {**locals(), **fixed}))

    return [forward, _masked_grad(forward)]


def _sliding_forms(depth: str, *front: Ints) -> Iterator[Form]:
    """`front` has the window, the stride and the padding of a depth."""
    size, stride, pad = front or ((), (), ())

    def form(x: str, k: Ints, s: Ints, p: Ints, role: Role = Role.CORNER, **attrs: Any) -> Form:
        return pool._form(x.format(depth), size + k, stride + s, pad + p, role, **attrs)

    yield form("n c {} h w", (3, 3), (2, 2), (1, 1), Role.MAIN)
    yield form("n c {} h w", (2, 2), (2, 2), (0, 0), Role.VARIANT)
    yield form("n c {} h w", (3, 2), (1, 1), (0, 0), Role.VARIANT, adaptive=True)
    yield from (
        form("n c {} 7 10", (2, 3), (3, 4), (0, 1), ceil_mode=True),
        form("n c {} 7 10", (1, 4), (1, 2), (0, 2)),
    )
    one = "1 " * bool(depth)
    yield from [form("2 c d 3 4", (2, 2), (1, 1), (0, 0))] * bool(depth)
    yield Form({"x": f"2 c {one}2*i 3*j", "kernel_size": f"{one}i j", "strides": f"{one}i 1"}, role=Role.CORNER)
    yield Form(
        {"x": f"2 c {one}2*p 2*q", "kernel_size": f"{one}3*p 2*q", "paddings": f"{'0 ' * bool(depth)}p q"},
        role=Role.CORNER,
    )


def _fractions(extent: int, count: int, size: int, u: Any, to: Any = np.float64) -> list[np.ndarray]:
    """The starts and the ends of the windows along one axis."""
    alpha = to(to(extent - size) / max(count - (size > 0), 1))
    if not size:
        base = extent // count
        u = to(u * min(to(to((base + 2) / alpha) - 1), to(to((extent + 1 - base) / alpha) - (count - 1))))
    edges = (np.floor(to(to(np.arange(count + 1) + u) * alpha)) - np.floor(to(u * alpha))).astype(np.int64)
    return [edges[:-1], np.minimum(edges[:-1] + size if size else edges[1:], extent)]


def _drawn(x: Value, axes: list[tuple[int, int, int]], mask: np.ndarray) -> float:
    """A u that would have given this mask, or else one whose windows hold it, or else ½."""
    turns = [np.array([0.0, 1.0])]
    for extent, count, size in axes:
        alpha = (extent - size) / max(count - (size > 0), 1)
        most = 1 if size else min((extent // count + 2) / alpha - 1, (extent + 1 - extent // count) / alpha - count + 1)
        passed = np.arange(1, np.ceil(alpha * most) + 1) - (np.arange(count + 1) * alpha % 1)[:, None]
        turns.append(passed.ravel() / max(alpha * most, 1e-30))
    turns = np.unique(np.concatenate(turns).clip(0, 1).round(9))
    found, cells = 0.5, np.unravel_index(mask.clip(0, prod(x.shape[2:]) - 1), x.shape[2:])
    spans = [np.moveaxis(each, 2 + at, 0).reshape(mask.shape[2 + at], -1) for at, each in enumerate(cells)]
    spans = [(each.min(1), each.max(1)) for each in spans]
    for u in (turns[1:] + turns[:-1]) / 2:
        edges = [_fractions(*axis, u) for axis in axes]
        if all(((start <= low) & (high < end)).all() for (start, end), (low, high) in zip(edges, spans, strict=True)):
            found, place = u, _pooled(x, [Windows.between(*each) for each in edges])[1]
            if (np.abs(place.numbers - mask) <= place.radius).all():
                break
    return found


def _fractional(rank: int) -> list[Definition]:
    def shape(x: Any, output_size: Ints, kernel_size: Ints, random_u: float) -> Shape:
        if not x.ndim - 2 == len(output_size) == len(kernel_size) == rank or not 0 <= random_u < 1:
            raise InvalidArgument(f"x, output_size and kernel_size need {rank} spatial axes, and random_u is in [0, 1)")
        if not all(
            k >= 0 < m <= n + 1 - max(k, 1) for n, m, k in zip(x.shape[2:], output_size, kernel_size, strict=True)
        ):
            raise InvalidArgument(f"{list(output_size)} windows of {list(kernel_size)} do not fit {list(x.shape)}")
        return (*x.shape[:2], *output_size)

    def form(x: str, counts: str, sizes: Ints, role: Role, **attrs: Any) -> Form:
        shapes = {"x": " ".join(["n", "c", *x.split()[-rank:]]), "output_size": " ".join(counts.split()[-rank:])}
        return Form(shapes, {"kernel_size": sizes[-rank:], **attrs}, role)

    def work(x: Any, output_size: Ints, kernel_size: Ints) -> int:
        taps = (k or n // m + 1 for n, m, k in zip(x.shape[2:], output_size, kernel_size, strict=True))
        return prod(x.shape[:2]) * prod(output_size) * prod(taps)

    family = Family(
        shape,
        Form({"x": f"1 c {'3 ' * (rank - 1)}3*w", "output_size": f"{'2 ' * (rank - 1)}2*w"}, {"random_u": 0.3}),
        form("3 3*h 5*w", "2 2*h 2*w", (0, 0, 0), Role.VARIANT, random_u=0.3),
        form("4 5*h 7*w", "2 3*h 2*w", (2, 2, 3), Role.VARIANT, random_u=0.75),
        *(form("5 11 17", "3 7 5", sizes, Role.VARIANT, random_u=0.0) for sizes in ((0, 0, 0), (2, 3, 2))),
        *(
            form("4 7 10", counts, (0, 0, 0), Role.CORNER, random_u=u)
            for counts in ("4 1 5", "3 7 9")
            for u in (0.01, 0.99)
        ),
        form("3*d 3 3", "2*d 2 2", (0, 0, 0), Role.CORNER, random_u=0.6),
        form("4 7 10", "1 1 8", (2, 3, 3), Role.CORNER, random_u=0.5),
        Form(
            {"x": f"2 c {'2 ' * (rank - 1)}2*k", "kernel_size": f"{'1 ' * (rank - 1)}k"},
            {"output_size": (2,) * rank, "random_u": 0.5},
            Role.CORNER,
        ),
        work=work,
    )

    @kernel(family, (*REAL, "float16"), "out mask", name=f"fractional_max_pool{rank}d", mask="int32", return_mask=INERT)
    def forward(
        x: Value,
        output_size: Ints,
        kernel_size: Ints = (0,) * rank,
        random_u: float = 0.0,
        return_mask: bool = True,
        *,
        mask: Returned,
    ) -> tuple[Any, ...]:
        """max_pool with index, where window i starts at ⌊(i + u)·α⌋ − ⌊u·α⌋, in float32 or float64.

        With a kernel_size k, α is (in − k)/(out − 1) and u is random_u. With 0, each window ends where the next starts,
        α is in/out, and u is scaled to keep every window inside. If random_u is 0, the kernel may choose any one u from
        0 to 1; how that is distributed is not checked.
        """
        axes = list(zip(x.shape[2:], output_size, kernel_size, strict=True))
        u = random_u or (_drawn(x, axes, mask.numbers) if x.size else 0.5)
        ways = each_rounding(lambda to: [each for axis in axes for each in _fractions(*axis, u, to.total)])
        results = [_pooled(x, list(map(Windows.between, way[::2], way[1::2]))) for way in ways]
        return tuple(OneOf(*each) if each[1:] else each[0] for each in zip(*results, strict=True))

    return [forward, _masked_grad(forward)]


@dataclass(frozen=True)
class _Targets(Domain):
    """Places in an output of output_size, which repeat only where the draws tie or the cells are too few."""

    indexes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        cells, count = max(prod(arguments["output_size"]), 1), prod(drawn.shape[2:])
        tied = drawn.size > 4 and len(np.unique(drawn.ravel()[:64])) < 5
        places = rng.choice(cells, count, replace=tied or count > cells).reshape(drawn.shape[2:])
        return (places + rng.integers(cells, size=(*drawn.shape[:2], *[1] * places.ndim))) % cells

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        Index("the output").check(name, array, {"the output": prod(arguments["output_size"])})


def _unpooling(name: str, layout: str) -> list[Definition]:
    rank = len(layout) - 2

    def shape(x: Any, output_size: Ints, ksize: Ints) -> Shape:
        if not x.ndim - 2 == len(output_size) == len(ksize) == rank or min(output_size) < 1:
            raise InvalidArgument(f"x, ksize and output_size must have {rank} spatial axes")
        return (*x.shape[:2], *output_size)

    def form(x: str, out: str, size: int, role: Role) -> Form:
        x, out = (" ".join(each.split()[-rank:]) for each in (x, out))
        attrs = {"ksize": (size,) * rank, "strides": (size,) * rank, "paddings": (0,) * rank}
        return Form({"x": f"n c {x}", "output_size": out}, attrs, role)

    one = "1 " * (rank - 1)
    windows = {
        "x": f"2 c {one}2",
        "output_size": f"{one}2*k",
        "ksize": f"{one}3*k",
        "strides": f"{one}k",
        "paddings": f"{'0 ' * (rank - 1)}k",
    }
    forms = form("d h w", "2*d 2*h 2*w", 2, Role.MAIN), form("1 2 w", "3 7 3*w", 3, Role.VARIANT)
    family = Family(shape, *forms, Form(windows, role=Role.CORNER))
    traits = {"indices": _Targets(), "out": CONTESTED, "data_format": (tries(layout), INERT)}

    @kernel(family, (*REAL, "int64"), name=name, **traits)
    def forward(
        x: Value,
        indices: Value,
        ksize: Ints,
        strides: Ints,
        paddings: Ints,
        output_size: Ints,
        data_format: str = layout,
    ) -> Any:
        """Zeros of output_size, with each x at its place in its channel. Of several at one place, any wins."""
        shape = (*x.shape[:2], *output_size)
        targets = (
            np.arange(prod(shape[:2])).reshape(*shape[:2], *[1] * rank) * prod(output_size) + indices.numbers
        ).ravel()
        values, example = x.numbers.ravel(), np.zeros(prod(shape), x.array.dtype)
        example[targets] = x.array.ravel()
        if np.array_equal(example[targets].astype(values.dtype), values, equal_nan=True):
            return where(np.True_, verbatim(example.reshape(shape)), 0)

        def written(out: np.ndarray) -> np.ndarray:
            found = out.ravel()[targets]
            right = (out.ravel() == 0) & (np.bincount(targets, minlength=out.size) == 0)
            right[targets[(found == values) | (np.isnan(found) & np.isnan(values))]] = True
            return right.reshape(shape)

        return Valid(
            example.reshape(shape), Holds("it must be an element that was sent there, or 0 if none was", written)
        )

    @gradient(forward, "x_grad", name=f"{name}_grad", x=UNREAD, out=UNREAD)
    def backward(x: Value, indices: Value, out: Value, out_grad: Value, **attrs: Any) -> Value:
        """out_grad at each element's place."""
        places = _planes(indices).numbers
        return _planes(out_grad).moved(lambda array: np.take_along_axis(array, places, 2)).reshape(x.shape)

    return [forward, backward]


INDEXED = [
    *_indexed(2, *_sliding_forms("")),
    *_indexed(3, *_sliding_forms("4", (2,), (2,), (1,))),
    *_fractional(2),
    *_fractional(3),
    *_unpooling("unpool", "NCHW"),
    *_unpooling("unpool3d", "NCDHW"),
]
