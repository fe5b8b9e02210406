"""Attention on sequences of several lengths: end to end with no padding, or padded with their lengths beside them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..language import *
from . import attention
from .attention import SWAP, flash_form, operations, pairs_seen, require_heads, require_mask, times
from .telling_keys import Bookkeeping, arrange_keys, arrange_mask, near_edges, shared_out

#: What one more sequence costs the reference, in elements.
A_SEQUENCE = 1000
# A key past a sequence's end is of no favoured class, so its value must be large to show.
_PADDING = 64


def _shapes(q: Any, k: Any, cu_seqlens_q: Any, max_seqlen_q: Any, max_seqlen_k: Any, **rest: Any) -> Any:
    if q.ndim != 3 or k.ndim != 3 or q.shape[2] != k.shape[2]:
        raise InvalidArgument(f"q {list(q.shape)} and k {list(k.shape)} must be [tokens, heads, d], with one d")
    if cu_seqlens_q.ndim != 1 or cu_seqlens_q.size < 2:
        raise InvalidArgument(f"cu_seqlens_q has shape {list(cu_seqlens_q.shape)}, not [sequences + 1]")
    batch, heads = cu_seqlens_q.size - 1, q.shape[1]
    for name, tokens, most in (("q", len(q), max_seqlen_q), ("k", len(k), max_seqlen_k)):
        if most is None or most % 1 or tokens > batch * most:
            raise InvalidArgument(f"{batch} sequences of max_seqlen_{name} = {most} cannot hold {tokens} tokens")
    require_heads(heads, *k.shape[1:])
    require_mask("attn_mask", rest.get("attn_mask"), batch, heads, int(max_seqlen_q), int(max_seqlen_k))
    saved = attention.saved_shapes(batch, heads, int(max_seqlen_q), rest["dropout"], rest.get("return_softmax", False))
    return {"v": k.shape, "cu_seqlens_k": cu_seqlens_q.shape, "out": q.shape, **saved}


def _offsets(side: str) -> Bookkeeping:
    def make(rng: np.random.Generator, size: int, given: Mapping[str, Any]) -> np.ndarray:
        lengths = shared_out(rng, len(given[side]), size - 1, int(given[f"max_seqlen_{side}"]))
        if side == "k":
            queries = np.diff(given["cu_seqlens_q"])
            order = np.argsort(queries)
            alike = (len(given["q"]), given["max_seqlen_q"]) == (len(given["k"]), given["max_seqlen_k"])
            # The longest meet. At times one sequence has queries and no keys, and another keys and no queries.
            order[:2] = rng.permutation(order[:2]) if size > 4 else order[:2]
            lengths[order] = np.sort(lengths)
            lengths = queries if alike else lengths
        return np.concatenate([[0], lengths.cumsum()])

    def fault(ends: np.ndarray, given: Mapping[str, Any]) -> str | None:
        tokens, most, lengths = len(given[side]), given[f"max_seqlen_{side}"], np.diff(ends)
        right = ends[0] == 0 and ends[-1] == tokens and 0 <= lengths.min() <= lengths.max() <= most
        return None if right else f"must rise from 0 to {tokens}, by at most max_seqlen_{side} = {most} a step"

    return Bookkeeping(_shapes, make, fault)


def _sequences(x: Any, ends: np.ndarray) -> list[Any]:
    """Each as [1, heads, length, d]."""
    return [x[None, start:end].transpose(SWAP) for start, end in pairwise(ends)]


def _end_to_end(parts: Any) -> Value:
    return joined(lambda arrays: np.concatenate(arrays, 2)[0].swapaxes(0, 1), parts)


def _arrange(rng: Any, q: Any, k: Any, v: Any, cu_seqlens_q: Any, cu_seqlens_k: Any, **given: Any) -> None:
    ups = _sequences(given["dout"], cu_seqlens_q) if "dout" in given else [None] * (cu_seqlens_q.size - 1)
    parts = zip(_sequences(q, cu_seqlens_q), *(_sequences(each, cu_seqlens_k) for each in (k, v)), ups, strict=True)
    for turn, (*three, up) in enumerate(parts):
        arrange_keys(rng, *three, given["scale"], given["causal"], given["dropout"] * (not given["is_test"]), up, turn)  # type: ignore
    arrange_mask(rng, given["attn_mask"])


def _cost(q: Any, cu_seqlens_q: Any, cu_seqlens_k: Any, causal: bool, backward: bool) -> tuple[None, int]:
    m, n = (np.diff(each).astype(np.int64) for each in (cu_seqlens_q, cu_seqlens_k))
    return None, operations(int(pairs_seen(m, n, causal).sum()), q.shape[1], q.shape[2], backward)


def _form(
    b: Any, m: Any, n: Any, h: Any, g: int, d: int, role: Role = Role.CORNER, mask: str = "", **more: Any
) -> Form:
    """m and n are the longest. A batch of one gets an empty sequence too, and a batch of two that and a third."""
    count, tokens = 2 * b if b in (1, 2) else b, (times(each, b) for each in (m, n))
    shapes = {"q": f"{next(tokens)} {times(h, g)} {d}", "k": f"{next(tokens)} {h} {d}", "cu_seqlens_q": f"{count + 1}"}
    mask = mask and f"{count} {mask.partition(' ')[2]}"
    scale: dict[str, Any] = {"scale": round(d**-0.5, 3) if d % 3 and d != 80 else 0.3}
    return flash_form(shapes | {"max_seqlen_q": f"{m}", "max_seqlen_k": f"{n}"}, role, mask, **scale | more)


_MANY = {"q": "2*b h 128", "k": "2*b h 128", "cu_seqlens_q": "b", "max_seqlen_q": "9", "max_seqlen_k": "7"}
_UNPADDED = Family(
    _shapes,
    _form(2, "m", "n", 2, 2, 64, Role.MAIN),
    _form(2, "m", "n", 1, 2, 64, Role.VARIANT, "2 1 m n"),
    flash_form(_MANY, Role.VARIANT, scale=0.125),
    _form(2, 5, 7, 2, 3, 16, mask="2 6 5 7"),
    work=lambda q, max_seqlen_k, cu_seqlens_q: int(len(q) * q.shape[1] * max_seqlen_k) + A_SEQUENCE * cu_seqlens_q.size,
    chosen=lambda: attention.chosen_calls(_form, square=False),
    arrange=_arrange,
    draws=attention.is_drawn,
    cost=_cost,
)
_OFFSETS = {f"cu_seqlens_{side}": ("int32", _offsets(side)) for side in "qk"}


def _parts(q: Value, k: Value, v: Value, cu_q: Value, cu_k: Value, mask: Value | None, *attrs: Any) -> list[Attention]:
    (scale, causal, dropout), found = attrs, []
    sequences = _sequences(q, cu_q.array), _sequences(k, cu_k.array), _sequences(v, cu_k.array)
    for at, (queries, keys, values) in enumerate(zip(*sequences, strict=True)):
        corner = None if mask is None else mask[at : at + 1, :, : queries.shape[2], : keys.shape[2]]
        found.append(Attention(queries, keys, values, scale, causal, corner, None, dropout))
    return found


@kernel(_UNPADDED, ["float32"], attention.OUTPUTS, scale=tries(0.125), **_OFFSETS, **attention.FLASH)
def flash_attn_unpadded(
    q: Value,
    k: Value,
    v: Value,
    cu_seqlens_q: Value,
    cu_seqlens_k: Value,
    fixed_seed_offset: Value | None,
    attn_mask: Value | None,
    max_seqlen_q: Scalar,
    max_seqlen_k: Scalar,
    scale: float,
    dropout: float = 0.0,
    causal: bool = False,
    return_softmax: bool = False,
    is_test: bool = False,
    rng_name: str = "",
) -> Any:
    """flash_attn with `scale`, on sequences that lie end to end in q, k and v of [tokens, heads, d].

    Sequence i has the tokens from cu_seqlens[i] to cu_seqlens[i + 1], which may be none, and at most max_seqlen.
    It takes the first rows and columns of attn_mask[i], and nothing of another sequence may reach it, not even a NaN.
    Read in PHI's GPU kernel and its FlashAttention 2, neither of which was run. PyTorch's CPU kernels were run.
    """
    parts = _parts(q, k, v, cu_seqlens_q, cu_seqlens_k, attn_mask, scale, causal, dropout * (not is_test))
    return attention.flash_results(
        parts, int(max_seqlen_q), lambda out: _sequences(out, cu_seqlens_q.array), _end_to_end
    )


@gradient(flash_attn_unpadded, "dq dk dv")
def flash_attn_unpadded_grad(
    q: Value,
    k: Value,
    v: Value,
    cu_seqlens_q: Value,
    cu_seqlens_k: Value,
    out: Value,
    softmax_lse: Value,
    seed_offset: Value,
    attn_mask: Value | None,
    dout: Value,
    max_seqlen_q: Scalar,
    max_seqlen_k: Scalar,
    scale: float,
    dropout: float,
    causal: bool,
) -> Any:
    """flash_attn_grad of each sequence. Keys with no query get zeros. Read in PHI's GPU kernel; run in PyTorch."""
    parts = _parts(q, k, v, cu_seqlens_q, cu_seqlens_k, attn_mask, scale, causal, dropout)
    each = zip(parts, _sequences(dout, cu_seqlens_q.array), _sequences(out, cu_seqlens_q.array), strict=True)
    return [_end_to_end(found) for found in zip(*(part.backward(*rest) for part, *rest in each), strict=True)]


