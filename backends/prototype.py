"""What a kernel takes and returns, as plain data: all that a backend may know of a specification."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from .tensors import Layout


class DtypeRule(StrEnum):
    """How a tensor's dtype follows from the kernel's. A dtype's name in its place fixes the dtype."""

    KERNEL = "the kernel's"
    REAL = "the real part of the kernel's"
    ACCUMULATOR = "the accumulator's"
    INDEX = "int32 or int64"
    #: By a rule of its own. For an output, `ctx.dtype` gives the answer.
    DERIVED = "derived"


@dataclass(frozen=True)
class Mix:
    """In the kernels for the dtypes `within`, an input may have one of `dtypes` in place of its usual one.

    The inputs of a kernel that have equal mixes always have one dtype.
    """

    dtypes: tuple[str, ...]
    within: tuple[str, ...]
    #: Otherwise only a case that asks for it has it.
    probed: bool = True

    def allows(self, dtype: str, kernel: str) -> bool:
        return dtype in self.dtypes and kernel in self.within


@dataclass(frozen=True)
class Input:
    name: str
    layout: Layout = Layout.DENSE
    optional: bool = False
    dtype: str = DtypeRule.KERNEL
    #: A list of dense tensors.
    listed: bool = False
    mix: Mix | None = None
    #: Every kernel must take it with any strides, or if false, none gets it so. Otherwise the backend says.
    strided: bool | None = field(default=None, repr=False)
    #: A table that the forward kernel saved, in which no probe puts indices of its own.
    private: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Output:
    """`like` is the input whose gradient this is. `reads` are the inputs whose values matter; by default, all."""

    name: str
    like: str | None = None
    reads: tuple[str, ...] | None = None
    layout: Layout = Layout.DENSE
    dtype: str = DtypeRule.KERNEL
    listed: bool = False
    #: A caller may leave it out, as it may any gradient.
    optional: bool = True
    #: The input whose memory it may take, as an optimizer's outputs do.
    updates: str | None = None
    #: Only the kernel's gradient reads it, so a backend that has both may save it in any form.
    private: bool = False
    #: Several threads may write one element at once, and any may win.
    contested: bool = False
    #: The input, or the other output, in whose memory it must lie.
    views: str | None = field(default=None, repr=False)
    #: The attributes that give its strides, in elements, and its offset in bytes into an allocation of its own.
    laid_out: tuple[str, str] | None = field(default=None, repr=False)


class Kind(StrEnum):
    """The types of attributes, each worded as the value that it takes."""

    BOOL = "bool"
    INT = "whole number"
    FLOAT = "number that float32 can hold"
    DOUBLE = "real number"
    SCALAR = "number"
    STRING = "str"
    INTS = "list of whole numbers"
    SCALARS = "list of numbers"
    STRINGS = "list of strs"
    DTYPE = "dtype"


#: The kinds whose values are sequences.
LISTS = (Kind.INTS, Kind.SCALARS, Kind.STRINGS)


@dataclass(frozen=True)
class Attr:
    kind: Kind
    #: None is an undefined dtype. For any other kind it means that the attribute must be given.
    default: Any = None
    #: The values that the suite tries. For a string, they are all that is allowed.
    probes: tuple[Any, ...] = ()
    #: What generated cases take, where the default would make the kernel trivial.
    usual: Any = None
    #: It has no effect on the result.
    inert: bool = False
    #: A kernel receives these whole numbers as a tuple, as it does a shape, and not as a list.
    extents: bool = False
    #: It is always the kernel's own dtype, which PHI chooses by it.
    chooses: bool = False
    #: A kernel receives it in bytes. A case gives it in elements, and so serves every dtype.
    in_bytes: bool = field(default=False, repr=False)
    #: It is the shape of this output, or the length of this list. PHI's kernel lacks it, and finds the output shaped.
    describes: str = field(default="", repr=False)
    #: PHI's kernel lacks it too, and reads it from oneDNN's context.
    in_context: bool = field(default=False, repr=False)
    #: A Scalar, or a list of them, that may be complex in a complex kernel.
    imaginary: bool = field(default=False, repr=False)

    @property
    def implicit(self) -> bool:
        """Whether PHI's kernel gets it in another way than as an argument."""
        return bool(self.describes) or self.in_context

    def of_output(self, shape: Any) -> Any:
        """Its value, where the output that it `describes` has this shape or list of shapes."""
        return len(shape) if self.kind is Kind.INT else tuple(shape)

    def of_extents(self, extents: tuple[int, ...]) -> Any:
        """Its value, where a form gives that in symbols."""
        return extents if self.kind in (Kind.INTS, Kind.SCALARS) else extents[0]

    @property
    def required(self) -> bool:
        return self.default is None and self.kind is not Kind.DTYPE


@dataclass(frozen=True)
class Prototype:
    name: str
    summary: str
    inputs: tuple[Input, ...]
    attrs: Mapping[str, Attr]
    outputs: tuple[Output, ...]
    dtypes: tuple[str, ...]
    #: Those of `dtypes` that PHI registers on the CPU.
    native: tuple[str, ...]

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.inputs)

    @cached_property
    def output_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.outputs)

    @cached_property
    def mixes(self) -> dict[Mix, tuple[str, ...]]:
        """The inputs that have each."""
        found = dict.fromkeys(each.mix for each in self.inputs if each.mix)
        return {mix: tuple(each.name for each in self.inputs if each.mix == mix) for mix in found}

    @cached_property
    def about_strides(self) -> bool:
        """Whether strides are part of what it does, as they are of a view."""
        return any(each.strided is not None for each in self.inputs)

    def mix_of(self, name: str | None) -> Mix | None:
        return next((mix for mix, names in self.mixes.items() if name in names), None)

    @cached_property
    def chooser(self) -> str | None:
        """The attribute that names the kernel's dtype, if one does."""
        return next((name for name, each in self.attrs.items() if each.chooses), None)

    def handed(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments as a kernel receives them."""
        lists = (name for name, each in self.attrs.items() if each.kind in LISTS and not each.extents)
        return {**arguments, **{name: list(arguments[name]) for name in lists}}

    def in_bytes(self, attrs: Mapping[str, Any], itemsize: int) -> dict[str, Any]:
        """A case's attributes, as the kernel for elements of this size takes them."""
        return self._scaled(attrs, lambda count: count * itemsize)

    def in_elements(self, attrs: Mapping[str, Any], itemsize: int) -> dict[str, Any]:
        """A call's attributes, as a case gives them."""
        return self._scaled(attrs, lambda count: count // itemsize)

    def _scaled(self, attrs: Mapping[str, Any], scale: Callable[[int], int]) -> dict[str, Any]:
        sized = ((name, each) for name, each in attrs.items() if self.attrs[name].in_bytes)
        return {**attrs, **{name: scale(v) if isinstance(v, int) else type(v)(map(scale, v)) for name, v in sized}}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: each.default for name, each in self.attrs.items()}
