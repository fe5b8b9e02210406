"""The built-in specifications. Each module of this folder is one family, and lists its kernels in SPECS."""

import importlib
import pkgutil
from types import MappingProxyType

from ..spec.definition import Spec

_FAMILIES = [importlib.import_module(f".{module.name}", __name__) for module in pkgutil.iter_modules(__path__)]

SPECS: MappingProxyType[str, Spec] = MappingProxyType({spec.name: spec for each in _FAMILIES for spec in each.SPECS})
