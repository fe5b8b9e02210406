"""Every name that a specification is written with. docs/specifying.md teaches them."""

from ..backends.dtypes import COMPLEX, HALF, REAL
from ..backends.errors import InvalidArgument
from ..backends.prototype import DtypeRule
from ..backends.tensors import Coo, Csr, Layout, Shape
from .spec.declare import Double, Dtype, Ints, Returned, Scalar, gradient, kernel
from .spec.domains import POSITIVE, Among, Distribution, Index, Permutation, Within
from .spec.families import FIRST, Broadcasting, Family, Pointwise, Rowwise, axis_of
from .spec.forms import Form, Role
from .spec.functions import (
    either,
    erf,
    exp,
    expm1,
    isnan,
    joined,
    log,
    log1p,
    maximum,
    minimum,
    mistake,
    regrouped,
    settled,
    sqrt,
    stored,
    tanh,
    unspecified,
    where,
    zeros,
)
from .spec.laws import Random, bernoulli
from .spec.lifting import on_values
from .spec.terms import Entries
from .spec.traits import INERT, UNREAD, reads, tries, updates
from .spec.values import Condition, Value, value

__all__ = [
    "COMPLEX",
    "FIRST",
    "HALF",
    "INERT",
    "POSITIVE",
    "REAL",
    "UNREAD",
    "Among",
    "Broadcasting",
    "Condition",
    "Coo",
    "Csr",
    "Distribution",
    "Double",
    "Dtype",
    "DtypeRule",
    "Entries",
    "Family",
    "Form",
    "Index",
    "Ints",
    "InvalidArgument",
    "Layout",
    "Permutation",
    "Pointwise",
    "Random",
    "Returned",
    "Role",
    "Rowwise",
    "Scalar",
    "Shape",
    "Value",
    "Within",
    "axis_of",
    "bernoulli",
    "either",
    "erf",
    "exp",
    "expm1",
    "gradient",
    "isnan",
    "joined",
    "kernel",
    "log",
    "log1p",
    "maximum",
    "minimum",
    "mistake",
    "on_values",
    "reads",
    "regrouped",
    "settled",
    "sqrt",
    "stored",
    "tanh",
    "tries",
    "unspecified",
    "updates",
    "value",
    "where",
    "zeros",
]
