"""softmax(scale·q·kᵀ + mask)·v and its gradient, a block of rows at a time, with the bound of a tiled kernel.

The bound admits what flash attention does: an online softmax in float32, in any order and by exp or exp2, whose weights
are rounded to the kernel's dtype for the second product. A score's error is bounded for a whole row, by |q|·max|k|, so
no array of radii is as large as the scores.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...backends.dtypes import format_of
from .arithmetic import arithmetic, mistake
from .values import Value, about

# Scores in one block, which then stays in the cache, and the fewest rows at which BLAS is still fast.
_BLOCK, _ROWS = 1 << 17, 64
# A score that is further than this below its row's peak counts by its absolute error. float32 has no weight past _SPAN.
_NEAR, _SPAN = 16, 104
# In `kept`, a weight of which the output does not show whether it was dropped.
_UNKNOWN = 0.5


class Forward(NamedTuple):
    out: Value
    #: The log of each row's Σ exp(score), [b, heads, m]. Any value is right for a row with no key.
    lse: Value
    #: Under dropout, whether each weight was kept, of those for which the output shows it.
    draws: np.ndarray


class _Block(NamedTuple):
    """Some key heads and some rows. The query heads of a group are further rows, so each array has rank 3."""

    units: slice
    rows: slice
    keys: slice
    weights: np.ndarray
    #: Under dropout, the factor of each weight, and what is not known of that.
    factors: Any
    doubts: Any
    #: For each row, the relative error of its weights, and the absolute error of those that underflow.
    share: np.ndarray
    floor: float
    #: Where the scores may be kept in half precision, what that adds to the relative error of each weight.
    coarse: Any
    out: np.ndarray
    radius: Any
    lse: np.ndarray
    draws: np.ndarray
    #: Where a query does not see a key, or None if each sees all.
    unseen: np.ndarray | None

    def of(self, array: np.ndarray) -> np.ndarray:
        return _rows(array, self.units, self.rows)

    def put(self, array: np.ndarray, part: np.ndarray) -> None:
        target = array[self.units, :, self.rows]
        target[...] = part.reshape(target.shape)


def _rows(array: np.ndarray, units: slice, rows: slice) -> np.ndarray:
    part = array[units, :, rows]
    return part.reshape(len(part), -1, part.shape[-1])


def _norms(array: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", array, array))[..., None]


def _longest(array: np.ndarray) -> np.ndarray:
    return _norms(array).max(1, keepdims=True, initial=0)


def _any_in_unit(flags: np.ndarray) -> np.ndarray:
    """Whether any holds in each unit, as [units, 1, 1, 1]."""
    return np.any(flags, tuple(range(1, flags.ndim))).reshape(len(flags), 1, 1, 1)


def _finite(array: np.ndarray) -> np.ndarray:
    return array if np.isfinite(array.sum()) else np.where(np.isfinite(array), array, 0.0)


@dataclass(frozen=True, eq=False)
class Attention:
    """q is [b, heads, m, d], k is [b, key heads, n, d] and v is [b, key heads, n, e]. Neighbouring heads share keys.

    A row that sees no key gives zeros. A NaN that a query sees must reach its output, and one that is only masked may.
    A row is open if it meets an infinite score, or scores so large that their roundings decide the softmax.
    """

    q: Value
    k: Value
    v: Value
    scale: float
    #: Query i sees the keys up to i.
    causal: bool = False
    #: What is added to the scores, and where a query does not see a key. Both broadcast to [b, heads, m, n].
    mask: Value | None = None
    hidden: np.ndarray | None = None
    dropout: float = 0.0
    #: Half of the roundings to the kernel's dtype that a weight or a partial sum may take, as a radius is half a bound.
    stores: float = 1.0

    @cached_property
    def _sizes(self) -> tuple[int, int, int, int]:
        """The units, each a key head of one sequence; the query heads of a unit; m; and n."""
        batch, heads, keys, _ = self.k.shape
        return batch * heads, self.q.shape[1] // heads, self.q.shape[2], keys

    def _by_unit(self, array: Any, like: Value) -> np.ndarray:
        """Of a tensor with a row for each query."""
        return np.broadcast_to(array, like.shape).reshape(*self._sizes[:3], like.shape[3])

    @cached_property
    def _operands(self) -> list[np.ndarray]:
        q = self._by_unit(self.q.numbers, self.q)
        return [q, *(each.numbers.reshape(len(q), *each.shape[2:]) for each in (self.k, self.v))]

    @cached_property
    def _values(self) -> np.ndarray:
        return _finite(self._operands[2])

    @cached_property
    def _magnitudes(self) -> np.ndarray:
        return np.abs(self._values)

    @cached_property
    def _half(self) -> float:
        """The roundoff of what is stored in the kernel's dtype, where that is narrower than the accumulator."""
        own = format_of(arithmetic().dtype)
        return own.roundoff * (own.bits < 24)

    def _sum(self, count: int) -> float:
        """The share of Σ|terms| that a sum of so many products may lose, in tensor cores too."""
        rules = arithmetic()
        cut = count / 2 * rules.roundoff * bool(self._half or rules.factor_error)
        return rules.roundings(count) * max(rules.roundoff, rules.running.roundoff) + cut + 2 * rules.factor_error

    @cached_property
    def _slips(self) -> np.ndarray:
        """For each row, the most by which a score may be off, before its peak is known."""
        (q, k, _), rules = self._operands, arithmetic()
        own, longest = _norms(_finite(q)), _longest(_finite(k))[:, None]
        slips = own * longest * (self._sum(q.shape[-1]) + 6 * rules.roundoff)
        if np.any(self.q.radius):
            slips = slips + _norms(self._by_unit(self.q.radius, self.q)) * longest
        if np.any(self.k.radius):
            slips = slips + own * _longest(np.broadcast_to(self.k.radius, self.k.shape).reshape(k.shape))[:, None]
        if rules.flushes:
            slips = slips + (own + longest) * q.shape[-1] ** 0.5 * format_of(rules.dtype).smallest_normal
        return np.where(own * longest > rules.working.largest / 2, np.inf, slips * abs(self.scale))

    def _part(self, array: np.ndarray, units: slice, rows: slice, keys: slice) -> np.ndarray:
        """Of an array that broadcasts to the scores."""
        (count, group, m, n), (batch, heads) = self._sizes, self.k.shape[:2]
        whole = np.broadcast_to(array, (batch, heads * group, m, n)).reshape(batch, heads, group, m, n)
        return whole[(*np.divmod(np.arange(count)[units], heads), slice(None), rows, keys)]

    def _spans(self) -> Iterator[tuple[slice, slice, slice, int]]:
        """Each block, and how far past its own key a query sees."""
        (units, group, m, n), ahead = self._sizes, 0
        if self.causal:
            ahead += (n - m) * mistake("the causal mask was aligned to the last key, and not to the first")
            ahead += mistake("each query also saw the key after its own")
            ahead -= mistake("no query saw its own key")
        n -= mistake("the last key was left out") and n > 0
        height = min(m, max(_BLOCK // max(group * n, 1), -(-_ROWS // max(group, 1))))
        width = max(_BLOCK // max(group * height * n, 1), 1)
        for unit in range(0, units, width) if group and m else ():
            for row in range(0, m, height):
                end = min(row + height, m)
                keys = min(n, end + ahead) if self.causal else n
                if keys > 0:
                    yield slice(unit, unit + width), slice(row, end), slice(keys), ahead

    def _scores(self, units: slice, rows: slice, keys: slice, ahead: int) -> np.ndarray:
        q, k, _ = self._operands
        scores = (_rows(q, units, rows) * self.scale) @ k[units, keys].mT
        grouped = scores.reshape(len(scores), q.shape[1], -1, keys.stop)
        if self.mask is not None:
            mask = self._part(self.mask.array, units, rows, keys).astype(np.float64)
            grouped += mask
            np.copyto(grouped, -np.inf, where=mask == -np.inf)
        if self.hidden is not None:
            np.copyto(grouped, -np.inf, where=self._part(self.hidden, units, rows, keys))
        if self.causal:
            first = max(rows.start + ahead, 0)
            later = np.arange(first, keys.stop) > np.arange(rows.start, rows.stop)[:, None] + ahead
            np.copyto(grouped[..., first:], -np.inf, where=later)
        return scores

    def _coarse(self, units: slice, rows: slice, keys: slice, scores: np.ndarray, peak: np.ndarray) -> np.ndarray:
        """What each score loses if q is scaled in half precision, and the score is rounded to that at each step."""
        q, k, _ = self._operands
        terms = np.abs(_rows(q, units, rows) * self.scale) @ np.abs(k[units, keys]).mT
        return np.fmin(self._half * (terms + 2 * np.abs(scores) + np.abs(scores - peak)), _NEAR)

    def _blocks(self, kept: Callable[..., np.ndarray] | None) -> Iterator[_Block]:
        rules, spoilt = arithmetic(), self._values is not self._operands[2]
        floor = max(format_of(rules.dtype).smallest / 2, rules.accumulator.smallest_normal)
        floor = max(floor, format_of(rules.dtype).smallest_normal * rules.flushes)
        # Without a mask, no score is further from the peak than `_slips` has allowed for.
        near = _NEAR * (self.mask is not None)
        floor += np.exp(-_NEAR) * _SPAN * 2 * rules.roundoff * bool(near)
        for units, rows, keys, ahead in self._spans():
            weights = self._scores(units, rows, keys, ahead)
            peak, unseen = weights.max(-1, keepdims=True), weights == -np.inf if spoilt else None
            empty = peak == -np.inf
            peak[empty] = 0
            coarse = self._coarse(units, rows, keys, weights, peak) if rules.half else 0.0
            weights -= peak
            np.exp(weights, out=weights)
            total = weights.sum(-1, keepdims=True)
            weights *= np.where(empty, 0, 1 / total)
            lse = np.where(empty, np.inf, peak + np.log(total))
            slips = _rows(self._slips, units, rows) + rules.roundoff * (2 * (np.abs(peak) + near) + 8)
            if rules.half:
                mean = (weights * coarse).sum(-1, keepdims=True)
                slips, coarse = (
                    slips + np.where(mean < 1, mean / 2, np.inf),
                    np.expm1(coarse) * np.exp(np.fmin(mean, 1)) / 2,
                )
            share = np.where(empty, 0, np.where(slips < 1, np.expm1(2 * slips) / 2, np.inf))
            factors, doubts, draws, used = 1.0, 0.0, np.zeros(0, bool), weights
            if self.dropout and kept:
                bits = kept(units, rows, keys, weights, share)
                known = bits != _UNKNOWN
                factors, doubts, draws = bits / (1 - self.dropout), ~known * (0.5 / (1 - self.dropout)), bits[known] > 0
                used = weights * factors
            out, radius = used @ self._values[units, keys], 0.0
            if not rules.bare:
                lost = share + (self.stores + 2 * bool(rules.half)) * self._half + self._sum(keys.stop)
                radius = (used @ self._magnitudes[units, keys]) * (lost + 8 * rules.roundoff)
                radius += self._totals[units] * (~empty * floor / (1 - self.dropout))
                radius += ~empty * max(keys.stop * rules.accumulator.smallest, floor * rules.flushes)
                if rules.half:
                    radius += (used * coarse) @ self._magnitudes[units, keys]
                if np.any(self.v.radius):
                    radius += (
                        used @ np.broadcast_to(self.v.radius, self.v.shape).reshape(self._values.shape)[units, keys]
                    )
                if np.any(doubts):
                    radius += (weights * doubts) @ self._magnitudes[units, keys] / 2
            yield _Block(
                units, rows, keys, weights, factors, doubts, share, floor, coarse, out, radius, lse, draws, unseen
            )

    @cached_property
    def _totals(self) -> np.ndarray:
        return self._magnitudes.sum(1, keepdims=True)

    def _reader(self, shown: Value | np.random.Generator | None) -> Callable[..., np.ndarray] | None:
        """Tells which weights of a block were kept. A column of v that is 0 but for one key shows that key's."""
        if not self.dropout or shown is None:
            return None
        if isinstance(shown, np.random.Generator):
            return lambda *block: 1.0 * (shown.random(block[3].shape) >= self.dropout)
        out, own = np.abs(self._by_unit(shown.numbers, shown)), format_of(arithmetic().dtype)
        alone = (self._values != 0) & (np.count_nonzero(self._operands[2], 1)[:, None] == 1)
        columns, sizes = alone.argmax(-1), np.take_along_axis(self._magnitudes * alone, alone.argmax(-1)[..., None], -1)

        def kept(units: slice, rows: slice, keys: slice, weights: np.ndarray, share: np.ndarray) -> np.ndarray:
            whole = weights * sizes[units, keys].mT / (1 - self.dropout)
            got = np.take_along_axis(_rows(out, units, rows), columns[units, None, keys], -1)
            legible = (np.minimum(whole, weights) > 4 * own.smallest_normal) & (share < 1 / 8)
            return np.where(legible, got > whole / 2, _UNKNOWN)

        return kept

    def forward(self, shown: Value | np.random.Generator | None = None) -> Forward:
        """Under dropout, `shown` is a kernel's output, which says what it kept, or a generator to draw that from."""
        (q, k, v), draws = self._operands, [np.zeros(0, bool)]
        out, radius = np.zeros((2, *q.shape[:-1], v.shape[-1]))
        lse, slack = np.full((2, *q.shape[:-1], 1), np.inf)
        spoilt = ~np.isfinite(v) if self._values is not v else None
        for block in self._blocks(self._reader(shown)):
            part, reach = block.out, np.broadcast_to(block.radius, block.out.shape)
            poisoned = np.isnan(block.lse) & ~self._infinite(block)
            reach = np.where(poisoned, 0, np.where(np.isfinite(block.share) & ~self._infinite(block), reach, np.inf))
            if spoilt is not None and block.unseen is not None and not self.dropout:
                part = np.where((1.0 * ~block.unseen) @ spoilt[block.units, block.keys] > 0, np.nan, part)
                reach = np.where(np.isnan(part) & np.isfinite(reach), 0, reach)
            for whole, piece in ((out, part), (radius, reach), (lse, block.lse)):
                block.put(whole, piece)
            lost = block.share + self._half / 2 + self._sum(block.keys.stop)
            lost = lost + 8 * arithmetic().roundoff * (np.abs(block.lse) + np.log(block.keys.stop))
            block.put(slack, np.where(np.isfinite(lost) & ~self._infinite(block), lost, np.inf))
            draws.append(block.draws)
        # A kernel that masks by adding −∞, or by a weight of 0, makes a NaN of a masked score that is not finite.
        wild = _any_in_unit(~np.isfinite(k)) | ~np.isfinite(q).all(-1, keepdims=True) | np.isinf(self._slips)
        if self.mask is not None and not (self.mask.array < np.inf).all():
            rows = np.broadcast_to((~(self.mask.array < np.inf)).any(-1), self.q.shape[:-1])
            wild = wild | rows.reshape(wild.shape)
        vast = self._totals[:, None] > arithmetic().running.largest / 4
        anywhere = wild | vast | (np.any(spoilt, 1, keepdims=True)[:, None] if spoilt is not None else False)
        shape = (*self.q.shape[:-1], v.shape[-1])
        return Forward(
            about(out.reshape(shape), radius.reshape(shape), np.broadcast_to(anywhere, out.shape).reshape(shape)),
            about(*(each.reshape(shape[:-1]) for each in (lse, slack, wild))),
            np.concatenate(draws),
        )

    def _infinite(self, block: _Block) -> np.ndarray:
        return block.of(self._infinities)

    @cached_property
    def _infinities(self) -> np.ndarray:
        """The rows that may have an infinite score, of which right kernels make different things."""
        q, k, _ = self._operands
        found = np.isinf(q).any(-1, keepdims=True) | _any_in_unit(np.isinf(k))
        if self.mask is not None:
            found |= np.broadcast_to((self.mask.array == np.inf).any(-1), self.q.shape[:-1]).reshape(found.shape)
        return found

    def backward(self, dout: Value, shown: Value | None = None) -> tuple[Value, Value, Value]:
        """dq, dk and dv. A kernel may take its weights from the saved log-sum-exp, and Σ dout·out from the rounded out.

        It may round the gradient of the scores, and the dk and dv of each head of a group before it adds them.
        """
        (q, k, v), rules, up = self._operands, arithmetic(), self._by_unit(dout.numbers, dout)
        zeros: list[Any] = [np.zeros((2, *each.shape)) for each in (q, k, v)]
        (dq, dq_radius), (dk, dk_radius), (dv, dv_radius) = zeros
        (_, group, m, n), k_sizes = self._sizes, np.abs(k)
        reach = _norms(up) * _longest(self._values)[:, None] / (1 - self.dropout)
        stored = self._half * (2 + 2 * bool(rules.half)) + self._sum(n) + self._sum(group * m) + 8 * rules.roundoff
        for block in self._blocks(self._reader(shown)):
            mine, rows, weights = (block.units, block.keys), block.of(up), block.weights
            used = weights * block.factors if self.dropout else weights
            slopes = rows @ self._values[mine].mT
            doubt = weights * np.abs(slopes) * block.doubts / 2 if self.dropout else 0.0
            if self.dropout:
                slopes *= block.factors
            slopes -= (rows * block.out).sum(-1, keepdims=True)
            scores = slopes * weights
            block.put(dq, scores @ k[mine])
            dk[mine] += scores.mT @ block.of(q)
            dv[mine] += used.mT @ rows
            if rules.bare:
                continue
            share = block.share + stored + 2 * rules.roundoff * np.abs(_finite(block.lse))
            drift = (np.abs(rows) * (block.radius + self._half / 2 * np.abs(block.out))).sum(-1, keepdims=True)
            drift += block.of(reach) * (self._sum(v.shape[-1]) + 2 * rules.roundoff + block.floor)
            if rules.half:
                doubt = doubt + np.abs(scores) * block.coarse
                dv_radius[mine] += (used * block.coarse).mT @ np.abs(rows)
            errors = np.abs(slopes, out=slopes)
            errors *= np.add(np.multiply(weights, share, out=scores), block.floor, out=scores)
            errors += np.multiply(weights, drift, out=scores)
            errors += doubt + block.floor / min(abs(self.scale) or 1, 1)
            block.put(dq_radius, errors @ k_sizes[mine])
            dk_radius[mine] += errors.mT @ np.abs(block.of(q))
            dv_radius[mine] += used.mT @ (np.abs(rows) * share)
            dv_radius[mine] += np.abs(rows).sum(1, keepdims=True) * (block.floor / (1 - self.dropout))
            if self.dropout:
                dv_radius[mine] += (weights * block.doubts).mT @ np.abs(rows) / 2
        # Loss scaling relies on a dout that is not finite reaching dq. All else that such a number meets is open.
        lost = ~np.isfinite(up).all(-1, keepdims=True) & np.isnan(dq) & bool(n)
        spoilt = _any_in_unit(~np.isfinite(k)) | _any_in_unit(~np.isfinite(v))
        rows = ~np.isfinite(dq + dq_radius + q).all(-1, keepdims=True) | ~np.isfinite(up).all(-1, keepdims=True)
        rows |= np.isinf(self._slips)
        if self.mask is not None:
            rows |= np.broadcast_to((~(self.mask.array < np.inf)).any(-1), self.q.shape[:-1]).reshape(rows.shape)
        own = format_of(rules.dtype)
        vast = (2 * reach * max(abs(self.scale), 1) > own.largest).any((1, 2))[:, None]
        vast |= self._totals.max(-1, keepdims=True, initial=0) > rules.running.largest / 4
        under = (
            (n + group * m) * rules.accumulator.smallest + group * own.smallest + own.smallest_normal * rules.flushes
        )

        def made(like: Value, centre: np.ndarray, radius: np.ndarray, opened: Any, wild: Any) -> Value:
            # Σ|terms| is at most this, and a partial sum, or that of one head of a group, may overflow.
            wild = wild | (radius > stored * (own.largest if group > 1 else rules.running.largest) / 2)
            radius = np.where(opened | np.isnan(radius), np.inf, radius + under)
            return about(*(np.broadcast_to(each, centre.shape).reshape(like.shape) for each in (centre, radius, wild)))

        dq_radius = np.where(lost, 0, dq_radius * abs(self.scale))
        heads = (spoilt | _any_in_unit(rows))[:, 0]
        return (
            made(self.q, dq * self.scale, dq_radius, (rows | spoilt) & ~lost, vast[:, None] | lost),
            made(self.k, dk * self.scale, dk_radius * abs(self.scale), heads, vast),
            made(self.v, dv, dv_radius, heads, False),
        )
