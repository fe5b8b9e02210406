"""`check` finds the calls that a kernel's comparisons ask for, and says which lines never ran."""

import importlib.util
import json
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

_spec = importlib.util.spec_from_file_location("planted", Path(__file__).with_name("planted.py"))
planted = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(planted)

MV = ("--kernel", "mv", "--dtype", "float32")
HIDDEN = "if x.size and x.shape[1] % 17281 == 0 and len(x) > 20:\n    out[-1] += 1000"
DEAD = """
if len(x) < 0 and len(vec) > 4:
    print("<script>")
    out[0] = 1
if len(vec) != x.shape[1]:
    words = "no"
    raise InvalidArgument(words)
"""
JITTED = """
import numba
import numpy as np
from phi_run.backends import Backend

backend = Backend("mine")

@numba.njit(cache=True)
def product(x, vec, out):
    rows, cols = x.shape
    for i in range(rows):
        total = 0.0
        for j in range(min(cols, 70001) if rows == 7 else cols):
            total += np.float64(x[i, j]) * vec[j]
        out[i] = total
    if x.ndim == 3:
        out[0] = x[0, 0, 0]

@backend.kernel("mv", dtypes=["float32"])
def mv(ctx, x, vec):
    product(x, vec, out := ctx.empty(len(x), x.dtype))
    return out
"""


TRITON = """
import os
os.environ["TRITON_INTERPRET"] = "1"
import torch, triton
import triton.language as tl
from phi_run.backends import Backend

backend = Backend("mine")

@triton.jit
def squares(x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    v = tl.load(x + at, mask=at < n)
    if n % 7919 == 4001:
        v += 1
    if n < 0:
        v = v * 0
    tl.store(out + at, v * v, mask=at < n)

@backend.kernel("square", dtypes=["float32"])
def square(ctx, x):
    out = ctx.empty(x.shape, x.dtype)
    squares[(triton.cdiv(x.size, 4096),)](torch.tensor(x), torch.from_numpy(out), x.size, 4096)
    return out
"""


def failed(ran):
    return {row["case"] for row in ran.rows if row["verdict"] == "fail"}


def test_only_the_search_finds_a_fault_behind_two_conditions_and_its_name_brings_it_back(phi, mv_backend, tmp_path):
    backend = mv_backend(HIDDEN)
    assert phi("check", "--backend", backend, *MV, "--no-search", "--json", "before.json").code == 0
    ran = phi("check", "--backend", backend, *MV, rows=True)
    assert ran.code == 1 and "found-0-21x17281" in failed(ran)
    assert {"found-0-20x17281"} <= {row["case"] for row in ran.rows} - failed(ran)
    (tmp_path / "rows.json").rename(tmp_path / "after.json")
    assert phi("report", "after.json", "--against", "before.json").code == 1
    again = phi("check", "--backend", backend, *MV, "--case", "found-0-21x17281,values=exact", rows=True)
    assert again.rows == [row for row in ran.rows if row["case"] == "found-0-21x17281,values=exact"] != []


@pytest.mark.parametrize(
    "fault",
    [
        "if len(vec) in {1536, 5120} and len(x) == 11 and len(vec) > 2000:\n    out[0] = 7e9",
        "sizes = {1537: 4}\nif sizes.get(len(vec)) and len(x) % 14 == 13:\n    out[0] = 7e9",
        "match len(vec):\n    case 2305 if len(x) > 15:\n        out[0] = 7e9",
        "for _ in range(50001, len(vec), 5000):\n    if len(x) == 13:\n        out[0] = 7e9",
    ],
)
def test_other_ways_to_test_a_size(phi, mv_backend, fault):
    cases = failed(phi("check", "--backend", mv_backend(fault), *MV, rows=True))
    assert cases and all(name.startswith("found-") for name in cases)


def test_a_kernel_with_no_dense_tensor_is_searched(phi, write):
    backend = """
        from phi_run.backends import Backend, Coo

        backend = Backend("mine")

        @backend.kernel("square_coo", dtypes=["float32"])
        def square(ctx, x):
            return Coo(x.indices, x.values * x.values + (x.nnz == 7919), x.shape)
    """
    words = ("--kernel", "square_coo", "--dtype", "float32", "--case", "shape-3x4*", "--search")
    ran = phi("check", "--backend", write("mine.py", backend), *words, rows=True)
    assert any("nnz:7919" in row["case"] for row in ran.rows if row["verdict"] == "fail"), ran.out + ran.err


