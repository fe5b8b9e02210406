"""An entry excuses the failure that it describes, and no other."""

import json
import re

import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.gate.knownfile import read_known_failures, with_warnings
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.inputs.when import When
from phi_run.conformance.judge.records import Environment

FACTS = {
    "x": {"shape": [3, 40], "dtype": "float32", "min": -2.0, "max": 5.0, "has": ["nan", "negative"]},
    "y": {"shape": [40], "dtype": "float32", "has": []},
    "xs": [{"shape": [2], "has": []}, {"shape": [0, 2], "has": ["inf"]}],
    "bias": None,
    "out": {"wanted": True, "shape": [3, 40]},
    "axis": -1,
    "p": 0.1,
    "limit": "Infinity",
    "layout": "NHWC",
    "call": {"dtype": "float32", "threads": 2, "has": ["strided"]},
}
MV_GRAD = """
import numpy as np
from phi_run.backends import Backend
backend = Backend("mine")

@backend.kernel("mv_grad", dtypes=["float32"])
def mv_grad(ctx, x, vec, out_grad):
    dx, dvec = np.outer(out_grad, vec) * np.float32(1.01), x.T @ out_grad
    {}
    return dx, dvec
"""
SERIES = "--kernel mv --dtype float32 --case threads-*"


@pytest.mark.parametrize(
    "text",
    [
        "32 < x.shape[-1] <= 2**9 and x.size % 8 == 0",
        "x.shape != y.shape and x.shape[1:] == y.shape and x.rank > y.rank",
        "x.shape[axis] == 40 and axis in [0, -1] and layout not in ('NCHW', 'NCW') and p == 0.1 and limit == inf",
        "any.has_nan and any.size == 0 and not any.has_huge and not y.has_nan",
        "xs.has_inf and not xs[0].has_inf and len(xs) == 2 and 0 in xs.shape",
        "bias.absent and not bias.has_nan and not x.absent and out.wanted and prod(out.shape) == 120",
        "call.strided and not call.offset and call.threads > 1 and abs(x.min) < x.max",
        "other.has_nan or x.has_nan",
    ],
)
def test_conditions_that_hold(text):
    assert When(text).holds(FACTS) and not When(f"not ({text})").holds(FACTS)


@pytest.mark.parametrize("text", ["x.shape[2] > 1", "other.has_nan", "bias.rank == 1", "x.size % 0 == 1", "y.nnz > 0"])
def test_a_fact_that_the_call_lacks_selects_nothing_even_when_negated(text):
    assert not When(text).holds(FACTS) and not When(f"not {text}").holds(FACTS)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("when: x.rnak > 1", "did you mean 'rank'"),
        ("when: call.has_nan", "unknown fact of call"),
        ("when: x.rank = 1", "is no condition"),
        ("when: x.rank", "is a number, where true or false"),
        ("when: x.shape > 3", "is a list, where a number"),
        ("when: x.rank == '3'", "is text, where a number"),
        ("when: open('f')", "unknown function"),
        ("when: x.shape.pop()", "is not allowed"),
        ("when: " + "not " * 99 + "x.absent", "too deeply"),
        ("when: {rank: 2}", "is a condition"),
        ("when: []", "is a condition"),
        ("error: -1", "largest relative error"),
        ("error: [1, 2]", "largest relative error"),
        ("error: zero", "zeros"),
        ("error: 1\n  cause: crash", "must include values"),
        ("output: out\n  skip: true", "cannot go with `skip`"),
    ],
)
def test_what_means_nothing_is_refused_with_its_line(write, entry, words):
    with pytest.raises(UsageError, match=rf"known\.yaml:2: .*{words}"):
        read_known_failures(write("known.yaml", f"- kernel: mv\n  {entry}"))


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("when: scael.absent", "did you mean 'scale'"),
        ("when: data_layout == NHWC", "text needs quotes"),
        ("when: data_layout == 'NWHC'", "did you mean 'NHWC'"),
        ("when: epsilon.rank == 1", "unknown fact of epsilon"),
        ("when: x > 1", "x alone says nothing"),
        ("output: yy", "did you mean 'y'"),
    ],
)
def test_a_name_that_the_kernel_lacks_is_a_warning(write, entry, words):
    entries = read_known_failures(write("known.yaml", f"- kernel: group_norm\n  {entry}"))
    [warning] = with_warnings(Environment(devices={"mine": ""}), entries, built_in_signatures()).warnings
    assert words in warning


@pytest.fixture
def check(command, write, tmp_path):
    """The exit code, which a list must give saved results too."""

    def run(line, entries, later=True):
        write("known.yaml", entries)
        # Only a kernel that may die or hang needs a worker.
        line += " --jobs 1" * bool(re.search(r"abort|sleep", (tmp_path / "mine.py").read_text()))
        code = command(f"check {line} --known-failures known.yaml --json r.json")
        assert command("report r.json --known-failures known.yaml") == command("report r.json") == code
        if later:
            command(f"check {line} --json bare.json")
            assert command("report bare.json --known-failures known.yaml") == code
        return code

    return run


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("out *= 1.01", 0),
        ("out *= 1.5", 1),
        ("out *= 0", 1),
        ("out *= -1", 1),
        ("out *= 1.01; out[-1] = np.nan", 1),
        ("out *= 1.01; x[0] = 0", 1),
        ("out *= 1.01; ctypes.memset(out.ctypes.data + out.nbytes, 7, 4)", 1),
        ("os.abort()", 1),
    ],
)
def test_an_entry_for_rounding_excuses_nothing_else(check, mv_backend, mv_cases, fault, code):
    assert check(f"{mv_cases(9)} --backend {mv_backend(fault)}", "- {kernel: mv, error: 0.02}") == code


