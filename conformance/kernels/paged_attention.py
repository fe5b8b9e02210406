"""Prompts and steps of decoding in one batch, with a cache of blocks that a table gives to each sequence."""

from collections.abc import Callable, Iterator, Mapping
from itertools import cycle
from typing import Any

import numpy as np

from ..language import *
from .attention import GROUPS, HEAD_SIZES, HEADS, LENGTHS, MODEL_SIZES, SWAP, operations
from .decoding import QUANTISED, TREE, arrange_step, biased, query_heads, refuse, require_step_mask, rotated
from .ragged_attention import A_SEQUENCE, require_lengths
from .telling_keys import Bookkeeping, arrange_keys, arrange_mask, arrange_values, near_edges, shared_out

Given = Mapping[str, Any]
_SCALES = tuple(f"cache_{side}_{way}_scales" for way in ("quant", "dequant") for side in "kv")
_REFUSED = ("pre_key_cache", "pre_value_cache", *_SCALES, "qkv_out_scale", "out_shift", "out_smooth")
_LONGEST = ("max_enc_len_this_time", "max_dec_len_this_time")
# The roundings of an angle that a kernel computes in float32 from rope_theta, most of them in its power.
_ANGLE_ROUNDINGS = 32


def _shapes(qkv: Any, key_cache: Any, seq_lens_encoder: Any, block_tables: Any, **given: Any) -> Any:
    refuse(_REFUSED, given)
    if key_cache.ndim != 4 or not 0 < key_cache.shape[2] == given["block_size"]:
        raise InvalidArgument(f"key_cache has shape {list(key_cache.shape)}, not [blocks, key heads, block_size, d]")
    if block_tables.ndim != 2 or given["max_seq_len"] is None:
        raise InvalidArgument(f"block_tables has shape {list(block_tables.shape)}, not [sequences, blocks of each]")
    batch, size, mask, rope = len(block_tables), key_cache.shape[3], given["mask"], given["rope_emb"]
    heads, width = query_heads("qkv", qkv, key_cache.shape[1], size), size if given["use_neox_style"] else size // 2
    require_lengths("seq_lens_encoder", seq_lens_encoder, batch)
    require_step_mask("tgt_mask", given["tgt_mask"], batch, heads)
    if mask is not None and mask.shape not in [(batch, each, *mask.shape[-1:] * 2) for each in (1, heads)]:
        raise InvalidArgument(f"mask has shape {list(mask.shape)}, not [{batch}, 1 or {heads}, length, length]")
    if rope is not None and (*rope.shape[:2], *rope.shape[3:]) != (2, 1, 1, width):
        raise InvalidArgument(f"rope_emb has shape {list(rope.shape)}, not [2, 1, positions, 1, {width}]")
    if len(qkv) > batch * _room({"key_cache": key_cache, "block_tables": block_tables, **given}, "mask"):
        raise InvalidArgument(f"{len(qkv)} tokens do not fit in {batch} sequences")
    return {
        **dict.fromkeys(("value_cache", "key_cache_out", "value_cache_out"), key_cache.shape),
        **dict.fromkeys(("seq_lens_decoder", "seq_lens_this_time"), seq_lens_encoder.shape),
        **dict.fromkeys(("cu_seqlens_q", "cu_seqlens_k"), (batch + 1,)),
        **dict.fromkeys(_LONGEST, (1,)),
        **{"padding_offsets": qkv.shape[:1], "cum_offsets": (batch,), "qkv_bias": qkv.shape[1:]},
        **{"fmha_out": (len(qkv), heads * size), "qkv_out": qkv.shape},
    }


def _room(given: Given, mask: str) -> int:
    """The most keys of a sequence, for a prompt under `mask` and for a step under `tgt_mask`."""
    limits = [given["max_seq_len"], given["block_tables"].shape[1] * given["key_cache"].shape[2]]
    return min(
        limits + [given[name].shape[axis] for name, axis in ((mask, 3), ("rope_emb", 2)) if given[name] is not None]
    )


