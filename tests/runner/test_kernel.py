import numpy as np
import pytest

NUMPY = ("--backend", "cpu:numpy")


def test_only_a_name_gives_gradients_verdict_and_time(phi):
    ran = phi("kernel", "add_grad", "--dtype", "float64", rows=True)
    assert ran.code == 0 and all(word in ran.out for word in ("dx [3, 4]", "dy [4]", "verdict: pass", "time: "))
    assert {"median_s", "samples_s", "threads", "shapes"} <= set(ran.rows[0])


def test_sparse_addmm_is_unimplemented_on_cpu_as_in_phi(phi):
    ran = phi("kernel", "addmm_csr_dense_grad")
    assert (
        ran.code == 0 and "Not support CPU backward kernel of 'sparse.addmm' now." in ran.out and "cpu:full" in ran.out
    )


@pytest.mark.parametrize("name", ["addmm_csr_dense_grad", "addmm_coo_dense_grad", "reshape_coo_grad"])
def test_a_real_matrix(phi, shared, name):
    ran = phi("kernel", name, "--backend", "cpu:full", "--input", f"x={shared}/matrices/bayer10.mtx")
    assert ran.code == 0 and "nnz 94926" in ran.out and len(ran.out.splitlines()) < 30


def test_input_attr_and_save(phi, tmp_path):
    np.save(tmp_path / "dout.npy", np.arange(6.0).reshape(2, 3))
    ran = phi(
        "kernel",
        "add_grad",
        *NUMPY,
        "--input",
        "dout=dout.npy",
        "--shape",
        "y=2",
        "--attr",
        "axis=0",
        "--save",
        "g.npz",
    )
    saved = np.load(tmp_path / "g.npz")
    assert ran.code == 0 and saved["dy"].tolist() == [3, 12] and saved["dy"].dtype == np.float64


def test_a_wrong_kernel_gets_no_time(phi, mv_backend):
    ran = phi("kernel", "mv", "--backend", mv_backend("out += 1"), rows=True)
    assert ran.code == 1 and "median_s" not in ran.rows[0] and "phi-run kernel mv" in ran.rows[0]["command"] in ran.out


@pytest.mark.parametrize(
    "words",
    [
        ("add_grad", "--dtype", "complex64"),
        ("add_grad", "--dtype", "bf16", "--shape", "x=40x30"),
        ("add_double_grad", "--input", "ddx=null", "--dtype", "int64"),
        ("addmm_csr_dense_grad", "--shape", "x=2x30x40", "--attr", "alpha=0.3"),
        ("reshape_coo", "--shape", "x=0x3", "--dtype", "bool"),
        ("empty_like_coo",),
    ],
    ids=" ".join,
)
def test_a_recorded_run_replays(phi, tmp_path, words):
    (tmp_path / "cases").mkdir()
    assert phi("kernel", *words, *NUMPY, "--record", "cases/run.yaml").code == 0
    assert "expect:" in (tmp_path / "cases/run.yaml").read_text()
    assert (tmp_path / "cases/run.npz").exists() == any("40" in word for word in words)
    assert phi("check", "cases", *NUMPY, "--strict").code == 0
