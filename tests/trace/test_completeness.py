"""`judge` passes a trace only if it judged every launch that has a specification."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from phi_run.runner.trace import program
from phi_run.runner.trace.tracing import trace_script

HERE = Path(__file__).parent
LATE = """
import numpy as np, paddle
x = paddle.to_tensor(np.linspace(-2, 2, 1000, dtype="float32"))
for step in range(40):
    x = paddle.sin(x)
paddle._C_ops.gelu_grad(x, x, False)
"""


@pytest.fixture
def traced(phi, write):
    return lambda script, *flags: phi("trace", write("run.py", script), "--out", "step.yaml", "--values", *flags)


@pytest.mark.sweep
def test_a_late_call_is_kept_before_early_repeats(traced, phi):
    ran = traced(LATE, "--max-size", "40kB", "--load", HERE / "wrong.cc")
    assert "launches without values: sin (" in ran.out
    judged = phi("judge", "step.yaml", "--json", "stopped.json")
    assert judged.code == 1 and "first wrong call: launch 41, gelu_grad" in judged.out and "sin (" in judged.out


def test_launches_past_the_size_make_every_report_incomplete(traced, phi, write, tmp_path):
    assert traced(LATE, "--max-size", "40kB").code == 0
    judged = phi("judge", "step.yaml", "--json", "saved.json", "--junit", "junit.xml")
    assert judged.code == 2 and judged.out.endswith("8 launches judged: 8 pass. 33 not judged. Incomplete.\n")
    for text in (judged.err, phi("report", "saved.json").err, (tmp_path / "junit.xml").read_text()):
        assert "33 launches not judged: sin (33): the values did not fit in 39.06 KiB; raise --max-size" in text
    assert phi("report", "saved.json").code == 2 and 'failures="1"' in (tmp_path / "junit.xml").read_text()
    one = phi("judge", "step.yaml", "--launch", 41)
    assert one.code == 0 and "Only launch 41 was asked for. Passed." in one.out
    assert phi("judge", "step.yaml", "--launch", 30).code == 2
    assert phi("judge", "step.yaml", "--known-failures", write("k.yaml", "- {kernel: sin, skip: true}")).code == 0


def test_a_trace_in_which_nothing_fitted_says_so(traced, phi):
    traced(LATE, "--max-size", "1kB")
    judged = phi("judge", "step.yaml")
    assert judged.code == 2 and "41 launches not judged: sin (40), gelu_grad (1): the values did not fit" in judged.err


@pytest.mark.parametrize(
    ("limit", "words"),
    [("MOST_SAVED", "sin (39): a trace keeps the values of 2 launches"), ("MOST_KINDS", "the most that a trace holds")],
)
def test_the_limits_on_counts(limit, words, phi, write, cases, tmp_path, monkeypatch):
    monkeypatch.setattr(program, limit, 2)
    script = write("run.py", LATE + "paddle._C_ops.gelu_grad(x, x, False)" * (limit == "MOST_KINDS"))
    trace_script([str(script)], tmp_path / "step.yaml", program.Limits(value_bytes=1 << 20), ())
    judged = phi("judge", "step.yaml")
    assert judged.code == 2 and words in judged.err and cases()["gelu_grad"][0]["launches"]


def test_each_reason_is_named(traced, phi):
    script = """
    import os, paddle
    paddle.to_tensor([1e8, 1, -1e8]).sum()
    paddle._C_ops.add_position_encoding(paddle.ones([1, 2, 2]), 1.0, 1.0)
    paddle._C_ops.fill(paddle.ones([2], "complex64"), 2 + 1j)
    paddle._C_ops.dropout(paddle.ones([4]), None, 1.5, False, "upscale_in_train", 0, False)
    os._exit(3)
    """
    assert traced(script).code == 1
    judged = phi("judge", "step.yaml")
    assert (
        judged.code == 2
        and "No specification, so not judged: add_position_encoding (1)." in judged.out.splitlines()[-1]
    )
    reasons = ("sum (1): undecided", "the trace could not read val", "dropout (1): outside its spec", "status 3")
    assert [words for words in reasons if words not in judged.err] == []


@pytest.mark.sweep
def test_faults_that_leave_no_wrong_value(traced, phi):
    script = """
    import contextlib, paddle
    for kernel in (paddle.sin, paddle.cos, paddle.tan, paddle.erf):
        with contextlib.suppress(NotImplementedError):
            kernel(paddle.to_tensor([0.5, 1.5]))
    paddle.topk(paddle.to_tensor([0.5, 1.5]), 1)
    paddle._C_ops.add_position_encoding(paddle.ones([1, 2, 2]), 1.0, 1.0)
    # These two are right: one works in place, and the other's gradient gets a mask with no memory.
    x = paddle.ones([2, 2]).exp_()
    x.stop_gradient = False
    paddle.nn.functional.dropout(x, training=False, mode="downscale_in_infer").sum().backward()
    """
    traced(script, "--load", HERE / "faults.cc", "--load", HERE / "wrong.cc")
    judged = phi("judge", "step.yaml", "--keep-going", rows=True)
    assert {row["kernel"]: row["message"] for row in judged.rows if row["verdict"] != "pass"} == {
        "sin": "x was modified",
        "cos": "out has dtype float64, not float32",
        "tan": "out was wanted, but the kernel did not allocate it in full",
        "topk": "indices was wanted, but the kernel did not allocate it in full",
    }
    assert "dropout_grad" in {row["kernel"] for row in judged.rows}
    assert judged.code == 1 and "erf (1): the kernel raised an error" in judged.out


@pytest.mark.sweep
def test_a_loaded_kernel_must_be_judged(traced, phi):
    traced(
        "import paddle; paddle._C_ops.add_position_encoding(paddle.ones([1, 2, 2]), 1.0, 1.0)",
        "--load",
        HERE / "faults.cc",
        "--load",
        HERE / "wrong.cc",
    )
    judged = phi("judge", "step.yaml")
    assert judged.code == 2 and "add_position_encoding (1): from --load, but no specification" in judged.err
    assert "wrong.cc was launched" in judged.err and "faults.cc" not in judged.err


@pytest.mark.sweep
def test_a_spawned_process_is_traced_and_keeps_its_sitecustomize(traced, phi, write, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write("site/sitecustomize.py", "MINE = 1").parent))
    child = "import sitecustomize; assert sitecustomize.MINE" + LATE
    script = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], check=True)"
    assert traced(script, "--load", HERE / "wrong.cc").code == 0
    assert "first wrong call: launch 41, gelu_grad" in phi("judge", "step.yaml").out


@pytest.mark.parametrize("words", ["NCHW on", "NHWC on", pytest.param("NCHW off", marks=pytest.mark.sweep)])
def test_a_predictor_keeps_every_launch(words, phi, models, cases):
    ran = phi("trace", models / "predictor.py", "--out", "step.yaml", "--values", "--", *words.split())
    assert ran.code == 0 and "without values" not in ran.out and ("onednn_to" in ran.out) == ("on" in words)
    assert {"conv2d", "pool2d", "batch_norm", "layer_norm", "softmax"} <= cases().keys()
    judged = phi("judge", "step.yaml")
    assert judged.code == 0, judged.out + judged.err


@pytest.mark.sweep
def test_a_predictors_fused_kernels_are_judged_with_their_activations(phi, models, cases):
    assert phi("trace", models / "fusing.py", "--out", "step.yaml", "--values").code == 0
    assert {"fused_conv2d", "fused_matmul", "fc"} <= cases().keys()
    judged = phi("judge", "step.yaml")
    assert judged.code == 0 and "_with_" not in judged.out, judged.out + judged.err


#: As release 0.1 wrote it: what it left out is only in the comment.
RELEASED = """\
# Traced from run.py
# left out, no specification: randint (1,200), real (1)
{remark}kernel: relu
dtypes: [float32]
cases:
- name: traced-2
  count: {count}
  inputs:
    x: {{shape: [2]}}
  launches:
  - number: 3
    inputs:
      x: {{file: old.values/0.npy}}
    outputs:
      out: {{file: old.values/1.npy}}
