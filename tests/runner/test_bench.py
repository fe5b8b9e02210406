"""What `bench` does with times. How fast anything is belongs to the benchmarks."""

import json

from phi_run.conformance.bench.looks import BASELINE_LOOKS

QUICK = ("bench", "mv", "--shape", "x=8x8", "--seconds", "0.05", "--looks", "1")


def test_rows_have_samples_and_the_report_has_rates_and_ratios(phi, mv_backend):
    ran = phi(*QUICK, "--backend", "cpu:numpy", "--backend", mv_backend(), "--threads", 1, rows=True)
    assert ran.code == 0 and all(word in ran.out for word in ("GB/s", "roofline", "█"))
    for row in ran.rows:
        assert len(row["samples_s"]) >= 3 and (row["threads"], row["shapes"]["x"], row["bytes"]) == (1, [8, 8], 320)


def test_a_kernel_that_goes_wrong_before_or_while_timed_gets_no_time(phi, mv_backend):
    late = "state['calls'] = state.get('calls', 0) + 1; out += state['calls'] > 6"
    for fault, words in (("out += 1", "got"), (late, "only after timing")):
        ran = phi(*QUICK, "--backend", mv_backend(fault), rows=True)
        assert ran.code == 1 and words in ran.out and "median_s" not in ran.rows[0]


def test_an_in_place_input_is_restored_between_calls(phi, write):
    source = """
        from phi_run.backends import Backend
        backend = Backend("in-place")

        @backend.kernel("add", ["float32"], inplace={"out": "x"})
        def add(ctx, x, y, axis):
            x += y
            return x
    """
    assert phi("bench", "add", "--shape", "x=8x8", "--seconds", "0.05", "--backend", write("b.py", source)).code == 0


def test_a_kernel_that_goes_wrong_in_a_later_look_gets_no_time(phi, mv_backend):
    in_a_second_worker = """
        import os, pathlib
        first = pathlib.Path("first-worker")
        first.exists() or first.write_text(str(os.getpid()))
        out += first.read_text() != str(os.getpid())
    """
    ran = phi(*QUICK, "--looks", 3, "--backend", mv_backend(in_a_second_worker), rows=True)
    assert ran.code == 1 and "median_s" not in ran.rows[0]


def test_baselines(phi, tmp_path):
    words = (*QUICK, "--backend", "cpu:numpy", "--threads", 1)
    assert phi(*(word for word in words if word not in QUICK[-2:]), "--json", "base.json").code == 0
    saved = json.loads((tmp_path / "base.json").read_text())
    saved["environment"]["machine"]["cpu"] = "another"
    [row] = saved["results"]
    assert len(row["looks"]) == BASELINE_LOOKS and sum(look["samples"] for look in row["looks"]) == len(
        row["samples_s"]
    )
    assert row["pace_compute_s"] > 0 and all(look["vector_s"] > 0 for look in row["looks"])
    for seconds, code, verdict in ((1e-12, 1, "slower"), (1e3, 0, "faster")):
        row |= {"median_s": seconds, "samples_s": [seconds] * len(row["samples_s"])}
        (tmp_path / "base.json").write_text(json.dumps(saved))
        ran = phi(*words, "--baseline", "base.json")
        assert ran.code == code and verdict in ran.out and "machine differs" in ran.out
        # The second is as release 0.1 saved it.
        assert ("the baseline has one look" in ran.out) == (row.pop("looks", None) is None)
    ran = phi(*words, "--baseline", "base.json", "--dtype", "float64")
    assert ran.code == 2 and "nothing was comparable" in ran.err


def test_against_compares_within_one_run(phi, mv_backend, tmp_path):
    phi(*QUICK, "--backend", mv_backend(), "--against", "cpu:numpy", "--cold", "--json", "r.json")
    [comparison] = json.loads((tmp_path / "r.json").read_text())["comparisons"]
    assert comparison["backend"] == "mine" and comparison["ratio"] > 0
