"""Formulas over packs, written once as plain Python: NumPy runs them in the simulator, and on a GPU they emit LLVM.

    formula(function)(packs, numbers)   function(*packs, *numbers), lane by lane, as a tuple of its results
    converted(pack, packs)              in the type and the width that `packs` hold. Integers are signed
    highest(pack, packs)                as `fit`, with the largest lane in place of the sum

A constant takes the type of what it meets, so float32 never becomes float64.
"""

from importlib import import_module
from typing import Any

from .packs import SIMULATED

_target: Any = import_module(".formulas_simulated" if SIMULATED else ".formulas_compiled", __package__)

formula = _target.formula
converted = _target.converted
highest = _target.highest
where, exp, log, erf, tanh, sqrt = (getattr(_target, name) for name in ("where", "exp", "log", "erf", "tanh", "sqrt"))
