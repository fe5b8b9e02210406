"""The backends that measure the gate: each has one planted fault, or is right in a way of its own."""

from .faults import add, add_grad, addmm, addmm_grad, calls, corners, empty_like, mv, reshape
from .specimen import FaultClass, Specimen
from .variants import VARIANTS

FAULTS = [
    value
    for module in (add, add_grad, mv, addmm, addmm_grad, reshape, empty_like, calls, corners)
    for value in vars(module).values()
    if isinstance(value, Specimen)
]
SPECIMENS = {specimen.name: specimen for specimen in (*FAULTS, *VARIANTS)}

__all__ = ["FAULTS", "SPECIMENS", "VARIANTS", "FaultClass", "Specimen"]