def _prompts(rng: np.random.Generator, batch: int, given: Given) -> np.ndarray:
    """With few tokens all sequences decode. With more, as many as can still do, and one of four or more is idle."""
    tokens, most = len(given["qkv"]), _room(given, "mask")
    if tokens <= batch:
        return np.zeros(batch, np.int64)
    steps = (batch - 1) // 2
    prompts = batch - steps - (batch > 3)
    while prompts * most + steps < tokens:
        prompts, steps = prompts + 1, min(steps, batch - prompts - 1)
    return rng.permutation(np.pad(shared_out(rng, tokens - steps, prompts, most, 1), (0, batch - prompts)))


def _cached(rng: np.random.Generator, batch: int, given: Given) -> np.ndarray:
    prompts, lengths = given["seq_lens_encoder"].ravel(), np.zeros(batch, np.int64)
    steps = rng.permutation(np.flatnonzero(prompts == 0))[: max(len(given["qkv"]) - prompts.sum(), 0)]
    lengths[steps] = near_edges(rng, 1, _room(given, "tgt_mask") - 1, len(steps))
    return lengths


def _cached_fault(cached: np.ndarray, given: Given) -> str | None:
    if ((cached < 0) | (cached >= max(_room(given, "tgt_mask"), 1))).any():
        return f"must be from 0 to {_room(given, 'tgt_mask') - 1}"
    if (cached.astype(bool) & given["seq_lens_encoder"].astype(bool)).any():
        return "must be 0 for a sequence that has a prompt"
    tokens = _new(given).sum()
    return None if tokens == len(given["qkv"]) else f"and seq_lens_encoder make {tokens} tokens, not qkv's rows"


def _plain(each: Any) -> np.ndarray:
    return (each.array if isinstance(each, Value) else each).ravel().astype(np.int64)


def _new(given: Given) -> np.ndarray:
    return _plain(given["seq_lens_encoder"]) + (_plain(given["seq_lens_decoder"]) > 0)


def _starts(given: Given) -> np.ndarray:
    return np.concatenate([[0], _new(given).cumsum()])


def _padding(given: Given) -> np.ndarray:
    return np.arange(len(given["block_tables"])) * given["max_seq_len"] - _starts(given)[:-1]


def _used(given: Given) -> np.ndarray:
    """Which entries of the table hold a key after this call."""
    firsts = np.arange(given["block_tables"].shape[1]) * given["key_cache"].shape[2]
    return firsts < (_new(given) + _plain(given["seq_lens_decoder"]))[:, None]


def _table(rng: np.random.Generator, size: int, given: Given) -> np.ndarray:
    used = _used(given)
    table = np.full(used.shape, -1)
    table[used] = np.resize(rng.permutation(len(given["key_cache"])), used.sum())
    return table


