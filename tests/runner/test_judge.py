import numpy as np
import pytest
import safetensors.numpy
import scipy.sparse


@pytest.fixture
def dout(tmp_path):
    values = np.random.default_rng(0).standard_normal((5000, 8)).astype(np.float32)
    safetensors.numpy.save_file({"dout": values, "other": values[:1]}, tmp_path / "dump.safetensors")
    return values


def judged(phi, tmp_path, dy):
    np.save(tmp_path / "dy.npy", dy)
    return phi("judge", "add_grad", "--input", "dout=dump.safetensors", "--output", "dy=dy.npy")


def test_a_right_dump_is_shown_beside_honest_orders(phi, tmp_path, dout):
    ran = judged(phi, tmp_path, dout.sum(axis=0))
    assert ran.code == 0 and all(word in ran.out for word in ("of the bound", "sequential", "pairwise"))
    assert "honest order" not in ran.out


def test_a_dump_within_a_wide_bound_is_pointed_out(phi, tmp_path, dout):
    ran = judged(phi, tmp_path, dout.sum(axis=0) + np.float32(0.003))
    assert ran.code == 0 and "times the error of any honest order" in ran.out
    assert judged(phi, tmp_path, dout.sum(axis=0) + np.float32(0.05)).code == 1


def test_a_wrong_dump_fails(phi, tmp_path, dout):
    ran = judged(phi, tmp_path, dout[:4096].sum(axis=0))
    assert ran.code == 1 and "dy[" in ran.out


def test_an_input_whose_values_matter_is_never_invented(phi, tmp_path, dout):
    np.save(tmp_path / "g.npy", dout[0])
    ran = phi("judge", "mv_grad", "--input", "x=dump.safetensors:dout", "--output", "vec_grad=g.npy")
    assert ran.code == 2 and "depends on the values of out_grad" in ran.err


def test_a_sparse_gradient_may_be_dumped_sparse_or_dense(phi, tmp_path):
    x = scipy.sparse.csr_array(np.array([[0, 2.0], [3, 0]]))
    y, dout = np.array([[1.0], [4]]), np.array([[1.0], [2]])
    scipy.sparse.save_npz(tmp_path / "x.npz", x)
    scipy.sparse.save_npz(tmp_path / "dx.npz", scipy.sparse.coo_array(dout @ y.T * (x != 0).toarray()))
    np.savez(tmp_path / "all.npz", y=y, dout=dout, dx=dout @ y.T * (x != 0).toarray())
    inputs = ["--input", "x=x.npz", "--input", "y=all.npz", "--input", "dout=all.npz"]
    for dumped, alpha, code in (("dx.npz", 1, 0), ("all.npz", 1, 0), ("dx.npz", 2, 1)):
        assert (
            phi("judge", "addmm_csr_dense_grad", *inputs, "--attr", f"alpha={alpha}", "--output", f"dx={dumped}").code
            == code
        )
