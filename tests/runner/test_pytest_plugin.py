import subprocess
import sys

import pytest


@pytest.fixture
def run_pytest(tmp_path):
    def run(*words):
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", *words], cwd=tmp_path, capture_output=True, text=True
        )
        return done.returncode, done.stdout

    return run


def test_it_does_nothing_unless_asked(run_pytest, write, mv_cases):
    mv_cases(1)
    write("test_own.py", "import sys\ndef test_own(): assert 'numpy' not in sys.modules")
    code, out = run_pytest("-p", "no:hypothesispytest")
    assert code == 0 and "1 passed" in out


def test_each_case_is_a_test_for_k_lf_and_xdist(run_pytest, write, mv_backend, mv_cases):
    backend = mv_backend("if len(x) == 2: os.abort()")
    write("pytest.ini", f"[pytest]\nphi_run_backend = {backend}\nphi_run_cases = {mv_cases(1, 2, 3)}\n")
    code, out = run_pytest("-n", "2")
    assert code == 1 and "1 failed, 2 passed" in out and "SIGABRT" in out
    assert "1 failed, 2 deselected" in run_pytest("--lf")[1]
    assert "1 passed, 2 deselected" in run_pytest("-k", "rows-3")[1]
    assert "1 xfailed" in run_pytest(f"--phi-run-known-failures={write('known.yaml', '[{case: rows-2}]')}")[1]


def test_a_run_of_skips_is_no_success(run_pytest, mv_backend):
    assert run_pytest(f"--phi-run-backend={mv_backend()}", "--phi-run-kernel=mv_grad")[0] == 5


def test_a_kernel_must_run_unless_only_a_glob_asks_for_it(run_pytest, mv_backend):
    words = (f"--phi-run-backend={mv_backend()}", "-k", "shape-3x4+4 or mv_grad")
    code, out = run_pytest(*words, "--phi-run-kernel=mv,mv_grad")
    assert code == 5 and "nothing of mv_grad ran on mine" in out
    code, out = run_pytest(*words, "--phi-run-suite=core", "--phi-run-kernel=mv*")
    assert code == 5 and "nothing of mv_grad ran on mine" in out
    code, out = run_pytest(*words, "--phi-run-kernel=mv*", "--phi-run-dtype=float32")
    assert code == 0 and "1 passed" in out


@pytest.mark.parametrize(("words", "code"), [((), 1), (("-n", "2"), 1), (("-n", "2", "-k", "rows-1"), 0)])
def test_a_stale_known_failure_fails_a_run_of_all_its_rows(run_pytest, write, mv_backend, mv_cases, words, code):
    known = write("known.yaml", "- {when: 'x.shape[0] < 3'}\n- {case: rows-3, error: 100}")
    options = {"backend": mv_backend("out += len(x) == 3"), "cases": mv_cases(1, 2, 3), "known-failures": known}
    status, out = run_pytest(*(f"--phi-run-{name}={value}" for name, value in options.items()), *words)
    assert (status, out.count("known.yaml:1: this known failure is stale"), out.count("is stale")) == (code,) * 3
