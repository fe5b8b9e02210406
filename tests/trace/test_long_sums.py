"""On a CNN's own values, each long sum passes in every usual order, and fails where it is zero."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from phi_run.conformance.files.case import Case, Launch, Written
from phi_run.conformance.files.casefile import read_cases
from phi_run.conformance.inputs.sources import load
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.conformance.judge.dump import judge_launch
from phi_run.conformance.kernels import SPECS


def serial(terms):
    return np.cumsum(terms, -1, dtype=np.float32)[..., -1]


def split(terms, width):
    return terms.reshape(*terms.shape[:-1], -1, width)


ORDERS = {
    "sequential": serial,
    "pairwise": lambda terms: np.ascontiguousarray(terms).sum(-1),
    "blocked": lambda terms: serial(serial(split(terms, 256))),
    "lanes": lambda terms: serial(serial(split(terms, 8).mT)),
    "images innermost": lambda terms: serial(split(terms, 1024).mT.reshape(terms.shape)),
}


def by_channel(images):
    return images.swapaxes(0, 1).reshape(images.shape[1], -1)


def normalised(x, mean, variance):
    rows = x.reshape(*mean.shape, -1)
    return ((rows - mean[..., None]) / np.sqrt(variance + np.float32(1e-5))[..., None]).reshape(x.shape)


def batch_norm_grad(x, saved_mean, saved_variance, y_grad, **_):
    h = (by_channel(x) - saved_mean[:, None]) * saved_variance[:, None]
    return {"scale_grad": by_channel(y_grad) * h, "bias_grad": by_channel(y_grad)}


def group_norm_grad(x, mean, variance, d_y, **_):
    return {"d_scale": by_channel(d_y * normalised(x, mean, variance)), "d_bias": by_channel(d_y)}


def layer_norm_grad(x, mean, variance, out_grad, **_):
    terms = {"scale_grad": out_grad * normalised(x, mean, variance), "bias_grad": out_grad}
    return {name: each.reshape(-1, 32).T for name, each in terms.items()}


def conv2d_grad(input, out_grad, **_):
    windows = sliding_window_view(np.pad(input, [(0, 0), (0, 0), (1, 1), (1, 1)]), (3, 3), (2, 3))
    return {"filter_grad": by_channel(out_grad)[:, None] * windows.transpose(1, 4, 5, 0, 2, 3).reshape(1, 18, -1)}


TERMS = {each.__name__: each for each in (batch_norm_grad, group_norm_grad, layer_norm_grad, conv2d_grad)} | {
    "add_grad": lambda dout, **_: {"dy": by_channel(dout)} if dout.ndim == 4 else {},
    "sum": lambda x: {"out": x.reshape(1, -1)},
    "mean": lambda x: {"out": x.reshape(1, -1) / np.float32(x.size)},
}


def verdict(case, launch, sums):
    shaped = {name: Written(each.reshape(load(launch.outputs[name], name, []).shape)) for name, each in sums.items()}
    launch = replace(launch, outputs={**launch.outputs, **shaped})
    return judge_launch(SPECS[case.kernel], case, launch, "float32", frozenset()).verdict


@pytest.mark.parametrize("batch", [64, *(pytest.param(each, marks=pytest.mark.sweep) for each in (32, 128))])
def test_the_long_sums_of_a_cnn_are_decided(batch, phi, models, tmp_path):
    assert phi("trace", models / "cnn.py", "--out", "step.yaml", "--values", "--", batch).code == 0
    judged = phi("judge", "step.yaml")
    assert judged.code == 0, judged.out + judged.err
    cases = [case for case in read_cases(tmp_path / "step.yaml", built_in_signatures()) if case.kernel in TERMS]
    caught = set()
    for case, launch in [(each, launch) for each in cases for launch in each.launches]:
        terms = TERMS[case.kernel](**{name: load(source, name, []) for name, source in launch.inputs.items()})
        for name, order in ORDERS.items():
            sums = {output: order(each) for output, each in terms.items()}
            assert verdict(case, launch, sums) == "pass", (case.kernel, name)
        zeroed = (name for name in terms if verdict(case, launch, {name: 0 * sums[name]}) == "fail")
        caught |= {(case.kernel, name) for name in zeroed}
    assert {kernel for kernel, _ in caught} == set(TERMS) and len(caught) == 10


def test_a_sum_that_runs_through_all_the_pieces_of_a_large_call():
    x = np.random.default_rng(0).random((64, 32, 32, 32), np.float32)
    d_y = np.broadcast_to(np.linspace(0.1, 0.2, 32, dtype=np.float32)[:, None, None], x.shape).copy()
    mean, variance = x.reshape(64, 1, -1).mean(-1), x.reshape(64, 1, -1).var(-1)
    inputs = {"x": x, "y": normalised(x, mean, variance), "mean": mean, "variance": variance, "d_y": d_y}
    inputs = {name: Written(each) for name, each in (inputs | {"bias": np.zeros(32, np.float32)}).items()}
    case = Case("group_norm_grad", "large", inputs, {"groups": 1}, ("d_bias",))
    right = serial(by_channel(d_y))
    launches = (Launch(1, inputs, {"d_bias": Written(each)}) for each in (right, 0.95 * right))
    verdicts = [judge_launch(SPECS[case.kernel], case, each, "float32", frozenset()).verdict for each in launches]
    assert verdicts == ["pass", "fail"]
