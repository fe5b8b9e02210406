"""The verdicts on times, from made-up samples."""

from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pytest

from phi_run.backends.device import HOST
from phi_run.conformance.bench import pace, roofline
from phi_run.conformance.bench.looks import Schedule, pooled
from phi_run.conformance.bench.regression import THRESHOLD, Change, decide_speed, with_backend, with_baseline
from phi_run.conformance.gate.gate import Decision, Exit
from phi_run.conformance.judge.records import Look, Result, Timing, Verdict

HOLDS = Decision(Exit.HOLDS, ())


def timed(seconds, noise=0.03, backend="cpu", threads=2, **look):
    samples = seconds * np.exp(noise * np.linspace(-2, 2, 20))
    timing = Timing(float(np.median(samples)), tuple(samples), threads, {"x": [2, 2]}, looks=(Look(20, **look),))
    return Result("mv", "a", backend, "float32", Verdict.PASS, timing=timing)


def looks(times, loop=1, vector=1, copy=1, **others):
    return reduce(pooled, (timed(seconds, loop_s=loop, vector_s=vector, copy_s=copy, **others) for seconds in times))


def verdict(now, before):
    return with_baseline([now], [before], THRESHOLD)[0].change


@pytest.mark.parametrize(
    ("now", "change", "code", "strict_code"),
    [
        (timed(1.05), Change.SAME, 0, 0),
        (timed(1.5), Change.SLOWER, 1, 1),
        (timed(0.6), Change.FASTER, 0, 0),
        (timed(1.3, noise=1), Change.UNCLEAR, 0, 1),
        (timed(1.1, noise=1), Change.UNCLEAR, 0, 1),
        (timed(1.5, threads=1), Change.NEW, 2, 2),
    ],
)
def test_verdicts_and_exit_codes(now, change, code, strict_code):
    comparisons = with_baseline([now], [timed(1)], THRESHOLD)
    assert comparisons[0].change is change
    assert [decide_speed(HOLDS, comparisons, strict).exit for strict in (False, True)] == [code, strict_code]


def test_a_missing_row_breaks_only_a_strict_gate():
    comparisons = with_baseline([timed(1)], [timed(1), replace(timed(1), case="b")], THRESHOLD)
    assert [decide_speed(HOLDS, comparisons, strict).exit for strict in (False, True)] == [0, 1]


def test_against_a_backend():
    [found] = with_backend([timed(2, backend="mine"), timed(1)], "cpu", THRESHOLD)
    assert (found.row.backend, found.change, round(found.ratio)) == ("mine", Change.SLOWER, 2)


@pytest.mark.parametrize(
    ("seconds", "paces", "change"),
    [
        (1.3, (1.3, 1.3, 1.3), Change.SAME),
        (1.5, (1.5, 1.5, 1.5), Change.UNCLEAR),
        (1.5, (1.1, 1.1, 1.1), Change.SLOWER),
        (2.2, (1.5, 1.5, 1.5), Change.SLOWER),
        # A neighbour that takes only memory bandwidth.
        (1.5, (1, 1, 1.6), Change.UNCLEAR),
        # A slower kernel on a faster machine, or one that sleeps and does not feel the machine at all.
        (1, (0.6, 0.6, 0.6), Change.UNCLEAR),
        (0.6, (0.6, 0.6, 0.6), Change.UNCLEAR),
    ],
)
def test_a_change_that_the_machine_may_explain_is_not_a_regression(seconds, paces, change):
    assert verdict(looks([seconds] * 5, *paces), looks([1] * 5)) is change


def test_one_odd_look_on_either_side_does_not_decide():
    assert verdict(looks([1.5] * 5), looks([1.5, 1, 1, 1, 1])) is Change.SLOWER
    assert verdict(looks([1] * 5), looks([0.6, 1, 1, 1, 1])) is Change.SAME
    assert verdict(looks([1.6, 1, 1, 1, 1]), looks([1] * 5)) is Change.SAME
    assert verdict(looks([1.5] * 5), looks([1.5, 1.5, 1, 1, 1])) is Change.UNCLEAR


def test_looks_that_met_the_machine_in_the_same_state_decide():
    baseline = pooled(looks([1] * 3), looks([0.6] * 2, 0.6, 0.6, 0.6))
    assert verdict(looks([0.9] * 5, 0.6, 0.6, 0.6), pooled(baseline, looks([0.6], 0.6, 0.6, 0.6))) is Change.SLOWER
    assert verdict(looks([0.9] * 5, 0.6, 0.8, 0.8), looks([1] * 5)) is Change.UNCLEAR


