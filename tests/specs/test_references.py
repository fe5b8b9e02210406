"""The references are proved, not trusted."""

from dataclasses import replace

import numpy as np
import pytest

from phi_run.backends import InvalidArgument
from phi_run.backends.tensors import map_arrays, values_of, with_values
from phi_run.conformance import Role, terms
from phi_run.conformance.execute.gradient import STEP, evaluate, gradient_fault
from phi_run.conformance.files.case import Case, Generated, Refusal
from phi_run.conformance.files.casefile import case_files, read_cases
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.probes import instance, probes
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.kernels import SPECS

GRADIENTS = [name for name in SPECS if name.endswith("_grad")]


def test_there_are_sixteen_kernels_and_each_gradient_names_its_forward():
    assert len(SPECS) == 16
    assert all(SPECS[name].gradient for name in GRADIENTS)
    assert SPECS["add_triple_grad"].gradient.of.gradient.of.gradient.of is SPECS["add"]


@pytest.mark.parametrize("step", [STEP, 1.0], ids=["finite-differences", "adjoint"])
@pytest.mark.parametrize("name", GRADIENTS)
def test_gradient_matches_forward(name, step):
    assert gradient_fault(SPECS[name], step) is None


def test_the_gradient_check_finds_a_wrong_reference():
    def wrong(x, vec, out_grad):
        return [terms(out_grad[:, None], vec), terms(1.001, x, out_grad[:, None], shape=vec.shape)]

    assert "vec_grad" in gradient_fault(replace(SPECS["mv_grad"], reference=wrong))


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
            judge = Judge(spec, replace(arguments, wanted=tuple(recorded)))
            outputs = {
                name: _as_output(tensor, arguments.dtype, judge.structure(name)) for name, tensor in recorded.items()
            }
            assert judge.assess(outputs) is None, (case.kernel, case.name)
            compared.add(case.kernel)
    assert compared == {name for name in SPECS if not name.startswith("empty_like")}


def _as_output(tensor, dtype, like):
    values = values_of(tensor).astype(dtype)
    return (
        values
        if like is None
        else with_values(map_arrays(lambda a: a if a is tensor.values else a.astype(like.index_dtype), tensor), values)
    )


@pytest.mark.parametrize("name", SPECS)
def test_an_output_depends_on_no_input_that_it_does_not_declare(name):
    spec = SPECS[name]
    case = instance(spec.signature, spec.signature.forms[0], {}, "reads")
    first, second = (Binder(spec, case, "float64", seed).first().values for seed in (0, 1))
    before = evaluate(spec, first)
    for output in before:
        for changed in spec.signature.input_names:
            after = evaluate(spec, {**first, changed: second[changed]})[output]
            same = np.array_equal(values_of(before[output]), values_of(after))
            assert same == (changed not in spec.signature.read_by([output])), (output, changed)


@pytest.mark.parametrize("name", SPECS)
def test_the_generator_completes_any_one_input(name):
    spec = SPECS[name]
    assert not isinstance(Binder(spec, Case(name, "bare"), "float32", 0).first().shapes, InvalidArgument)
    for form in (form for form in spec.signature.forms if form.role is Role.MAIN):
        for given, (shape, dense_dims) in form.outlines({}).items():
            if given in spec.signature.input_names:
                case = Case(name, "one", {given: Generated(shape, dense_dims=dense_dims)}, form.attrs)
                arguments = Binder(spec, case, "float32", 0).first()
                assert arguments.values[given].shape == shape
                assert not isinstance(arguments.shapes, InvalidArgument), (form, given)


@pytest.mark.parametrize("name", SPECS)
def test_nearly_every_probe_reaches_the_kernel(name):
    cases = [case for case in probes(SPECS[name].signature) if not case.name.startswith(("long", "tail", "race"))]
    refused = [
        c.name for c in cases if isinstance(Binder(SPECS[name], c, "float32", 0).first().shapes, InvalidArgument)
    ]
    # A -1 beside an extent of 0 is the one invalid argument that the forms can give.
    assert all(name.startswith("empty") for name in refused), refused
