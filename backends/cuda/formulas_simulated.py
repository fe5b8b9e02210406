"""The operations of `formulas`, as NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from .packs_simulated import PackPointer

where, exp, log, erf, tanh, sqrt = np.where, np.exp, np.log, special.erf, np.tanh, np.sqrt


def formula(function: Callable[..., Any]) -> Callable[..., Any]:
    def apply(packs: tuple[Any, ...], numbers: tuple[Any, ...]) -> tuple[Any, ...]:
        results = function(*packs, *numbers)
        return results if isinstance(results, tuple) else (results,)

    return apply


def converted(pack: Any, packs: PackPointer) -> Any:
    return (
        np.full(packs.width, np.asarray(pack).astype(packs.held))
        if packs.width > 1
        else packs.held.type(pack.astype(packs.held))
    )


def highest(pack: Any, packs: PackPointer) -> Any:
    return pack if pack.size == packs.width else np.fmax.reduce(pack)
