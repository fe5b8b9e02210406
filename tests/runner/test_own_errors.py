"""An error of phi-run's own is neither the kernel's failure nor a pass."""

import numpy as np
import pytest

from phi_run.backends.errors import OUR_ERROR
from phi_run.conformance.files.case import Case, Generated
from phi_run.conformance.judge.records import Verdict
from phi_run.conformance.judge.trial import Settings
from phi_run.runner.workers.executor import Executor, Job

#: Each is put after a backend, and breaks one part of the worker that loads it.
PLANTED = {
    "judge": "from phi_run.conformance.judge.judge import Judge\nJudge.assess = lambda *_: 1 // 0",
    "generator": "from phi_run.conformance.inputs.arguments import Binder\nBinder.first = lambda *_: 1 // 0",
    "reference": "from phi_run.conformance.numerics.values import Value as V\nV.__mul__ = lambda *_: 1 // 0",
    "diagnosis": "from phi_run.conformance.judge import trial\ntrial.explained = lambda *_: 1 // 0",
}


@pytest.fixture
def broken(mv_backend, mv_cases, write, tmp_path):
    def make(part, fault=""):
        mv_backend(fault, dtypes=["float32", "float64"]), mv_cases(2, 3)
        write("mine.py", (tmp_path / "mine.py").read_text() + PLANTED.get(part, part))
        return "--backend", "mine.py"

    return make


@pytest.mark.parametrize("part", PLANTED)
def test_it_is_not_excused_or_listed(phi, broken, write, tmp_path, part):
    known = write("known.yaml", "- {kernel: mv, reason: anything}\n")
    lists = ("--known-failures", known, "--write-known-failures", known)
    ran = phi("check", "cases.yaml", "--case", "rows-2", *broken(part, "out += 1"), *lists, "--json", "r.json")
    assert ran.code == 2 and f"{OUR_ERROR}: ZeroDivisionError" in ran.err and "1 error. No verdict." in ran.out
    assert known.read_text() == "- {kernel: mv, reason: anything}\n"
    assert phi("report", "r.json", "--known-failures", write("skip.yaml", "- {skip: true}")).code == 2


@pytest.mark.parametrize(
    "command",
    [
        "fuzz mv --cases 1",
        "kernel mv",
        "diff mv --dtype float32,float64",
        "bench mv --shape x=4x4",
        "judge mv --input x=a.npz --input vec=a.npz --output out=a.npz",
    ],
)
def test_in_each_command(phi, broken, tmp_path, command):
    np.savez(tmp_path / "a.npz", x=np.ones((1, 1)), vec=np.ones(1), out=np.ones(1))
    ran = phi(*command.split(), *broken("judge"))
    assert ran.code == 2 and OUR_ERROR in ran.err and "FAIL" not in ran.out
    assert not (tmp_path / "fuzz-cases").exists()


def test_in_pytest(launch, executable, broken, tmp_path):
    broken("judge")
    options = ["--phi-run-backend=mine.py", "--phi-run-cases=cases.yaml", "-k", "rows-2"]
    code, out, _ = launch([executable.replace("bin/phi-run", "bin/pytest"), *options], tmp_path)
    assert code == 2 and OUR_ERROR in out


def test_outside_a_worker(phi, broken):
    planted = "from phi_run.runner.check.plan import Plan\nPlan.rows = lambda *_: 1 // 0"
    ran = phi("check", *broken(planted), "--jobs", 0)
    assert ran.code == 2 and OUR_ERROR in ran.err


def test_a_worker_that_is_killed_while_it_judges(phi, broken):
    planted = "from phi_run.conformance.judge.judge import Judge\nJudge.assess = lambda *_: os.kill(os.getpid(), 9)"
    ran = phi("check", "cases.yaml", "--case", "rows-2", *broken(planted))
    assert ran.code == 2 and "while no kernel was running" in ran.err


def test_a_devices_error_is_still_the_backends(phi, broken):
    planted = "class Bad(type(backend.device)):\n    def empty(self, *_): raise RuntimeError('no memory')\n"
    planted += "backend.device = Bad()"
    ran = phi("check", "cases.yaml", "--case", "rows-2", *broken(planted), "--jobs", 0)
    assert ran.code == 1 and "RuntimeError: no memory" in ran.out


@pytest.mark.parametrize(
    ("kernel", "shape", "attrs"),
    [
        ("layer_norm_grad", (387, 339, 0), {"begin_norm_axis": 2}),
        ("layer_norm_grad", (0, 387, 339), {"begin_norm_axis": 1}),
        ("group_norm_grad", (375, 1125, 0), {"groups": 375}),
    ],
)
def test_a_large_gradient_over_an_empty_axis_is_judged(kernel, shape, attrs):
    inputs = {"x": Generated(shape), "scale": Generated(), "bias": Generated()}
    case = Case(kernel, "empty", inputs, attrs)
    assert Executor("cpu:numpy").check(Job(case, "float32", Settings())).result.verdict is Verdict.PASS
