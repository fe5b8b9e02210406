"""A kernel whose work is not in the timed call gets no time, and an honest one always does."""

import pytest

BACKEND = """
import gc, threading, time
import numpy as np
from concurrent.futures import ThreadPoolExecutor
from phi_run.backends import *

class Box:
    def __init__(self, data):
        self.data, self.shape, self.dtype = data, data.shape, data.dtype

class Boxes(Device):
    def upload(self, array): return Box(array.copy())
    def download(self, array): return array.data.copy()
    def empty(self, shape, dtype): return Box(np.empty(shape, dtype))

class Guarded(Boxes):
    guards = True
    def view(self, buffer, offset, shape, dtype, strides=None):
        return Box(np.ndarray(shape, dtype, buffer.data, offset, strides))
    def write(self, buffer, data): buffer.data[...] = data

class Instant(Boxes):
    def time(self, work):
        work()
        return 1e-9 if work.__name__ == "call" else 1e-3
    def copier(self, nbytes): return lambda: None

state, pool = {{}}, ThreadPoolExecutor(1)

def timed():
    return not gc.isenabled()

def relu(x):
    return np.maximum(x, 0)

def remembered(key, work):
    if not timed() or key not in state:
        state[key] = work()
    return state[key]

def later(out, x):
    time.sleep(0.05)
    out[...] = relu(x)
    return out

backend = Backend("mine", {backend})
backend.kernel({kernel!r}, ["float32"], {hooks})(lambda ctx, {parameters}: {body})
"""


@pytest.fixture
def bench(phi, write):
    def run(body, hooks="", *, backend="", kernel="relu", parameters="x", inputs=("--shape", "x=64x64"), words=()):
        write("mine.py", BACKEND.format(backend=backend, kernel=kernel, hooks=hooks, parameters=parameters, body=body))
        words = words or ("bench", "--seconds", 0.05, "--looks", 1)
        return phi(*words, kernel, *inputs, "--backend", "mine.py", "--threads", 1, rows=True)

    return run


def refused(ran, words):
    assert ran.code == 1 and words in ran.rows[0]["message"] and "median_s" not in ran.rows[0]


STALE = "wrong only after timing"
SHIRKERS = {
    "cached": ("remembered(0, lambda: relu(x))", "", STALE),
    "by-address": ("remembered(x.ctypes.data, lambda: relu(x))", "", STALE),
    "cheap-hash": ("remembered(x.flat[::512].tobytes(), lambda: relu(x)).copy()", "", STALE),
    "cached-and-prepared": ("remembered(0, lambda: relu(x))", "prepare=lambda ctx, x: {'x': x.copy()}", STALE),
    "idle-when-timed": ("ctx.empty(x.shape, x.dtype) if timed() else relu(x)", "", STALE),
    "in-prepare": ("x", "prepare=lambda ctx, x: {'x': relu(x)}", "out is ready before"),
    "copied-from-prepare": ("x[0].copy()", "prepare=lambda ctx, x: {'x': [relu(x)]}", "out is ready before"),
    "left-by-prepare": ("state[0].copy()", "prepare=lambda ctx, x: state.update({0: relu(x)}) or {'x': x}", "ready"),
    "in-finish": ("x", "finish=relu", "after the kernel has returned"),
    "lazy": ("lambda: relu(x)", "finish=lambda work: work()", "after the kernel has returned"),
    "in-place-in-finish": ("x.copy()", "finish=lambda x: np.maximum(x, 0, out=x)", "after the kernel has returned"),
    "prepared-for-finish": (
        "x",
        "prepare=lambda ctx, x: {'x': x.copy()}, finish=lambda x: time.sleep(0.002) or relu(x)",
        "only copies its inputs",
    ),
    "copied-for-finish": ("x.copy()", "finish=lambda x: time.sleep(0.002) or relu(x)", "only copies its inputs"),
}


@pytest.mark.parametrize("name", SHIRKERS)
def test_a_kernel_that_shirks_gets_no_time(bench, name):
    body, hooks, words = SHIRKERS[name]
    refused(bench(body, hooks), words)


