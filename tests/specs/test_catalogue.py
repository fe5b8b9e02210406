"""A run imports only the families that it judges."""

import subprocess
import sys

from phi_run.conformance.kernels import SPECS

FAMILIES = """
import sys
import numpy as np
from phi_run.runner import call
from phi_run.conformance.kernels import SPECS
call("mv", "cpu:numpy", x=np.ones((1, 1)), vec=np.ones(1))
print(len(SPECS), *(name.rpartition(".")[2] for name in sys.modules if "conformance.kernels." in name))
"""


def test_the_index_is_kept_and_a_cut_one_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def imported():
        count, *families = subprocess.check_output([sys.executable, "-c", FAMILIES], text=True).split()
        assert int(count) == len(SPECS)
        return set(families)

    assert imported() > {"mv", "conv"}
    assert imported() <= {"mv", "registered"}
    [index] = (tmp_path / "phi-run" / "kernels").iterdir()
    index.write_bytes(index.read_bytes()[:5000])
    assert "conv" in imported()


def test_a_kernel_is_found_with_its_gradient_and_its_maker():
    assert SPECS.around("batch_norm").keys() >= {"batch_norm", "batch_norm_grad"}
    assert SPECS.around("weight_only_linear").keys() == {"weight_only_linear", "weight_quantize"}
