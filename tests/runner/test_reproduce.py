import os
import subprocess
from pathlib import Path

import pytest

from phi_run.runner.workers.variables import assignments

# Right, unless the call before had the same width and one row less.
AFTER_A_SIBLING = """
    if state.get("last") == (len(x) - 1, len(vec)) and len(x) == ROWS: state["stale"] = x.shape
    state["last"] = x.shape
    if state.get("stale") == x.shape: out += 1
"""


@pytest.fixture
def new_shell(tmp_path, executable):
    """Runs the command of a run's one failure, with nothing but a PATH."""

    def run(ran):
        [command] = [row["command"] for row in ran.rows if "command" in row]
        environment = {"PATH": f"{Path(executable).parent}{os.pathsep}{os.defpath}"}
        return subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_variables_that_choose_kernels_are_kept_and_secrets_are_not():
    kept = {"CUDA_VISIBLE_DEVICES": "", "CUSTOM_DEVICE_ROOT": "/a b", "CXXFLAGS": "-O2 -DN=3", "FLAGS_x": "1", "V": "2"}
    secrets = {"PADDLE_TOKEN": "a", "MY_KEY": "a", "PHI_URL": "https://u:p@h/", "T": "ghp_0a1b2c3d4e5f6g7h8i9j0k"}
    text = assignments(kept | secrets | {"EDITOR": "vi", "HOME": "/h"}, {"V", "T", "MY_KEY", "HOME"})
    assert text == "CUDA_VISIBLE_DEVICES='' CUSTOM_DEVICE_ROOT='/a b' CXXFLAGS='-O2 -DN=3' FLAGS_x=1 V=2 "
    harmless = {"FLAGS_fuse_pass": "true", "LDFLAGS": "-L/tmp/0a1b2c3d4e5f6g7h8i9j0k/lib"}
    assert assignments(harmless, ()) == "".join(f"{name}={value} " for name, value in harmless.items())


def test_the_line_sets_what_the_backend_reads(phi, mv_backend, mv_cases, write, new_shell, monkeypatch):
    module = write("lib dir/chosen.py", "import os\nWRONG = os.environ.get('MY_VARIANT') == \"it's\"")
    monkeypatch.setenv("PYTHONPATH", str(module.parent))
    monkeypatch.setenv("MY_VARIANT", "it's")
    backend = mv_backend("out += chosen.WRONG")
    write(backend, "import chosen" + (module.parents[1] / backend).read_text())
    again = new_shell(phi("check", mv_cases(1), "--backend", backend, rows=True))
    assert again.returncode == 1 and "1 fail" in again.stdout


@pytest.mark.parametrize(
    ("fault", "flag"),
    [
        (AFTER_A_SIBLING.replace("ROWS", "3"), "--after mv:float32:rows-2"),
        ("state[len(x)] = 1\nif len(x) == 3 and len(state) == 3: out += 1", "--jobs 1"),
    ],
)
def test_a_failure_that_needs_earlier_calls_comes_back(phi, mv_backend, mv_cases, new_shell, fault, flag):
    ran = phi("check", mv_cases(1, 2, 3), "--backend", mv_backend(fault), rows=True)
    assert flag in ran.out and new_shell(ran).returncode == 1


def test_fuzz_writes_the_case_that_a_failure_must_follow(phi, mv_backend, new_shell):
    fault = "state['even'] = state.get('even') or len(x) % 2 == 0\nif state['even'] and len(x) % 2: out[0] = 7"
    ran = phi("fuzz", "--backend", mv_backend(fault), "--cases", 20, rows=True)
    assert "only after the case in" in ran.out and new_shell(ran).returncode == 1


def test_kernel_and_diff_take_a_case(phi, mv_backend, mv_cases):
    backend = ("--backend", mv_backend("if len(x) in (1, 2): out += 1"))
    [checked] = phi("check", "--kernel", "mv", "--case", "tail-1x4+4", "--dtype", "fp32", *backend, rows=True).rows
    [shown] = phi("kernel", "mv", "--case", "tail-1x4+4", *backend, rows=True).rows
    assert shown["mismatch"] == checked["mismatch"]
    ran = phi("diff", "mv", mv_cases(1, 2), "--case", "rows-2", "--backend", "cpu:numpy", *backend)
    assert ran.code == 1 and "out [2]" in ran.out
    ran = phi("kernel", "mv", mv_cases(1, 2), *backend)
    assert ran.code == 2 and "choose one of 2 cases of mv with --case" in ran.err
