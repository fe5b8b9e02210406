"""The references are proved, not trusted."""

from contextlib import suppress
from dataclasses import replace
from zlib import crc32

import numpy as np
import pytest

from phi_run.backends import InvalidArgument
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.tensors import arrays_of, map_arrays, values_of, with_values
from phi_run.conformance.execute.gradient import gradient_fault
from phi_run.conformance.files.case import Case, DoesNotFit, Generated, Refusal
from phi_run.conformance.files.casefile import case_files, read_cases
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.instances import instance, usual_dtype
from phi_run.conformance.inputs.scope import shipped_suites
from phi_run.conformance.inputs.suite import built_in_signatures, written_cases
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.language import Role
from phi_run.conformance.spec.evaluation import evaluate

from .judging import cases_of, small

CORE = sorted(shipped_suites()["core"].kernels)
# view_dtype reinterprets bits, which has no derivative.
GRADIENTS = [name for name in SPECS if name.endswith("_grad") and name != "view_dtype_grad"]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.sweep] * bool(crc32(name.encode()) % 3)) for name in GRADIENTS]
)
def test_gradient_matches_forward(name):
    spec = SPECS[name]
    assert spec.gradient
    for dtype in ["float64", *{"complex128"}.intersection(spec.signature.dtypes, spec.gradient.of.signature.dtypes)]:
        assert gradient_fault(spec, dtype=dtype) is None


@pytest.mark.parametrize("name", [name for name in GRADIENTS if name in CORE])
def test_a_linear_kernels_gradient_is_its_adjoint(name):
    assert gradient_fault(SPECS[name], steps=(1.0,)) is None


def test_the_gradient_check_finds_a_wrong_reference():
    def wrong(x, vec, out_grad):
        return out_grad[:, None] * vec, (1.001 * x * out_grad[:, None]).sum(0)

    assert "vec_grad" in gradient_fault(replace(SPECS["mv_grad"], reference=wrong))
    unconjugated = replace(SPECS["tanh_grad"], reference=lambda out, dout: dout * (1 - out * out))
    assert gradient_fault(unconjugated) is None and gradient_fault(unconjugated, dtype="complex128")


def test_references_agree_with_recorded_frameworks(shared):
    compared = set()
    for case in (
        case for path in case_files([shared / "recorded"]) for case in read_cases(path, built_in_signatures())
    ):
        spec = SPECS[case.kernel]
        arguments = Binder(spec, case, case.dtypes[0], 0).first()
        assert isinstance(arguments.shapes, InvalidArgument) == (case.expect.error is Refusal.INVALID_ARGUMENT), (
            case.name
        )
        if not case.expect.error:
            recorded = {name: source.tensor for name, source in case.expect.outputs.items()}
            judge = Judge(spec, Binder(spec, replace(case, outputs=tuple(recorded)), case.dtypes[0], 0).first())
            outputs = {
                name: _as_output(tensor, arguments.dtype, judge.structure(name)) for name, tensor in recorded.items()
            }
            assert judge.assess(outputs) is None, (case.kernel, case.name)
            compared.add(case.kernel)
    assert compared == {name for name in CORE if not name.startswith("empty_like")}


def _as_output(tensor, dtype, like):
    values = values_of(tensor).astype(dtype)
    return (
        values
        if like is None
        else with_values(map_arrays(lambda a: a if a is tensor.values else a.astype(like.index_dtype), tensor), values)
    )


def test_each_kernel_has_a_description_and_a_written_case(spec):
    cases = written_cases(spec.signature, built_in_signatures())
    assert spec.signature.summary and any(case.expect.outputs for case in cases)


def test_an_output_depends_on_no_input_that_it_does_not_declare(spec):
    signature, dtype = spec.signature, usual_dtype(spec.signature.dtypes)
    case = instance(signature, signature.forms[0], {}, "reads")
    first, second = (Binder(spec, case, dtype, seed).first().values for seed in (0, 1))

    def values(output, arguments):
        tensor = evaluate(spec, arguments, DTYPES[dtype], np.random.default_rng(0))[output]
        return [
            array.tobytes() for part, array in arrays_of(tensor).items() if part not in (".indices", ".crows", ".cols")
        ]

    for output in spec.validate(first):
        for unread in set(signature.input_names) - signature.read_by([output]):
            other = second[unread]
            if spec.one_pattern:
                other = with_values(first[unread], values_of(other))
            assert values(output, first) == values(output, {**first, unread: other}), (output, unread)


def test_any_one_input_is_completed(spec):
    signature, dtype = spec.signature, usual_dtype(spec.signature.dtypes)
    # An input that is optional in PHI's signature may be needed, as warpctc's lengths are. The first form names it.
    named = {name for form in signature.forms[:1] for name in form.shapes if name not in form.absent}
    named |= {"boxes_num", "rois_num"}
    needed = {each.name: Generated() for each in signature.inputs if each.optional and each.name in named}
    assert not isinstance(Binder(spec, Case(spec.name, "bare", needed), dtype, 0).first().shapes, InvalidArgument)
    for form in (form for form in signature.forms if form.role is Role.MAIN):
        outlines = form.outlines({})
        # fold's x has the product of these two.
        attrs = {**form.attrs, **{name: outlines[name].shape for name in outlines.keys() & {"output_sizes"}}}
        for given, (shape, dense_dims) in outlines.items():
            if given in signature.input_names:
                case = Case(spec.name, "one", {**needed, given: Generated(shape, dense_dims=dense_dims)}, attrs)
                arguments = Binder(spec, case, dtype, 0).first()
                assert arguments.values[given].shape == shape
                assert not isinstance(arguments.shapes, InvalidArgument), (form, given)


def test_nearly_every_probe_reaches_the_kernel(sampled, sweep):
    cases = [case for case in cases_of(sampled.name) if case.generated and small(case)]
    cases = cases if sweep else cases[::2]
    dtype = usual_dtype(sampled.signature.dtypes)
    refused = []
    for case in cases:
        # The transpose of a few entries may have more rows than any memory holds.
        with suppress(DoesNotFit):
            refused += [case.name] * isinstance(Binder(sampled, case, dtype, 0).first().shapes, InvalidArgument)
    # Some kernels refuse an extent of 0, and some a mode without its optional input.
    assert len([name for name in refused if not name.startswith("empty") and ",no=" not in name]) <= len(cases) / 10, (
        refused
    )
