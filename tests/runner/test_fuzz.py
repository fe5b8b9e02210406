import pytest


@pytest.mark.parametrize(("effect", "verdict"), [("out[-1] += 1", "fail"), ("os.abort()", "crash")])
def test_a_failure_is_shrunk_to_a_short_file_that_check_replays(phi, mv_backend, tmp_path, effect, verdict):
    backend = mv_backend(f"if len(x) > 1024: {effect}")
    assert phi("fuzz", "--backend", backend, "--seconds", 6, "--out", "found").code == 1
    [path] = (tmp_path / "found").iterdir()
    assert len(path.read_text().splitlines()) < 30
    replayed = phi("check", "found", "--backend", backend, rows=True)
    assert [row["verdict"] for row in replayed.rows] == [verdict]
    assert phi("check", "found", "--backend", mv_backend()).code == 0


def test_a_right_backend_leaves_no_file(phi, mv_backend, tmp_path):
    ran = phi("fuzz", "--backend", mv_backend(), "--seconds", 3)
    assert ran.code == 0 and not ran.out.startswith("Tried 0 ")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_a_skip_keeps_its_reason(phi, mv_backend):
    ran = phi("fuzz", "--backend", mv_backend("if len(x) % 2: raise Unsupported('odd heights')"), "--seconds", 1)
    assert "skip on mine: odd heights" in ran.out
