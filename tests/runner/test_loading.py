import pytest

from phi_run.backends.discovery import load_backend
from phi_run.conformance.execute.loading import check_backend, describe
from phi_run.conformance.inputs.scope import CORE, shipped_suites
from phi_run.conformance.kernels import SPECS

HEAD = "from phi_run.backends import Backend\nbackend = Backend('mine')\n"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "@backend.kernel('mvgrad', ['float32'])\ndef f(ctx, x): ...",
            "b.py:3: unknown kernel 'mvgrad'; did you mean 'mv_grad'",
        ),
        ("@backend.kernel('mv', ['float32'])\ndef f(ctx, x, vector): ...", "did you mean 'vec'"),
        ("@backend.kernel('add', ['float32'])\ndef f(ctx, x, y): ...", "def add(ctx, x, y, axis)"),
        ("@backend.kernel('mv', ['float32'])\ndef f(x, vec): ...", "must take ctx first"),
        ("@backend.kernel('mv', ['flot32'])\ndef f(ctx, x, vec): ...", "b.py:3: unknown dtype 'flot32'"),
        ("@backend.kernel('mv', ['fp32'], inplace={'out': 'v'})\ndef f(ctx, x, vec): ...", "unknown input of mv"),
        ("del backend", "must define `backend"),
        ("import absent_module", 'b.py", line 3'),
        ("def (", "SyntaxError"),
        ("import os; os.abort()", "SIGABRT"),
    ],
)
def test_loading_says_what_to_fix(phi, write, body, words):
    ran = phi("check", "--backend", write("b.py", HEAD + body).name)
    assert ran.code == 2 and words in ran.err and "discovery.py" not in ran.err


def test_the_starter_works_and_has_every_signature(phi, tmp_path):
    assert phi("new", "backend", "my-npu").code == 0
    assert phi("check", "--backend", "my-npu.py", "--kernel", "mv_grad").code == 0
    assert phi("new", "backend", "my-npu").code == 2
    assert phi("new", "backend", "whole", "--suite", "all").code == 0
    for name, kernels in (("my-npu.py", shipped_suites()[CORE].kernels), ("whole.py", set(SPECS))):
        path = tmp_path / name
        path.write_text(path.read_text().replace("# @backend", "@backend"))
        backend = load_backend(str(path))
        check_backend(backend, SPECS)
        assert {kernel for kernel, _ in describe(backend, SPECS).kernels} == kernels


def test_list_shows_backends_and_one_kernel(phi):
    listed = phi("list")
    assert listed.code == 0 and all(name in listed.out for name in ("reshape_csr_grad", "cpu:full", "paddle", "cuda"))
    assert "def add_grad(ctx, x, y, dout, axis)" in phi("list", "add_grad", "--backend", "cpu:numpy").out


def test_a_device_with_only_the_required_methods_is_probed(phi, write):
    source = """
        import numpy as np
        from phi_run.backends import Backend, Device

        class Box:
            def __init__(self, a): self.a, self.shape, self.dtype = a, a.shape, a.dtype

        class Boxes(Device):
            def upload(self, array): return Box(array.copy())
            def download(self, array): return array.a.copy()
            def empty(self, shape, dtype): return Box(np.empty(shape, dtype))

        backend = Backend("boxes", device=Boxes())

        @backend.kernel("mv", dtypes=["float64"])
        def mv(ctx, x, vec):
            out = ctx.empty(ctx.shape("out"), x.dtype)
            out.a[:ROWS] = (x.a * vec.a).sum(axis=1)[:ROWS]
            return out
    """
    assert phi("check", "--kernel", "mv", "--backend", write("b.py", source.replace("ROWS", "None"))).code == 0
    assert (
        "out[66] was never written"
        in phi("check", "--kernel", "mv", "--backend", write("b.py", source.replace("ROWS", "66"))).out
    )
