"""The settings of a kernel's attributes that are probed."""

import itertools
from collections.abc import Collection, Iterator
from typing import Any

from ..spec.signature import Signature


def choices(signature: Signature, fixed: Collection[str] = ()) -> dict[str, tuple[Any, ...]]:
    """The values of each attribute that has some to probe, its usual one first."""
    found = {name: attr for name, attr in signature.attrs.items() if attr.probes and name not in fixed}
    return {
        name: tuple(
            dict.fromkeys(
                [attr.usual] * (attr.usual is not None) + [attr.default] * (not attr.required) + [*attr.probes]
            )
        )
        for name, attr in found.items()
    }


def singles(signature: Signature, fixed: Collection[str]) -> Iterator[dict[str, Any]]:
    """Each value of each attribute, with the others left alone."""
    for name, values in choices(signature, fixed).items():
        yield from ({name: value} for value in values[1:])


def pairs(signature: Signature, fixed: Collection[str]) -> Iterator[dict[str, Any]]:
    """Each pair of values of two attributes. The others are left alone, since one of them might hide the pair."""
    for one, other in itertools.combinations(singles(signature, fixed), 2):
        if one.keys() != other.keys():
            yield one | other
