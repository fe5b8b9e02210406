"""Flash attention on padded batches, and its gradients, a band of queries at a time."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

_BAND = 128


@dataclass
class Heads:
    """q is [b, heads, m, d], and k and v are [b, key heads, n, ...]. `hidden` and `bias` broadcast to the scores."""

    q: np.ndarray
    k: np.ndarray
    v: np.ndarray
    scale: float
    causal: bool = False
    bias: np.ndarray | None = None
    hidden: np.ndarray | None = None
    dropout: float = 0.0
    rng: Any = None

    def __post_init__(self) -> None:
        self.q, self.k, self.v = self.grouped(self.q), self.k[:, :, None], self.v[:, :, None]

    def grouped(self, x: np.ndarray) -> np.ndarray:
        return x.reshape(len(x), self.k.shape[1], x.shape[1] // self.k.shape[1], *x.shape[2:])

    def bands(self) -> Iterator[tuple[Any, Any, np.ndarray, Any]]:
        """The places of some queries and of the keys that they see, their scores, and the factors of dropout."""
        (b, h, g, m, _), n = self.q.shape, self.k.shape[3]
        for start in range(0, m, _BAND):
            rows = slice(start, min(start + _BAND, m))
            keys = slice(min(rows.stop, n) if self.causal else n)
            scores = self.q[..., rows, :] @ self.k[..., keys, :].mT * np.float32(self.scale)
            if self.bias is not None:
                scores += self.grouped(np.broadcast_to(self.bias, (b, h * g, m, n)))[..., rows, keys]
            if self.hidden is not None:
                hidden = np.broadcast_to(self.hidden[:, :, None], (b, h, g, m, n))[..., rows, keys]
                np.copyto(scores, -np.inf, where=hidden)
            if self.causal:
                diagonal = scores[..., start:]
                diagonal[..., ~np.tri(*diagonal.shape[-2:], dtype=bool)] = -np.inf
            kept = self.rng.random(scores.shape, np.float32) >= self.dropout if self.dropout else True
            yield np.s_[..., rows, :], np.s_[..., keys, :], scores, kept / np.float32(1 - self.dropout)

    def forward(self) -> tuple[np.ndarray, np.ndarray]:
        """out, and the log-sum-exp, which is +∞ for a row with no key."""
        b, h, g, m, _ = self.q.shape
        out, lse = (np.empty((b, h, g, m, width), np.float32) for width in (self.v.shape[-1], 1))
        for rows, keys, scores, kept in self.bands():
            peak = scores.max(-1, keepdims=True, initial=-np.inf)
            weights = np.exp(scores - np.where(peak == -np.inf, 0, peak))
            total = weights.sum(-1, keepdims=True)
            out[rows] = (weights * kept if self.dropout else weights) @ self.v[keys] / np.where(total == 0, 1, total)
            lse[rows] = np.where(total == 0, np.inf, peak + np.log(total))
        return out.reshape(b, h * g, m, out.shape[-1]), lse.reshape(b, h * g, m)

    def backward(self, out: np.ndarray, lse: np.ndarray, dout: np.ndarray) -> tuple[np.ndarray, ...]:
        dq, dk, dv = (np.zeros(each.shape, np.float32) for each in (self.q, self.k, self.v))
        lse, up = self.grouped(lse)[..., None], self.grouped(dout)
        delta = self.grouped((dout * out).sum(-1, keepdims=True))
        for rows, keys, scores, kept in self.bands():
            weights = np.exp(scores - lse[rows])
            slopes = weights * (up[rows] @ self.v[keys].mT * kept - delta[rows]) * np.float32(self.scale)
            dq[rows] = slopes @ self.k[keys]
            dk[keys] += (slopes.mT @ self.q[rows]).sum(2, keepdims=True)
            dv[keys] += ((weights * kept).mT @ up[rows]).sum(2, keepdims=True)
        return dq.reshape(dout.shape), dk[:, :, 0], dv[:, :, 0]


def seed_of(fixed: np.ndarray | None) -> np.ndarray:
    return np.array([secrets.randbits(63), 0]) if fixed is None else fixed


def generator(seed_offset: np.ndarray, dropout: float) -> np.random.Generator | None:
    return np.random.default_rng([int(each) % 2**64 for each in seed_offset]) if dropout else None


def _heads(q: Any, k: Any, v: Any, causal: bool, bias: Any, hidden: Any, dropout: float, seed: np.ndarray) -> Heads:
    q, k, v = (each.swapaxes(1, 2) for each in (q, k, v))
    return Heads(q, k, v, q.shape[3] ** -0.5, causal, bias, hidden, dropout, generator(seed, dropout))


def _forward(q: Any, k: Any, v: Any, fixed: Any, bias: Any, hidden: Any, dropout: float, causal: bool) -> Any:
    out, lse = _heads(q, k, v, causal, bias, hidden, dropout, seed := seed_of(fixed)).forward()
    return out.swapaxes(1, 2), None, np.pad(lse, [(0, 0), (0, 0), (0, -q.shape[1] % 128)]), seed


def _backward(heads: Heads, out: np.ndarray, lse: np.ndarray, dout: np.ndarray) -> list[np.ndarray]:
    found = heads.backward(out.swapaxes(1, 2), lse[..., : out.shape[1]], dout.swapaxes(1, 2))
    return [each.swapaxes(1, 2) for each in found]


def flash_attn(
    q: Any, k: Any, v: Any, fixed: Any, mask: Any, p: float, causal: bool, _: bool, is_test: bool, __: str
) -> Any:
    return _forward(q, k, v, fixed, mask, None, 0 if is_test else p, causal)


def flash_attn_grad(
    q: Any, k: Any, v: Any, out: Any, lse: Any, seed: Any, mask: Any, dout: Any, p: float, causal: bool
) -> Any:
    return _backward(_heads(q, k, v, causal, mask, None, p, seed), out, lse, dout)


def _unpacked(qkv: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    b, n, parts, h, d = qkv.shape
    q, k, v = np.split(qkv.reshape(b, n, parts * h, d), [(parts - 2) * h, (parts - 1) * h], 2)
    return q, k, v


def flash_attn_qkvpacked(qkv: np.ndarray, *rest: Any) -> Any:
    return flash_attn(*_unpacked(qkv), *rest)


def flash_attn_qkvpacked_grad(qkv: np.ndarray, *rest: Any) -> np.ndarray:
    return np.concatenate(flash_attn_grad(*_unpacked(qkv), *rest), 2).reshape(qkv.shape)


def _hidden(indices: np.ndarray, m: int, causal: bool) -> np.ndarray:
    """Every form of the bounds is two ranges, of which some ends are implied."""
    bounds, rows = [each[:, :, None] for each in np.moveaxis(indices, -1, 0)], np.arange(m, dtype=np.int32)[:, None]
    if len(bounds) < 4:
        bounds = [*bounds, m][:2] if causal else [bounds[0], m, 0, bounds[1]]
    return np.any([(start <= rows) & (rows < end) for start, end in zip(bounds[::2], bounds[1::2], strict=True)], 0)


def flashmask_attention(q: Any, k: Any, v: Any, ranges: Any, fixed: Any, p: float, causal: bool, *flags: Any) -> Any:
    return _forward(q, k, v, fixed, None, _hidden(ranges, q.shape[1], causal), 0 if flags[1] else p, causal)


def flashmask_attention_grad(
    q: Any, k: Any, v: Any, ranges: Any, out: Any, lse: Any, seed: Any, dout: Any, p: float, causal: bool
) -> Any:
    return _backward(_heads(q, k, v, causal, None, _hidden(ranges, q.shape[1], causal), p, seed), out, lse, dout)
