"""What a specification may say of an argument or an output, beside its dtype and its domain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...backends.dtypes import dtype_name
from ...backends.prototype import Mix


@dataclass(frozen=True)
class Trait:
    """Fields of an argument or an output that its annotation does not give."""

    fields: Mapping[str, Any]


def tries(*values: Any, usual: Any = None) -> Trait:
    """The values of an attribute to probe, beside its default. Other probes take `usual`, if it is given."""
    return Trait({"probes": values, "usual": usual})


def updates(name: str) -> Trait:
    """The output may take the memory of this input."""
    return Trait({"updates": name})


def view_of(name: str) -> Trait:
    """The output lies in the memory of this input, or of this other output. A copy is wrong."""
    return Trait({"views": name})


def laid_out(strides: str, offset: str) -> Trait:
    """The output has the strides and the offset that these attributes give, and nothing around it is written."""
    return Trait({"laid_out": (strides, offset)})


def reads(*names: str) -> Trait:
    """The only inputs whose values the output depends on."""
    return Trait({"reads": names})


def describes(output: str) -> Trait:
    """A last attribute that PHI's kernel lacks: the shape of this output, or for an `int` the length of this list."""
    return Trait({"describes": output})


def may_be(*dtypes: str, within: Sequence[str], probed: bool = True) -> Trait:
    """In the kernels for the dtypes `within`, this input may also have one of `dtypes`, and its gradient then does.

    Inputs with the same trait change together. Unless `probed`, only a case that asks for it has such a dtype.
    """
    kernels = [within] if isinstance(within, str) else within
    return Trait({"mix": Mix(tuple(map(dtype_name, dtypes)), tuple(map(dtype_name, kernels)), probed)})


#: An input of a gradient that has only its usual dtype, though the forward kernel's may have others.
UNMIXED = Trait({"mix": None})
#: An attribute with no effect on the result.
INERT = Trait({"inert": True})
#: A dtype attribute that is always the kernel's own.
CHOOSES = Trait({"chooses": True, "inert": True})
#: Whole numbers that a kernel receives as a tuple.
EXTENTS = Trait({"extents": True})
#: Strides or an offset that a kernel receives in bytes. Forms and cases give them in elements.
IN_BYTES = Trait({"in_bytes": True})
#: A last attribute that PHI's kernel lacks, and reads from oneDNN's context.
IN_CONTEXT = Trait({"in_context": True})
#: An input that every kernel must take with any strides, and one that no kernel gets with other than row-major ones.
STRIDED, CONTIGUOUS = Trait({"strided": True}), Trait({"strided": False})
#: A Scalar, or a list of them, that a case may make complex for a complex kernel.
MAY_BE_COMPLEX = Trait({"imaginary": True})
#: An input of which only the shape matters.
UNREAD = Trait({})


#: An output that only the kernel's gradient reads. A backend that has both may save it in any form.
PRIVATE = Trait({"private": True})
#: An output of which several threads may write one element at once, as those of scatter do.
CONTESTED = Trait({"contested": True})
