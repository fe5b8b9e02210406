"""`report --against`: what changed, and which changes fail."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from phi_run.backends.errors import UsageError
from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.gate.gate import decide_against
from phi_run.conformance.judge.records import Environment, KnownFailure, Result, Run, Selected, Verdict
from phi_run.reports.progress import lines, remarks
from phi_run.reports.saved import to_json

PASS = Result("mv", "a", "mine", "float32", Verdict.PASS)
FAIL = replace(PASS, verdict=Verdict.FAIL, cause=Cause.VALUES, message="out is off")
XFAIL = replace(FAIL, verdict=Verdict.XFAIL)
CRASH = replace(PASS, verdict=Verdict.CRASH, cause=Cause.CRASH, message="SIGSEGV")
DECLINED = replace(PASS, verdict=Verdict.SKIP, cause=Cause.DECLINED)
LISTED = replace(DECLINED, cause=Cause.LISTED)
ERROR = replace(PASS, verdict=Verdict.ERROR, cause=Cause.INTERNAL, message="our fault")
STEADY = replace(PASS, kernel="add")
BOTH = (Selected("mine", {"add": "float32"}, {"mv": "float32"}),)


def run(*rows, **environment):
    return Run(Environment(**environment), (STEADY, *filter(None, rows)))


def outcome(new, old, strict=False):
    decision = decide_against(new, old, strict)
    return [line.title for line in lines(decision.progress)], decision.exit


@pytest.mark.parametrize(
    ("old", "new", "titles", "code"),
    [
        (FAIL, PASS, ["fixed"], 0),
        (XFAIL, PASS, ["fixed"], 0),
        (FAIL, FAIL, [], 0),
        (XFAIL, FAIL, [], 0),
        (CRASH, FAIL, [], 0),
        (FAIL, CRASH, ["broken"], 1),
        (PASS, FAIL, ["broken"], 1),
        (PASS, XFAIL, ["broken, known failure"], 0),
        (PASS, DECLINED, ["removed"], 1),
        (PASS, None, ["removed"], 1),
        (PASS, LISTED, ["removed, known failure"], 0),
        (FAIL, DECLINED, ["removed, was failing"], 0),
        (None, PASS, ["added"], 0),
        (DECLINED, FAIL, ["added, failing"], 0),
        (PASS, ERROR, [], 2),
        (PASS, replace(FAIL, file="moved.yaml"), ["broken"], 1),
    ],
)
def test_each_change(old, new, titles, code):
    assert outcome(run(new), run(old)) == (titles, code)


def test_a_failure_beyond_its_entry_is_broken():
    known = (KnownFailure("mv", cause="values"),)
    assert outcome(run(replace(FAIL, cause=Cause.STRUCTURE), known_failures=known), run(XFAIL)) == (["broken"], 1)


def test_a_kernel_that_was_not_selected_is_neither_removed_nor_added():
    narrow = run(selected=BOTH)
    assert outcome(narrow, run(PASS)) == outcome(run(FAIL), narrow) == ([], 0)
    assert outcome(narrow, run(PASS), True) == outcome(run(FAIL), narrow, True) == ([], 1)
    assert "1 result that only the earlier run has, of mv" in "".join(
        remarks(narrow, decide_against(narrow, run(PASS)).progress)
    )
    assert outcome(narrow, Run(Environment(selected=BOTH), (PASS,))) == ([], 2)


def test_runs_that_stopped_early():
    assert outcome(run(interrupted=True), run(PASS)) == ([], 130)
    assert outcome(run(FAIL, planned=9), run(FAIL)) == ([], 2)
    assert outcome(run(FAIL, planned=9), run(PASS)) == (["broken"], 1)
    assert outcome(run(FAIL), run(interrupted=True)) == ([], 2)
    assert outcome(run(PASS), run(interrupted=True)) == ([], 0)


def test_a_renamed_backend_and_another_seed_are_compared_and_named():
    renamed = Run(Environment(seed=1), (replace(FAIL, backend="v2"),))
    decision = decide_against(renamed, Run(Environment(), (PASS,)))
    assert decision.exit == 1 and "v2 is compared with mine" in decision.progress.caveats[0]
    assert "--seed went from 0 to 1" in decision.progress.caveats[1]
    with pytest.raises(UsageError, match="which of mine, other became which of v2"):
        decide_against(renamed, run(replace(PASS, backend="other")))


def test_every_format(command, write, tmp_path, capsys):
    name = "<b>|*x*"
    same = replace(FAIL, kernel="stays")
    old = [same, replace(PASS, case=name), replace(FAIL, kernel="mended"), replace(PASS, kernel="gone")]
    new = [same, replace(FAIL, case=name), replace(PASS, kernel="mended"), replace(PASS, kernel="fresh")]
    for at in (1, 2):
        shard = Run(Environment(shard=(at, 2), builds={"mine": "aaa"}), tuple(old[at - 1 :: 2]))
        write(f"{at}.json", to_json(shard).encode())
    write("new.json", to_json(Run(Environment(builds={"mine": "bbb"}), tuple(new))).encode())
    line = "report new.json --against 1.json --against 2.json"
    assert command(f"{line} --json r.json --junit r.xml --markdown r.md --html r.html") == 1
    markdown = MarkdownIt().enable("table").render((tmp_path / "r.md").read_text())
    pages = markdown, (tmp_path / "r.html").read_text()
    for text in (capsys.readouterr().out, *pages):
        assert "1 fixed, 1 broken, 1 added, 1 removed; 1 still failing" in text and "Regressed." in text
        assert "build bbb, against build aaa" in text and "gone" in text and "was pass, now fail: out is off" in text
    assert all("<b>" not in text and "&lt;b&gt;|*x*" in text for text in pages)
    changes = json.loads((tmp_path / "r.json").read_text())["progress"]["changes"]
    kinds = {"mv": "broken", "gone": "removed", "mended": "fixed", "fresh": "added"}
    assert {each["kernel"]: each["change"] for each in changes} == kinds
    xml = ElementTree.parse(tmp_path / "r.xml")
    tests = {test.get("classname").removeprefix("mine."): test for test in xml.iter("testcase")}
    assert {kernel: tests[kernel].find(".//property").get("value") for kernel in kinds} == kinds
    assert {kernel for kernel, test in tests.items() if test.find("failure") is not None} == {"mv", "gone"}
    assert tests["stays"].find("skipped") is not None and xml.find(".//property[@name='build']").get("value") == "bbb"
    assert command("report new.json --against r.json") == 0 and "No regression." in capsys.readouterr().out
    with pytest.raises(UsageError, match="shard 2/2 is missing"):
        command("report new.json --against 1.json")
    with pytest.raises(UsageError, match=r"will not overwrite 1\.json"):
        command(f"{line} --json 1.json")


def test_released_results_can_be_the_earlier_run(command):
    released = Path(__file__).with_name("released")
    assert command(f"report {released}/results.json --against {released}/results.json") == 0
    with pytest.raises(UsageError, match="bench --baseline"):
        command(f"report {released}/results.json --against {released}/baseline.json")
