"""An edit to a Python backend's neighbours is judged, whatever Python and Numba have cached."""

import os
import py_compile

import pytest

BACKEND = """
    from phi_run.backends import Backend
    {start}
    backend = Backend("mine")

    @backend.kernel("mv", ["float32"])
    def mv(ctx, x, vec):
        return x @ vec + extra()
"""
JITTED = """import numba
    from parts.term import TERM

    @numba.njit(cache=True)
    def extra():
        return TERM
"""


@pytest.mark.parametrize("start", ["from parts.term import extra", JITTED], ids=["bytecode", "numba"])
def test_an_edit_of_the_same_size_and_time_is_judged(phi, write, mv_cases, start):
    words = ("check", mv_cases(2), "--backend", write("mine.py", BACKEND.format(start=start)), "--jobs", 1)
    for code in (0, 1):
        term = write("parts/term.py", f"TERM = {code}\nextra = lambda: TERM\n")
        os.utime(term, (1, 1))
        ran = phi(*words)
        assert ran.code == code and ("out[" in ran.out) == bool(code)
        py_compile.compile(term)
