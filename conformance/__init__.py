"""Specifications, cases and the judge. The names below are all that a new kernel's specification needs."""

from ..backends.prototype import Input, Output
from ..backends.shapes import align
from ..backends.tensors import Layout
from .numerics.terms import Entries, Rows, terms
from .spec.forms import Broadcast, Form, Generator, Outline, Role
from .spec.released import Gradient, Spec

__all__ = [
    "Broadcast",
    "Entries",
    "Form",
    "Generator",
    "Gradient",
    "Input",
    "Layout",
    "Outline",
    "Output",
    "Role",
    "Rows",
    "Spec",
    "align",
    "terms",
]
