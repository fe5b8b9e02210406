"""`--backend FILE.cu`, on the emulator."""

from pathlib import Path

import pytest

from phi_run.backends.errors import UsageError
from phi_run.backends.names import Compiled, compiled_file

pytestmark = pytest.mark.usefixtures("cuda_extra")
TWINS = Path(__file__).with_name("twins.cu")
EXAMPLE = Path(__file__).parents[2] / "examples/cuda_kernel/layer_norm_kernel.cu"


def test_the_example_holds_and_every_report_says_that_it_was_emulated(phi, sweep, tmp_path):
    reports = [word for kind in ("junit", "markdown", "html") for word in (f"--{kind}", f"out.{kind}")]
    sample = [] if sweep else ["--dtype", "bfloat16", "--shard", "1/3", "--no-search"]
    ran = phi("check", "--backend", f"{EXAMPLE}:sim", "--jobs", 1, *sample, *reports, rows=True)
    assert ran.code == 0 and sum(row["verdict"] == "pass" and row["simulated"] for row in ran.rows) > 70, ran.out
    for text in (ran.out, *(path.read_text() for path in tmp_path.glob("out.*")), (tmp_path / "rows.json").read_text()):
        assert "(simulated)" in text if text.startswith("<?xml") else "the GPU emulator" in text


@pytest.mark.sweep
def test_a_race_in_the_example_is_named(phi, write):
    mine = write("mine.cu", EXAMPLE.read_text().replace("again.\n  __syncthreads();", "again.\n"))
    ran = phi("check", "--backend", f"{mine}:sim", "--dtype", "float16", "--fail-fast")
    assert ran.code == 1 and "mine.cu:16" in ran.out and "a race within" in ran.out


@pytest.mark.sweep
def test_the_rms_norm_holds_in_every_dtype(phi):
    source = EXAMPLE.parents[1] / "rms_norm.cu"
    ran = phi("check", "--backend", f"{source}:sim", "--jobs", 1, "--shard", "1/8", "--no-search", rows=True)
    passed = [row["dtype"] for row in ran.rows if row["verdict"] == "pass"]
    assert ran.code == 0 and all(passed.count(each) > 15 for each in ("float32", "float16", "bfloat16")), ran.out


@pytest.mark.sweep
def test_twins_and_cublas_stand_in_and_all_else_is_a_skip_that_is_named(phi, mv_cases):
    ran = phi("check", mv_cases(1, 2, 3, 4, 5), "--backend", f"{TWINS}:sim", rows=True)
    found = {int(row["case"][-1]): (row["verdict"], row.get("message", "")) for row in ran.rows}
    assert [found[rows][0] for rows in range(1, 6)] == ["pass", "skip", "skip", "fail", "pass"]
    assert "cublasSaxpy_v2, which the emulator lacks" in found[2][1]
    assert "phi::twins::Elsewhere, which is not defined and has no CPU twin" in found[3][1]
    assert "twins.cu has no device code of its own" in ran.out
    assert "their CPU twins run in their place: phi::ScaleKernel, phi::funcs::SetConstant" in ran.out


@pytest.mark.sweep
def test_a_backend_may_be_several_files(phi, mv_cases, write):
    scale = write("scale.yaml", "kernel: scale\ndtypes: [float32]\ncases: [{name: a, attrs: {scale: 3, bias: 0.5}}]")
    ran = phi("check", mv_cases(3), scale, "--backend", f"{TWINS}+{TWINS.with_name('elsewhere.cc')}:sim", rows=True)
    assert [(row["backend"], row["verdict"]) for row in ran.rows] == [("twins.cu+elsewhere.cc", "pass")] * 2


@pytest.mark.sweep
def test_each_registration_and_placement_is_judged(phi, mv_cases, write):
    adam = write("adam.yaml", "kernel: adam\ndtypes: [float32]\ncases: [{name: step}]")
    ran = phi("check", mv_cases(2, 3, 4, 5), adam, "--backend", f"{TWINS.with_name('ways.cu')}:sim", rows=True)
    found = {row["case"]: row for row in ran.rows if row["verdict"] != "pass"}
    assert found.keys() == {"rows-2", "rows-3", "rows-4", "step"} and "registration" not in found["rows-2"]["message"]
    assert "in the GPU registration, and not in GPUDNN's" in found["rows-3"]["message"]
    assert "only with strided views" in found["rows-4"]["message"] and "STRIDED" in found["rows-4"]["message"]
    assert "on the host; with beta1_pow in the host's memory" in found["step"]["message"] and "Traceback" not in ran.out


@pytest.mark.parametrize("backend", ["mine_plain.py", pytest.param("mine.cu", marks=pytest.mark.sweep)])
def test_the_starters_work(phi, backend, sweep):
    assert f"try: phi-run check --backend {backend}" in phi("new", "backend", "mine", "--lang", "cu").out
    ran = phi("check", "--backend", backend, "--dtype", "float32", *["--shard", "1/4"] * (not sweep), rows=True)
    assert ran.code == 0 and any(row["verdict"] == "pass" for row in ran.rows), ran.out + ran.err
    assert phi("new", "backend", "mine.cu").code == 2


@pytest.mark.sweep
def test_paddles_own_file_gets_a_verdict(phi, shared):
    words = ("--kernel", "reshape_coo_grad", "--dtype", "float32", "--case", "shape-*")
    ran = phi("check", "--backend", shared / "phi-sources/reshape_grad_kernel.cu", *words)
    assert ran.code == 0 and "has no device code of its own" in ran.out and "ReshapeCooKernel" in ran.out


def test_how_files_are_named():
    assert compiled_file("c++/a+b.cu+c.cc:sim") == Compiled((Path("c++/a+b.cu"), Path("c.cc")), emulated=True)
    assert compiled_file("a.cpp+b.cc:address") == Compiled((Path("a.cpp"), Path("b.cc")), ("address",))
    for name, words in {
        "a.cu:address": "takes only :sim",
        "a.so+b.cc": "stands alone",
        "a.cc:sim": "sanitizer",
    }.items():
        with pytest.raises(UsageError, match=words):
            compiled_file(name)
