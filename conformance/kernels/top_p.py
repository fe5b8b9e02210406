"""Drawing a token from the likeliest ones."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np

from ..language import *
from . import ranking

# Right draws agree in every row less than once in e^37 calls, as in the other tests of chance.
_SURPRISE = 37
# The most seeds to try for another draw. A right kernel seldom needs a second.
_SEEDS = 16
# The case file's rows that are made flat, so that the likeliest few thousand tokens are only a part of the nucleus.
_FLAT = (64, 16_384)
# Those whose last and first tokens are the likeliest by far. The last lies in a partial block of any power of two.
_ENDS = (384, 8_197)


class _Nucleus(Claim):
    """A token for each row. Its place in the row's distribution, spread over its own share, is uniform in 0 to 1."""

    leaves_a_choice = indivisible = True
    miss = "distribution"

    def __init__(self, x: np.ndarray, p: np.ndarray, floor: np.ndarray, truncated: bool) -> None:
        self._x, self._p, self._floor = x, p, floor
        ordered = -np.sort(-x)
        before = ordered.cumsum(1) - ordered
        self._slack = x.shape[1] * arithmetic().roundoff
        mass = np.where((before < p) | (before == 0), ordered, 0).sum(1, keepdims=True)
        self._mass, self._peak = np.minimum(p, mass) if truncated else mass, ordered[:, :1]
        self._last = np.where((before < p) | (before == 0), ordered, np.inf).min(1, keepdims=True)
        # Kernels differ in what they draw in place of a token under the threshold, and round the nucleus's edge.
        edge = (np.abs(before - p) <= self._slack) & (before > 0) & (not truncated)
        # An edge that moves the draw of less than one row in all does not matter.
        edge &= (ordered + self._slack) * len(x) > mass
        spoilt = edge | ((before <= p + self._slack) & (ordered < floor))
        self._plain = ~spoilt.any(1, keepdims=True) & (self._mass > 0)

    def example(self, rng: np.random.Generator) -> np.ndarray:
        order = np.argsort(-self._x)
        running = np.take_along_axis(self._x, order, 1).cumsum(1)
        passed = (running < rng.random(self._mass.shape) * self._mass).sum(1, keepdims=True)
        return np.take_along_axis(order, passed * self._plain, 1)

    def check(self, got: np.ndarray, outputs: Any) -> Any:
        x, rng = self._x, np.random.default_rng(0)
        own = np.take_along_axis(x, got.clip(0, x.shape[1] - 1), 1)
        above, tied = (np.where(test, x, 0).sum(1, keepdims=True) for test in (x > own, x == own))
        inside = (own == self._peak) | ((above <= self._p + self._slack) & (own >= self._floor) & (own > 0))
        for row in np.flatnonzero(~inside | (got < 0) | (got >= x.shape[1]))[:1]:
            return self.fault(
                f"has token {got[row, 0]} in row {row}, which is outside the nucleus or under the threshold"
            )
        if self._seeds is None and self.slot.arguments["seed"] != -1:
            return None
        spread = rng.random(own.shape)
        places = (above + spread * (np.minimum(above + tied, self._mass) - above)) / self._mass
        places = np.where(self._plain, places.clip(0, 1), spread).astype(self.slot.rules.dtype)
        if uniform(0, 1).at(self.slot).check(places.ravel(), {}):
            return self.fault(f"is not drawn independently by the nucleus's probabilities, over its {len(x)} rows")
        return self._at_the_edge(own)

    def _at_the_edge(self, own: np.ndarray) -> Any:
        """The modes differ only in how often they draw a nucleus's last token, which its place hardly shows."""
        x, last, mass, plain = self._x, self._last, self._mass, self._plain
        above, tied = (np.where(test, x, 0).sum(1, keepdims=True) for test in (x > last, x == last))
        chances = ((np.minimum(above + tied, mass) - above)[plain] / mass[plain]).clip(0, 1)
        count, blur = (own == last)[plain].sum(), np.minimum(2 * self._slack / mass[plain], 1).sum()
        # Bernstein's inequality.
        reach = np.sqrt(2 * _SURPRISE * ((chances * (1 - chances)).sum() + blur)) + _SURPRISE + blur
        if abs(count - chances.sum()) > reach:
            return self.fault(f"is the nucleus's last token in {count} rows, where about {chances.sum():.0f} are due")
        return None

    @property
    def _seeds(self) -> np.ndarray | None:
        return self.slot.arguments["topp_seed"]

    def across_calls(self, got: np.ndarray, again: Callable[[Mapping[str, Any]], Any]) -> Any:
        fixed = self._seeds is not None or self.slot.arguments["seed"] != -1
        if fixed and not np.array_equal(again({}), got):
            return self.fault("differs between two calls with the same seed")
        likeliest = np.minimum(self._peak[self._plain] / self._mass[self._plain], 1)
        if fixed and self._seeds is None:
            # Rows may share their draw, so only the least predictable one counts.
            seeds = [self.slot.arguments["seed"] % 2**30 + 1 + at for at in range(_SEEDS)]
            telling = -np.log(likeliest.min(initial=1)) * _SEEDS >= _SURPRISE
            if telling and all(np.array_equal(again({"seed": seed}), got) for seed in seeds):
                return self.fault(f"is the same with {_SEEDS} other seeds")
            return None
        if -np.log(likeliest).sum() < _SURPRISE:
            return None
        if np.array_equal(again({} if self._seeds is None else {"topp_seed": self._seeds + len(got)}), got):
            return self.fault("is the same in two calls that have " + ("other seeds" if fixed else "no seed"))
        return None