"""


@pytest.fixture
def released(write, tmp_path):
    (tmp_path / "old.values").mkdir()
    for name, values in {"0": [-1, 2], "1": [0, 2]}.items():
        np.save(tmp_path / "old.values" / name, np.float32(values))
    return lambda remark="", count=1: write("old.yaml", RELEASED.format(remark=remark and f"# {remark}\n", count=count))


@pytest.mark.parametrize(
    ("remark", "count", "words"),
    [
        ("", 1, ""),
        ("", 3, "2 launches not judged: relu (2): the trace has no values of them"),
        ("left out, outside its specification: p is 1.5: dropout (2)", 1, "dropout (2): outside its specification: p"),
        ("run.py: it was interrupted, so this is the trace so far", 1, "it was interrupted"),
        ("run.py: it was stopped after 100,000 distinct launches, the most that a trace holds", 1, "100,000"),
        ("run.py: it was stopped after step 1", 1, ""),
    ],
)
def test_a_trace_of_the_release(remark, count, words, released, phi):
    judged = phi("judge", released(remark, count))
    assert judged.code == 2 * bool(words) and words in judged.err
    assert "randint (1,200), real (1)" in judged.out.splitlines()[-1]


def test_values_that_are_damaged_or_gone(released, phi, tmp_path):
    (tmp_path / "old.values/1.npy").write_bytes(b"\x93NUMPY")
    damaged = phi("judge", released())
    shutil.rmtree(tmp_path / "old.values")
    for judged, words in ((damaged, "1.npy"), (phi("judge", "old.yaml"), "missing from old.values")):
        assert judged.code == 2 and "1 launch not judged: relu (1)" in judged.err and words in judged.err


def test_what_follows_a_failure_is_not_passed_by_excusing_it_later(released, phi, write):
    path = released(count=2)
    wrong = "  - number: 1\n    inputs: {x: [1, 2]}\n    outputs: {out: [1, 0]}\n"
    path.write_text(path.read_text() + wrong)
    assert phi("judge", path, "--json", "saved.json").code == 1
    known = write("k.yaml", "- {kernel: relu}")
    later = phi("report", "saved.json", "--known-failures", known)
    assert later.code == 2 and "relu (1): judge stopped at the first wrong call" in later.err
    assert phi("judge", path, "--known-failures", known).code == 0


def test_a_skip_among_the_saved_results_of_the_release(phi, write):
    row = '{"kernel": "%s", "case": "traced", "backend": "trace", "dtype": "float32", "verdict": "%s", "launch": %d}'
    rows = f"{row % ('relu', 'pass', 1)}, {row % ('sum', 'skip', 2)}"
    ran = phi(
        "report", write("old.json", f'{{"format": 1, "environment": {{"command": "judge"}}, "results": [{rows}]}}')
    )
    assert ran.code == 2 and "launch 2, sum, was not judged" in ran.err
