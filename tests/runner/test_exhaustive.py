"""Sweeps of every value: all of a 16-bit dtype, and a few chunks of float32."""

import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest

from phi_run.backends import Backend
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.errors import UsageError
from phi_run.conformance.files.bits import CHUNK
from phi_run.conformance.gate.gate import decide
from phi_run.conformance.gate.known import Known
from phi_run.conformance.gate.known.update import known_failures_text
from phi_run.conformance.gate.knownfile import read_known_failures
from phi_run.conformance.inputs.arguments import Binder
from phi_run.conformance.inputs.probes import sweeps
from phi_run.conformance.inputs.probes.maker import Maker
from phi_run.conformance.inputs.suite import built_in_signatures, find_cases, shipped_cases
from phi_run.conformance.judge.judge import Judge
from phi_run.conformance.judge.records import Environment, Run
from phi_run.conformance.judge.trial import Settings
from phi_run.conformance.kernels import SPECS
from phi_run.conformance.language import Pointwise, Value, isnan, kernel, where
from phi_run.conformance.numerics.arithmetic import Arithmetic
from phi_run.reports.page import to_html
from phi_run.runner.workers import executor

SIGNATURES = built_in_signatures()
CLAMPED = """
import numpy as np
from phi_run.backends import Backend

backend = Backend("clamped")

@backend.kernel("tanh", dtypes=["float16", "float32"])
def tanh(ctx, x):
    return np.tanh(np.minimum(x.astype(np.float64), 3)).astype(x.dtype)
"""
OWN = """
import numpy as np
from phi_run.backends import Backend
from phi_run.conformance.language import *

@kernel(Pointwise(), ["float32"], out="bool")
def past(x: Value, mirrored: bool = False, limit: float = 2.0) -> Value:
    "Whether x is past the limit."
    return (-x if mirrored else x) > limit

backend = Backend("own", specs=[past])

@backend.kernel("past", dtypes=["float16"])
def _(ctx, x, mirrored, limit):
    return -x >= limit if mirrored else x * 1 > limit
"""


@pytest.fixture
def sweep(monkeypatch):
    """The row of one case, for a kernel that gives `function(x)`."""

    def run(function, case="all-values", dtype="float16", kernel="tanh"):
        backend = Backend("mine")
        backend.kernel(kernel, dtypes=[dtype])(lambda ctx, x: function(x).astype(x.dtype))
        monkeypatch.setattr(executor, "load_backend", lambda name: backend)
        (found,) = find_cases(SIGNATURES[kernel], case, (), SIGNATURES)
        return executor.Executor("mine").check(executor.Job(found, dtype, Settings())).result

    return run


def tanh(x):
    return np.tanh(x.astype(np.float64))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_one_call_has_every_pattern_and_nothing_warns(sweep, dtype):
    seen = []
    row = sweep(lambda x: seen.append(x.view(np.uint16).copy()) or tanh(x * DTYPES[dtype].type(1)), dtype=dtype)
    assert row.verdict == "pass" and 0.49 < row.worst_ulps < 0.501
    assert len(seen) == 1 and len(np.unique(seen[0])) == 1 << 16


def test_chunks_cover_float32_and_run_only_if_asked_for():
    firsts = [case.inputs["x"].first for case in sweeps.exhaustive(SIGNATURES["gelu"], (), True)]
    assert firsts == list(range(0, 1 << 32, CHUNK))
    names = [case.name for case in shipped_cases(["gelu", "gelu_grad", "softmax"], SIGNATURES)]
    swept = [name for name in names if name.startswith(("all-values", "exhaustive"))]
    assert swept == ["all-values", "all-values,approximate=True"]


def test_one_wrong_float32_is_found_among_rounded_ones(sweep):
    value = np.float32(0.8123457)
    row = sweep(lambda x: tanh(x) + (x == value) * 4e-6, "exhaustive-3f400000", "float32")
    assert row.verdict == "fail" and "x is 0.8123457" in row.message
    assert np.float32(row.worst_input) == value and row.worst_ulps == pytest.approx(4e-6 * 2**24, abs=0.5)
    assert row.mismatch.index == (value.view(np.uint32) - 0x3F400000,)
    assert (row.mismatch.off, row.mismatch.total) == (1, CHUNK)


def test_the_worst_error_of_a_chunk_is_that_of_a_plain_search(sweep):
    x = np.arange(0x3F400000, 0x3F400000 + CHUNK, dtype=np.uint32).view(np.float32)
    ulps = np.abs(tanh(x).astype(np.float32) - tanh(x)) * 2**24
    row = sweep(tanh, "exhaustive-3f400000", "float32")
    assert row.verdict == "pass" and row.worst_ulps == pytest.approx(ulps.max(), abs=1e-5)
    assert ulps[x == np.float32(row.worst_input)] == pytest.approx(ulps.max(), abs=1e-5)


@pytest.mark.parametrize("name", [name for name in SPECS if sweeps.sweepable(SIGNATURES[name], "float32")])
def test_the_bound_admits_each_result_that_is_spared_it(name):
    """A chunk passes the rounded centres of a reference that was run without radii."""
    spec = SPECS[name]
    for case in sweeps.all_values(Maker(spec.signature)):
        arguments = Binder(spec, case, "float32", 0).first()
        with np.errstate(all="ignore"):
            bare = spec.expected(arguments.values, arguments.shapes, Arithmetic(arguments.dtype, bare=True))
            rounded = {key: bare[key].example().astype(each.dtype) for key, each in arguments.leaves.items()}
        assert Judge(spec, arguments).assess(rounded) is None