class _Softmax(Domain):
    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        logits = np.atleast_1d(np.nan_to_num(drawn).clip(-1e30, 1e30))
        sharpness = 0.2 if drawn.shape == _FLAT else 1.5
        weights = np.exp(sharpness * (logits - logits.max(-1, keepdims=True, initial=-1e30)))
        if drawn.shape == _ENDS:
            weights[:, [0, -1]] = weights.sum(-1, keepdims=True) * [1.4, 1.6]
        return (weights / weights.sum(-1, keepdims=True)).reshape(drawn.shape)


class _Seeds(Domain):
    def fold(self, drawn: np.ndarray, rng: np.random.Generator, arguments: Any) -> np.ndarray:
        return rng.permutation(drawn.size).reshape(drawn.shape) + rng.integers(1 << 40)


def _shapes(x: Any, ps: Any, threshold: Any, topp_seed: Any, k: int) -> Mapping[str, Shape | None]:
    if x.ndim != 2 or not x.shape[1] or not 0 <= k <= min(x.shape[1], 20):
        raise InvalidArgument(f"x must be a matrix with rows of at least 1 and k elements, and k at most 20, not {k}")
    column, given = (len(x), 1), {"ps": ps, "threshold": threshold, "topp_seed": topp_seed}
    shapes = {name: column[:1] if each is not None and each.ndim == 1 else column for name, each in given.items()}
    return (
        shapes | {"out": column, "ids": column} | dict.fromkeys(("topk_scores", "topk_ids"), (len(x), k) if k else None)
    )


_SAMPLING = Family(
    _shapes,
    Form({"x": "b n"}),
    Form({"x": "b 32*n", "ps": "b"}, role=Role.VARIANT),
    *(Form({"x": "2 " + size}, role=Role.CORNER) for size in ("32000", "151936")),
    # Enough rows to show the distribution.
    *(
        Form({"x": x}, {"mode": mode, "seed": -1}, Role.CORNER, absent)
        for x, absent in (("32768 5", ("threshold", "topp_seed")), ("1024 50", ("threshold",)))
        for mode in ("truncated", "non-truncated")
    ),
)
_TRAITS: dict[str, Any] = {
    **{"x": _Softmax(), "ps": Among((0, 0.1, 0.5, 0.75, 0.9, 0.95, 1)), "topp_seed": (_Seeds(), "int64")},
    **{"threshold": Among(lambda arguments: np.array([0, 0.25, 1, 4]) / max(arguments["x"].shape[-1], 1))},
    **{"ids": "int64", "topk_ids": "int64", "seed": tries(0, 2024), "k": tries(1, 3, 20)},
}


@kernel(_SAMPLING, ["float32"], "out ids topk_scores topk_ids", **_TRAITS)
def top_p_sampling(
    x: Value,
    ps: Value,
    threshold: Value | None,
    topp_seed: Value | None,
    seed: int = -1,
    k: int = 0,
    mode: Literal["truncated", "non-truncated"] = "truncated",
    *,
    ids: Returned,
    topk_ids: Returned,
) -> tuple[Value | Claim | None, ...]:
    """A token from each row's nucleus, the likeliest ones that reach the probability ps, and its own probability.

    They are drawn by their probabilities, of which `truncated` cuts the last where the sum reaches ps. Only the
    likeliest may be under the threshold; what replaces another is open. topp_seed has a seed for each row. `seed`,
    unless −1, decides the draws too, and rows may then share theirs. The last two outputs are topk's.
    Read in Paddle 3.0's GPU kernel; run against PyTorch.
    """
    p, floor = ps.numbers.reshape(-1, 1), np.zeros((1, 1)) if threshold is None else threshold.numbers.reshape(-1, 1)
    out = x.moved(lambda array: np.take_along_axis(array, ids.array.clip(0, x.shape[1] - 1), 1))
    best = ranking.topk.reference(x, k, indices=topk_ids) if k else (None, None)
    return out, _Nucleus(x.numbers, p, floor, mode == "truncated"), *best