def require_lengths(name: str, lengths: Any, batch: int) -> None:
    if lengths is not None and lengths.shape not in ((batch,), (batch, 1)):
        raise InvalidArgument(f"{name} has shape {list(lengths.shape)}, not [{batch}] or [{batch}, 1]")


def _padded_shapes(query: Any, key: Any, value: Any, seq_lens: Any, mask: Any, pre_cache_length: int, **_: Any) -> Any:
    if {query.ndim, key.ndim} != {4} or query.shape[::3] != key.shape[::3] or value.shape[:-1] != key.shape[:3]:
        shapes = ", ".join(str(list(each.shape)) for each in (query, key, value))
        raise InvalidArgument(f"{shapes} are not [b, heads, m, d], [b, key heads, n, d] and [b, key heads, n, e]")
    (batch, heads, m, size), n = query.shape, key.shape[2]
    require_heads(heads, key.shape[1], size)
    require_lengths("seq_lens", seq_lens, batch)
    if mask is not None and mask.shape not in ((batch, 1, m, n), (batch, heads, m, n)):
        raise InvalidArgument(f"mask has shape {list(mask.shape)}, not [{batch}, 1 or {heads}, {m}, {n}]")
    if not 0 <= pre_cache_length <= n:
        raise InvalidArgument(f"pre_cache_length is {pre_cache_length}, outside 0 to the {n} keys")
    return {"kv_seq_lens": seq_lens.shape, "output": (batch, heads, m, value.shape[3])}


