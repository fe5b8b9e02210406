"""Functions with PyTorch's signatures as backends, and the example in Triton."""

import importlib.util
import re
import runpy
from fnmatch import fnmatch
from pathlib import Path

import pytest
import torch
from torch.nn.functional import rms_norm, scaled_dot_product_attention

from phi_run.backends.torch import backend_of
from phi_run.conformance.inputs.suite import built_in_signatures, shipped_cases
from phi_run.conformance.judge.private import partners
from phi_run.conformance.judge.trial import Settings, Trial
from phi_run.conformance.kernels import SPECS
from phi_run.reports.findings import message

ROOT = Path(__file__).parents[3]
ATTENTION = ("flash_attn", "flash_attn_grad")


def outcomes(backend, name, dtype, *globs):
    cases = [c for c in shipped_cases([name], built_in_signatures()) if any(fnmatch(c.name, glob) for glob in globs)]
    cases = [case for case in cases if dtype in (case.dtypes or [dtype])]
    assert cases
    return [Trial(backend, SPECS[name], c, dtype, Settings(), partner=partners(SPECS)[name]).run() for c in cases]


def verdicts(*arguments):
    return {each.verdict.value for each in outcomes(*arguments)}


@pytest.mark.parametrize("name", ATTENTION)
def test_pytorchs_own_attention_passes_with_masks_groups_and_dropout(name, sweep):
    backend = backend_of("own", attention=scaled_dot_product_attention)
    assert verdicts(
        backend, name, "float16", "shape-2x3x4x64+2x4x2x64", "chosen-2x32x*", *["chosen-2x72x*"] * sweep
    ) == {"pass"}
    assert verdicts(backend, name, "float32", "fewer-queries-than-keys", "a-row-with-no-key") == {"pass"}


@pytest.mark.parametrize("name", ["rms_norm", "rms_norm_grad"])
def test_an_rms_norm_is_judged(name):
    def centred(x, shape, weight, eps):
        return rms_norm(x - x.mean(-1, keepdim=True), shape, weight, eps)

    assert verdicts(backend_of("own", rms_norm=rms_norm), name, "float32", "shape-*") == {"pass"}
    assert "fail" in verdicts(backend_of("centred", rms_norm=centred), name, "float32", "shape-*")


def test_llamas_rms_norm_passes_with_the_roundings_of_autograd():
    def llama(x, shape, weight, eps):
        h = x.float()
        h = (h * torch.rsqrt(h.pow(2).mean(tuple(range(-len(shape), 0)), keepdim=True) + eps)).to(x.dtype)
        return h if weight is None else weight * h

    for dtype in ("bfloat16", "float16"):
        assert verdicts(backend_of("llama", rms_norm=llama), "rms_norm_grad", dtype, "shape-*") == {"pass"}


def test_a_wrong_function_is_not_blamed_on_memory():
    backend = backend_of("twice", attention=lambda q, k, v: 2 * scaled_dot_product_attention(q, k, v))
    [wrong] = outcomes(backend, "flash_attn", "float32", "shape-2x3x4x64+2x4x2x64")
    assert "elements are off" in message(wrong.finding) and "uninitialised" not in message(wrong.finding)


@pytest.mark.parametrize(
    ("axis", "period", "case"),
    [
        (3, 2048, "chosen-1x200x1x64+1x4100*"),
        *(pytest.param(axis, 256, "chosen-2x577x*", marks=pytest.mark.sweep) for axis in (2, 3)),
    ],
)
def test_dropout_that_repeats_from_tile_to_tile_fails(axis, period, case):
    def attention(q, k, v, dropout_p):
        weights = (q @ k.mT / q.shape[3] ** 0.5).softmax(3)
        kept = (torch.rand(weights.shape) >= dropout_p).index_select(axis, torch.arange(weights.shape[axis]) % period)
        return weights * kept / (1 - dropout_p) @ v

    [wrong] = outcomes(backend_of("tiled", attention=attention), "flash_attn", "float32", case)
    assert "is not independent" in message(wrong.finding)


def test_what_a_function_does_not_take_is_a_skip_but_for_grouped_heads():
    def plain(q, k, v):
        return scaled_dot_product_attention(q, k, v).detach()

    backend = backend_of("plain", attention=plain)
    assert verdicts(backend, "flash_attn", "float32", "shape-2x3x4x64+2x4x2x64") == {"pass"}
    [causal] = outcomes(backend, "flash_attn", "float32", "fewer-queries-than-keys")
    [gradient] = outcomes(backend, "flash_attn_grad", "float32", "shape-2x3x4x64+2x4x2x64")
    assert "takes no is_causal" in causal.message and "no gradient" in gradient.message


def test_the_pages_glue_is_short_and_runs(tmp_path, monkeypatch):
    [glue] = re.findall(r"```py\n(.*?)```", (ROOT / "docs/attention.md").read_text(), re.DOTALL)
    assert len(glue.strip().splitlines()) <= 5
    (tmp_path / "my_kernels.py").write_text(
        "from torch.nn.functional import rms_norm, scaled_dot_product_attention as attention"
    )
    (tmp_path / "mine.py").write_text(glue if torch.cuda.is_available() else glue.replace('"cuda"', '"cpu"'))
    monkeypatch.syspath_prepend(tmp_path)
    backend = runpy.run_path(str(tmp_path / "mine.py"))["backend"]
    assert {name for name, _ in backend.kernels} == {*ATTENTION, "rms_norm", "rms_norm_grad"}


@pytest.mark.skipif(not importlib.util.find_spec("triton"), reason="Triton is not installed")
def test_the_triton_example_passes_and_fails_without_its_rescale(tmp_path, sweep):
    """The interpreter is slow, so CI has one call, of two tiles."""
    path, sample = ROOT / "examples/triton_attention.py", ["chosen-2x33x*"]
    sample += ["shape-*", "chosen-2x6[345]x*", "chosen-2x40x4x96*", "special-2x19x*", "plus-300-2x19x*"] * sweep
    backend = runpy.run_path(str(path))["backend"]
    for name in ATTENTION:
        assert verdicts(backend, name, "float16", *sample) == {"pass"}
    source = path.read_text()
    assert "out * rescale[:, None]" in source
    (tmp_path / "wrong.py").write_text(source.replace("out * rescale[:, None]", "out"))
    [wrong] = outcomes(runpy.run_path(str(tmp_path / "wrong.py"))["backend"], "flash_attn", "float16", sample[0])
    assert "elements are off" in message(wrong.finding)
