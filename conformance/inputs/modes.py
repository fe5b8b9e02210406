"""The settings of a kernel's attributes that are probed."""

import itertools
from collections.abc import Collection, Iterator
from typing import Any

from ..spec.signature import Signature


def choices(signature: Signature, fixed: Collection[str] = ()) -> dict[str, tuple[Any, ...]]:
    """The values of each attribute that has some to probe, its default first."""
    found = {name: attr for name, attr in signature.attrs.items() if attr.probes and name not in fixed}
    return {
        name: tuple(dict.fromkeys([attr.default] * (not attr.required) + [*attr.probes]))
        for name, attr in found.items()
    }


def singles(signature: Signature, fixed: Collection[str]) -> Iterator[dict[str, Any]]:
    """Each value of each attribute, with the others left alone."""
    for name, values in choices(signature, fixed).items():
        yield from ({name: value} for value in values[1:])


def pairs(signature: Signature, fixed: Collection[str]) -> Iterator[dict[str, Any]]:
    """A few settings that between them hold every pair of values of two attributes."""
    values = choices(signature, fixed)
    left = {
        ((a, x), (b, y)): None
        for a, b in itertools.combinations(values, 2)
        for x in values[a][1:]
        for y in values[b][1:]
    }
    while left:
        setting = dict(next(iter(left)))
        for name in (name for name in values if name not in setting):
            gains = {v: sum(_either_way(other, (name, v), left) for other in setting.items()) for v in values[name]}
            setting[name] = max(gains, key=gains.__getitem__)
        left = {pair: None for pair in left if any(setting[name] != value for name, value in pair)}
        yield {name: setting[name] for name in values if setting[name] != values[name][0]}


def _either_way(one: Any, other: Any, pairs: Collection[Any]) -> bool:
    return (one, other) in pairs or (other, one) in pairs
