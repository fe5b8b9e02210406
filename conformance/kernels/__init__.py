"""The built-in specifications. Each module of this folder is one family, whose written cases have its name too."""

import importlib
import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from types import MappingProxyType

from ...cases import SHIPPED
from ..spec.definition import Definition


def _specified() -> Iterator[Definition]:
    """Those that each module holds, alone or in a list. One reaches another's as `module.name`."""
    for family in (module.name for module in pkgutil.iter_modules(__path__)):
        for value in vars(importlib.import_module(f".{family}", __name__)).values():
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Definition):
                    yield replace(each, family=family, cases=SHIPPED / f"{family}.yaml")


SPECS = MappingProxyType({spec.name: spec for spec in _specified()})
