"""Some attributes may be complex, in a complex kernel."""

import json

import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.files.case import CannotHold, Case
from phi_run.conformance.files.manifest import attribute_number, attribute_text
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.kernels import SPECS

from .judging import failures, numpy_kernel


def test_a_kernel_that_drops_the_imaginary_part_fails():
    def real(ctx, scale, **arguments):
        return numpy_kernel("scale")(ctx, scale=scale.real, **arguments)

    failed = failures("scale", real, "complex64", lambda case: not case.generated)
    assert [name for name, _ in failed] == ["complex-scalars"]


def test_neither_a_real_kernel_nor_an_axis_takes_one():
    with pytest.raises(CannotHold, match="float32 cannot hold the complex scale"):
        Binder(SPECS["scale"], Case("scale", "turned", {}, {"scale": 1j}), "float32", 0)
    with pytest.raises(UsageError, match="attribute axis must be"):
        SPECS["concat"].signature.attribute("axis", 1j)


def test_an_export_keeps_both_parts():
    values = (1.5 - 2j, complex(0, float("inf")), 3)
    assert attribute_number(json.loads(json.dumps(attribute_text(values), allow_nan=False))) == values
