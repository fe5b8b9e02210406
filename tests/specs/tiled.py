"""Flash attention as a GPU runs it: an online softmax by exp2 over tiles of keys, with half-precision weights.

Each field of `Tiled` plants one fault, in the calls of which `when` holds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phi_run.backends.dtypes import DTYPES

TILE = 128
LOG2E = np.float32(np.log2(np.e))


def first(x):
    return x.astype(np.float32).swapaxes(1, 2)


@dataclass(frozen=True)
class Tiled:
    #: Takes the queries, the keys and the head's size.
    when: Callable = lambda m, n, d: True
    #: Gives how far past its own key a causal query sees.
    ahead: Callable = lambda m, n: 0
    rescales: bool = True
    partial_tile: bool = True
    strided_groups: bool = False
    #: Gives a key, and how many times it is counted.
    miscounted: Callable = lambda n: (0, 1)
    lse_unit: float = 1.0
    #: Gives a query that dk leaves out.
    lost_query: Callable = lambda m: None
    whole_group: bool = True
    #: A group's dk is summed so many heads at a time, and those left over are lost.
    unrolled: int = 1
    #: The queries that a mask of one row reaches.
    padded_rows: int | None = None
    masks_safely: bool = True
    half_scores: bool = False
    scales_kept: bool = True
    #: Of dropout: added to its chance; the leading axes along which its draws repeat; and added to the gradient's seed.
    bias: float = 0.0
    shared_draws: int = 0
    reseeded: int = 0

    def _active(self, q, k):
        return self if self.when(q.shape[1], k.shape[1], q.shape[3]) else Tiled()

    def _tiles(self, q, k, v, mask, p, causal, seed):
        """The rows that see each tile, its keys, their k and v for each head, their scores, and dropout's factors."""
        (b, heads, m, d), (key_heads, n) = q.shape, k.shape[1:3]
        of = np.arange(heads) % key_heads if self.strided_groups else np.arange(heads) // (heads // key_heads)
        ahead, (key, times) = self.ahead(m, n), self.miscounted(n)
        for start in range(0, n if self.partial_tile or n < TILE else n // TILE * TILE, TILE):
            rows, keys = slice(max(start - ahead, 0) * causal, m), slice(start, min(start + TILE, n))
            scores = q[:, :, rows] @ k[:, of, keys].mT * np.float32(d**-0.5)
            if self.half_scores:
                scores = scores.astype(DTYPES["bfloat16"]).astype(np.float32)
            if mask is not None:
                reached = slice(self.padded_rows if mask.shape[2] == 1 else None)
                scores[:, :, reached] += np.broadcast_to(mask, (b, heads, m, n))[:, :, rows, keys][:, :, reached]
            if causal:
                later = np.arange(n)[keys] > np.arange(m)[rows][:TILE, None] + ahead
                scores[:, :, :TILE][..., later] = -np.inf
            if key in range(n)[keys]:
                scores[..., key - start] += np.log(np.float32(times))
            factors = np.float32(1)
            if p:
                # One byte for each weight, as in FlashAttention.
                drawn = np.random.default_rng([*seed, start]).integers(256, size=scores.shape[self.shared_draws :])
                factors = (drawn <= int(255 * (1 - p - self.bias))).astype(np.float32)
            yield rows, keys, k[:, of, keys], v[:, of, keys], scores * LOG2E, factors

    @np.errstate(all="ignore")
    def forward(self, ctx, q, k, v, fixed_seed_offset, attn_mask, dropout, causal, is_test, **_):
        self, dtype, p = self._active(q, k), q.dtype, dropout * (not is_test)
        seed = (
            np.random.default_rng().integers(1 << 62, size=2) if fixed_seed_offset is None else fixed_seed_offset.copy()
        )
        q, k, v = map(first, (q, k, v))
        out, total = np.zeros(q.shape, np.float32), np.zeros((*q.shape[:3], 1), np.float32)
        peak = np.full_like(total, -np.inf)
        for rows, _, _, values, scores, factors in self._tiles(q, k, v, attn_mask, p, causal, seed):
            higher = np.maximum(peak[:, :, rows], scores.max(-1, keepdims=True))
            shift = np.where((higher == -np.inf) & self.masks_safely, 0, higher)
            weights, rescale = np.exp2(scores - shift), np.exp2(peak[:, :, rows] - shift)
            total[:, :, rows] = total[:, :, rows] * rescale + weights.sum(-1, keepdims=True)
            out[:, :, rows] *= rescale if self.rescales else 1
            out[:, :, rows] += (weights * factors).astype(dtype).astype(np.float32) @ values
            peak[:, :, rows] = higher
        out /= np.where(total == 0, 1, total) * np.float32(1 - p * self.scales_kept)
        lse = np.zeros(ctx.shape("softmax_lse"), np.float32)
        lse[..., : q.shape[2]] = np.where(total == 0, np.inf, peak / LOG2E + np.log(total))[..., 0] * self.lse_unit
        return out.swapaxes(1, 2).astype(dtype, order="C"), None, lse, seed

    @np.errstate(all="ignore")
    def backward(self, ctx, q, k, v, out, softmax_lse, seed_offset, attn_mask, dout, dropout, causal):
        self, dtype = self._active(q, k), q.dtype
        q, k, v, out, dout = map(first, (q, k, v, out, dout))
        (b, heads, m, d), (key_heads, n) = q.shape, k.shape[1:3]
        lse = softmax_lse[..., :m, None] * (LOG2E / np.float32(self.lse_unit))
        delta, counted = (dout * out).sum(-1, keepdims=True), (np.arange(m) != self.lost_query(m))[:, None]
        dq, (dk, dv) = np.zeros(q.shape, np.float32), np.zeros((2, b, heads, n, d), np.float32)
        tiles = self._tiles(q, k, v, attn_mask, dropout, causal, seed_offset + self.reseeded)
        for rows, at, keys, values, scores, factors in tiles:
            weights, kept = np.exp2(scores - lse[:, :, rows]), np.float32(1 - dropout)
            slopes = weights * (dout[:, :, rows] @ values.mT * factors - delta[:, :, rows] * kept)
            weights, slopes = (each.astype(dtype).astype(np.float32) for each in (weights * factors, slopes))
            dq[:, :, rows] += slopes @ keys * (d**-0.5 / kept)
            dk[:, :, at] = slopes.mT @ (q * counted)[:, :, rows] * (d**-0.5 / kept)
            dv[:, :, at] = weights.mT @ dout[:, :, rows] / kept
        # As in PHI, each head's is rounded, and then a group's are added.
        dk, dv = (x.astype(dtype).astype(np.float32).reshape(b, key_heads, heads // key_heads, n, d) for x in (dk, dv))
        dk = dk[:, :, : dk.shape[2] // self.unrolled * self.unrolled or None]
        found = dq, dk.sum(2) if self.whole_group else dk[:, :, -1], dv.sum(2)
        named = zip(("dq", "dk", "dv"), found, strict=True)
        return tuple(x.swapaxes(1, 2).astype(dtype, order="C") if ctx.wants(name) else None for name, x in named)