def _table_fault(table: np.ndarray, given: Given) -> str | None:
    """Sequences may share the blocks of a common prefix, which nobody writes."""
    used, blocks = _used(given), len(given["key_cache"])
    if ((table < 0) | (table >= blocks))[used].any():
        return f"must give each sequence enough of the {blocks} blocks"
    written = used & (np.arange(table.shape[1]) >= (_plain(given["seq_lens_decoder"]) // given["block_size"])[:, None])
    return (
        "gives a block that is written to two places" if (np.bincount(table[used])[table[written]] > 1).any() else None
    )


def _follows(words: str, right: Callable[[Given], Any]) -> tuple[str, Bookkeeping]:
    def make(_: Any, size: int, given: Given) -> np.ndarray:
        return np.resize(right(given), size)

    def fault(array: np.ndarray, given: Given) -> str | None:
        return None if np.array_equal(array.ravel(), np.ravel(right(given))) else f"must be {words}"

    return "int32", Bookkeeping(_shapes, make, fault)


def _angles(positions: np.ndarray, size: int, theta: float) -> np.ndarray:
    return positions[:, None] * theta ** (-np.arange(0, size, 2) / size)


def _rope(_: Any, __: int, given: Given) -> np.ndarray:
    angles = _angles(np.arange(given["rope_emb"].shape[2]), given["key_cache"].shape[3], given["rope_theta"])
    return np.tile([np.cos(angles), np.sin(angles)], 1 + given["use_neox_style"])


def _sequences(given: Given) -> Iterator[tuple[int, slice, int, tuple[np.ndarray, slice, np.ndarray]]]:
    """Of each that is not idle: its place, its tokens, the count of its cached keys, and the index of all its keys."""
    starts, size = _starts(given), given["key_cache"].shape[2]
    table = _plain(given["block_tables"]).reshape(given["block_tables"].shape)
    for at, cached in enumerate(_plain(given["seq_lens_decoder"]).tolist()):
        if new := starts[at + 1] - starts[at]:
            block, slot = np.divmod(np.arange(cached + new), size)
            yield at, slice(starts[at], starts[at + 1]), cached, (table[at, block], slice(None), slot)


def _arrange(rng: Any, **given: Any) -> None:
    qkv, values, (key_heads, size) = given["qkv"], given["value_cache"], given["key_cache"].shape[1::2]
    heads = qkv.reshape(1, len(qkv), qkv.shape[1] // size, size).transpose(SWAP)
    arrange_step(qkv[:0], given["key_cache"], given["qkv_bias"], key_heads * size, len(qkv))
    for at, tokens, cached, index in _sequences(given):
        if cached:
            arrange_step(qkv[tokens], qkv[:0], None, 0, 1)
            arrange_values((old := values[index])[None].transpose(SWAP), cached, turn=at)
            values[index] = old
        else:
            q, k, v = np.split(heads[:, :, tokens], [-2 * key_heads, -key_heads], 1)
            arrange_keys(rng, q, k, v, size**-0.5, given["mask"] is None, turn=at)
    for name in ("mask", "tgt_mask"):
        arrange_mask(rng, given[name])


def _cost(**given: Any) -> tuple[int, int]:
    qkv, (key_heads, size), new = given["qkv"], given["key_cache"].shape[1::2], _new(given)
    heads, cached = qkv.shape[1] // size - 2 * key_heads, _plain(given["seq_lens_decoder"])
    pairs = new * cached + (new * (new + 1) // 2 if given["mask"] is None else new * new)
    elements = qkv.size + (len(qkv) * heads + 2 * int((cached + new).sum()) * key_heads) * size
    return elements * qkv.itemsize, operations(int(pairs.sum()), heads, size, False)


def _form(b: int, tokens: Any, n: int, block: int, h: int, g: int, d: int, extras: str = "", **attrs: Any) -> Form:
    """A sequence has at most n keys. The optional inputs are the `extras`."""
    width, role, neox = -(-n // block), attrs.pop("role", Role.CORNER), attrs.setdefault("use_neox_style", False)
    shapes = {"qkv": f"{tokens} {(g + 2) * h * d}", "key_cache": f"{b * width + (n > 64)} {h} {block} {d}"}
    shapes |= {"seq_lens_encoder": f"{b}" + " 1" * (d == 128), "block_tables": f"{b} {width}"}
    shapes |= {"max_seq_len": f"{n}", "block_size": f"{block}"}
    optional = {"rope_emb": f"2 1 {n} 1 {d if neox else d // 2}", "qkv_bias": f"{(g + 2) * h * d}"}
    optional |= {"mask": f"{b} 1 {n} {n}", "tgt_mask": f"{b} {h * g if d == 128 else 1} 1 {n}"}
    optional |= dict.fromkeys(_LONGEST, "1")
    shapes |= {name: optional[name] for name in extras.split()}
    return Form(shapes, attrs, role, (*_REFUSED, *(name for name in optional if name not in shapes)))


def _chosen() -> Iterator[Form]:
    heads, blocks = cycle((*HEADS, (1, 4), (2, 8))), cycle((32, 64, 128, 64, 64, 32, 128))
    for n, d, (h, g), block in zip(LENGTHS, cycle(HEAD_SIZES), heads, blocks):
        b = 4 if n < 600 else 1
        # Enough key heads for each key to have its turn in one of them.
        yield _form(b, b, n, block, max(h, round(n / 8 / d)) if n < 5000 else 1, g, d)
        if n < 2000:
            yield _form(b, n + (n // 2 + 1) * (b > 1), n, block, h, min(g, 2), d, " ".join(_LONGEST * (n % 2)))
    yield _form(1, 1, 8192, 64, 8, 1, 128)
    extras = ("rope_emb", ""), ("qkv_bias", ""), (False, True)
    for d, g, n, block, h, prompts, neox, rope, bias, masked in in_pairs(
        MODEL_SIZES, (*GROUPS, 12), (70, 330), (16, 64, 128), (1, 2), (False, True), (False, True), *extras
    ):
        given = f"{rope} {bias} " + ("mask" if prompts else "tgt_mask") * masked
        yield _form(3, 3 + n * prompts, n, block, h, g, d, given, use_neox_style=neox)
    yield from (_form(1, n, n, 64, 1, 1, d) for n, d in [(2048, 256), (4097, 128), (8192, 64)])
    for d, neox in zip((*HEAD_SIZES, 32, 96), cycle((False, True, True, False))):
        yield _form(5, 5, 577, 64, 2, 2, d, "rope_emb qkv_bias tgt_mask", use_neox_style=neox, rope_theta=500_000.0)
        yield _form(4, 200, 129, 32, 1, 2, d, "rope_emb mask", use_neox_style=not neox)
    # Positions that float16 or 16 bits do not hold, and masks longer than a partition of the keys.
    for d, neox in [(128, False), (64, True)]:
        yield _form(2, 2, 4100, 64, 1, 4, d, "rope_emb tgt_mask", use_neox_style=neox)
    yield _form(1, 1, 65_540, 128, 1, 1, 32, "rope_emb", use_neox_style=True)
    yield _form(1, 2100, 2100, 64, 1, 1, 32, "rope_emb mask")
    yield _form(300, 290, 40, 32, 1, 1, 32, "tgt_mask")
    yield _form(260, 262, 2, 32, 1, 1, 32, "mask")
    yield _form(1, 300, 300, 64, 1, 1, 64, "mask")
    yield _form(2, 2, 8, 32, 1, 260, 128, "tgt_mask")
    yield _form(260, 9, 4, 4, 1, 1, 128)
    # Many blocks to a sequence, and many slots to a block.
    yield from (_form(2, 2, 4200, block, 4, 1, 64) for block in (16, 512))
    yield from (_form(2, 9, 8, 32, h, g, 32) for h, g in [(300, 1), (1, 300)])


_PAGED = Family(
    _shapes,
    _form(4, "t", 64, 32, 2, 2, 64, "rope_emb qkv_bias tgt_mask", role=Role.MAIN),
    _form(3, "t", 64, 64, 1, 2, 128, "rope_emb qkv_bias", role=Role.VARIANT, use_neox_style=True),
    _form(2, 3, 32, 32, 1, 1, 32),
    work=lambda block_tables: A_SEQUENCE * len(block_tables),
    chosen=_chosen,
    arrange=_arrange,
    cost=_cost,
)
_BOOKS: dict[str, Any] = {
    "seq_lens_encoder": (
        "int32",
        Bookkeeping(
            _shapes,
            _prompts,
            lambda each, given: (
                f"must be from 0 to {most}" if ((each < 0) | (each > (most := _room(given, "mask")))).any() else None
            ),
        ),
    ),
    "seq_lens_decoder": ("int32", Bookkeeping(_shapes, _cached, _cached_fault)),
    "seq_lens_this_time": _follows("the prompt's length, 1 for a step, and 0 for an idle sequence", _new),
    "padding_offsets": _follows("cum_offsets of each token's sequence", lambda g: _padding(g).repeat(_new(g).clip(0))),
    "cum_offsets": _follows("the padding before each sequence, were each max_seq_len long", _padding),
    **dict.fromkeys(("cu_seqlens_q", "cu_seqlens_k"), _follows("the running sum of seq_lens_this_time", _starts)),
    "block_tables": ("int32", Bookkeeping(_shapes, _table, _table_fault)),
    "rope_emb": ("float32", Bookkeeping(_shapes, _rope, lambda *_: None)),
    _LONGEST[0]: (*_follows("the most of seq_lens_encoder", lambda g: g["seq_lens_encoder"].max(initial=0)), UNREAD),
    _LONGEST[1]: (*_follows("the most of seq_lens_decoder", lambda g: g["seq_lens_decoder"].max(initial=0)), UNREAD),
    **dict.fromkeys(_REFUSED, UNREAD),
    **dict.fromkeys((*_SCALES, "qkv_out_scale"), ("float32", UNREAD)),
    **{f"{name}_out": updates(name) for name in ("qkv", "key_cache", "value_cache")},
    "dynamic_cachekv_quant": (INERT, tries(False)),
    "rope_theta": tries(500_000.0),
}


def _turned(x: Value, rope: Value | None, cached: int, neox: bool, theta: float) -> Value:
    """The q and k of one sequence's new tokens."""
    if rope is None:
        return x
    size = x.shape[2]
    table = rope[:, 0, cached : cached + x.shape[0]]
    if cached and not neox:
        angles = _angles(np.array([cached]), size, theta)[:, None]
        table = about([np.cos(angles), np.sin(angles)], _ANGLE_ROUNDINGS * 2.0**-24 * (angles + 1))
    table = table if neox else table[..., np.arange(size) // 2]
    return rotated(x, table[0], table[1], size // 2 if neox else 1)


@kernel(_PAGED, ["float32"], "fmha_out qkv_out key_cache_out value_cache_out", **_BOOKS, **QUANTISED)
def block_multihead_attention(
    qkv: Value,
    key_cache: Value,
    value_cache: Value,
    seq_lens_encoder: Value,
    seq_lens_decoder: Value,
    seq_lens_this_time: Value,
    padding_offsets: Value,
    cum_offsets: Value,
    cu_seqlens_q: Value,
    cu_seqlens_k: Value,
    block_tables: Value,
    pre_key_cache: Value | None,
    pre_value_cache: Value | None,
    rope_emb: Value | None,
    mask: Value | None,
    tgt_mask: Value | None,
    cache_k_quant_scales: Value | None,
    cache_v_quant_scales: Value | None,
    cache_k_dequant_scales: Value | None,
    cache_v_dequant_scales: Value | None,
    qkv_out_scale: Value | None,
    qkv_bias: Value | None,
    out_shift: Value | None,
    out_smooth: Value | None,
    max_enc_len_this_time: Value | None,
    max_dec_len_this_time: Value | None,
    max_seq_len: int,
    block_size: int,
    use_neox_style: bool = False,
    dynamic_cachekv_quant: bool = False,
    quant_round_type: int = 1,
    quant_max_bound: float = 127.0,
    quant_min_bound: float = -127.0,
    out_scale: float = -1.0,
    compute_dtype: str = "default",
    rope_theta: float = 10000.0,
) -> Any:
    """Each row of qkv + qkv_bias is a token's q, k and v. Key p of sequence i is in block_tables[i, p // block_size].

    A sequence has a prompt of seq_lens_encoder tokens, which is causal unless it has a `mask`; or one token that
    follows seq_lens_decoder cached ones, under tgt_mask; or none. The new k and v are cached. No other slot changes,
    and none that is unused may reach fmha_out. qkv_out is scratch. q and k first turn by rope_emb: neighbours
    together, or with neox the two halves, whose angles are equal. Without neox, a step takes its angles from
    rope_theta. A prefix cache and the quantised modes are refused.
    Read in PHI's GPU kernel and its tests, which were not run. The same steps were run with PyTorch's CPU kernels.
    """
    given = {"seq_lens_encoder": seq_lens_encoder, "seq_lens_decoder": seq_lens_decoder}
    sequences = list(_sequences(given | {"key_cache": key_cache, "block_tables": block_tables}))
    (key_heads, size), tokens = key_cache.shape[1::2], biased(qkv, qkv_bias, key_cache.shape[3])
    turned = [
        _turned(tokens[new, :-key_heads], rope_emb, old, use_neox_style, rope_theta) for _, new, old, _ in sequences
    ]

    def written(arrays: list[np.ndarray]) -> np.ndarray:
        cache = np.array(arrays[0])
        for (_, _, old, (block, _, slot)), new in zip(sequences, arrays[1:], strict=True):
            cache[block[old:], :, slot[old:]] = new
        return cache

    keys = joined(written, [key_cache, *(each[:, -key_heads:] for each in turned)])
    values = joined(written, [value_cache, *(tokens[new, -key_heads:] for _, new, _, _ in sequences)])
    rows = [unspecified((0, qkv.shape[1] - 2 * key_heads * size))]
    for (at, _, old, index), both in zip(sequences, turned, strict=True):
        q, k, v = (each[None].transpose(SWAP) for each in (both[:, :-key_heads], keys[index], values[index]))
        own = tgt_mask if old else mask
        own = None if own is None else own[at, None, :, : q.shape[2], : k.shape[2]]
        one = Attention(q, k, v, size**-0.5, not old and mask is None, own, stores=TREE if old else 1)
        rows.append(one.forward().out.transpose(SWAP).reshape((q.shape[2], -1)))
    return joined(np.concatenate, rows), unspecified(qkv.shape), keys, values