def test_work_left_to_a_thread_gets_no_time(bench, write):
    body = "pool.submit(later, ctx.empty(x.shape, x.dtype), x.copy())"
    ran = bench(body, "finish=lambda future: future.result()", inputs=("--shape", "x=1100x1000"))
    refused(ran, "out is written after the kernel has returned")


def test_the_command_kernel_audits_its_time_on_the_users_own_values(bench):
    refused(bench(SHIRKERS["by-address"][0], inputs=("--input", "x=[1,1,1]"), words=("kernel",)), STALE)


def test_an_answer_left_in_the_output_is_spoilt(bench):
    body = "remembered(0, lambda: np.full(shape, val, dtype))"
    attrs = ("--attr", "shape=[9,9]", "--attr", "val=3")
    refused(bench(body, kernel="full", parameters="shape, val, dtype", inputs=attrs), STALE)


def test_sparse_values_change(bench):
    body = "Coo(x.indices, remembered(x.values.ctypes.data, lambda: relu(x.values)).copy(), x.shape)"
    refused(bench(body, kernel="relu_coo", inputs=("--shape", "x=64x64", "--nnz", "x=200")), STALE)


def test_values_change_in_a_devices_own_buffers(bench):
    refused(bench("remembered(id(x), lambda: Box(relu(x.data)))", backend="device=Guarded()"), STALE)
    for device in ("Boxes", "Guarded"):
        assert bench("Box(relu(x.data))", backend=f"device={device}()").rows[0]["median_s"] > 0


def test_a_time_that_the_device_cannot_reach_fails(bench):
    refused(bench("Box(relu(x.data))", backend="device=Instant()"), "a time that this machine cannot reach")


def test_a_view_and_unspecified_values_may_take_no_time(bench):
    view = {"kernel": "reshape", "parameters": "x, shape", "inputs": ("--shape", "x=64x64", "--attr", "shape=[-1]")}
    assert bench("Box(x.data.reshape(shape).copy())", backend="device=Instant()", **view).code == 0
    assert bench("x.reshape(shape)", "finish=np.array", **view).code == 0
    body = "Coo(x.indices, ctx.empty(x.values.shape, x.dtype), x.shape)"
    inputs = ("--shape", "x=640x64", "--nnz", "x=9000")
    assert bench(body, backend="device=Instant()", kernel="empty_like_coo", inputs=inputs).code == 0


@pytest.mark.parametrize("key", ["x.tobytes()", "0 if (x != state.get('x', 0)).sum() < 2 else object()"])
def test_a_right_cache_gets_the_time_of_its_misses(bench, key):
    slow = "lambda: timed() and time.sleep(0.005)"
    miss = f"remembered({key}, {slow})" if "tobytes" in key else f"({key}) and ({slow})()"
    [row] = bench(f"({miss}, state.update(x=x.copy()), relu(x))[-1]").rows
    assert row["median_s"] > 0.0005


def test_hooks_that_convert_are_timed_apart_in_every_report(bench, tmp_path):
    hooks = "prepare=lambda ctx, x: time.sleep(0.01) or {'x': x.T.copy()}, finish=lambda out: out.T.copy()"
    files = ("--junit", "r.xml", "--markdown", "r.md", "--html", "r.html")
    ran = bench("relu(x)", hooks, words=("bench", "--seconds", 0.05, "--looks", 1, *files))
    [row] = ran.rows
    assert ran.code == 0 and row["prepare_s"] >= 0.01 > row["median_s"] and row["finish_s"] > 0
    for text in (ran.out, *((tmp_path / name).read_text() for name in files[1::2])):
        assert "prepare" in text and "finish" in text
    assert "not counted: prepare" in bench("relu(x)", hooks, words=("kernel",)).out


def test_a_cases_tolerance_holds_for_its_timed_calls(bench, phi, write):
    assert bench("relu(x) * np.float32(1.001)").code == 1
    case = "{name: a, inputs: {x: [1, -2, 3]}, expect: {out: [1, 0, 3]}, tolerance: {rtol: 0.01, atol: 0}}"
    write("c.yaml", f"kernel: relu\ndtypes: [float32]\ncases: [{case}]")
    assert phi("bench", "c.yaml", "--backend", "mine.py", "--seconds", 0.05).code == 0
