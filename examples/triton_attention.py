"""Flash attention in Triton, with its gradient. Without a GPU it runs in Triton's interpreter.

    phi-run check --backend examples/triton_attention.py --kernel 'flash_attn*' --dtype float16 --case 'shape-*'

Only the last line is phi-run's.
"""

import os

import torch

from phi_run.backends.torch import backend_of

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
if DEVICE == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"

import triton  # noqa: E402
import triton.language as tl  # noqa: E402

# Queries and keys in a tile. With heads of 256, a larger one would not fit the gradient in shared memory.
TILE = tl.constexpr(32)


@triton.jit
def tile_at(x, head, rows, length, d, WIDTH: tl.constexpr):
    """The addresses of some rows of one head of a contiguous [heads, length, d], and which of them exist."""
    columns = tl.arange(0, WIDTH)[None, :]
    return x + (head.to(tl.int64) * length + rows[:, None]) * d + columns, (rows[:, None] < length) & (columns < d)


@triton.jit
def load(x, head, rows, length, d, WIDTH: tl.constexpr):
    at, inside = tile_at(x, head, rows, length, d, WIDTH)
    return tl.load(at, inside, other=0.0)


@triton.jit
def store(x, tile, head, rows, length, d, WIDTH: tl.constexpr):
    at, inside = tile_at(x, head, rows, length, d, WIDTH)
    tl.store(at, tile.to(x.dtype.element_ty), inside)


@triton.jit
def scores_of(q, k, rows, keys, n, scale, CAUSAL: tl.constexpr):
    seen = keys[None, :] < n
    if CAUSAL:
        seen = seen & (keys[None, :] <= rows[:, None])
    return tl.where(seen, tl.dot(q, tl.trans(k)) * scale, float("-inf"))


@triton.jit
def place(length):
    """This program's head and first row. The grid has one axis, since the others end at 65,535."""
    tiles = tl.cdiv(length, TILE)
    return tl.program_id(0) // tiles, tl.program_id(0) % tiles * TILE


