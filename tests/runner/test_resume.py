"""Results reach the disk as they come, and --resume goes on from them."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from phi_run.backends.errors import UsageError
from phi_run.reports.journal import Journal
from phi_run.reports.saved import read_baseline, read_run

# It logs each height, and at the fourth sends its parent the signal that the file `stop` names, and hangs.
LOGGING = """
import subprocess, late
open("calls", "a").write(f"{len(x)}\\n")
if len(x) == 4 and os.path.exists("stop"):
    open("pids", "w").write(f"{os.getpid()} {subprocess.Popen(['sleep', '600']).pid}")
    number = int(open("stop").read())
    os.remove("stop")
    os.kill(os.getppid(), number)
    time.sleep(600)
"""
WORDS = ("check", "cases.yaml", "--backend", "mine.py", "--jobs", "1")


@pytest.fixture
def stopped(phi, mv_backend, mv_cases, write):
    """Runs five cases, and stops the run in the fourth."""
    mv_backend(LOGGING), mv_cases(1, 2, 3, 4, 5), write("late.py", "")

    def run(number, *words):
        write("stop", str(int(number)))
        ran = phi(*WORDS, *words)
        write("calls", "")
        return ran

    return run


def is_alive(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().rpartition(") ")[2][0] != "Z"


@pytest.mark.parametrize(("number", "code"), [(signal.SIGKILL, 2), (signal.SIGHUP, 130)])
def test_a_signal_loses_nothing_and_leaves_no_process(stopped, phi, tmp_path, number, code):
    assert stopped(number, "--json", "r.json").code in (-signal.SIGKILL, 130)
    pids, deadline = (tmp_path / "pids").read_text().split(), time.monotonic() + 60
    while any(map(is_alive, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    report = phi("report", "r.json")
    assert report.code == code and "3 results: 3 pass. No verdict." in report.out
    ran = phi(*WORDS, "--resume", "r.json")
    assert ran.code == 0 and "5 results: 5 pass." in ran.out
    assert set((tmp_path / "calls").read_text().split()) == {"4", "5"}
    assert not read_run(tmp_path / "r.json").shortfall and not (tmp_path / "r.json.partial").exists()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_an_earlier_whole_run_is_kept_and_not_taken_for_this_one(stopped, phi, tmp_path, number):
    assert phi(*WORDS, "--json", "r.json").code == 0
    whole = (tmp_path / "r.json").read_bytes()
    stopped(number, "--json", "r.json")
    assert (tmp_path / "r.json").read_bytes() == whole
    report = phi("report", "r.json")
    assert report.code in (2, 130) and "reading r.json.partial" in report.err
    with pytest.raises(UsageError, match="cannot be a baseline"):
        read_baseline(tmp_path / "r.json.partial")


def test_a_refusal_says_what_changed_and_keeps_the_file(stopped, phi, write, tmp_path):
    np.save(tmp_path / "v.npy", np.ones(3, np.float32))
    cases = (tmp_path / "cases.yaml").read_text().replace("[1, 3]}", "[1, 3]}, vec: {file: v.npy}")
    write("cases.yaml", cases)
    stopped(signal.SIGKILL, "--json", "r.json")
    saved = (tmp_path / "r.json.partial").read_bytes()
    write("known.yaml", "- {case: rows-5, skip: true}")
    ran = phi(*WORDS, "--resume", "r.json", "--seed", 1, "--allow", "tf32", "--known-failures", "known.yaml")
    changes = "--allow (from none to tf32); --seed (from 0 to 1); the known failures that skip."
    assert ran.code == 2 and f"this changed: {changes}" in ran.err
    # The kernel imports late.py only when it is called.
    write("late.py", "# edited"), write("mine.py", (tmp_path / "mine.py").read_text() + "\n# edited")
    write("cases.yaml", cases.replace("[2, 3]", "[7, 3]"))
    np.save(tmp_path / "v.npy", np.zeros(3, np.float32))
    ran = phi(*WORDS, "--resume", "r.json")
    changes = "the file late.py; the file mine.py; the contents of cases.yaml; the contents of v.npy."
    assert ran.code == 2 and f"this changed: {changes}" in ran.err
    assert (tmp_path / "r.json.partial").read_bytes() == saved and not (tmp_path / "r.json").exists()


def test_without_json_the_results_wait_in_the_cache(stopped, phi, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    ran = stopped(signal.SIGTERM)
    [journal] = tmp_path.glob("cache/phi-run/runs/*")
    assert f"--resume {journal}" in ran.err
    journal.write_bytes(journal.read_bytes()[:-20])
    ran = phi(*WORDS, "--resume", journal)
    assert ran.code == 0 and "resuming after 2 of 5 results" in ran.err
    assert not list(journal.parent.iterdir())


def test_nohup_is_respected(stopped, executable, tmp_path, mv_backend):
    mv_backend("os.kill(os.getppid(), 1)")
    assert subprocess.run(["nohup", executable, *WORDS], cwd=tmp_path, capture_output=True).returncode == 0


def test_report_does_not_pass_a_run_that_stopped_early(phi, mv_backend, mv_cases, write, tmp_path):
    mv_backend("out += len(x) == 2"), mv_cases(1, 2, 3, 4), write("known.yaml", "- {case: rows-2}")
    ran = phi(*WORDS, "--fail-fast", "--json", "r.json")
    assert ran.code == 1 and "stopped early, with 2 of 4 results" in ran.out
    report = phi("report", "r.json", "--known-failures", "known.yaml", "--json", "again.json")
    assert report.code == 2 and "stopped early, with 2 of 4 results" in report.err
    assert phi("report", "again.json").code == 2
    assert phi(*WORDS, "--resume", "r.json", "--known-failures", "known.yaml").code == 0
    document = json.loads((tmp_path / "r.json").read_text())
    del document["results"][0]
    assert phi("report", write("cut.json", json.dumps(document))).code == 2


def test_a_journal_that_is_cut_anywhere_is_never_whole(root, tmp_path):
    run = read_run(root / "tests/reports/released/results.json")
    with Journal(tmp_path / "r.json", run.environment, pytest.fail).start(run.results[:1]) as journal:
        for row in run.results:
            journal.add(row, {"the file k.so": "1"})
    data = journal.path.read_bytes()
    whole = read_run(journal.path)
    assert whole.results == run.results and whole.environment.basis == {"the file k.so": "1"}
    for size in range(len(data), data.index(b"\n"), -7):
        os.truncate(journal.path, size)
        cut = read_run(journal.path)
        assert cut.shortfall and cut.results == run.results[: len(cut.results)]
    journal.path.write_bytes(data.replace(b'\n{"basis"', b"\n{", 1))
    with pytest.raises(UsageError, match="partial:3: this record is damaged"):
        read_run(journal.path)
