"""`list --trace`: what to write next."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from phi_run.backends.errors import UsageError
from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.execute.loading import Description
from phi_run.conformance.files.launched import Calls, Model
from phi_run.conformance.judge.records import Result, Verdict
from phi_run.reports.backlog import backlog
from phi_run.reports.listing import show_backends
from phi_run.reports.screen import Screen

DEVICE = Description("npu", frozenset({("mv", "float32")}), (), "npu", False, False, {}, frozenset(), unjudged=("odd",))
PROBE = Result("mv", "empty", "npu", "float32", Verdict.FAIL, "out is off", Cause.VALUES)
TRACED = Result("mv", "traced", "npu", "float32", Verdict.PASS, file="elsewhere/a.yaml")


def ranked(*rows, calls=(("mv", "float32", 3, "traced"),)):
    models = [Model(name, Path(f"{name}.yaml"), [Calls(*each) for each in calls]) for name in "ab"]
    return [(item.need, "".join(item.blocks)) for item in backlog(models, DEVICE, {"mv"}, rows).items]


def test_a_models_own_calls_decide_where_they_were_checked():
    assert ranked(TRACED) == []
    assert ranked(PROBE) == [("failing", "ab")]
    assert ranked(PROBE, TRACED) == [("failing", "b")]
    assert ranked(PROBE, TRACED, replace(TRACED, file="b.yaml")) == [("failing", "")]
    assert ranked(replace(PROBE, verdict=Verdict.XFAIL)) == [("known failure", "ab")]
    declined = replace(TRACED, verdict=Verdict.SKIP, cause=Cause.DECLINED)
    assert ranked(replace(PROBE, verdict=Verdict.PASS), declined) == [("declined", "a")]


def test_a_kernel_with_no_specification_blocks_unless_it_is_registered(capsys):
    assert ranked(calls=[("odd", "", 9), ("other", "", 1)]) == [("no specification", "ab"), ("cannot be judged", "")]
    show_backends(Screen(), {"npu": DEVICE}, {})
    assert "npu: also registers 1 kernel that cannot be judged: odd" in capsys.readouterr().out


def trace(*launches):
    text = "kernel: {0}\ndtypes: [{1}]\ncases: [{{name: traced-{1}, count: {2}}}]\n"
    return "---\n".join(text.format(*each) for each in launches)


def test_the_ranking_is_by_models_and_then_launches(phi, write, mv_backend, tmp_path):
    left_out = "# left out, no specification: unheard_of (1,200)\n"
    write("a.yaml", left_out + trace(("mv", "float32", 5), ("relu", "float32", 1), ("mv", "float64", 70)))
    write("b.yaml", trace(("mv", "float32", 5), ("relu", "float32", 2)))
    words = ("list", "--backend", mv_backend("out += 1"), "--trace", "a.yaml", "--trace", "b.yaml")
    out = phi(*words).out
    assert [line.split()[:2] for line in out.splitlines()[2:5]] == [
        ["relu", "float32"],
        ["unheard_of", "?"],
        ["mv", "float64"],
    ]
    assert "phi-run check a.yaml b.yaml --backend mine.py --json traced.json" in out
    phi("check", "a.yaml", "b.yaml", "--backend", "mine.py", "--json", "traced.json")
    mv_backend()
    ran = phi(*words, "--results", "traced.json", "--json", "next.json")
    assert ran.code == 0 and "check it again" in ran.err
    found = json.loads((tmp_path / "next.json").read_text())["next"]["mine"]
    first = found["ranked"][0]
    assert (first["kernel"], first["state"], first["launches"]) == ("mv", "failing", {"a": 5, "b": 5})
    assert found["models"]["b"] == {"kernels": 2, "blocking": 2, "launches": 7, "blocked": 7}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--results r.json", "needs --trace"),
        ("--trace a.yaml", "needs the --backend"),
        ("--trace a.yaml --backend cpu:numpy --suite core", "takes no --kernel or --suite"),
        ("--trace cases.yaml --backend cpu:numpy", "is not a trace"),
        ("--trace a.yaml --backend cpu:numpy --json a.yaml", "will not overwrite"),
        ("--trace a.yaml --backend cpu:numpy --results r.json", "no results of cpu:numpy, only of mine"),
    ],
)
def test_a_wrong_request(command, write, mv_cases, words, message):
    write("a.yaml", trace(("mv", "float32", 5))), mv_cases(1)
    write("r.json", Path(__file__).with_name("released").joinpath("results.json").read_bytes())
    with pytest.raises(UsageError, match=message):
        command(f"list {words}")
