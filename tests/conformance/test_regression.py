"""The verdicts on times, from made-up samples."""

from dataclasses import replace

import numpy as np
import pytest

from phi_run.conformance.bench.looks import Looks, agreed_look
from phi_run.conformance.bench.regression import THRESHOLD, Change, decide_speed, with_backend, with_baseline
from phi_run.conformance.judge.gate import Decision, Exit
from phi_run.conformance.judge.records import Result, Timing, Verdict

HOLDS = Decision(Exit.HOLDS, ())


def timed(seconds, noise=0.03, count=20, backend="cpu", threads=2, **pace):
    samples = seconds * np.exp(noise * np.linspace(-2, 2, count))
    timing = Timing(float(np.median(samples)), tuple(samples), threads, {"x": [2, 2]}, **pace)
    return Result("mv", "a", backend, "float32", Verdict.PASS, timing=timing)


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
    ("seconds", "pace", "change"),
    [(1.5, 1.5, Change.UNCLEAR), (1.5, 1.1, Change.SLOWER), (1, 0.6, Change.UNCLEAR), (0.6, 0.6, Change.UNCLEAR)],
)
def test_a_change_that_the_machine_shares_is_unclear(seconds, pace, change):
    [found] = with_baseline([timed(seconds, pace_memory_s=pace)], [timed(1, pace_memory_s=1)], THRESHOLD)
    assert found.change is change


@pytest.mark.parametrize(
    ("times", "paces", "kept", "change"),
    [
        ([1.1], [1], 1.1, Change.SAME),
        ([1.6, 1.0, 1.05], [1] * 3, 1.05, Change.SAME),
        ([1.5, 1.45, 1.55, 1.5], [1] * 4, 1.45, Change.SLOWER),
        ([1.15, 1.5, 1.45, 1.55, 1.6], [1] * 5, 1.45, Change.SLOWER),
        ([1.9, 1.5, 1.1, 1.6, 1.05], [1] * 5, 1.1, Change.SAME),
        ([1.5] * 6, [1.5] * 6, 1.5, Change.UNCLEAR),
        ([1.5, 1.4], [1.5, 1.5], 1.5, Change.UNCLEAR),
        ([1.5] * 6, [1.5, 1.5, 1.5, 1, 1.5, 1.5], 1.5, Change.SLOWER),
        ([1.05, 1.5, 1.5, 1.5], [0.6, 1, 1, 1], 1.5, Change.SLOWER),
        ([1.0] * 6, [0.6] * 6, 1.0, Change.UNCLEAR),
    ],
)
def test_a_doubtful_row_is_measured_until_it_is_settled(times, paces, kept, change):
    baseline = [timed(1, pace_memory_s=1)]
    first, *rest = (timed(seconds, pace_memory_s=pace) for seconds, pace in zip(times, paces, strict=True))
    looks = Looks(first, baseline, THRESHOLD)
    for row in rest:
        assert looks.open
        looks.rows.append(row)
    assert not looks.open and looks.kept.timing.median_s == pytest.approx(kept, rel=1e-3)
    assert with_baseline([looks.kept], baseline, THRESHOLD)[0].change is change


@pytest.mark.parametrize(
    ("times", "kept"), [([1, 1.05], 1), ([1.5, 1.45], 1.5), ([1, 1.5, 1.45, 1.55], 1.5), ([1, 1.5] * 3, 1)]
)
def test_a_verdict_against_a_backend_stands_once_it_leads(times, kept):
    looks = [[timed(seconds, backend="mine"), timed(1)] for seconds in times]
    assert all(agreed_look(looks[:count], "cpu", THRESHOLD) is None for count in range(1, len(looks)))
    assert agreed_look(looks, "cpu", THRESHOLD)[0].timing.median_s == pytest.approx(kept, rel=1e-3)


def test_a_kernel_that_is_wrong_in_any_look_is_reported_at_once():
    wrong = replace(timed(1, backend="mine"), verdict=Verdict.FAIL, timing=None)
    looks = [[timed(1, backend="mine"), timed(1)], [wrong, timed(1)]]
    assert agreed_look(looks, "cpu", THRESHOLD)[0] is wrong
    against_baseline = Looks(timed(2), [timed(1)], THRESHOLD)
    against_baseline.rows.append(wrong)
    assert not against_baseline.open and against_baseline.kept is wrong
