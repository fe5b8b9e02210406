"""`--backend phi`."""

import subprocess
import sys
from pathlib import Path


def test_the_shim_and_every_signature():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", Path(__file__).with_name("inside.py")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def test_stock_kernels_are_judged_between_guard_bands(phi):
    cases = ["last-batch-empty", "three-entries", "axis-places-*", "two-by-three"]
    words = [word for case in cases for word in ("--case", case)]
    ran = phi("check", "--backend", "phi", "--dtype", "float32", "--jobs", 1, *words, rows=True)
    rows = {(row["kernel"], row["case"]): row for row in ran.rows}
    assert rows["reshape_csr", "last-batch-empty"]["message"] == "wrote 16 bytes past out.crows"
    assert rows["addmm_coo_dense", "three-entries"]["verdict"] == "unimplemented"
    assert {row["verdict"] for (kernel, _), row in rows.items() if kernel in ("add", "mv", "mv_grad")} == {"pass"}
