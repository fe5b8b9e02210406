"""Reports suit what reads them: a CI server, a pipe, a full disk, and a person with hundreds of kernels."""

import os
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import yaml

from phi_run.conformance.claims.findings import Cause
from phi_run.conformance.gate.gate import Decision, Exit, decide
from phi_run.conformance.judge.records import Environment, Result, Run, Verdict
from phi_run.reports import junit
from phi_run.reports.markdown import to_markdown
from phi_run.reports.page import to_html
from phi_run.reports.saved import to_json
from phi_run.reports.screen import Screen
from phi_run.reports.verdicts import show_run

PASSED = Result("mv", "basic", "mine", "float32", Verdict.PASS)
FAILED = replace(PASSED, verdict=Verdict.FAIL, cause=Cause.VALUES, message="out is off")


def junit_of(rows, **environment):
    run = Run(Environment(**environment), tuple(rows))
    return junit.to_junit(run, decide(run)).encode()


def names(text, path=".//testcase"):
    return [test.get("name") for test in ElementTree.fromstring(text).findall(path)]


def test_junit_names_are_unique_also_across_shards():
    a, b = replace(PASSED, file="a.yaml"), replace(FAILED, file="b.yaml")
    both = ["a.yaml::basic[float32]", "b.yaml::basic[float32]"]
    assert names(junit_of([a, b, replace(a, case="other")])) == [both[0], "other[float32]", both[1]]
    assert names(junit_of([a], shard=(1, 2))) + names(junit_of([b], shard=(2, 2))) == both
    assert names(junit_of([PASSED, FAILED])) == ["basic[float32]", "basic[float32] #2"]


def test_junit_drops_printed_text_before_any_test():
    rows = [replace(PASSED, case=f"a{n}", printed="<" * 8000) for n in range(1000)]
    text = junit_of([*rows, replace(FAILED, case="z", printed="why")])
    assert len(text) < 30e6 and len(names(text)) == 1001 and b"<system-out>why<" in text


@pytest.mark.parametrize("failures", [1, 500])
def test_junit_that_cannot_name_every_test_names_failures_first(monkeypatch, failures):
    monkeypatch.setattr(junit, "_MOST_BYTES", 20_000)
    rows = [replace(PASSED, case=f"a{n}") for n in range(500)]
    text = junit_of(rows + [replace(FAILED, case=f"z{n}") for n in range(failures)])
    failed = names(text, ".//testcase[failure]")
    counted = sum(int(name.split()[0]) if " more" in name else 1 for name in failed)
    assert len(text) < 21_000 and failed[0] == "z0[float32]" and counted == failures


@pytest.mark.parametrize("kernels", [20, 3000])
def test_markdown_stays_under_a_mebibyte_and_names_what_failed(kernels):
    noisy = replace(FAILED, message="é<" * 300, printed="é" * 8000, detail="é" * 8000)
    rows = [replace(noisy, kernel=f"k{n % kernels}", backend=f"b{n // kernels}") for n in range(max(kernels, 60))]
    text = to_markdown(Run(Environment(), tuple(rows)), Decision(Exit.BREAKS, ("a reason" * 100,) * 5000))
    assert len(text.encode()) < 1 << 20 and "**Failed.**" in text and "cut to fit" in text
    assert f"Kernels that failed ({kernels:,}): k0, k1," in text and text.count("```") % 2 == 0


def test_many_kernels_are_a_line_for_each_family_and_failures_by_cause(capsys):
    rows = [replace(PASSED, kernel=f"fine{n}", family=("norms", "activations")[n % 2]) for n in range(300)]
    rows += [replace(FAILED, kernel=f"wrong{n:02}", family="activations") for n in range(40)]
    rows += [replace(FAILED, kernel="own", verdict=Verdict.CRASH, cause=Cause.CRASH)]
    run = Run(Environment(), tuple(rows))
    show_run(Screen(), run, decide(run))
    terminal, markdown = capsys.readouterr().out, to_markdown(run, decide(run))
    lines = [" ".join(line.split()) for line in terminal.splitlines()]
    assert lines[1:5] == ["family float32", "activations (190) FAIL", "norms (150) pass", "own CRASH"]
    assert len(lines) < 50 and "fine" not in terminal + markdown
    for report in (terminal, markdown, to_html(run, decide(run))):
        assert "values: 40 kernels failed on mine" in report and "crash: 1 kernel failed on mine" in report
        assert "norms (150)" in report and all(f"wrong{n:02}" in report for n in range(40))


@pytest.mark.parametrize(("fault", "code"), [("", 0), ("out += 1", 1)])
def test_a_closed_pipe_keeps_the_exit_code(executable, tmp_path, mv_backend, mv_cases, fault, code):
    reader, writer = os.pipe()
    os.close(reader)
    words = [executable, "check", mv_cases(1), "--backend", mv_backend(fault), "--json", "/dev/stdout"]
    done = subprocess.run(words, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
@pytest.mark.parametrize(
    ("line", "words", "written"),
    [
        ("{} report r.json --junit r.xml > /dev/full", "cannot write the standard output: No space left", True),
        ("{} report r.json --json /dev/full --junit r.xml", "cannot write /dev/full: No space left", True),
        ("ulimit -f 0; {} check --kernel mv", "free some space or set TMPDIR", False),
    ],
)
def test_a_full_disk_gives_a_message(executable, tmp_path, write, line, words, written):
    write("r.json", to_json(Run(Environment(), (PASSED,))).encode())
    done = subprocess.run(line.format(executable), shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and words in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "r.xml").exists() == written


def test_the_example_workflow_uses_no_action_on_node_20(root):
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6, "download-artifact": 7}
    jobs = yaml.safe_load((root / "examples/ci-workflow.yml").read_text())["jobs"].values()
    used = [
        step["uses"].removeprefix("actions/").split("@v") for job in jobs for step in job["steps"] if "uses" in step
    ]
    assert used and all(int(major) >= first_on_node_24[name] for name, major in used)