def _lengths(name: str) -> Bookkeeping:
    def most(given: Mapping[str, Any]) -> int:
        return given[name].shape[2] - given["pre_cache_length"] * (name == "key")

    def make(rng: np.random.Generator, size: int, given: Mapping[str, Any]) -> np.ndarray:
        lengths = near_edges(rng, min(1, most(given)), most(given), size)
        lengths[2:][rng.random(max(size - 2, 0)) < 0.4] = 0
        return lengths

    def fault(lengths: np.ndarray, given: Mapping[str, Any]) -> str | None:
        return f"must be from 0 to {most(given)}" if ((lengths < 0) | (lengths > most(given))).any() else None

    return Bookkeeping(_padded_shapes, make, fault)


def _counts(seq_lens: np.ndarray, kv_seq_lens: np.ndarray, pre_cache_length: int) -> list[tuple[int, int]]:
    return list(zip(seq_lens.ravel().tolist(), (kv_seq_lens.ravel() + pre_cache_length).tolist(), strict=True))


def _arrange_padded(rng: Any, query: Any, key: Any, value: Any, scale: float, causal: bool, **given: Any) -> None:
    for at, (m, n) in enumerate(_counts(given["seq_lens"], given["kv_seq_lens"], given["pre_cache_length"])):
        arrange_keys(rng, query[at, None, :, :m], key[at, None, :, :n], value[at, None, :, :n], scale, causal, turn=at)
        value[at, :, n:] *= _PADDING
    arrange_mask(rng, given["mask"])


