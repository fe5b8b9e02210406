"""Pooling over segments and over the edges of a graph, and the gradients."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any, Literal

import numpy as np

from ..language import *
from .integers import one_of, quotient
from .slopes import passed

_Pooling = Literal["SUM", "MEAN", "MAX", "MIN"]
_DTYPES = (*REAL, "int32", "int64")


@dataclass(frozen=True)
class _Computed(Domain):
    """A function of the arguments, of which it may read the indices."""

    function: Callable[[Mapping[str, Any]], np.ndarray]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        return np.resize(self.function(arguments), drawn.shape)


class _Segments(Domain):
    """Ids that never fall, with some left out."""

    indexes = True

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Mapping[str, Any]) -> np.ndarray:
        # Draws that tie give one segment most of the rows.
        rising = rng.random(drawn.shape) < (0.3 if len(np.unique(drawn)) > 4 else 3 / max(drawn.size, 6))
        return np.cumsum(rising * rng.choice([1, 1, 2, 3], drawn.shape)).reshape(drawn.shape)

    def check(self, name: str, array: np.ndarray, arguments: Mapping[str, Any]) -> None:
        if (falling := np.diff(array.ravel(), prepend=0) < 0).any():
            at = int(falling.argmax())
            raise InvalidArgument(f"{name}[{at}] is {array.flat[at]}; ids start at 0 or more, and never fall")


def _beside(vector: np.ndarray, like: Value) -> np.ndarray:
    return vector.reshape(-1, *[1] * (like.ndim - 1))


def _extremes(messages: Value, targets: np.ndarray, rows: int, kind: str) -> np.ndarray:
    """NaN wins, and a row that gets nothing is 0."""
    numbers, found = messages.numbers, np.zeros((rows, *messages.shape[1:]), messages.numbers.dtype)
    found[targets] = numbers
    (np.maximum if kind == "MAX" else np.minimum).at(found, targets, numbers)
    return found.astype(messages.array.dtype)


def _pooled(x: Value, sources: np.ndarray, targets: np.ndarray, rows: int, kind: str) -> Value:
    if kind in ("MAX", "MIN"):
        return value(_extremes(x[sources], targets, rows, kind))
    total = x.rows(sources).added_at(targets, rows)
    return total if kind == "SUM" else quotient(total, value(_beside(np.bincount(targets, minlength=rows).clip(1), x)))


def _shares(x: Value, sources: np.ndarray, targets: np.ndarray, out_grad: Value, kind: str) -> Value:
    """The gradient of each message."""
    if kind == "SUM":
        return out_grad.rows(targets)
    if kind == "MEAN":
        return quotient(out_grad[targets], value(_beside(np.bincount(targets)[targets], x)))
    peaks, up = value(_extremes(x[sources], targets, out_grad.shape[0], kind)[targets]), out_grad[targets]
    return open_at(isnan(peaks), passed((x[sources] == peaks).holds, up, up))


def _segment_shapes(x: Any, segment_ids: Any) -> dict[str, Shape | None]:
    if not x.ndim or segment_ids.shape not in ((len(x), 1), (len(x),)):
        raise InvalidArgument(f"segment_ids of {list(segment_ids.shape)} are not one for each row of {list(x.shape)}")
    return {"out": (int(segment_ids.max(initial=-1)) + 1, *x.shape[1:]), "summed_ids": None}


_ROLES = {"n d": Role.MAIN, "n": Role.CORNER, "n a b c": Role.CORNER}
_SEGMENTS = Family(_segment_shapes, *(Form({"x": x, "segment_ids": "n"}, role=role) for x, role in _ROLES.items()))


@kernel(_SEGMENTS, (*_DTYPES, "float16"), "out summed_ids", segment_ids=_Segments())
def segment_pool(x: Value, segment_ids: Value, pooltype: _Pooling = "SUM") -> tuple[Value, None]:
    """Row i pools the rows of x whose id is i, and is 0 if there are none. NaN wins, and integers are cut toward 0.

    summed_ids is scratch: a kernel may return anything.
    """
    ids = segment_ids.array.ravel()
    return _pooled(x, np.arange(len(ids)), ids, int(ids.max(initial=-1)) + 1, pooltype), None


def _segment_fits(x: Any, segment_ids: Any) -> dict[str, Any]:
    shape: Any = _segment_shapes(x, segment_ids)["out"]
    return {"out": shape, "out_grad": shape, "summed_ids": (shape[0], 1)}


_COUNTS = _Computed(lambda arguments: np.bincount(arguments["segment_ids"].ravel().clip(0)))


@gradient(segment_pool, "x_grad", fitted=_segment_fits, summed_ids=(_COUNTS, UNREAD))
def segment_pool_grad(
    x: Value, segment_ids: Value, out: Value, summed_ids: Value | None, out_grad: Value, pooltype: str
) -> Value:
    """Each row gets its segment's out_grad; for MEAN, over its size, which summed_ids holds.

    For MAX and MIN, each element that ties gets all of it, and in a segment with a NaN it is unspecified.
    """
    return _shares(x, np.arange(x.shape[0]), segment_ids.array.ravel(), out_grad, pooltype).sum(())


def _receivers(x: Any, out_size: Ints) -> int:
    return out_size[0] if out_size[:1] > (0,) else (x.shape or (0,))[0]


@dataclass(frozen=True)
class _Receiver(Index):
    def extent(self, arguments: Mapping[str, Any]) -> int:
        return _receivers(arguments["x"], arguments["out_size"])


def _edge_shapes(x: Any, src_index: Any, dst_index: Any, reduce_op: str, out_size: Ints) -> dict[str, Shape | None]:
    if not x.ndim or len(out_size) != 1 or not src_index.ndim or src_index.shape[1:] not in ((), (1,)):
        raise InvalidArgument(
            f"x needs an axis, out_size one number, and src_index is [e] or [e, 1], not {list(src_index.shape)}"
        )
    if src_index.dtype != dst_index.dtype:
        raise InvalidArgument(f"src_index is {src_index.dtype}, but dst_index is {dst_index.dtype}")
    rows = _receivers(x, out_size)
    return {
        "dst_index": src_index.shape,
        "out": (rows, *x.shape[1:]),
        "dst_count": (rows,) if reduce_op == "MEAN" else None,
    }


def _graph(x: str, edges: str = "e", role: Role = Role.CORNER, reduce_op: str = "", **more: str) -> Form:
    return Form(
        {"x": x, "src_index": edges, "dst_index": edges, **more}, {"reduce_op": reduce_op} if reduce_op else {}, role
    )


_EDGES = Family(
    _edge_shapes,
    _graph("n d", role=Role.MAIN),
    _graph("n a b", role=Role.VARIANT),
    _graph("n d", out_size="r", out="r d"),
    *(_graph("n"), _graph("n a b c"), _graph("n d", "e 1")),
    *(
        _graph("5 d", "19", reduce_op=kind, out_size=rows, out=f"{rows} d")
        for kind in ("SUM", "MEAN", "MAX")
        for rows in "29"
    ),
    work=lambda x, src_index: src_index.size * prod(x.shape[1:]),
)


@kernel(
    _EDGES, _DTYPES, "out dst_count", gathers=True, src_index=Index("x"), dst_index=_Receiver("x"), dst_count="int32"
)
def send_u_recv(
    x: Value, src_index: Value, dst_index: Value, reduce_op: _Pooling = "SUM", out_size: Ints = (0,)
) -> tuple[Value, Value]:
    """Row i pools x[src_index[e]] over the edges e that end at i, and is 0 if none does. MEAN gives their count.

    There are `out_size` rows if that is positive, and otherwise as many as x has. NaN wins; integers are cut toward 0.
    """
    targets, rows = dst_index.array.ravel(), _receivers(x, out_size)
    counts = verbatim(np.bincount(targets, minlength=rows).astype(np.int32))
    return _pooled(x, src_index.array.ravel(), targets, rows, reduce_op), counts


def _needs(reduce_op: str, out: Any, dst_count: Any, out_grad: Any) -> dict[str, Ints]:
    for name, tensor, kinds in (("out", out, ("MAX", "MIN")), ("dst_count", dst_count, ("MEAN",))):
        if tensor is None and reduce_op in kinds:
            raise InvalidArgument(f"{reduce_op} needs {name}")
    return {"out_size": out_grad.shape[:1]}


@gradient(send_u_recv, "x_grad", implied=_needs, dst_index=Index("out_grad"))
def send_u_recv_grad(
    x: Value,
    src_index: Value,
    dst_index: Value,
    out: Value | None,
    dst_count: Value | None,
    out_grad: Value,
    reduce_op: str,
) -> Value:
    """Each edge adds its end's out_grad to its start; for MEAN, over dst_count.

    For MAX and MIN, each node that ties gets all of it: once, or as in PHI once for each edge. A NaN leaves it open.
    """
    sources, targets = src_index.array.ravel(), dst_index.array.ravel()
    shares = _shares(x, sources, targets, out_grad, reduce_op)
    total = shares.added_at(sources, x.shape[0])
    if reduce_op in ("SUM", "MEAN"):
        return total
    first = np.unique(sources.astype(np.int64) * out_grad.shape[0] + targets, return_index=True)[1]
    return total if len(first) == len(sources) else one_of(shares[first].added_at(sources[first], x.shape[0]), total)
