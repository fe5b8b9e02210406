"""The claim of an output made with random draws that the kernel does not return, as under attention's dropout."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..numerics.values import Value
from .bounded import Bounded
from .claim import Claim, Outputs
from .findings import Cause, Clue, Finding, Sign
from .laws import bernoulli
from .randomness import improbable

# A kernel may compare one random byte with its threshold, as FlashAttention does.
_GRAIN = 2.0**-8
# Two calls agree on draws that hold this many nats less than once in 10^16.
_TELLING = 37.0
# The offset of a counter-based generator moves in steps of several numbers.
_ANOTHER = 1 << 20


class Revealed(Claim):
    """`given` takes a kernel's output, and reads from it what draws it can, each true with this `chance`.

    It returns the value that the output must then have, and those draws. Given a generator, it draws them itself.
    `seed` names an input. With it a second call must draw the same, and each of its numbers matters; without it, anew.
    """

    leaves_a_choice = indivisible = True
    miss = "distribution"

    def __init__(
        self, given: Callable[[Value | np.random.Generator], tuple[Value, np.ndarray]], chance: float, seed: str
    ) -> None:
        self._given, self._chance, self._seed = given, chance, seed

    def _read(self, got: np.ndarray | np.random.Generator) -> tuple[Value, np.ndarray]:
        with self.slot.rules.in_force():
            return self._given(got if isinstance(got, np.random.Generator) else Value.of_array(got))

    def example(self, rng: np.random.Generator) -> np.ndarray:
        return self._read(rng)[0].numbers

    def check(self, got: np.ndarray, outputs: Outputs) -> Finding | None:
        value, draws = self._read(got)
        with self.slot.rules.in_force():
            bounded = Bounded(value.ball).at(self.slot)
        if (finding := bounded.check(got, outputs)) or not draws.size:
            return finding
        chance = float(np.clip(draws.mean(), self._chance - _GRAIN, self._chance + _GRAIN).clip(0, 1))
        return improbable(self.slot.name, draws.astype(np.uint8), bernoulli(chance))

    def across_calls(self, got: np.ndarray, again: Callable[[Mapping[str, Any]], Any]) -> Finding | None:
        name, seed, draws = self.slot.name, self.slot.arguments[self._seed], self._read(got)[1]

        def same(changes: Mapping[str, Any]) -> bool:
            other = again(changes)
            return np.shape(other) == got.shape and np.array_equal(self._read(other)[1], draws)

        def found(sign: Sign, *facts: str) -> Finding:
            return Finding(Cause.VALUES, (Clue(sign, name, *facts),), name)

        if -draws.size * np.log(self._chance**2 + (1 - self._chance) ** 2) < _TELLING:
            return None
        if seed is None:
            return found(Sign.REPEATED) if same({}) else None
        if not same({}):
            return found(Sign.UNREPEATABLE)
        for at, step in enumerate(np.eye(seed.size, dtype=seed.dtype) * _ANOTHER):
            if same({self._seed: seed + step.reshape(seed.shape)}):
                return found(Sign.SEED_IGNORED, f"{self._seed}[{at}]")
        return None
