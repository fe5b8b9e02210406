"""What compiles too much for CI: `make sweep`."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from phi_run.backends.phi.toolchain import kernel_command

FAULTS = Path(__file__).with_name("faults.cc")
EXAMPLE = Path(__file__).parents[2] / "examples/phi_kernel/mv_grad_kernel.cc"


@pytest.mark.parametrize("name", ["addmm_grad", "elementwise_add_grad", "empty", "mv_grad"])
def test_phis_own_files_hold_unedited(phi, shared, root, name):
    source = shared / f"phi-sources/{name}_kernel.cc"
    ran = phi("check", "--backend", source, "--strict", "--known-failures", root / "known-failures/phi.yaml", rows=True)
    assert ran.code == 0, ran.out + ran.err
    assert any(row["verdict"] == "unimplemented" for row in ran.rows) == (name == "addmm_grad")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [("static_cast<T>(0),\ndvec", "static_cast<T>(1),\ndvec", "vec_grad["), ("i < m", "i <= m", "bytes past x_grad")],
)
def test_a_fault_planted_in_phis_mv_grad(phi, shared, edited, old, new, said):
    source = edited(shared / "phi-sources/mv_grad_kernel.cc", old, new)
    ran = phi("check", "--backend", source, "--case", "two-by-three")
    assert ran.code == 1 and said in ran.out


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("PD_REGISTER_KERNEL", "// ", "registers no kernel"),
        ("KERNEL(mv_grad,", "KERNEL(mv_gard,", "only mv_gard, which phi-run does not specify; did you mean 'mv_grad'?"),
        ("KERNEL(mv_grad,", "KERNEL(mv,", "mv has the wrong signature: it has 3 inputs, not 2 (x, vec)"),
        ("float, double)", "int)", "registers mv_grad in none of its dtypes"),
        ("  // A gradient", "  void Absent();\n  Absent();  //", "undefined symbol: phi::Absent()"),
    ],
)
def test_a_file_that_cannot_be_judged(phi, edited, old, new, said):
    ran = phi("check", "--backend", edited(EXAMPLE, old, new))
    assert ran.code == 2 and said in " ".join(ran.err.split())


def test_a_library_built_without_our_flags_runs_its_own_code(phi, mv_cases, tmp_path):
    command = kernel_command(FAULTS, [])
    plain = replace(command, words=[w for w in command.words if w not in ("-fvisibility=hidden", "-Wl,-Bsymbolic")])
    subprocess.run([*plain.words, "-o", tmp_path / "faults.so"], check=True)
    ran = phi("check", mv_cases(1, 7), "--backend", "faults.so", rows=True)
    assert {row["case"]: row["verdict"] for row in ran.rows} == {"rows-1": "pass", "rows-7": "fail"}


def test_every_command_takes_a_file(phi):
    mine = ("--backend", EXAMPLE, "--dtype", "float32")
    assert "verdict: pass" in phi("kernel", "mv_grad", *mine).out
    assert phi("diff", "mv_grad", *mine, "--backend", "phi").code == 0
    assert phi("fuzz", *mine, "--cases", 30).code == 0
    timed = phi("bench", "mv_grad", *mine, "--against", "phi", "--shape", "x=64x64", "--seconds", 0.1, rows=True)
    assert {row["backend"] for row in timed.rows if row["median_s"]} == {"mv_grad_kernel.cc", "phi"}


def test_the_starter_of_every_kernel_has_its_signature(phi):
    assert phi("new", "backend", "every", "--lang", "cc", "--kernel", "*").code == 0
    ran = phi("list", "--backend", "every.cc")
    assert ran.code == 0, ran.err


def test_a_wheel_builds_its_shim_outside_the_checkout(root, tmp_path, monkeypatch):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(root, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True)
    shutil.rmtree(source)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    command = [sys.executable, "-P", site / "bin/phi-run"]
    subprocess.run([*command, "new", "backend", "mine", "--lang", "cc", "--kernel", "mv"], cwd=tmp_path, check=True)
    subprocess.run([*command, "check", "--backend", EXAMPLE], cwd=tmp_path, check=True)
    assert f"{site}/phi_run/backends/phi/shim.cc" in next(tmp_path.glob("cache/phi-run/builds/shim-*/read")).read_text()
