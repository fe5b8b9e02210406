"""One step of decoding with a plain cache, and what it shares with the paged cache."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from ..language import *
from .attention import GROUPS, HEAD_SIZES, HEADS, LENGTHS, MODEL_SIZES, operations, require_heads
from .ragged_attention import A_SEQUENCE, require_lengths
from .telling_keys import SPREAD, Bookkeeping, arrange_mask, arrange_values, near_edges

#: Attributes that matter only to the quantised modes, which are refused.
QUANTISED: dict[str, Any] = {
    "compute_dtype": INERT,
    "out_scale": (INERT, tries(-1.0)),
    "quant_round_type": INERT,
    "quant_max_bound": (INERT, tries(127.0)),
    "quant_min_bound": (INERT, tries(-127.0)),
}
#: PHI's decoding kernels add their threads' partial sums in the kernel's dtype, in a tree.
TREE = 2.0
_REFUSED = ("cum_offsets", "beam_cache_offset", "qkv_out_scale", "out_shift", "out_smooth")


def refuse(names: Sequence[str], given: Mapping[str, Any]) -> None:
    for name in (name for name in names if given[name] is not None):
        raise InvalidArgument(f"{name} is not specified, and must be absent")
    if given["out_scale"] > 0:
        raise InvalidArgument("a quantised output is not specified, so out_scale must not be above 0")


def query_heads(name: str, qkv: Any, key_heads: int, size: int) -> int:
    if qkv.ndim != 2 or size < 1 or size % 8 or qkv.shape[1] % size:
        raise InvalidArgument(f"{name} {list(qkv.shape)} must be rows of whole heads of size {size}, a multiple of 8")
    require_heads(heads := qkv.shape[1] // size - 2 * key_heads, key_heads, size)
    return heads


def require_step_mask(name: str, mask: Any, batch: int, heads: int) -> None:
    if mask is not None and (mask.shape[:-1] not in ((batch, 1, 1), (batch, heads, 1)) or not mask.shape[-1]):
        raise InvalidArgument(f"{name} has shape {list(mask.shape)}, not [{batch}, 1 or {heads}, 1, keys]")


def kept(x: Value) -> Value:
    """A step that a kernel may round to its dtype. Unlike `stored`, it widens the bound only by that very rounding."""
    own = format_of(arithmetic().dtype)
    return either(x, stepped(lambda array: own.rounded(array).astype(np.float64), x))


def biased(qkv: Value, bias: Value | None, size: int) -> Value:
    """As [tokens, heads + 2·key heads, size]."""
    heads = qkv.shape[1] // size
    rows = qkv.reshape((qkv.shape[0], heads, size))
    return rows if bias is None else kept(rows + bias.reshape((heads, size)))


def rotated(x: Value, cosines: Value, sines: Value, half: int) -> Value:
    """Each element of the last axis turns with the one that is `half` away."""
    places = np.arange(x.shape[-1])
    first = places // half % 2 == 0
    other = x[..., np.where(first, places + half, places - half)] * sines
    return kept(x * cosines + where(first, -other, other))


def arrange_step(qkv: np.ndarray, keys: np.ndarray, bias: np.ndarray | None, values: int, tokens: int) -> None:
    """Scores stay small, and so does the bias of the last `values` columns, which each of so many tokens gets."""
    for each in (qkv, keys):
        each[...] = each.astype(np.float32) * SPREAD
    if bias is not None:
        bias[...] = bias.astype(np.float32) / 4
        bias.reshape(-1)[-values:] = bias.reshape(-1)[-values:].astype(np.float32) * min(16 / max(tokens, 1), 1)


def _shapes(x: Any, cache_kv: Any, bias: Any, src_mask: Any, sequence_lengths: Any, **given: Any) -> Any:
    refuse(_REFUSED, given)
    if cache_kv.ndim != 5 or cache_kv.shape[:2] != (2, *x.shape[:1]) or not cache_kv.shape[3]:
        raise InvalidArgument(f"cache_kv has shape {list(cache_kv.shape)}, not [2, x's rows, key heads, slots, d]")
    (_, batch, key_heads, slots, size), sections = cache_kv.shape, given["rotary_emb_dims"]
    heads = query_heads("x", x, key_heads, size)
    require_lengths("sequence_lengths", sequence_lengths, batch)
    require_step_mask("src_mask", src_mask, batch, heads)
    if sequence_lengths is None and (src_mask is None or src_mask.shape[3] > slots):
        raise InvalidArgument(f"without sequence_lengths, a src_mask of at most {slots} keys must give the length")
    if bias is not None and bias.size != x.shape[1]:
        raise InvalidArgument(f"bias has {bias.size} elements, not the {x.shape[1]} of a row of x")
    if sections not in (0, 1, 2) or (sections and given["rotary_tensor"] is None):
        raise InvalidArgument(f"rotary_emb_dims is {sections}; it must be 0, or 1 or 2 with a rotary_tensor")
    outputs = {"out": (batch, heads * size), "cache_kv_out": cache_kv.shape, "beam_cache_offset_out": None}
    return {"rotary_tensor": (2, batch, 1, 1, size), **outputs}


def _room(given: Mapping[str, Any]) -> int:
    return min(each.shape[3] for each in (given["cache_kv"], given["src_mask"]) if each is not None)


def _lengths(rng: np.random.Generator, size: int, given: Mapping[str, Any]) -> np.ndarray:
    lengths = near_edges(rng, 0, _room(given) - 1, size)
    # Of the others, a quarter are idle and a quarter at their first token.
    kinds = rng.integers(4, size=lengths[2:].shape)
    lengths[2:] = np.where(kinds < 2, kinds - 1, lengths[2:])
    return lengths


def _half(size: int, sections: int, neox: bool) -> int:
    return size // max(sections, 1) // 2 if neox else 1


def _angles(rng: np.random.Generator, _: int, given: Mapping[str, Any]) -> np.ndarray:
    """Cosines and then sines, the same for the two elements of a pair."""
    batch, size = given["cache_kv"].shape[1::3]
    half = _half(size, given["rotary_emb_dims"], given["use_neox_rotary_style"])
    angles = rng.uniform(-np.pi, np.pi, (batch, size // half // 2, 1, half)).repeat(2, 2)
    return np.stack([np.cos(angles), np.sin(angles)])


def _steps(batch: int, src_mask: Any, lengths: np.ndarray | None) -> np.ndarray:
    return np.full(batch, src_mask.shape[3] - 1) if lengths is None else lengths.ravel()


def _arrange(rng: Any, x: Any, cache_kv: Any, bias: Any, src_mask: Any, sequence_lengths: Any) -> None:
    arrange_step(x, cache_kv[0], bias, cache_kv.shape[2] * cache_kv.shape[4], 1)
    for at, step in enumerate(_steps(len(x), src_mask, sequence_lengths).clip(0).tolist()):
        arrange_values(cache_kv[1, at, None, :, :step], step, turn=at)
    arrange_mask(rng, src_mask)


def _cost(x: Any, cache_kv: Any, src_mask: Any, sequence_lengths: Any) -> tuple[int, int]:
    keys, (key_heads, size) = int((_steps(len(x), src_mask, sequence_lengths) + 1).clip(0).sum()), cache_kv.shape[2::2]
    heads = x.shape[1] // size - 2 * key_heads
    return (x.size + (len(x) * heads + 2 * keys * key_heads) * size) * x.itemsize, operations(keys, heads, size, False)


def _form(b: Any, n: Any, h: int, g: int, d: int, role: Role = Role.CORNER, without: str = "", **attrs: Any) -> Form:
    shapes = {"x": f"{b} {(g + 2) * h * d}", "cache_kv": f"2 {b} {h} {n} {d}", "bias": f"{g + 2} {h} {d}"}
    shapes |= {"src_mask": f"{b} {h * g if d == 128 else 1} 1 {n}", "sequence_lengths": f"{b}" + " 1" * (d == 128)}
    return Form(shapes | {"rotary_tensor": f"2 {b} 1 1 {d}"}, attrs, role, (*_REFUSED, *without.split()))


def _chosen() -> Iterator[Form]:
    plain = "bias src_mask rotary_tensor"
    for n, d, (h, g) in zip(LENGTHS, cycle(HEAD_SIZES), cycle((*HEADS, (1, 4), (2, 8)))):
        # Enough key heads for each key to have its turn in one of them.
        yield (
            _form(3 if n < 1000 else 1, n, max(h, round(n / 8 / d)), g, d, without=plain)
            if n < 5000
            else _form(1, n, 1, g, d, without=plain)
        )
    yield _form(1, 8192, 8, 1, 128, without=plain)
    left_out = ("bias", ""), ("src_mask", ""), ("rotary_tensor", "")
    for d, g, n, b, h, neox, *without in in_pairs(
        MODEL_SIZES, (*GROUPS, 12), (40, 150, 1100), (1, 3), (1, 2), (False, True), *left_out
    ):
        turns: Any = {} if "rotary_tensor" in without else {"rotary_emb_dims": 1, "use_neox_rotary_style": neox}
        yield _form(b, n, h, g, d, without=" ".join(without), **turns)
    for d, sections, neox in zip((*HEAD_SIZES, 32, 96, 192), cycle((1, 1, 2)), cycle((False, True))):
        yield _form(5, 577, 2, 2, d, rotary_emb_dims=sections, use_neox_rotary_style=neox)
        yield _form(2, 700, 1, 4, d, without="bias sequence_lengths rotary_tensor")
    # A mask longer than a partition of the keys.
    yield _form(2, 4100, 1, 4, 128, rotary_emb_dims=1)
    yield _form(2, 4100, 1, 2, 64, without="bias sequence_lengths rotary_tensor")
    yield from (_form(2, 5, h, g, 32, without=plain) for h, g in [(300, 1), (1, 300)])
    yield from (_form(1, 5, h, g, 128) for h, g in [(260, 1), (1, 260)])
    yield _form(260, 3, 1, 1, 32)
    yield _form(2, 5, 1, 1, 32, seq_len=300)


_STEP = Family(
    _shapes,
    _form(3, "n", 2, 2, 64, Role.MAIN),
    _form("b", "n", 1, 2, 128, Role.VARIANT),
    work=lambda x: A_SEQUENCE * len(x),
    chosen=_chosen,
    arrange=_arrange,
    cost=_cost,
)
_LENGTHS = Bookkeeping(
    _shapes, _lengths, lambda each, given: f"must be below {_room(given)}" if (each >= _room(given)).any() else None
)


@kernel(
    _STEP,
    ["float32"],
    "out cache_kv_out beam_cache_offset_out",
    sequence_lengths=("int32", _LENGTHS),
    rotary_tensor=("float32", Bookkeeping(_shapes, _angles, lambda *_: None)),
    cum_offsets=("int32", UNREAD),
    beam_cache_offset=("int32", UNREAD),
    qkv_out_scale=("float32", UNREAD),
    out_shift=UNREAD,
    out_smooth=UNREAD,
    seq_len=INERT,
    rotary_emb_dims=tries(1, 2),
    cache_kv_out=updates("cache_kv"),
    beam_cache_offset_out="int32",
    **QUANTISED,
)
def masked_multihead_attention(
    x: Value,
    cache_kv: Value,
    bias: Value | None,
    src_mask: Value | None,
    cum_offsets: Value | None,
    sequence_lengths: Value | None,
    rotary_tensor: Value | None,
    beam_cache_offset: Value | None,
    qkv_out_scale: Value | None,
    out_shift: Value | None,
    out_smooth: Value | None,
    seq_len: int = 1,
    rotary_emb_dims: int = 0,
    use_neox_rotary_style: bool = False,
    compute_dtype: str = "default",
    out_scale: float = -1.0,
    quant_round_type: int = 1,
    quant_max_bound: float = 127.0,
    quant_min_bound: float = -127.0,
) -> Any:
    """Each row of x + bias is a token's q, k and v. k and v go to slot t of the cache, and q attends to slots 0 to t.

    t is sequence_lengths[i], or else src_mask's last column. Where it is negative, the row of out is unspecified.
    No other slot changes, and none past t may reach out. The keys of a head lie as [d/x, slots, x], with x elements
    in 16 bytes. q and k first turn by rotary_tensor's cosines and sines: neighbours together, or with neox the two
    halves of each of `rotary_emb_dims` sections. Beams, cum_offsets and the quantised modes are refused.
    Read in PHI's GPU kernel, which was not run. The same steps were run with PyTorch's CPU kernels.
    """
    (_, batch, key_heads, slots, size), lanes = cache_kv.shape, 16 // cache_kv.array.itemsize
    qkv = biased(x, bias, size)
    turned, v = qkv[:, :-key_heads], qkv[:, -key_heads:]
    if rotary_emb_dims and rotary_tensor is not None:
        half = _half(size, rotary_emb_dims, use_neox_rotary_style)
        turned = rotated(turned, rotary_tensor[0, :, 0], rotary_tensor[1, :, 0], half)
    q, k = turned[:, :-key_heads], turned[:, -key_heads:]
    steps = _steps(batch, src_mask, None if sequence_lengths is None else sequence_lengths.array)
    live, woven = np.flatnonzero(steps >= 0), (batch, key_heads, size // lanes, slots, lanes)

    def written(arrays: list[np.ndarray]) -> np.ndarray:
        cache = np.array(arrays[0], order="C")
        cache[0].reshape(woven)[live, :, :, steps[live]] = arrays[1][live].reshape(len(live), *woven[1:3], lanes)
        cache[1, live, :, steps[live]] = arrays[2][live]
        return cache

    cache, rows = joined(written, [cache_kv, k, v]), [unspecified((0, q.shape[1] * size))]
    for at, step in enumerate(steps.tolist()):
        if step < 0:
            rows.append(unspecified((1, q.shape[1] * size)))
            continue
        keys = cache[0, at].reshape(woven[1:])[:, :, : step + 1].transpose((0, 2, 1, 3))
        keys, values = keys.reshape((1, key_heads, step + 1, size)), cache[1, at, None, :, : step + 1]
        mask = None if src_mask is None else src_mask[at, None, :, :, : step + 1]
        one = Attention(q[at, None, :, None], keys, values, size**-0.5, mask=mask, stores=TREE)
        rows.append(one.forward().out.reshape((1, -1)))
    return joined(np.concatenate, rows), cache, None
