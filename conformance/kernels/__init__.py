"""The built-in specifications. Each module of this folder is one family, whose written cases have its name too."""

import importlib
import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from types import MappingProxyType

from ...cases import SHIPPED
from ..spec.definition import Definition, specified_in


def _specified() -> Iterator[Definition]:
    """One module reaches another's as `module.name`."""
    for family in (module.name for module in pkgutil.iter_modules(__path__)):
        for each in specified_in(importlib.import_module(f".{family}", __name__)).values():
            yield replace(each, family=family, cases=SHIPPED / f"{family}.yaml")


SPECS = MappingProxyType({spec.name: spec for spec in _specified()})
