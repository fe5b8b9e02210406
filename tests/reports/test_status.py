"""The status page reads without a click."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.gate.gate import decide
from phi_run.conformance.inputs.scope import Scope
from phi_run.conformance.inputs.suite import Selection
from phi_run.conformance.judge.records import Environment, Result, Run, Selected, Verdict
from phi_run.reports.markdown import to_markdown
from phi_run.reports.page import to_html
from phi_run.reports.readiness import readiness
from phi_run.runner.check.unnamed import unnamed_suites

PASS = Result("mv", "a", "npu", "float32", Verdict.PASS)
FAIL = replace(PASS, verdict=Verdict.FAIL, cause=Cause.VALUES, message="out is <off>")


def test_a_cell_has_every_count_and_a_heading_its_reason():
    rows = [replace(FAIL, case=str(n)) for n in range(39)]
    run = Run(
        Environment(builds={"npu": "abc"}),
        (*rows, PASS, replace(PASS, case="b", verdict=Verdict.CRASH, cause=Cause.CRASH)),
    )
    page, markdown = to_html(run, decide(run)), to_markdown(run, decide(run))
    assert "npu: build abc" in page and "npu: build abc" in markdown
    assert "1 crash 39 fail 1 pass" in re.sub("<[^>]*>", "", page)
    assert any("out is &lt;off&gt;" in text for text in re.findall("<summary>.*?</summary>", page))
    assert "| mv | **1 crash**, **39 fail**, 1 pass |" in markdown
    assert "### fail: mv on npu: out is &lt;off&gt;" in markdown


def test_a_device_is_measured_against_suites_only_where_all_that_it_registers_ran():
    suites = {"few": {"mv": "float32", "add": "float32", "tril": "float32", "pad": "float32"}}
    selected = Selected("npu", {"mv": "float32", "add": "float32"}, {})

    def run(selected):
        return Run(Environment(unnamed_suites=suites, selected=(selected,)), (PASS, replace(FAIL, kernel="add")))

    page = to_html(run(selected), decide(run(selected)))
    assert "1 of 4 ready in float32: 1 failing, 2 missing" in page
    assert re.findall(r'is-(\w+)" style="flex: (\d+)', page) == [("ready", "1"), ("failing", "1"), ("missing", "2")]
    for partial in ({"left": {"tril": "float32"}}, {"cases": ("a",)}, {"files": True}):
        assert not list(readiness(run(replace(selected, **partial))))


@pytest.mark.parametrize("ran", [False, True])
def test_paddles_own_kernels_count_neither_for_a_device_nor_against_it(ran):
    lent = {"reshape": "float32"}
    selected = Selected("npu", {"mv": "float32"} | (lent if ran else {}), {} if ran else lent, borrowed=lent)
    suites = {"few": {"mv": "float32", "tril": "float32", **lent}, "views": lent}
    rows = (PASS, *[replace(PASS, kernel="reshape")] * ran)
    [grid] = readiness(Run(Environment(unnamed_suites=suites, selected=(selected,)), rows))
    assert {suite: cells["float32"].score for suite, cells in grid.suites.items()} == {"few": "1 of 2"}


def test_only_a_whole_run_of_a_device_gets_the_shipped_suites():
    signatures = {name: SimpleNamespace(dtypes=("float32", "float64")) for name in ("mv", "own")}

    def suites(flag, globs=()):
        target = SimpleNamespace(flag=flag, description=SimpleNamespace(kernels={("mv", "float32")}))
        session = SimpleNamespace(targets=[target], signatures=signatures)
        return unnamed_suites(session, Scope(signatures, globs), Selection())

    assert suites("phi:npu")["core"] == {"mv": "float32"} and list(suites("phi:npu")["all"]) == ["mv", "own"]
    assert suites("mine.py") == suites("phi:npu", ["mv"]) == {}