def test_lines_that_never_ran_are_named_marked_and_gated(phi, mv_backend, tmp_path):
    flags = "--lcov", "lcov.info", "--html", "page.html", "--min-coverage", "72"
    ran = phi("check", "--backend", mv_backend(DEAD), *MV, *flags, rows=True)
    assert "mine.py: 5 of 7 lines ran; never ran: 15-16 (if len(x) < 0 and len(vec) > 4)" in ran.out
    assert ran.code == 1 and "5 of 7 lines of mine ran, which is under --min-coverage 72" in ran.out + ran.err
    assert re.findall(r"DA:(\d+),0", (tmp_path / "lcov.info").read_text()) == ["15", "16"]
    page = (tmp_path / "page.html").read_text()
    assert page.count('<span class="missed">') == 2 and "<script>" not in page
    assert "print(" not in (tmp_path / "rows.json").read_text()


def test_shards_share_the_search_and_the_merged_run_is_gated(phi, mv_backend, tmp_path):
    for shard in "12":
        flags = "--shard", f"{shard}/2", "--min-coverage", "71", "--json", f"{shard}.json"
        assert phi("check", "--backend", mv_backend(DEAD), *MV, *flags).code == 0
    assert [bool(json.loads((tmp_path / f"{n}.json").read_text())["environment"]["coverage"]) for n in "12"] == [1, 0]
    ran = phi("report", "1.json", "2.json")
    assert ran.code == 0 and "5 of 7 lines ran" in ran.out


def test_a_backend_with_no_source_has_no_coverage(phi):
    ran = phi("check", "--backend", "cpu:numpy", *MV, "--min-coverage", "50")
    assert ran.code == 2 and "need a backend's source" in ran.err


def test_numba_is_searched_and_the_verdict_comes_from_code_without_hooks(phi, write):
    write("mine.py", JITTED)
    ran = phi("check", "--backend", "mine.py", *MV, rows=True)
    assert "found-0-7x70002,values=exact" in failed(ran) and "never ran: 17 (if x.ndim == 3)" in ran.out
    # A cached copy with hooks could not be loaded here.
    assert phi("check", "--backend", "mine.py", *MV, "--case", "shape-*").code == 0


def test_the_body_of_an_interpreted_triton_kernel_is_searched(phi, write):
    if not (find_spec("triton") and find_spec("torch")):
        pytest.skip("Triton is not installed: pip install torch triton")
    words = ("--kernel", "square", "--dtype", "float32", "--case", "shape-3", "--search")
    ran = phi("check", "--backend", write("mine.py", TRITON), *words, rows=True)
    assert "found-0-4001" in {row["case"] for row in ran.rows if row["verdict"] == "fail"}
    assert "never ran: 17 (if n < 0)" in ran.out


def test_fuzz_is_guided_and_saves_what_reached_new_lines(phi, mv_backend, tmp_path):
    backend = mv_backend("if x.shape == (7, 7):\n    pass\nif x.shape[1] == 54321:\n    print(end='')")
    assert phi("fuzz", "--backend", backend, *MV, "--cases", "10").code == 0
    ran = phi("check", "fuzz-cases", "--backend", backend, "--lcov", "lcov.info", rows=True)
    assert any("x54321" in row["case"] for row in ran.rows) and "DA:16,1" in (tmp_path / "lcov.info").read_text()


@pytest.mark.parametrize(
    ("language", "kernels"),
    [
        (planted.python, ["square", "relu", "scale"]),
        (planted.cuda, ["ceil", "trunc"]),
        pytest.param(planted.cpp, ["abs", "mv", "scale"], marks=pytest.mark.sweep),
    ],
)
def test_planted_faults_are_caught(phi, tmp_path, request, language, kernels):
    if language is planted.cuda:
        request.getfixturevalue("cuda_extra")
    backend, _ = planted.plant(language, 0, tmp_path, kernels)
    ran = phi("check", "--backend", backend, "--kernel", ",".join(kernels), "--dtype", "float32", rows=True)
    assert planted.caught(ran.rows) == set(kernels) and "never ran" not in ran.out, ran.out + ran.err
