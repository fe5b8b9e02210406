import gzip
import pickle

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy
import scipy.io
import scipy.sparse

from phi_run.backends import Coo, Csr
from phi_run.backends.dtypes import DTYPES
from phi_run.backends.errors import UsageError
from phi_run.conformance.files.case import Stored
from phi_run.conformance.files.tensorfile import npz_bytes, read_tensor
from phi_run.conformance.numerics.sparse import densify
from phi_run.runner.request import stored

MATRIX = np.array([[1.5, 0, 2], [0, -3, 0]])
GENERAL = "%%MatrixMarket matrix coordinate real general\n% note\n2 3 3\n1 1 1.5\n2 2 -3\n1 3 2\n"


def read(path, key=None, bfloat16=False):
    return read_tensor(Stored(path, key), "x", [DTYPES["bfloat16"]] * bfloat16)


@pytest.mark.parametrize("array", [np.asfortranarray(MATRIX), MATRIX.astype(">f4"), np.array(2.5), np.zeros((0, 3))])
def test_npy_in_any_order_and_endianness(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    got = read(tmp_path / "a.npy")
    assert got.shape == array.shape and np.array_equal(got, array) and got.flags.c_contiguous and got.dtype.isnative


def test_bfloat16_from_each_container(tmp_path):
    halves = MATRIX.astype(ml_dtypes.bfloat16)
    np.save(tmp_path / "v2.npy", halves)
    np.save(tmp_path / "bits.npy", halves.view(np.uint16))
    safetensors.numpy.save_file({"w": halves}, tmp_path / "a.safetensors")
    for name in ("v2.npy", "bits.npy", "a.safetensors"):
        assert np.array_equal(read(tmp_path / name, bfloat16=True).astype(float), MATRIX)
    assert read(tmp_path / "bits.npy").dtype == np.uint16


@pytest.mark.parametrize("layout", ["csr", "coo", "csc", "dia", "bsr"])
def test_scipy_npz(tmp_path, layout):
    scipy.sparse.save_npz(tmp_path / "a.npz", scipy.sparse.coo_array(MATRIX).asformat(layout))
    assert np.array_equal(densify(read(tmp_path / "a.npz")), MATRIX)


def test_saved_outputs_read_back_by_key(write):
    coo = Coo(np.array([[1], [0]], np.int32), np.ones((1, 2)), (2, 2, 2))
    csr = Csr(np.array([0, 1, 0, 0]), np.array([1]), np.ones(1), (2, 1, 2))
    path = write("a.npz", npz_bytes({"d": MATRIX, "c": coo, "r": csr}))
    for key, tensor in (("d", MATRIX), ("c", coo), ("r", csr)):
        assert type(read(path, key)) is type(tensor) and np.array_equal(densify(read(path, key)), densify(tensor))
    assert read(path, "c").index_dtype == np.int32
    with pytest.raises(UsageError, match="it holds d, c, r; pick one"):
        read(path)


def test_pickles_lies_and_damage_are_refused(tmp_path, write):
    np.save(tmp_path / "objects.npy", np.array([{}]), allow_pickle=True)
    for name, shape in (("short.npy", (10**6,)), ("huge.npy", (10**12,))):
        with (tmp_path / name).open("wb") as file:
            np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    refusals = {"objects.npy": "pickled", "short.npy": "cut short", "huge.npy": "the limit is 64 GiB"}
    junk = {"a.pt": "torch.load", "a.pdtensor": "paddle.load", "a.csv": "must end in"}
    junk |= {"a.pdparams": "pickle.*paddle.load.*savez", "a.pdopt": "paddle.load", "a.pdiparams": "paddle.jit.load"}
    junk |= dict.fromkeys(["a.npy", "a.npz", "a.safetensors", "a.mtx.gz"], "cannot be read")
    for name in junk:
        write(name, "junk")
    for name, words in (refusals | junk).items():
        with pytest.raises(UsageError, match=f"{name}.*{words}"):
            read(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        GENERAL.lower(),
        GENERAL.upper(),
        GENERAL.encode("utf-8-sig"),
        GENERAL.replace("\n", "\r\n").encode(),
        GENERAL.replace("1.5", "0.15D+01"),
        GENERAL.replace(" ", "\t").replace("\n", " \n\n"),
        GENERAL.rstrip(),
        GENERAL.replace("note", "é").encode("latin-1"),
        "%%MatrixMarket matrix array real general\n2 3\n1.5\n0\n0\n-3\n2\n0",
    ],
)
def test_matrix_market_as_people_save_it(write, content):
    assert np.array_equal(densify(read(write("a.mtx", content))), MATRIX)


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(
    ("symmetry", "matrix"),
    [
        ("general", [[1, 2], [0, 2**53 + 1]]),
        ("symmetric", [[1.5, 2, 0], [2, 0, 3], [0, 3, 4]]),
        ("skew-symmetric", [[0, -2, -5], [2, 0, -3], [5, 3, 0]]),
        ("hermitian", [[1, 2 - 1j], [2 + 1j, 3]]),
    ],
)
def test_every_field_and_symmetry_gzipped(tmp_path, write, symmetry, matrix, dense):
    matrix = np.array(matrix)
    scipy.io.mmwrite(tmp_path / "a.mtx", matrix if dense else scipy.sparse.coo_array(matrix), symmetry=symmetry)
    assert np.array_equal(densify(read(write("a.mtx.gz", gzip.compress((tmp_path / "a.mtx").read_bytes())))), matrix)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (GENERAL.replace("1.5", "1,5"), "a.mtx:4: .*decimals with a point"),
        (GENERAL.replace("real", "integer").replace("1.5", "1e3"), "a.mtx:4: .*plain digits"),
        (GENERAL.replace("-3", "-3 7"), "a.mtx:5: "),
        (GENERAL.replace("-3", "1e999"), "a.mtx:5: .*overflows"),
        (GENERAL.replace("2 2 -3", "0 2 -3"), "a.mtx:5: .*count from 1"),
        (GENERAL.replace("2 3 3", "2 3 4"), "promises 4 entries, but there are 3"),
        (GENERAL.replace("2 3 3", "2 3 2"), "promises 2 entries, but there are more"),
        (GENERAL.replace("2 3 3", f"2 3 {10**13}"), "the limit is"),
        (GENERAL.replace("2 3 3", "3 3 3").replace("general", "symmetric").replace("2 2", "2 1"), "one triangle"),
        (GENERAL.partition("\n")[2], "a.mtx:1: the first line must be a banner"),
    ],
)
def test_a_doubtful_matrix_gets_its_line_and_cause(write, content, words):
    with pytest.raises(UsageError, match=words):
        read(write("a.mtx", content))