@triton.jit
def forward(Q, K, V, Out, Lse, m, n, d, group, scale, CAUSAL: tl.constexpr, WIDTH: tl.constexpr):
    head, first = place(m)
    rows = first + tl.arange(0, TILE)
    q = load(Q, head, rows, m, d, WIDTH)
    peak = tl.full([TILE], float("-inf"), tl.float32)
    total = tl.zeros([TILE], tl.float32)
    out = tl.zeros([TILE, WIDTH], tl.float32)
    for start in range(0, tl.minimum(n, first + TILE) if CAUSAL else n, TILE):
        keys = start + tl.arange(0, TILE)
        scores = scores_of(q, load(K, head // group, keys, n, d, WIDTH), rows, keys, n, scale, CAUSAL)
        higher = tl.maximum(peak, tl.max(scores, 1))
        weights, rescale = tl.exp(scores - higher[:, None]), tl.exp(peak - higher)
        total = total * rescale + tl.sum(weights, 1)
        out = out * rescale[:, None] + tl.dot(weights.to(q.dtype), load(V, head // group, keys, n, d, WIDTH))
        peak = higher
    store(Out, out / tl.where(total == 0, 1.0, total)[:, None], head, rows, m, d, WIDTH)
    tl.store(Lse + head.to(tl.int64) * m + rows, peak + tl.log(total), rows < m)


@triton.jit
def slopes_of(scores, dout, v, Lse, Delta, head, rows, m):
    """The weights, and the gradient of the scores. A row past the end has no weight."""
    at = head.to(tl.int64) * m + rows
    weights = tl.exp(scores - tl.load(Lse + at, rows < m, other=float("inf"))[:, None])
    return weights, weights * (tl.dot(dout, tl.trans(v)) - tl.load(Delta + at, rows < m, other=0.0)[:, None])


@triton.jit
def backward_q(Q, K, V, Dout, Lse, Delta, Dq, m, n, d, group, scale, CAUSAL: tl.constexpr, WIDTH: tl.constexpr):
    head, first = place(m)
    rows = first + tl.arange(0, TILE)
    q, dout = load(Q, head, rows, m, d, WIDTH), load(Dout, head, rows, m, d, WIDTH)
    dq = tl.zeros([TILE, WIDTH], tl.float32)
    for start in range(0, tl.minimum(n, first + TILE) if CAUSAL else n, TILE):
        keys = start + tl.arange(0, TILE)
        k, v = load(K, head // group, keys, n, d, WIDTH), load(V, head // group, keys, n, d, WIDTH)
        _, slopes = slopes_of(scores_of(q, k, rows, keys, n, scale, CAUSAL), dout, v, Lse, Delta, head, rows, m)
        dq += tl.dot(slopes.to(k.dtype), k)
    store(Dq, dq * scale, head, rows, m, d, WIDTH)


@triton.jit
def backward_kv(Q, K, V, Dout, Lse, Delta, Dk, Dv, m, n, d, group, scale, CAUSAL: tl.constexpr, WIDTH: tl.constexpr):
    key_head, first = place(n)
    keys = first + tl.arange(0, TILE)
    k, v = load(K, key_head, keys, n, d, WIDTH), load(V, key_head, keys, n, d, WIDTH)
    dk, dv = tl.zeros([TILE, WIDTH], tl.float32), tl.zeros([TILE, WIDTH], tl.float32)
    for member in range(group):
        head = key_head * group + member
        for start in range(first if CAUSAL else 0, m, TILE):
            rows = start + tl.arange(0, TILE)
            q, dout = load(Q, head, rows, m, d, WIDTH), load(Dout, head, rows, m, d, WIDTH)
            scores = scores_of(q, k, rows, keys, n, scale, CAUSAL)
            weights, slopes = slopes_of(scores, dout, v, Lse, Delta, head, rows, m)
            dv += tl.dot(tl.trans(weights.to(q.dtype)), dout)
            dk += tl.dot(tl.trans(slopes.to(q.dtype)), q)
    store(Dk, dk * scale, key_head, keys, n, d, WIDTH)
    store(Dv, dv, key_head, keys, n, d, WIDTH)


def launch(kernel, over, *arguments):
    """One program for each tile of rows of each head of `over`."""
    if programs := over.shape[0] * over.shape[1] * triton.cdiv(over.shape[2], TILE.value):
        kernel[(programs,)](*arguments, max(16, triton.next_power_of_2(over.shape[3])))


class Flash(torch.autograd.Function):
    @staticmethod
    def forward(ctx, q, k, v, causal, scale):
        out, lse = torch.empty_like(q), q.new_empty(q.shape[:3], dtype=torch.float32)
        ctx.sizes = (q.shape[2], k.shape[2], q.shape[3], q.shape[1] // k.shape[1], scale, causal)
        launch(forward, q, q, k, v, out, lse, *ctx.sizes)
        ctx.save_for_backward(q, k, v, out, lse)
        return out

    @staticmethod
    def backward(ctx, *upstream):
        (q, k, v, out, lse), dout = ctx.saved_tensors, upstream[0].contiguous()
        dq, dk, dv, delta = *map(torch.empty_like, (q, k, v)), (dout.float() * out.float()).sum(-1)
        launch(backward_q, q, q, k, v, dout, lse, delta, dq, *ctx.sizes)
        launch(backward_kv, k, q, k, v, dout, lse, delta, dk, dv, *ctx.sizes)
        return dq, dk, dv, None, None


def attention(query, key, value, is_causal=False, scale=None, enable_gqa=False):
    """scaled_dot_product_attention, without a mask or dropout."""
    scale = query.shape[3] ** -0.5 if scale is None else scale
    return Flash.apply(query.contiguous(), key.contiguous(), value.contiguous(), is_causal, scale)


backend = backend_of("triton", attention=attention, device=DEVICE, dtypes=["float16"])
