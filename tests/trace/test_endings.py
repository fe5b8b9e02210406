"""However the program ends, the trace so far is kept, and nothing else is lost."""

import signal
import subprocess

import pytest

LOOP = """
import itertools, sys, paddle
layer = paddle.nn.Linear(3, 2)
optimizer = paddle.optimizer.AdamW(parameters=layer.parameters())
try:
    for step in itertools.count(1):
        paddle.tanh(layer(paddle.ones([step, 3]))).sum().backward()
        optimizer.step()
        print("step", step, *sys.argv[1:], flush=True)
finally:
    open("checkpoint", "w")
"""


def test_steps_skip_and_arguments(phi, write, cases, tmp_path):
    ran = phi("trace", write("loop.py", LOOP), "--out", "step.yaml", "--skip", 2, "--steps", 2, "--", "--out", "a b")
    assert ran.code == 0 and "step 3 --out a b" in ran.out and "stopped after step 4" in ran.out
    assert [case["inputs"]["x"]["shape"] for case in cases()["tanh"]] == [[3, 2], [4, 2]]
    assert [case["count"] for case in cases()["adamw"]] == [2, 2] and "uniform" not in cases()
    assert not (tmp_path / "checkpoint").exists()


def test_limits_on_launches_and_on_values(phi, write, cases, tmp_path):
    write("step.values/mine", "kept")
    flags = ("--out", "step.yaml", "--launches", 200, "--values", "--max-size", "1kB")
    ran = phi("trace", write("loop.py", LOOP), *flags)
    assert ran.code == 0 and "the values did not fit in 1000 bytes" in ran.out
    assert sum(case["count"] for each in cases().values() for case in each) == 200
    assert (tmp_path / "step.values/mine").exists() and phi("judge", "step.yaml").code == 2
    # The shapes stay usable without the tensors.
    (tmp_path / "step-2.values").rename(tmp_path / "moved")
    assert phi("check", "step.yaml", "--kernel", "tanh", "--backend", "cpu:numpy").code == 0
    assert "step-2.values" in phi("judge", "step.yaml").err


@pytest.mark.parametrize(
    ("ending", "words"),
    [("paddle.ones([2]) + paddle.ones([3])", "exited with status 1"), ("os.kill(os.getpid(), 9)", "killed by SIGKILL")],
)
def test_a_crash_leaves_the_trace_so_far(ending, words, phi, write, cases, tmp_path):
    script = f"""
    import os, paddle
    paddle.erf(paddle._C_ops.add_position_encoding(paddle.ones([1, 2, 2]), 1.0, 1.0))
    paddle._C_ops.fill(paddle.ones([2], "complex64"), 2 + 1j)
    {ending}
    """
    ran = phi("trace", write("bad.py", script), "--out", "step.yaml")
    assert ran.code == 1 and words in ran.out and words in (tmp_path / "step.yaml").read_text()
    assert "erf" in cases() and "no specification: add_position_encoding (1)" in ran.out and "runpy" not in ran.err
    assert [case["unrecovered"] for case in cases()["fill"]] == [["value"]]
    rows = phi("check", "step.yaml", "--backend", "cpu:numpy", "--kernel", "fill", "--dtype", "c64", rows=True).rows
    assert {(row["verdict"], "could not read val" in row["message"]) for row in rows} == {("skip", True)}


def test_an_interruption_leaves_the_trace_so_far(executable, write, cases, tmp_path):
    command = [executable, "trace", write("loop.py", LOOP.replace("[step, 3]", "[1, 3]")), "--out", "step.yaml"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        assert "interrupted, so this is the trace so far" in process.stdout.read()
    assert process.returncode == 130 and "adamw" in cases()


def test_nothing_launched_exits_2_and_keeps_the_file(phi, write):
    old = write("step.yaml", "earlier")
    ran = phi("trace", write("idle.py", "print(1)"), "--out", old)
    assert ran.code == 2 and "launched no Paddle kernel" in ran.err and old.read_text() == "earlier"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("trace --out t.yaml", "give a script"),
        ("trace none.py --out t.yaml", "no file none.py"),
        ("trace idle.py --out idle.py", "will not overwrite"),
        ("trace idle.py --out no/t.yaml", "no folder"),
        ("trace idle.py --out t.yaml --max-size lots", "a size such as"),
        ("trace --from-apitest idle.py --out t.yaml --values", "need a script"),
        ("judge cases.yaml", "no saved values"),
        ("judge cases.yaml --dtype float32", "holds its own tensors"),
        ("judge mv", "--output"),
    ],
)
def test_a_wrong_request(words, message, phi, write, mv_cases):
    write("idle.py", "")
    mv_cases(2)
    ran = phi(*words.split())
    assert ran.code == 2 and message in ran.err
