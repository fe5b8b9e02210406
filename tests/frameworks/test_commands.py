"""The frameworks from the command line."""

import json
import subprocess
import sys
import tomllib

import pytest

from phi_run.cases import SHIPPED
from phi_run.runner.cli.accounting import NEWER


def test_a_plugin_device_gets_a_verdict_with_no_code(toy_device, phi, monkeypatch):
    monkeypatch.setenv("CUSTOM_DEVICE_ROOT", toy_device["CUSTOM_DEVICE_ROOT"])
    backends = ("--backend", "paddle:toy", "--backend", "phi:toy")
    ran = phi("check", *backends, "--case", "two-by-three", rows=True)
    for backend in backends[1::2]:
        verdicts = {(row["kernel"], row["dtype"]): row["verdict"] for row in ran.rows if row["backend"] == backend}
        ours = [verdicts.pop((kernel, dtype)) for kernel in ("mv", "mv_grad") for dtype in ("float32", "float64")]
        assert ours == ["pass", "fail", "pass", "pass"]
        assert "skip" not in verdicts.values()
    assert ran.code == 1
    # The CPU has addmm, and must not stand in for the device.
    ran = phi("check", *backends, "--kernel", "addmm_coo_dense", "--case", "three-entries", rows=True)
    assert ran.code == 2 and {row["verdict"] for row in ran.rows} == {"skip"}


@pytest.mark.parametrize("framework", ["paddle", "torch"])
def test_an_unknown_device_is_a_wrong_request(needs, phi, framework):
    needs(framework)
    ran = phi("check", "--backend", f"{framework}:abacus")
    assert ran.code == 2
    assert "no device 'abacus' here; it has cpu" in " ".join(ran.err.split())


def test_no_framework_is_imported_unless_it_is_named():
    code = """
import sys
from phi_run.runner.cli import app
try:
    app(["check", "--backend", "cpu:numpy", "--jobs", "0", "--kernel", "mv", "--case", "two-by-three"])
finally:
    print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "phi_run.backends.numpy" in loaded
    assert not {"paddle", "torch"} & set(loaded)


def test_every_kernel_of_the_installed_paddle_is_specified_or_has_a_reason(phi, needs, tmp_path):
    needs("paddle")
    assert phi("list", "--suite", "all", "--backend", "cpu:numpy", "--json", "all.json").code == 0
    listed = json.loads((tmp_path / "all.json").read_text())
    left = {name: reason for reason, names in listed["unspecified"].items() for name in names}
    assert NEWER not in listed["unspecified"] and "devices" in left["all_reduce"]
    assert len(left) + len(listed["kernels"]) > 1200
    assert left.keys() == set(" ".join(tomllib.loads((SHIPPED / "unspecified.toml").read_text()).values()).split())
