"""Convolutions of volumes, and the second gradients of convolutions."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from ..language import *
from . import conv


def _form(input: str, filter: str, groups: int | str, role: Role = Role.CORNER, /, **attrs: Any) -> Form:
    return conv._form(input, filter, groups, role, **{"data_format": "NCDHW", **attrs})


_ALL_AT_ONCE = {"strides": (1, 2, 1), "paddings": (0, 1, 1, 0, 2, 2), "dilations": (2, 1, 2)}
#: Those that libraries have paths for, windows that skip elements, and ones that lie wholly in padding.
WINDOWS: list[tuple[str, dict[str, Any]]] = [
    *(("1 1 1", {}), ("1 1 1", {"strides": (1, 2, 2)}), ("1 1 1", {"paddings": (1, 0, 2)}), ("4 5 6", {})),
    *(("3 3 3", {"strides": (2, 2, 2), "paddings": (1, 1, 1)}), ("2 2 2", {"strides": (2, 2, 2)})),
    *(("3 1 1", {"paddings": (1, 0, 0)}), ("1 3 3", {"dilations": (1, 2, 2), "paddings": (0, 2, 2)})),
    ("2 1 2", {"strides": (3, 2, 4), "paddings": (3, 0, 0, 1, 1, 2)}),
    ("2 4 3", {"strides": (1, 2, 3), "padding_algorithm": "SAME", "paddings": (5, 5, 5), "dilations": (2, 1, 3)}),
    ("2 2 3", {"strides": (2, 1, 2), "dilations": (2, 3, 1), "padding_algorithm": "VALID", "paddings": (1, 1, 1)}),
]
_GROWING = [
    ("2 j 2", "1 j 2", {}),
    ("2*i 2 j", "i 2 j", {"strides": "i 1 j"}),
    ("i 2 j", "i 1 j", {"paddings": "i 1 j"}),
    ("2 3*d 2*e", "1 2 2", {"dilations": "1 d e"}),
]
_VOLUMES = Family(
    conv._shape,
    # The series take the main forms to sizes of their own, whatever the work.
    _form("1 c 2 2 w", "o c 3 3 3", 1, Role.MAIN, paddings=(1, 1, 1)),
    _form("n c d h w", "o c 3 3 3", 1, Role.VARIANT, paddings=(1, 1, 1)),
    _form("n 2*c 2 h 3", "6 c 2 2 3", 2, Role.MAIN, **_ALL_AT_ONCE, data_format="NDHWC"),
    *(
        _form("2 4 4 5 6", f"6 {4 // groups} {size}", groups, **attrs, data_format=layout)
        for size, attrs in WINDOWS
        for groups, layout in ((1, "NCDHW"), (2, "NDHWC"))
    ),
    _form("2 g*c 3 h w", "g*o c 1 3 3", "g", Role.VARIANT, strides=(1, 2, 2), paddings=(0, 1, 1)),
    *(
        replace(form, shapes={**form.shapes, **sizes})
        for extents, size, sizes in _GROWING
        for form in [_form(f"2 c {extents}", f"3 c {size}", 1)]
    ),
    work=conv._work,
)


@kernel(_VOLUMES, REAL, polynomial=True)
def conv3d(
    input: Value,
    filter: Value,
    strides: Ints = (1, 1, 1),
    paddings: Ints = (0, 0, 0),
    padding_algorithm: conv._Algorithm = "EXPLICIT",
    groups: int = 1,
    dilations: Ints = (1, 1, 1),
    data_format: Literal["NCDHW", "NDHWC"] = "NCDHW",
) -> Value:
    """conv2d with a depth before the height. paddings has a number for each axis, or one for each of its ends."""
    return conv._convolution(Convolution.OUTPUT, input, filter, locals()).of(input, filter)


@gradient(conv3d, "input_grad filter_grad", **conv._READS)
def conv3d_grad(input: Value, filter: Value, out_grad: Value, **attrs: Any) -> tuple[Value, Value]:
    """conv2d_grad, for conv3d."""
    return conv.conv2d_grad.reference(input, filter, out_grad, **attrs)


def _second(of: Definition, name: str) -> Definition:
    traits: Mapping[str, Any] = {
        "input_grad": reads("out_grad", "filter_grad_grad"),
        "filter_grad": reads("out_grad", "input_grad_grad"),
        "out_grad_grad": reads("input", "filter", "input_grad_grad", "filter_grad_grad"),
    }

    def shapes(input: Any, filter: Any, input_grad_grad: Any, filter_grad_grad: Any, **attrs: Any) -> dict[str, Any]:
        return {
            **dict.fromkeys(("out_grad", "out_grad_grad"), conv._shape(input, filter, **attrs)),
            "input_grad_grad": input.shape,
            "filter_grad_grad": filter.shape,
            "input_grad": None if filter_grad_grad is None else input.shape,
            "filter_grad": None if input_grad_grad is None else filter.shape,
        }

    family = Family(shapes, *of.lineage.forms, work=conv._work)

    @gradient(of, "input_grad=input filter_grad=filter out_grad_grad=out_grad", name=name, family=family, **traits)
    def double_grad(
        input: Value,
        filter: Value,
        out_grad: Value,
        input_grad_grad: Value | None,
        filter_grad_grad: Value | None,
        **attrs: Any,
    ) -> tuple[Value, ...]:
        """The first gradient, with input_grad_grad and filter_grad_grad for input and filter; and the sum of the
        convolutions of each of those with the other operand. One that is absent is zero, and meets no NaN;
        the gradient that only it would give is not made.
        """

        def total(side: Any, *pairs: tuple[Value | None, Value | None]) -> Value:
            form = conv._convolution(side, input, filter, attrs)
            parts = [form.of(a, b) for a, b in pairs if a is not None and b is not None]
            return sum(parts[1:], parts[0]) if parts else zeros(form.shape)

        return (
            total(Convolution.INPUT, (filter_grad_grad, out_grad)),
            total(Convolution.FILTER, (input_grad_grad, out_grad)),
            total(Convolution.OUTPUT, (input_grad_grad, filter), (input, filter_grad_grad)),
        )

    return double_grad


conv2d_double_grad = _second(conv.conv2d_grad, "conv2d_double_grad")
conv3d_double_grad = _second(conv3d_grad, "conv3d_double_grad")
