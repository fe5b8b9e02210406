"""Rotary position embedding, and its gradient."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..language import *

_FORWARD = ("q", "k", "v", "out_q", "out_k", "out_v")
_BACKWARD = ("dout_q", "dout_k", "dout_v", "dq", "dk", "dv")
# The context of a long model, which is past what 16 bits hold. Only the case file has a table of that many rows.
_FAR = 131_072


def _table_shape(table: Any, length: int, width: int) -> Shape:
    """Its own if that will do, and otherwise the usual one."""
    flat = table.shape[1::2] if table.ndim == 4 and table.shape[::2] == (1, 1) else table.shape
    fits = len(flat) == 2 and flat[0] >= length and flat[1] <= width and not flat[1] % 2
    return table.shape if fits else (length, width)


def _shapes(names: Sequence[str], given: dict[str, Any]) -> dict[str, Shape | None]:
    q, *others = tensors = [given[name] for name in names[:3]]
    if q.ndim != 4 or q.shape[3] % 2:
        raise InvalidArgument(f"{names[0]} needs 4 axes and an even head size, not the shape {list(q.shape)}")
    if (given["sin"] is None) != (given["cos"] is None):
        raise InvalidArgument("sin and cos come together")
    if given["sin"] is None and not given["use_neox_rotary_style"]:
        raise InvalidArgument("rotating halves is not specified without sin and cos: PHI gives a pair two angles")
    heads = next((each.shape[2] for each in others if each is not None and each.ndim == 4), q.shape[2])
    if heads != q.shape[2] and (not heads or q.shape[2] % heads):
        raise InvalidArgument(f"{q.shape[2]} query heads cannot share {heads} key heads")
    batch, length = q.shape[1::-1] if given["time_major"] else q.shape[:2]
    table = None if given["sin"] is None else _table_shape(given["sin"], length, q.shape[3])
    shapes = [q.shape, *[(*q.shape[:2], heads, q.shape[3])] * 2]
    made = [None if each is None else shape for each, shape in zip(tensors, shapes, strict=True)]
    return dict(zip(names, shapes + made, strict=True)) | {"sin": table, "cos": table, "position_ids": (batch, length)}


def _family(names: Sequence[str]) -> Family:
    def form(role: Role, heads: str, size: str, table: str = "", *absent: str, lead: str = "b s") -> Form:
        shapes = {name: f"{lead} {count} {size}" for name, count in zip(names, (heads, *[heads[-1]] * 2), strict=False)}
        tables = dict.fromkeys(("sin", "cos") * bool(table), table)
        return Form(shapes | tables, {"time_major": lead == "s b"}, role, absent)

    def elements(given: dict[str, Any]) -> int:
        return sum(given[name].size for name in names[:3] if given[name] is not None)

    def cost(**given: Any) -> tuple[int, int]:
        """Of the tables, only the rows of these positions are read."""
        q, table, ids = given[names[0]], given["sin"], given["position_ids"]
        rows = q.shape[not given["time_major"]] if ids is None else ids.size
        read = 0 if table is None else 2 * min(rows * table.shape[-1], table.size)
        return (2 * elements(given) + read) * q.itemsize + (0 if ids is None else ids.nbytes), 3 * elements(given)

    def cuts(**given: Any) -> list[dict[str, int]]:
        """Along the sequence, where the positions or the tables can go with it, and otherwise along the key heads."""
        axis, table, ids = int(not given["time_major"]), given["sin"], given["position_ids"]
        tensors, shape = dict.fromkeys(names, axis), given[names[0]].shape
        if ids is not None:
            return [tensors | {"position_ids": 1}]
        if table is not None and table.shape[table.ndim == 4] == shape[axis]:
            return [tensors | dict.fromkeys(("sin", "cos"), int(table.ndim == 4))]
        return [dict.fromkeys(names, 2)]

    return Family(
        lambda **given: _shapes(names, given),
        form(Role.MAIN, "h", "2*d"),
        form(Role.VARIANT, "4*h", "128", "1 2*s 1 128"),
        form(Role.VARIANT, "g*1", "64", "", names[2]),
        form(Role.VARIANT, "3*h", "2*d", lead="s b"),
        form(Role.VARIANT, "2", "2*d", "", "sin", "cos"),
        # Tables that turn only a part of each head.
        *(form(Role.VARIANT, "2", "4*d", "s 2*d", lead=lead) for lead in ("b s", "s b")),
        *(form(Role.CORNER, "2*h", size, f"1 s 1 {size}") for size in ("80", "256", "512")),
        *(form(Role.CORNER, "2", size, f"s {part}") for size, part in (("80", "32"), ("128", "64"), ("6", "2"))),
        *(form(Role.CORNER, "1", size, "", "sin", "cos", lead="s b") for size in ("80", "128")),
        # Decoding: one token of each sequence, far into a table.
        form(Role.CORNER, "4*2", "128", "2049 128", lead="b 1"),
        work=lambda **given: 2 * elements(given),
        cuts=cuts,
        cost=cost,
    )


class _Positions(Domain):
    def _limit(self, arguments: Any) -> int:
        table = arguments["sin"]
        return _FAR if table is None else table.shape[table.ndim == 4]

    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return Index("rows").fold(drawn, rng, {"rows": self._limit(arguments)})

    def check(self, name: str, array: np.ndarray, arguments: Any) -> None:
        if array.size and (array.min() < 0 or (arguments["sin"] is not None and array.max() >= self._limit(arguments))):
            raise InvalidArgument(f"{name} holds a position that is negative, or past the rows of sin and cos")


def _tables(x: Value, tables: Sequence[Any], position_ids: Value | None, time_major: bool, base: float) -> list[Value]:
    """The sine and the cosine, in a shape that broadcasts with x."""
    positions = np.arange(x.shape[not time_major])[None] if position_ids is None else position_ids.array
    positions, width = (positions.T if time_major else positions)[:, :, None], x.shape[3]
    if tables[0] is not None:
        return [each.reshape(each.shape[1::2] if each.ndim == 4 else each.shape)[positions] for each in tables]
    angle = value(positions[..., None] * 1.0) / power(value(base), value(np.arange(width) // 2 * 2.0) / width)
    return [stored(sin(angle)), stored(cos(angle))]


def _rotated(tensors: Sequence[Any], sine: Value, cosine: Value, adjacent: bool, back: bool) -> tuple[Any, ...]:
    width, adjacent = sine.shape[3], adjacent != mistake("the other of neighbours and halves had been paired")
    at = np.arange(width)
    partner = at ^ 1 if adjacent else np.roll(at, width // 2)
    sine = where(at < partner, -sine, sine)
    sine = sine[..., partner] if back else sine

    def turned(x: Value) -> Value:
        part = stored(x[..., :width] * cosine) + stored(x[..., partner] * sine)
        return part if width == x.shape[3] else joined(lambda parts: np.concatenate(parts, 3), [part, x[..., width:]])

    return tuple(None if each is None else turned(each) for each in tensors)


_TRAITS: dict[str, Any] = {"sin": Within(-1, 1), "cos": Within(-1, 1), "position_ids": (_Positions(), "int64")}


@kernel(_family(_FORWARD), REAL, "out_q out_k out_v", rotary_emb_base=tries(500_000.0), **_TRAITS)
def fused_rotary_position_embedding(
    q: Value,
    k: Value | None,
    v: Value | None,
    sin: Value | None,
    cos: Value | None,
    position_ids: Value | None,
    use_neox_rotary_style: bool = True,
    time_major: bool = False,
    rotary_emb_base: float = 10000.0,
) -> tuple[Value | None, ...]:
    """x·cos + r(x)·sin for each of q, k and v, of [batch, length, heads, size]. r turns each pair (a, b) into (−b, a).

    `use_neox_rotary_style` pairs neighbours, and otherwise the halves: the opposite of what vLLM calls neox.
    sin and cos are [positions, width] or [1, positions, 1, width], and elements past that width are copied. Without
    them pair i turns by position / rotary_emb_base^(2i/size), and halves are refused. Each product may be rounded.
    Read in Paddle 3.3.1's GPU kernel; run against PyTorch.
    """
    sine, cosine = _tables(q, (sin, cos), position_ids, time_major, rotary_emb_base)
    return _rotated((q, k, v), sine, cosine, use_neox_rotary_style, back=False)


@gradient(fused_rotary_position_embedding, "dq dk dv", family=_family(_BACKWARD))
def fused_rotary_position_embedding_grad(
    sin: Value | None,
    cos: Value | None,
    position_ids: Value | None,
    dout_q: Value,
    dout_k: Value | None,
    dout_v: Value | None,
    use_neox_rotary_style: bool,
    time_major: bool,
    rotary_emb_base: float,
) -> tuple[Value | None, ...]:
    """dout·cos − r(dout·sin), the transposed rotation. Read in Paddle 3.3.1's GPU kernel; run against PyTorch."""
    sine, cosine = _tables(dout_q, (sin, cos), position_ids, time_major, rotary_emb_base)
    return _rotated((dout_q, dout_k, dout_v), sine, cosine, use_neox_rotary_style, back=True)
