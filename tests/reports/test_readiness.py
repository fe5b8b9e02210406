"""The readiness of a suite."""

import pytest

BACKEND = """
import numpy as np
from phi_run.backends import Backend

backend = Backend("mine")
backend.kernel("flatten_grad", ["float32", "bfloat16"])(lambda ctx, x, out_grad: out_grad.reshape(x.shape).copy())
backend.kernel("reshape_grad", ["float32"])(lambda ctx, x, out_grad: np.ones_like(x))
"""
HEADLINES = ("1 of 3 ready in float32: 1 failing, 1 missing", "1 of 3 ready in bfloat16: 2 missing")


@pytest.fixture
def check(phi, write):
    write("mine.py", BACKEND)
    write("few.yaml", "kernels: [flatten_grad, reshape_grad, tril, one_hot]")
    return lambda *words: phi(
        "check", "--backend", "mine.py", "--suite", "few.yaml", "--dtype", "float32,bfloat16", *words
    )


def test_each_format_has_the_headlines_and_each_kernel(check, phi, tmp_path):
    ran = check("--markdown", "a.md", "--html", "a.html", "--json", "a.json")
    markdown, page = (tmp_path.joinpath(name).read_text() for name in ("a.md", "a.html"))
    assert ran.code == 1
    assert all(line in text for line in HEADLINES for text in (ran.out, page, phi("report", "a.json").out))
    assert "| few.yaml | **1 of 3**: 2 missing | **1 of 3**: 1 failing, 1 missing |" in markdown
    cells = [line.split() for line in ran.out.splitlines()]
    assert ["reshape_grad", "missing", "FAIL"] in cells and ["tril", "missing", "missing"] in cells
    assert "| tril | missing | missing |" in markdown and page.count(">missing</td>") == 3


def test_a_known_failure_is_not_ready(check, write):
    write("known.yaml", "- {kernel: reshape_grad, reason: it returns ones}")
    ran = check("--known-failures", "known.yaml")
    assert ran.code == 2 and "1 of 3 ready in float32: 1 with known failures, 1 missing" in ran.out


@pytest.mark.parametrize("words", [("--case", "empty-*"), ("--shard", "1/40"), ("--fail-fast",)])
def test_a_part_of_a_suite_claims_nothing(check, words):
    ran = check(*words)
    assert "results: " in ran.out and "ready in" not in ran.out
