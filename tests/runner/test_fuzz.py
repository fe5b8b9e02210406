import pytest


@pytest.mark.parametrize(("effect", "verdict"), [("out[-1] += 1", "fail"), ("os.abort()", "crash")])
def test_a_failure_is_shrunk_to_a_short_file_that_check_replays(phi, mv_backend, tmp_path, effect, verdict):
    backend = mv_backend(f"if len(x) > 1024: {effect}")
    assert phi("fuzz", "--backend", backend, "--cases", 120, "--out", "found").code == 1
    [path] = (tmp_path / "found").iterdir()
    assert len(path.read_text().splitlines()) < 30
    replayed = phi("check", "found", "--backend", backend, rows=True)
    assert [row["verdict"] for row in replayed.rows] == [verdict]
    assert phi("check", "found", "--backend", mv_backend()).code == 0


def test_a_right_backend_leaves_no_file(phi, mv_backend, tmp_path):
    ran = phi("fuzz", "--backend", mv_backend(), "--cases", 70)
    assert ran.code == 0 and ran.out.startswith("Tried 70 cases")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_a_skip_keeps_its_reason(phi, mv_backend):
    ran = phi("fuzz", "--backend", mv_backend("if len(x) % 2: raise Unsupported('odd heights')"), "--cases", 30)
    assert "skip on mine: odd heights" in ran.out


def test_a_dtype_that_was_never_drawn_is_a_skip(phi, mv_backend):
    ran = phi("fuzz", "--backend", mv_backend(dtypes=("float32", "float64")), "--cases", 1, rows=True)
    assert {row["dtype"]: row["verdict"] for row in ran.rows} == {"float32": "pass", "float64": "skip"}


def test_a_timed_search_ends_with_a_row_for_every_dtype(phi):
    ran = phi("fuzz", "mv", "--backend", "cpu:numpy", "--seconds", 0.5, rows=True)
    assert {row["dtype"] for row in ran.rows} == {"float16", "bfloat16", "float32", "float64"}
    assert {row["verdict"] for row in ran.rows} <= {"pass", "skip"}


def test_every_row_of_a_simulated_backend_says_so(phi):
    ran = phi("fuzz", "mv", "--backend", "cuda:sim", "--cases", 1, rows=True)
    assert {(row["verdict"], row.get("simulated")) for row in ran.rows} == {("pass", True), ("skip", True)}