def _padded_cost(query: Any, value: Any, seq_lens: Any, kv_seq_lens: Any, causal: bool, pre_cache_length: int) -> Any:
    counts, (_, heads, _, size) = _counts(seq_lens, kv_seq_lens, pre_cache_length), query.shape
    rows, sizes = sum(m * heads + n * value.shape[1] for m, n in counts), size + value.shape[3]
    return rows * sizes * query.itemsize, 2 * heads * sizes * sum(int(pairs_seen(m, n, causal)) for m, n in counts)


def _padded(
    b: Any, m: Any, n: Any, h: Any, g: int, d: int, role: Role = Role.CORNER, mask: str = "", **more: Any
) -> Form:
    """A batch of two gets a third sequence, which may be empty."""
    b, width = 3 if b == 2 else b, more.pop("width", d)
    shapes = {"query": f"{b} {times(h, g)} {m} {d}", "key": f"{b} {h} {n} {d}", "value": f"{b} {h} {n} {width}"}
    shapes |= {"seq_lens": f"{b}" + " 1" * (d == 128)} | ({"mask": f"{b} {mask.split()[1]} {m} {n}"} if mask else {})
    return Form(shapes, {"scale": 0.3 if d == 80 else round(d**-0.5, 3)} | more, role, ("mask",) * (not mask))


def _chosen_padded() -> Iterator[Form]:
    for form in attention.chosen_calls(_padded, square=False):
        yield replace(form, attrs={name: each for name, each in form.attrs.items() if name in ("scale", "causal")})
    yield from (_padded(2, 70, 577, 2, 2, 64, pre_cache_length=pre, mask="2 1 70 577") for pre in (1, 64, 300))
    yield from (
        _padded(2, 129, 129, 2, 1, d, width=width, causal=True)
        for d, width in [(192, 128), (64, 128), (32, 8), (320, 288)]
    )


_PADDED = Family(
    _padded_shapes,
    _padded(2, "m", "n", 1, 2, 64, Role.MAIN),
    _padded(2, "m", "n", 2, 1, 32, Role.VARIANT, "2 1 m n", width=48),
    _padded("b", 9, 11, "h", 2, 128, Role.VARIANT),
    work=lambda query, key: query.size // query.shape[3] * key.shape[2] + A_SEQUENCE * len(query),
    chosen=_chosen_padded,
    arrange=_arrange_padded,
    cost=_padded_cost,
)
_LENGTHS = {"seq_lens": ("int32", _lengths("query")), "kv_seq_lens": ("int32", _lengths("key"))}


@kernel(_PADDED, ["float32"], "output", scale=tries(0.125), pre_cache_length=tries(2), **_LENGTHS)  # type: ignore
def variable_length_memory_efficient_attention(
    query: Value,
    key: Value,
    value: Value,
    seq_lens: Value,
    kv_seq_lens: Value,
    mask: Value | None,
    scale: float,
    causal: bool = False,
    pre_cache_length: int = 0,
) -> Value:
    """softmax(scale·query·keyᵀ + mask)·value, on [b, heads, length, size]. value's size may differ from the others'.

    Sequence i has its first seq_lens[i] queries and kv_seq_lens[i] + pre_cache_length keys. The padding must not reach
    the output, whose own padding is unspecified. `causal`, key heads and a query with no key are as in flash_attn.
    Read in PHI's CUTLASS kernel, which was not run. PyTorch's CPU kernels were run.
    """
    rows = [unspecified((0, *query.shape[1:3], value.shape[3]))]
    for at, (m, n) in enumerate(_counts(seq_lens.array, kv_seq_lens.array, pre_cache_length)):
        parts = query[at, None, :, :m], key[at, None, :, :n], value[at, None, :, :n]
        out = Attention(*parts, scale, causal, None if mask is None else mask[at, None, :, :m, :n]).forward().out
        rest = unspecified((*out.shape[:2], query.shape[2] - m, out.shape[3]))
        rows.append(joined(lambda arrays: np.concatenate(arrays, 2), [out, rest]))
    return joined(np.concatenate, rows)
