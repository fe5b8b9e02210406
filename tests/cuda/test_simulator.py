"""What `cuda:sim` proves, and what it says of itself."""

import pytest

from phi_run.backends.cuda.lockstep import DivergentBarrier, Lockstep


def test_the_suite_reaches_every_path_at_the_simulators_launch_sizes(script):
    report = script("trace_paths.py")
    assert set(report["verdicts"]) - {"skip"} == {"pass"}
    assert report["statements"]
    assert [where for where, reached in report["statements"].items() if not reached] == []
    for name, shapes in report["launches"].items():
        # These count in tiles, and meet their tails in the `if`s traced above.
        tiled = name.startswith(("reduce_", "rows_", "scan_"))
        assert set(shapes) == {"one block", "several blocks", *["a tail"] * (not tiled)}, name


def test_results_are_marked_untimed_and_skipped_past_the_limit(phi, mv_cases):
    ran = phi("bench", mv_cases(5, 1366), "--backend", "cuda:sim", rows=True)
    assert ran.code == 0
    large, small = sorted(ran.rows, key=lambda row: row["case"])
    assert (small["verdict"], small["simulated"]) == ("pass", True)
    assert "median_s" not in small
    assert "simulated, so not timed" in ran.out
    assert large["verdict"] == "skip"
    assert "too large for the simulator" in large["message"]


def test_cuda_without_a_card_says_why_and_never_falls_back(phi, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    ran = phi("check", "--backend", "cuda", rows=True)
    assert (ran.code, ran.rows) == (2, [])
    assert "no usable NVIDIA GPU" in ran.err or "numba-cuda is not installed" in ran.err
    assert "--backend cuda:sim" in ran.err


def test_cuda_is_not_quietly_simulated(phi, monkeypatch):
    monkeypatch.setenv("NUMBA_ENABLE_CUDASIM", "1")
    ran = phi("check", "--backend", "cuda")
    assert ran.code == 2
    assert "NUMBA_ENABLE_CUDASIM is set" in ran.err


@pytest.mark.parametrize("order", [range(4), range(3, -1, -1)])
@pytest.mark.parametrize("barrier", [True, False])
def test_a_missing_barrier_shows_in_either_order(order, barrier):
    lockstep, shared, seen = Lockstep(), [None] * 4, [None] * 4

    def rotate(host, thread):
        shared[thread] = thread
        if barrier:
            lockstep.barrier()
        seen[thread] = shared[(thread + 1) % 4]

    lockstep.run(rotate, order)
    assert (seen == [1, 2, 3, 0]) is barrier


@pytest.mark.parametrize("absent", range(4))
def test_a_barrier_that_one_thread_misses_is_an_error_for_that_block_alone(absent):
    lockstep, finished = Lockstep(), []
    with pytest.raises(DivergentBarrier):
        lockstep.run(lambda host, thread: thread == absent or lockstep.barrier(), range(4))
    lockstep.run(lambda host, thread: (lockstep.barrier(), finished.append(thread)), range(4))
    assert finished == [0, 1, 2, 3]