def test_any_nan_answers_a_nan_but_a_number_does_not(sweep):
    assert sweep(lambda x: np.where(np.isnan(x), -np.nan, tanh(x))).verdict == "pass"
    row = sweep(lambda x: np.where(x.view(np.uint16) == 0x7C01, np.inf, tanh(x)))
    assert (row.verdict, row.worst_input, row.mismatch.off) == ("fail", "nan", 1)


@pytest.mark.parametrize(("pattern", "verdict"), [(0x7C01, "pass"), (0x7E01, "fail")])
def test_only_a_signalling_nan_may_give_nan_in_place_of_a_number(monkeypatch, pattern, verdict):
    @kernel(Pointwise(), ["float32"])
    def scrub(x: Value) -> Value:
        """x, with 0 for NaN."""
        return where(isnan(x), 0, x)

    backend = Backend("mine", specs=[scrub])
    backend.kernel("scrub", dtypes=["float16"])(lambda ctx, x: np.where((x != x) & (x.view("u2") != pattern), 0, x))
    monkeypatch.setattr(executor, "load_backend", lambda name: backend)
    (case,) = sweeps.all_values(Maker(scrub.signature))
    assert executor.Executor("mine").check(executor.Job(case, "float16", Settings())).result.verdict == verdict


@pytest.mark.parametrize(
    ("inputs", "verdict"),
    [("[[3, inf], nan]", "xfail"), ("[[3, inf]]", "fail"), ("[[4, .inf], .nan]", "fail"), ("[[-inf, 9], nan]", "fail")],
)
def test_a_known_failure_covers_only_its_inputs(sweep, write, inputs, verdict):
    known = Known(read_known_failures(write("known.yaml", f"- {{kernel: tanh, inputs: {inputs}}}")))
    assert known.applied(sweep(lambda x: tanh(np.fmin(x, 3)))).verdict == verdict


def test_a_written_known_failure_covers_no_new_fault_and_goes_stale(sweep, write):
    row = sweep(lambda x: tanh(np.fmin(x, 3)))
    entries = read_known_failures(write("known.yaml", known_failures_text(Run(Environment(), (row,)))))
    assert Known(entries).applied(row).verdict == "xfail"
    assert Known(entries).applied(sweep(lambda x: tanh(np.fmin(x, 3)) * (x != 1))).verdict == "fail"
    assert "stale" in decide(Run(Environment(known_failures=entries), (sweep(tanh),))).reasons[0]


@pytest.mark.parametrize("inputs", ["4", "[]", "[[5, 4]]", "[[1, 2, 3]]", "[big]", "[[0, nan]]", "[1], skip: true"])
def test_bad_ranges_are_refused(write, inputs):
    with pytest.raises(UsageError, match=":1: `inputs`"):
        read_known_failures(write("known.yaml", f"- {{kernel: tanh, inputs: {inputs}}}"))


def test_the_page_is_bounded_and_keeps_names_as_text(sweep):
    row = sweep(lambda x: tanh(np.fmin(x, 3)))
    run = Run(Environment(), tuple(replace(row, kernel=f"<b>{at}") for at in range(300)))
    page = to_html(run, decide(run))
    assert "<b>" not in page and 'class="wrong" d="M' in page and len(page) < 1_000_000


def test_a_users_own_kernel_is_swept_in_each_mode(phi, write):
    ran = phi("check", "--backend", write("own.py", OWN), "--kernel", "past", "--case", "all-values*", rows=True)
    rows = [(row["case"], row["verdict"], row.get("printed")) for row in ran.rows if row["dtype"] == "float16"]
    assert rows == [("all-values", "pass", None), ("all-values,mirrored=True", "fail", None)], ran.err
    assert "wrong at -2\n" in ran.out


def test_shards_merge_and_a_failure_reproduces(phi, write, tmp_path):
    request = ["--backend", write("clamped.py", CLAMPED), "--kernel", "tanh", "--case", "exhaustive-40[04]00000"]
    codes = [phi("check", *request, "--exhaustive", "--shard", f"{i}/2", "--json", f"{i}.json").code for i in (1, 2)]
    merged = phi("report", "1.json", "2.json", rows=True)
    assert (*codes, merged.code) == (0, 1, 1)
    assert re.search(r"tanh +7\.\d+e\+04 at 3\.99\d+, bound \S+ \(of 8,388,608 values\)", merged.out)
    assert re.search(r"wrong from 3\.000\d+ to 3\.99999976", merged.out)
    json.loads((tmp_path / "rows.json").read_text(), parse_constant=pytest.fail)
    words = shlex.split(merged.rows[1]["command"])
    assert merged.rows[1]["message"] in phi(*words[words.index("phi-run") + 1 :]).out


@pytest.mark.parametrize("flags", [["--kernel", "mv"], ["--kernel", "tanh", "--dtype", "float16"]])
def test_exhaustive_must_apply_to_something(phi, flags):
    ran = phi("check", "--backend", "cpu:numpy", "--exhaustive", *flags)
    assert ran.code == 2 and "--exhaustive applies to nothing" in ran.err


def test_diff_plots_where_a_side_breaks_down(phi, write):
    ran = phi("diff", "tanh", "--backend", "cpu:numpy", "--backend", write("clamped.py", CLAMPED))
    right, wrong = ([line for line in plot.split("\n") if "|" in line] for plot in ran.out.split("against input")[1:])
    labels = next(line for line in ran.out.split("\n") if line.endswith(" nan"))
    assert ran.code == 1 and "#" not in "".join(right)
    assert labels.index(" 1 ") < min(line.index("#") for line in wrong if "#" in line) <= labels.index(" 4 ") + 1
