"""What a request names must run, or the request does not pass."""

import pytest

from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.gate.gate import decide
from phi_run.conformance.judge.records import Environment, Result, Run, Verdict

BOTH = ("--kernel", "mv", "--kernel", "mv_grad")
KINDS = {
    "pass": (Verdict.PASS, None),
    "fail": (Verdict.FAIL, Cause.VALUES),
    "skip": (Verdict.SKIP, None),
    "absent": (Verdict.SKIP, Cause.ABSENT),
    "listed": (Verdict.SKIP, Cause.LISTED),
    "refused": (Verdict.PASS, Cause.REFUSED),
}


@pytest.mark.parametrize(
    ("named", "rows", "code"),
    [
        ([], "a:mv:pass a:add:absent", 0),
        (["mv", "add"], "a:mv:pass a:add:absent", 2),
        (["mv", "add"], "a:mv:pass a:add:refused", 2),
        (["mv", "add"], "a:mv:fail a:add:absent", 1),
        (["mv", "add"], "a:mv:pass a:add:listed a:add:skip", 0),
        (["mv", "add"], "a:mv:pass a:add:listed a:add:absent", 2),
        (["mv*"], "a:mv:pass a:mv_grad:absent", 0),
        ([], "a:mv:pass b:mv:skip", 2),
        ([], "a:mv:pass b:mv:listed b:add:absent", 0),
        ([], "a:mv:refused", 2),
    ],
)
def test_the_exit_code(named, rows, code):
    results = []
    for at, (backend, kernel, kind) in enumerate(row.split(":") for row in rows.split()):
        verdict, cause = KINDS[kind]
        results.append(
            Result(kernel, str(at), backend, "float64" if kind == "skip" else "float32", verdict, cause=cause)
        )
    assert decide(Run(Environment(named={"a": tuple(named)}), tuple(results))).exit == code


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", *BOTH, "--case", "shape-*"], "nothing of mv_grad ran on mine: the backend has no such kernel"),
        (["check", "--kernel", "mv", "--kernel", "add", "--dtype", "int8"], "nothing of mv would run"),
        (["fuzz", *BOTH, "--cases", 3], "nothing of mv_grad ran on mine"),
        (["fuzz", "--backend", "cpu:numpy", "--dtype", "int8", "--cases", 1], "nothing ran on mine"),
        (["bench", *BOTH, "--shape", "x=4x4", "--seconds", 0.01], "nothing of mv_grad ran on mine"),
        (["kernel", "mv_grad", "--backend", "cpu:numpy"], "nothing ran on mine"),
        (["diff", "mv", "--dtype", "float32", "--dtype", "float64"], "nothing ran on the side (mine, float64)"),
    ],
)
def test_on_each_command(phi, mv_backend, words, message):
    ran = phi(*words, "--backend", mv_backend())
    assert ran.code == 2 and message in ran.err


def test_shards_leave_it_to_the_report(phi, mv_backend):
    words = ("check", *BOTH, "--case", "tile*", "--dtype", "float32", "--backend", mv_backend())
    assert [phi(*words, "--shard", f"{at}/2", "--json", f"{at}.json").code for at in (1, 2)] == [0, 0]
    merged = phi("report", "1.json", "2.json")
    assert merged.code == 2 and "nothing of mv_grad ran on mine" in merged.err