def test_real_matrices_match_scipy(shared):
    for path in (shared / "matrices").glob("*.mtx"):
        mine, theirs = read(path), scipy.io.mmread(path)
        assert mine.nnz == theirs.nnz
        assert (scipy.sparse.coo_array((mine.values, tuple(mine.indices)), mine.shape) != theirs).nnz == 0


@pytest.mark.parametrize("name", ["a.npy", "a.bin", "a.pdparams:weight"])
def test_a_pickle_is_named_whatever_its_suffix(tmp_path, write, name):
    write(name.partition(":")[0], pickle.dumps({"weight": MATRIX}))
    with pytest.raises(UsageError, match="it is a pickle"):
        read_tensor(stored(str(tmp_path / name)), "x", ())


@pytest.mark.parametrize("word", ["NCHW", "csr", 1, [1, 2]])
def test_an_archive_with_a_format_of_its_own_is_not_taken_for_scipys(tmp_path, word):
    np.savez(tmp_path / "a.npz", format=word, shape=MATRIX.shape, data=MATRIX)
    with pytest.raises(UsageError, match="it holds format, shape, data; pick one"):
        read(tmp_path / "a.npz")
    np.savez(tmp_path / "a.npz", format=word, shape=MATRIX.shape, data=MATRIX, x=2 * MATRIX)
    assert np.array_equal(read(tmp_path / "a.npz"), 2 * MATRIX)
