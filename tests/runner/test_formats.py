"""float8, int4 and the unsigned integers, from a case file and a dump to a verdict."""

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

from phi_run.backends import pack, unpack

CASES = """
    kernel: cast
    cases:
      - {name: saturates, dtypes: [float32], inputs: {x: [500, -.inf, 0.3]}, attrs: {out_dtype: e4m3},
         expect: {out: [448, -448, 0.3125]}}
      - {name: odd-row, dtypes: [int4], inputs: {x: [[-8, 7, 3]]}, attrs: {out_dtype: i8}, expect: {out: [[-8, 7, 3]]}}
      - {name: wraps, dtypes: [uint64], inputs: {x: [18446744073709551615]}, attrs: {out_dtype: int4},
         expect: {out: [-1]}}
"""
WRONG = """
    import numpy as np
    from phi_run.backends import Backend, pack, unpack
    backend = Backend("wrong")

    @backend.kernel("cast", ["float32", "int4", "uint64"])
    def cast(ctx, x, out_dtype):
        if ctx.kernel_dtype == "int4":
            return unpack(x >> 4 | x << 4, ctx.shape("out"))
        return x.astype(np.int8 if out_dtype == "int4" else ctx.dtype("out"))
"""


def test_they_work_in_case_files(phi, write):
    cases = write("cast.yaml", CASES)
    assert phi("check", cases, "--backend", "cpu:numpy").code == 0
    rows = phi("check", cases, "--backend", write("wrong.py", WRONG), rows=True).rows
    words = {row["case"]: row["message"] for row in rows if row["verdict"] == "fail"}
    assert "got nan, expected 448" in words["saturates"] and "out[0, " in words["odd-row"]
    assert "the packed out has dtype int8, not uint8" in words["wraps"]


@pytest.mark.parametrize("shape", [(), (0,), (5,), (3, 4), (2, 0, 3)])
def test_packing_is_undone(shape):
    values = np.random.default_rng(0).integers(-8, 8, shape, np.int8)
    assert np.array_equal(unpack(pack(values), shape), values)
    assert pack(np.array([1, -2, 3])).tolist() == [0xE1, 0x03]


@pytest.mark.parametrize("form", ["bits", "untyped", "safetensors", "int4"])
def test_a_dump_is_judged(phi, tmp_path, form):
    np.save(tmp_path / "x.npy", np.float32([1.5, -3, 7]))
    dtype = "int4" if form == "int4" else "float8_e4m3fn"
    for last, code in ((7, 0), (6, 1)):
        out, path = np.float32([1.5, -3, last]).astype(getattr(ml_dtypes, dtype)), tmp_path / "out.npy"
        if form == "safetensors":
            safetensors.numpy.save_file({"out": out}, path := tmp_path / "out.safetensors")
        else:
            np.save(path, {"bits": out.view(np.uint8), "untyped": out}.get(form, pack(out)))
        flags = ("--input", f"x={tmp_path / 'x.npy'}", "--attr", f"out_dtype={dtype}", "--output", f"out={path}")
        ran = phi("judge", "cast", *flags)
        assert ran.code == code, ran.out + ran.err


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("", "", 0),
        ("(x / scale).clip(-LARGEST, LARGEST)", "(x / scale)", 1),
        ("(x / scale).clip(", "(x / scale * 0.98).clip(", 1),
        ("/ np.float32(LARGEST)", "/ np.float32(440)", 1),
    ],
)
def test_the_quantiser(phi, root, write, old, new, code):
    source = (root / "examples/quantize_fp8.py").read_text()
    assert old in source
    path = write("quantiser.py", source.replace(old, new).encode())
    ran = phi("check", "--backend", path, "--jobs", 1, "--dtype", "bfloat16", *["--fail-fast"] * code)
    assert ran.code == code, ran.out + ran.err
