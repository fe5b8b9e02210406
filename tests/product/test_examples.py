import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

SHORT = ("*row*", "shape-*", "special-*", "*only=d[xy]")


@pytest.fixture
def examples(root, tmp_path):
    return shutil.copytree(root / "examples", tmp_path / "examples")


@pytest.fixture
def sampled(sweep):
    """Flags that leave out the long probes."""
    return [] if sweep else [word for glob in SHORT for word in ("--case", glob)]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("name", ["with_ctypes", pytest.param("with_torch", marks=pytest.mark.sweep)])
def test_the_c_kernel_holds_and_a_planted_bug_is_named(phi, examples, name):
    if name == "with_torch" and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    words = ("check", "--kernel", "mv_grad", "--backend", f"examples/c_kernel/{name}.py")
    assert phi(*words).code == 0
    edit(examples / "c_kernel/mv_grad.c", "j < n; j++)\n            vec_grad[j] = 0", "j <= n; j++)\n vec_grad[j] = 0")
    assert "wrote 4 bytes past vec_grad" in phi(*words, "--fail-fast").out


@pytest.mark.sweep
def test_a_packaged_backend_is_found_by_its_entry_point(phi, examples, tmp_path, monkeypatch):
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path / "site"]
    subprocess.run([*install, examples / "packaged"], check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    assert phi("check", "--kernel", "mv", "--backend", "einsum").code == 0


def test_a_kernel_of_ones_own_gets_every_command(phi, examples, sampled):
    path = examples / "multiply_grad.py"
    mine = ("--backend", path)
    checked = phi("check", "--kernel", "multiply_grad", *mine, *sampled, "--strict", rows=True)
    assert checked.code == 0 and {"row", "shape-3x4+4"} <= {row["case"] for row in checked.rows}
    assert any(row["case"].endswith("only=dy") for row in checked.rows)
    assert phi("fuzz", *mine, "--cases", 30).code == 0
    assert phi("diff", "multiply_grad", *mine, "--dtype", "float32", "--dtype", "float64").code == 0
    assert "GB/s" in phi("bench", "multiply_grad", *mine, "--seconds", 0.05).out
    edit(path, "return dout * y, dout * x", "return dout * y, dout * y")
    refused = phi("check", *mine)
    assert refused.code == 2 and "fails its gradient check" in refused.err


def test_the_fused_kernel_holds_and_the_tanh_form_does_not(phi, examples, sampled):
    path = examples / "bias_gelu.py"
    words = ("check", "--backend", path, "--kernel", "bias_gelu*", "--dtype", "float32", "--jobs", 1)
    checked = phi(*words, *sampled, "--strict", rows=True)
    assert checked.code == 0 and {"two-rows", "shape-3x4+4"} < {row["case"] for row in checked.rows}
    edit(path, "np.multiply(z, ndtr(z)", "np.multiply(z, 0.5 + 0.5 * np.tanh(sqrt(2 / pi) * (z + 0.044715 * z**3))")
    assert phi(*words, "--case", "shape-3x4+4").code == 1
