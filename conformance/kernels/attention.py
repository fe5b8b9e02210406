"""Flash attention on padded batches: plain, packed, and with a mask of row ranges. Each has its gradient.

PHI has no CPU kernel for these. Their conventions are those of its GPU kernels, and of Paddle's FlashAttention 2.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np

from ..language import *
from .telling_keys import Bookkeeping, arrange_keys, arrange_mask

HEAD_SIZES = (64, 128, 80, 256)
#: Key heads, and the query heads of each.
HEADS = ((2, 1), (2, 2), (1, 3))
#: Of real models. A kernel that takes a group's heads a few at a time has some left over.
MODEL_SIZES, GROUPS = (32, 64, 96, 128, 192, 256), (1, 2, 4, 5, 6, 7)
#: One short of each tile, whole, and one past it.
LENGTHS = tuple((1 << bits) + step for bits in range(4, 14) for step in (-1, 0, 1))
OUTPUTS = "out softmax softmax_lse seed_offset"
#: PHI pads the rows of the log-sum-exp to a multiple of this.
LSE_TILE = 128
SWAP = (0, 2, 1, 3)
FLASH: dict[str, Any] = {
    "fixed_seed_offset": ("int64", Among((1, 2024, 2**31))),
    "dropout": tries(0.0),
    "return_softmax": (tries(False), INERT),
    "is_test": tries(False),
    "rng_name": INERT,
    "softmax_lse": ("float32", PRIVATE),
    "seed_offset": ("int64", PRIVATE),
}


def require_heads(heads: int, key_heads: int, size: int) -> None:
    if min(heads, key_heads, size) < 1 or heads % key_heads:
        raise InvalidArgument(f"{heads} heads of size {size} cannot share {key_heads} key heads")


def require_mask(name: str, mask: Any, batch: int, heads: int, m: int, n: int) -> None:
    allowed = [(batch, each, rows, n) for each in (1, heads) for rows in (1, m)]
    if mask is not None and mask.shape not in allowed:
        raise InvalidArgument(f"{name} has shape {list(mask.shape)}, not [{batch}, 1 or {heads}, 1 or {m}, {n}]")


def saved_shapes(batch: int, heads: int, m: int, dropout: float, return_softmax: bool) -> dict[str, Shape | None]:
    if return_softmax:
        raise InvalidArgument("return_softmax is not specified, since that output has the layout of one kernel's tiles")
    if not 0 <= dropout < 1:
        raise InvalidArgument(f"dropout is {dropout}; it must be at least 0, and below 1")
    lse = (batch, heads, -(-m // LSE_TILE) * LSE_TILE)
    return {"softmax": None, "softmax_lse": lse, "seed_offset": (2,), "fixed_seed_offset": (2,)}


def _shapes(q: Any, k: Any, attn_mask: Any = None, dropout: float = 0, return_softmax: bool = False, **_: Any) -> Any:
    if q.ndim != 4 or k.ndim != 4 or q.shape[::3] != k.shape[::3]:
        raise InvalidArgument(
            f"q {list(q.shape)} and k {list(k.shape)} must be [b, m, heads, d] and [b, n, key heads, d]"
        )
    batch, m, heads, size = q.shape
    require_heads(heads, k.shape[2], size)
    require_mask("attn_mask", attn_mask, batch, heads, m, k.shape[1])
    return {"v": k.shape, "out": q.shape, **saved_shapes(batch, heads, m, dropout, return_softmax)}


def is_drawn(dropout: float = 0, is_test: bool = False) -> bool:
    return dropout > 0 and not is_test


def operations(pairs: int, heads: int, size: int, backward: bool) -> int:
    """Two products for each pair of a query and a key that it sees. The gradient has five."""
    return 2 * pairs * heads * size * (5 if backward else 2)


def pairs_seen(m: Any, n: Any, causal: bool) -> Any:
    short = np.minimum(m, n)
    return short * (short + 1) // 2 + (m - short) * n if causal else m * n


def _family(rule: Callable[..., Any], split: Callable[..., Any], forms: Sequence[Form], chosen: Any) -> Family:
    """`split` takes the arguments, and gives q, k and v."""

    def arrange(rng: Any, causal: bool, dropout: float, **given: Any) -> None:
        q, k, v = (each.transpose(SWAP) for each in split(**given))
        dout = given["dout"].transpose(SWAP) if "dout" in given else None
        arrange_keys(rng, q, k, v, q.shape[3] ** -0.5, causal, dropout * (not given["is_test"]), dout)
        arrange_mask(rng, given.get("attn_mask"))

    def cost(causal: bool, backward: bool, **given: Any) -> tuple[None, int]:
        q, k, _ = split(**given)
        if "startend_row_indices" in given:
            seen = ~_hidden(given["startend_row_indices"], q.shape[1], causal)
            pairs = int(np.count_nonzero(np.tril(seen) if causal else seen))
            return None, operations(pairs, q.shape[2] // seen.shape[1], q.shape[3], backward)
        pairs = len(q) * int(pairs_seen(q.shape[1], k.shape[1], causal))
        return None, operations(pairs, q.shape[2], q.shape[3], backward)

    def work(**given: Any) -> int:
        q, k, _ = split(**given)
        return q.size // q.shape[3] * k.shape[1]

    return Family(rule, *forms, work=work, chosen=chosen, arrange=arrange, draws=is_drawn, cost=cost)


def flash_results(parts: Sequence[Attention], rows: int, cut: Callable[..., Any], join: Callable[..., Value]) -> Any:
    """The outputs of a flash kernel. `cut` takes its out apart into those of the `parts`, and `join` undoes that."""

    def given(shown: Value | np.random.Generator) -> tuple[Value, np.ndarray]:
        pieces = cut(shown) if isinstance(shown, Value) else [shown] * len(parts)
        found = [part.forward(piece) for part, piece in zip(parts, pieces, strict=True)]
        return join([each.out for each in found]), np.concatenate([each.draws for each in found])

    def padded(lse: Value) -> Value:
        rest = unspecified((*lse.shape[:2], -(-rows // LSE_TILE) * LSE_TILE - lse.shape[2]))
        return joined(lambda arrays: np.concatenate(arrays, 2), [lse, rest])

    found, dropout = [part.forward() for part in parts], parts[0].dropout
    out = Revealed(given, 1 - dropout, "fixed_seed_offset") if dropout else join([each.out for each in found])
    return out, None, joined(np.concatenate, [padded(each.lse) for each in found]), unspecified((2,))


def _attention(q: Value, k: Value, v: Value, *rest: Any) -> Attention:
    return Attention(q.transpose(SWAP), k.transpose(SWAP), v.transpose(SWAP), q.shape[3] ** -0.5, *rest)


def _forward(part: Attention) -> Any:
    return flash_results(
        [part], part.q.shape[2], lambda out: [out.transpose(SWAP)], lambda outs: outs[0].transpose(SWAP)
    )


def _backward(part: Attention, out: Value, dout: Value) -> list[Value]:
    return [each.transpose(SWAP) for each in part.backward(dout.transpose(SWAP), out.transpose(SWAP))]


def times(extent: int | str, count: int) -> int | str:
    """A product in a form."""
    return extent * count if isinstance(extent, int) or count == 1 else f"{count}*{extent}"


def flash_form(shapes: Mapping[str, str], role: Role, mask: str = "", seeded: bool = False, **attrs: Any) -> Form:
    absent = ("attn_mask",) * (not mask) + ("fixed_seed_offset",) * (not seeded)
    return Form({**shapes, "fixed_seed_offset": "2"} | ({"attn_mask": mask} if mask else {}), attrs, role, absent)


def _plain(
    b: Any, m: Any, n: Any, h: Any, g: Any, d: Any, role: Role = Role.CORNER, mask: str = "", **more: Any
) -> Form:
    keys = f"{b} {n} {h} {d}"
    return flash_form({"q": f"{b} {m} {times(h, g)} {d}", "k": keys, "v": keys}, role, mask, **more)


def chosen_calls(make: Callable[..., Form], square: bool, masks: bool = True) -> Iterator[Form]:
    """`make` takes the batch, the queries, the keys, the key heads, the query heads of each, and the head's size."""
    for n, d, (h, g), causal in zip(LENGTHS, cycle(HEAD_SIZES), cycle((*HEADS, (1, 1), (1, 2))), cycle((True, False))):
        if n < 1000:
            yield make(2, n, n, h, g, d, causal=causal)
        elif n < 2000:
            yield make(1, n, n, h, g, d, causal=causal)
    # Each head size with each way to group heads and to mask, past several tiles.
    for at, (d, (h, g), causal) in enumerate(product(HEAD_SIZES, HEADS, (False, True))):
        m, n = (257 + 7 * at,) * 2 if square else [(150, 577), (321, 200), (192, 320)][at % 4 % 3]
        mask = f"1 {[1, h * g][at // 3 % 2]} {m} {n}" * (masks and at % 3 == at // 6 % 3)
        yield make(1, m, n, h, g, d, mask=mask, causal=causal)
    for n, d, g, causal in [(2047, 80, 1, False), (2048, 256, 1, True), (2049, 64, 2, True), (4097, 128, 1, True)]:
        yield make(1, n, n, 1, g, d, causal=causal)
    yield make(1, 8192, 8192, 1, 1, 64, causal=True)
    if not square:
        for (n, d), (h, g) in zip(product((4097, 8192), HEAD_SIZES), cycle([(1, 2), (1, 1), (2, 1)])):
            yield make(1, 33, n, h, g, d)
        yield from (make(1, 65, n, 1, 2, 64, mask=f"1 1 65 {n}" * (n % 2)) for n in (4095, 4096, 8191, 8193))
        yield from (make(1, m, 72, 1, g, d, causal=g == 1) for m, g, d in [(4097, 2, 128), (8193, 1, 64)])
        yield from (make(2, 1, n, 2, 4, d) for n, d in [(1, 128), (129, 256), (1025, 128), (2049, 64)])
        yield make(1, 200, 4100, 1, 1, 64, dropout=0.5, seeded=True)
    yield from (make(2, 40, 40, 2, 2, d, causal=True) for d in (8, 16, 32, 40, 96, 112, 160, 192, 224))
    yield from (make(b, 3, 3, h, g, 16) for b, h, g in [(300, 2, 1), (1, 300, 1), (1, 1, 300), (1, 8, 8)])
    yield from (make(b, 3, 3, h, 2, 16, mask=f"{b} {2 * h} 3 3") for b, h in [(300, 1), (1, 150)] * masks)
    for n, d, p, causal, seeded in [
        (32, 64, 0.25, False, True),
        (129, 128, 0.1, True, False),
        (577, 64, 0.5, False, True),
    ]:
        yield make(2, n, n, 2, 2, d, causal=causal, dropout=p, seeded=seeded)
    lengths = [(161, 161), (257, 257)] if square else [(161, 161), (70, 330), (330, 70), (1, 330)]
    # Whether a mask differs by head, and by query.
    shapes = [None, *product((False, True), repeat=2)] if masks else [None]
    for d, g, (m, n), shape, b, h, causal, dropout in in_pairs(
        MODEL_SIZES, GROUPS, lengths, shapes, (1, 2), (1, 2), (False, True), ({}, {}, {"dropout": 0.5})
    ):
        mask = f"{b} {h * g if shape[0] else 1} {m if shape[1] else 1} {n}" if shape else ""
        yield make(b, m, n, h, g, d, mask=mask, causal=causal, **dropout)
    yield from (make(1, 70, 70, 2, g, 64, causal=g % 2 > 0) for g in (9, 12, 16))
    yield make(2, 72, 72, 1, 2, 80, mask="2 1 72 72" * masks, dropout=0.75)
    yield make(2, 72, 72, 2, 1, 256, dropout=0.5, is_test=True)


def _chosen() -> Iterator[Form]:
    yield from chosen_calls(_plain, square=False)
    # Past the 65,535 blocks that a grid has along y and z.
    yield _plain(257, 1, 2, 16, 16, 16)


def _apart(q: Any, k: Any, v: Any, **_: Any) -> tuple[Any, Any, Any]:
    return q, k, v


_FLASH = _family(
    _shapes,
    _apart,
    [
        _plain(2, "m", "n", 2, 2, 64, Role.MAIN),
        _plain(2, "m", "n", 1, 2, 64, Role.VARIANT, "2 1 m n"),
        _plain("b", 9, 9, "h", 1, 128, Role.VARIANT),
        _plain(2, 5, 7, 2, 3, 16, mask="2 6 5 7"),
        _plain(2, 5, 7, 3, 2, 32, mask="2 1 1 7"),
        flash_form(dict.fromkeys("qk", "b n h d"), Role.RARE),
        flash_form({"q": "b m heads d", "k": "b n h d"}, Role.RARE),
    ],
    _chosen,
)


@kernel(_FLASH, ["float32"], OUTPUTS, **FLASH)
def flash_attn(
    q: Value,
    k: Value,
    v: Value,
    fixed_seed_offset: Value | None,
    attn_mask: Value | None,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    is_test: bool = False,
    rng_name: str = "",
) -> Any:
    """softmax(q·kᵀ/√d + attn_mask)·v, for q of [b, m, heads, d], and k and v of [b, n, key heads, d].

    Neighbouring heads share a key head. With `causal`, query i sees the keys up to i, whatever m and n. A query that
    sees none gives zeros. Unless `is_test`, weights are dropped with the chance `dropout`, and the rest scaled up.
    softmax_lse is each row's log-sum-exp, with m padded to a multiple of 128. return_softmax is refused.
    Read in PHI's GPU kernel and its FlashAttention 2, neither of which was run. PyTorch's CPU kernels were run.
    """
    return _forward(_attention(q, k, v, causal, attn_mask, None, dropout * (not is_test)))


@gradient(flash_attn, "dq dk dv")
def flash_attn_grad(
    q: Value,
    k: Value,
    v: Value,
    out: Value,
    softmax_lse: Value,
    seed_offset: Value,
    attn_mask: Value | None,
    dout: Value,
    dropout: float,
    causal: bool,
) -> Any:
    """The gradients, with the weights dropped that the forward kernel dropped. dk and dv sum over a group's heads.

    Read in PHI's GPU kernel, which was not run. PyTorch's autograd was run.
    """
    return _backward(_attention(q, k, v, causal, attn_mask, None, dropout), out, dout)


def _unpacked(qkv: Any, **_: Any) -> tuple[Any, Any, Any]:
    b, n, parts, h, d = qkv.shape
    return qkv[:, :, :-2].reshape((b, n, (parts - 2) * h, d)), qkv[:, :, -2], qkv[:, :, -1]


def _packed_shapes(qkv: Any, attn_mask: Any = None, dropout: float = 0, return_softmax: bool = False, **_: Any) -> Any:
    if qkv.ndim != 5 or qkv.shape[2] < 3:
        raise InvalidArgument(f"qkv has shape {list(qkv.shape)}, not [b, n, heads / key heads + 2, key heads, d]")
    found = _shapes(*_unpacked(qkv)[:2], attn_mask, dropout, return_softmax)
    return {name: shape for name, shape in found.items() if name != "v"}


def _packed(
    b: Any, m: Any, n: Any, h: Any, g: int, d: int, role: Role = Role.CORNER, mask: str = "", **more: Any
) -> Form:
    return flash_form({"qkv": f"{b} {n} {g + 2} {h} {d}"}, role, mask, **more)


_PACKED = _family(
    _packed_shapes,
    _unpacked,
    [
        _packed(1, "n", "n", 2, 2, 64, Role.MAIN),
        _packed(2, "n", "n", 1, 2, 64, Role.VARIANT, "2 1 n n"),
        _packed("b", 9, 9, "h", 1, 128, Role.VARIANT),
        _packed(2, 5, 5, 2, 3, 16, mask="2 6 5 5"),
        flash_form({"qkv": "b n parts h d"}, Role.RARE),
    ],
    lambda: chosen_calls(_packed, square=True),
)


@kernel(_PACKED, ["float32"], OUTPUTS, **FLASH)
def flash_attn_qkvpacked(
    qkv: Value,
    fixed_seed_offset: Value | None,
    attn_mask: Value | None,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    is_test: bool = False,
    rng_name: str = "",
) -> Any:
    """flash_attn of qkv, which is [b, n, group + 2, key heads, d]. The last two along axis 2 are k and v.

    The others are q, with axes 2 and 3 flattened as they lie. So head x has the key head x // group, not that of its
    own place on axis 3. Read in PHI's GPU kernel and its test, which were not run. PyTorch's CPU kernels were run.
    """
    return _forward(_attention(*_unpacked(qkv), causal, attn_mask, None, dropout * (not is_test)))


@gradient(flash_attn_qkvpacked, "dqkv")
def flash_attn_qkvpacked_grad(
    qkv: Value,
    out: Value,
    softmax_lse: Value,
    seed_offset: Value,
    attn_mask: Value | None,
    dout: Value,
    dropout: float,
    causal: bool,
) -> Value:
    """flash_attn_grad's dq, dk and dv, packed as qkv is. Read in PHI's GPU kernel; run in PyTorch's autograd."""
    dq, dk, dv = _backward(_attention(*_unpacked(qkv), causal, attn_mask, None, dropout), out, dout)
    parts = dq.reshape(qkv[:, :, :-2].shape), dk[:, :, None], dv[:, :, None]
    return joined(lambda arrays: np.concatenate(arrays, 2), parts)


def _ranged_shapes(q: Any, k: Any, startend_row_indices: Any, causal: bool, **others: Any) -> Any:
    found, bounds = _shapes(q, k, **others), (1, 2) if causal else (2, 4)
    (b, n, h, _), shape = k.shape, startend_row_indices.shape
    if shape not in [(b, heads, n, count) for heads in (1, h) for count in bounds]:
        right = f"[{b}, 1 or {h}, {n}, {bounds[0]} or {bounds[1]}]"
        raise InvalidArgument(f"startend_row_indices has shape {list(shape)}; with causal={causal} it must be {right}")
    return found


def _ranges(rng: np.random.Generator, size: int, arguments: Mapping[str, Any]) -> np.ndarray:
    """Each head has packed documents, a sliding window or random ranges. A few keys are hidden from their own query."""
    b, h, n, count = arguments["startend_row_indices"].shape
    m, keys, shape = arguments["q"].shape[1], np.arange(n), (b, h, n)
    first = rng.random(shape) < 3 / n
    starts = np.maximum.accumulate(np.where(first, keys, 0), -1)
    ends = np.minimum.accumulate(np.where(np.roll(first, -1, -1), keys + 1, n)[..., ::-1], -1)[..., ::-1]
    window, kind = rng.integers(1, n // 2 + 2, (b, h, 1)), (np.arange(b * h).reshape(b, h, 1) + rng.integers(3)) % 3
    below = np.choose(kind, [ends, keys + window, rng.integers(keys + (keys % 7 > 0), n + 1, shape)]).clip(0, m)
    above = np.choose(kind, [starts, keys - window, rng.integers(0, keys + 1, shape)]).clip(0, m)
    until = np.where(kind == 2, rng.integers(below, m + 1), np.minimum(below + window, m))
    columns = [below, until, rng.integers(0, above + 1) * (kind == 2), above]
    return np.stack([below, above] if count == 2 and not arguments["causal"] else columns[:count], -1)


def _hidden(indices: np.ndarray, m: int, causal: bool) -> np.ndarray:
    bounds, rows = np.moveaxis(indices, -1, 0)[:, :, :, None], np.arange(m, dtype=np.int32)[:, None]
    hidden = rows >= bounds[0]
    if len(bounds) == 2 and not causal:
        hidden |= rows < bounds[1]
    elif len(bounds) > 1:
        hidden &= rows < bounds[1]
    if len(bounds) == 4:
        hidden |= (rows >= bounds[2]) & (rows < bounds[3])
    return hidden


def _within(q: Value, k: Value, v: Value, indices: Value, causal: bool, dropout: float) -> Attention:
    hidden = _hidden(indices.array, q.shape[1], causal)
    by_head = hidden if hidden.shape[1] == 1 else hidden.repeat(q.shape[2] // hidden.shape[1], 1)
    return _attention(q, k, v, causal, None, by_head, dropout)


def _ranged(
    b: Any, m: Any, n: Any, h: Any, g: Any, d: int, role: Role = Role.CORNER, count: int = 0, **more: Any
) -> Form:
    """Unless it is given, the count of bounds changes with the sizes, and so does whether the heads share them."""
    turn = 0 if count else n + g + d // 64
    count = count or ((1, 2) if more.get("causal") else (2, 4))[turn % 2]
    form = _plain(b, m, n, h, g, d, role, **more)
    indices = {"startend_row_indices": f"{b} {h if turn % 3 < 2 else 1} {n} {count}"}
    return Form({**form.shapes, **indices}, form.attrs, role, form.absent)


_RANGED = _family(
    _ranged_shapes,
    _apart,
    [
        _ranged(2, "n", "n", 2, 2, 64, Role.MAIN, 2),
        _ranged(2, "n", "n", 1, 2, 64, Role.VARIANT, 1, causal=True),
        _ranged(2, "n", "n", 1, 1, 128, Role.VARIANT, 4, causal=False),
        _ranged("b", 9, 9, "h", 1, 80, Role.VARIANT, 2),
    ],
    lambda: chosen_calls(_ranged, square=True, masks=False),
)
_RANGES = Bookkeeping(_ranged_shapes, _ranges, lambda rows, _: "holds a negative row" if (rows < 0).any() else None)


@kernel(_RANGED, ["float32"], OUTPUTS, startend_row_indices=("int32", _RANGES), **FLASH)
def flashmask_attention(
    q: Value,
    k: Value,
    v: Value,
    startend_row_indices: Value,
    fixed_seed_offset: Value | None,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    is_test: bool = False,
    rng_name: str = "",
) -> Any:
    """flash_attn in which each key is hidden from ranges of queries, by indices of [b, 1 or key heads, n, bounds].

    With `causal`, the bounds (s) hide the rows from s on, and (s, e) those from s to before e. Without it, (s, e) hide
    the rows from s on and those before e, and (s, e, s2, e2) hide two ranges.
    Read in PHI's GPU kernel and its documentation; it was not run. PyTorch's CPU kernels were run, with a dense mask.
    """
    return _forward(_within(q, k, v, startend_row_indices, causal, dropout * (not is_test)))


@gradient(flashmask_attention, "dq dk dv")
def flashmask_attention_grad(
    q: Value,
    k: Value,
    v: Value,
    startend_row_indices: Value,
    out: Value,
    softmax_lse: Value,
    seed_offset: Value,
    dout: Value,
    dropout: float,
    causal: bool,
) -> Any:
    """flash_attn_grad under the same ranges. Read in PHI's GPU kernel, not run; PyTorch's autograd was run."""
    return _backward(_within(q, k, v, startend_row_indices, causal, dropout), out, dout)