def test_contended_looks_do_not_count():
    busy, quiet = looks([9] * 5, contended=True), looks([1] * 3)
    assert verdict(busy, quiet) is verdict(quiet, busy) is Change.UNCLEAR
    assert verdict(pooled(busy, quiet), quiet) is Change.SAME


@pytest.mark.parametrize(
    ("seconds", "loop", "change"), [(1, 1, Change.SAME), (1.5, 1, Change.SLOWER), (1.5, 1.5, Change.UNCLEAR)]
)
def test_a_baseline_without_looks_still_compares(seconds, loop, change):
    old = replace(timed(1), timing=replace(timed(1).timing, looks=(), pace_compute_s=1))
    assert verdict(looks([seconds] * 3, loop), old) is change


@pytest.mark.parametrize(
    ("times", "change"),
    [
        ([1, 1.05, 1], Change.SAME),
        ([1.5, 1.45, 1.55, 1.5, 1.5], Change.SLOWER),
        ([1.5, 1.5, 1.5, 1, 1, 1, 1, 1], Change.UNCLEAR),
        ([1.6, 1, 1.05, 1, 1], Change.SAME),
        ([1.1, 1.5, 1.45, 1.55, 1.6, 1.5, 1.5, 1.5], Change.SLOWER),
        ([1, 1.5] * 4, Change.UNCLEAR),
    ],
)
@pytest.mark.parametrize("against_a_backend", [False, True])
def test_a_doubtful_row_is_measured_until_it_is_settled(times, change, against_a_backend):
    compare = partial(with_baseline, baseline=[looks([1] * 5)], threshold=THRESHOLD)
    if against_a_backend:
        compare = partial(with_backend, backend="peer", threshold=THRESHOLD)
    for taken in range(1, len(times) + 1):
        rows = [looks(times[:taken]), looks([1] * taken, backend="peer")]
        assert Schedule(1, compare).wants_another(rows, taken) is (taken < len(times))
    assert compare(rows)[0].change is change


def test_a_kernel_that_is_wrong_in_any_look_has_failed():
    wrong = replace(timed(1), verdict=Verdict.FAIL, timing=None)
    assert pooled(timed(1), wrong) is pooled(wrong, timed(1)) is wrong
    assert not Schedule(5).wants_another([wrong], 2)


@pytest.mark.parametrize(("others_used", "expected"), [(0, 3), (4, 5)])
def test_waiting_for_a_cpu_is_left_out_only_of_a_single_threads_time(monkeypatch, others_used, expected):
    clocks = {"perf_counter": [0, 5], "_waited": [10, 12], "thread_time": [0, 1], "process_time": [0, 1 + others_used]}
    for name, readings in clocks.items():
        monkeypatch.setattr(pace, name, lambda *_, readings=readings: readings.pop(0))
    monkeypatch.setattr(HOST, "time", lambda work: 5)
    assert pace.timed(HOST, print) == expected


def test_the_roofline_follows_the_rows_size_threads_mix_and_cache_state(monkeypatch):
    asked = []
    monkeypatch.setattr(
        roofline, "_host_rates", lambda *size_and_threads: asked.append(size_and_threads) or (90, 30, 40)
    )
    size = 1 << 20
    rates = [roofline.bandwidth(HOST, 2, size, written, cold=False) for written in (0, size // 2, size)]
    assert rates == pytest.approx([90, 45, 40])
    roofline.bandwidth(HOST, 1, size, 0, cold=True)
    assert asked == [(size, 2)] * 3 + [(roofline.UNCACHED_BYTES, 1)]


def test_a_row_that_the_baseline_timed_must_get_a_time_if_it_is_tried():
    other, declined = replace(timed(1), case="b"), replace(timed(1), verdict=Verdict.SKIP, timing=None)
    for rows, code in (([other], Exit.HOLDS), ([other, declined], Exit.BREAKS)):
        assert decide_speed(HOLDS, with_baseline(rows, [other, timed(1)], THRESHOLD), False).exit is code


def test_an_unclear_row_that_is_far_slower_leaves_no_verdict():
    for seconds, code in ((2, Exit.HOLDS), (10, Exit.WRONG_REQUEST)):
        [comparison] = with_baseline([timed(seconds, contended=True)], [timed(1)], THRESHOLD)
        assert comparison.change is Change.UNCLEAR and decide_speed(HOLDS, [comparison], False).exit is code