@pytest.mark.parametrize(
    ("fault", "kind"), [("out *= 0", "zeros"), ("out *= -1", "negated"), ("out[0] = np.inf", "inf")]
)
def test_no_size_covers_a_kind_of_error(check, mv_backend, mv_cases, fault, kind, capsys):
    line = f"{mv_cases(9)} --backend {mv_backend(fault)}"
    assert check(line, "- {error: 1000}", later=False) == 1 and f"the error is `{kind}`" in " ".join(
        capsys.readouterr().out.split()
    )
    assert check(line, f"- {{error: {kind}}}", later=False) == 0


def test_two_defects_in_one_output_may_have_an_entry_each(check, mv_backend, mv_cases):
    line = f"{mv_cases(9)} --backend {mv_backend('out *= 1.01; out[0] = np.nan')}"
    assert check(line, "- {error: 0.02}\n- {error: nan}", later=False) == 0


@pytest.mark.parametrize(("fault", "code"), [("pass", 0), ("dvec *= 0", 1), ("dvec = dvec[1:]", 1)])
def test_an_excused_output_hides_no_other(check, write, fault, code, tmp_path):
    write("mine.py", MV_GRAD.format(fault))
    write("c.yaml", "{kernel: mv_grad, dtypes: [float32], cases: [{name: a}]}")
    assert check("c.yaml --backend mine.py", "- {output: x_grad}") == code
    [row] = json.loads((tmp_path / "r.json").read_text())["results"]
    assert row["message"].startswith("vec_grad" if code else "x_grad")
    assert "--known-failures known.yaml" in row["command"]


@pytest.mark.parametrize(("first", "cause"), [("out += 1", "values"), ("os.abort()", "crash"), ("1 / 0", "error")])
@pytest.mark.parametrize(("later", "code"), [("pass", 0), ("out += 1", 1), ("os.abort()", 1)])
def test_an_excused_call_hides_no_later_one(check, mv_backend, first, cause, later, code):
    backend = mv_backend(f"if ctx.threads == 3: {first}\nif ctx.threads == 7: {later}")
    assert check(f"{SERIES} --backend {backend}", f"- {{when: call.threads == 3, cause: {cause}}}", False) == code


def test_a_known_crash_hides_no_earlier_call(check, mv_backend):
    backend = mv_backend("if ctx.threads == 3: out += 1\nif ctx.threads == 7: os.abort()")
    assert check(f"{SERIES} --backend {backend}", "- {cause: crash}") == 1


def test_a_timeout_has_the_facts_of_its_call(check, mv_backend, mv_cases):
    line = f"{mv_cases(3)} --backend {mv_backend('time.sleep(60)')} --timeout 0.3"
    assert check(line, "- {when: 'x.shape == [3, 3] and not x.has_nan', cause: timeout}", later=False) == 0


def test_a_skipped_call_is_not_made_and_the_rest_of_its_series_is(check, mv_backend, mv_cases):
    entries, fatal = (
        "- {when: call.threads == 3 or x.size == 6, skip: true}",
        "if ctx.threads == 3 or x.size == 6: os.abort()",
    )
    assert check(f"{SERIES} --backend {mv_backend(fatal)}", entries, later=False) == 0
    assert check(f"{mv_cases(2, 3)} --backend {mv_backend(fatal)} --strict", entries) == 0
    backend = mv_backend(f"{fatal}\nif ctx.threads == 7: out += 1")
    assert check(f"{SERIES} --backend {backend}", entries, later=False) == 1


@pytest.mark.parametrize(("condition", "code"), [("x.shape[0] == 2", 1), ("x.shape[0] == 3", 0), ("x.has_nan", 0)])
def test_an_entry_is_stale_only_if_it_met_a_call(check, mv_backend, mv_cases, condition, code):
    assert check(f"{mv_cases(2)} --backend {mv_backend()}", f"- when: {condition}", later=False) == code


def test_facts_are_measured_from_the_values(command, write, tmp_path):
    write(
        "mine.py",
        "from phi_run.backends import *\nbackend = Backend('mine')\n"
        "@backend.kernel('reshape_coo', dtypes=['float32'])\ndef f(ctx, x, shape): raise ValueError",
    )
    x = "{indices: [[1, 0, 1], [2, 0, 2]], values: [-0.0, 1e-40, -inf], shape: [3, 4]}"
    write(
        "c.yaml",
        f"{{kernel: reshape_coo, dtypes: [float32], cases: [{{name: a, inputs: {{x: {x}}}, attrs: {{shape: [12]}}}}]}}",
    )
    assert command("check c.yaml --backend mine.py --json r.json") == 1
    facts = json.loads((tmp_path / "r.json").read_text())["results"][0]["failures"][0]["facts"]
    assert (facts["shape"], facts["x"]["nnz"], facts["out"]["shape"]) == ([12], 3, [12])
    assert " ".join(facts["x"]["has"]) == (
        "inf minus_inf zero minus_zero negative subnormal tiny repeats unsorted empty_row empty_last"
    )


def test_a_wrong_value_that_a_release_listed_excuses_no_crash(check, root, mv_backend, mv_cases):
    entries = (root / "tests/reports/released/known.yaml").read_text()
    assert check(f"{mv_cases(2)} --backend {mv_backend('out += 1')}", entries, later=False) == 0
    assert check(f"{mv_cases(2)} --backend {mv_backend('os.abort()')}", entries, later=False) == 1
