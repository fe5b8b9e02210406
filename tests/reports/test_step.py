from phi_run.conformance.judge.records import Environment, Result, Run, Timing, Verdict
from phi_run.reports.step import step


def row(kernel, backend, count, seconds):
    timing = seconds and Timing(seconds, (seconds,), 1, {})
    return Result(
        kernel, "case", backend, "float32", Verdict.PASS if seconds else Verdict.SKIP, timing=timing, count=count
    )


def test_rows_are_weighted_and_a_backend_saves_only_where_it_has_a_time():
    rows = [row("add", "a", 30, 0.001), row("mv", "a", 1, 0.01), row("add", "b", 30, 0.002), row("mv", "b", 1, 0.04)]
    rows += [row("add", "c", 30, None), row("mv", "c", 1, 0.002)]
    found = step(Run(Environment(devices=dict.fromkeys("acb", "host")), tuple(reversed(rows))))
    assert [(cells[0], cells[1], cells[3]) for cells in found.rows] == [
        ("add", "30", "75.0%"),
        ("mv", "1", "25.0%"),
        ("total", "31", "100.0%"),
    ]
    assert "save 8" in found.notes[1] and "(20%); 30 launches have no time there, and stay on a" in found.notes[1]
    assert "b would add 60" in found.notes[2]


def test_every_format_shows_a_traced_step(phi, write, tmp_path):
    write("step.yaml", "kernel: mv\ndtypes: [float32]\ncases: [{name: few, count: 1234, inputs: {x: {shape: [4, 3]}}}]")
    flags = ("--backend", "cpu:numpy", "--seconds", 0.01, "--looks", 1, "--json", "r.json")
    shown = phi("bench", "step.yaml", *flags).out
    assert phi("report", "r.json", "--markdown", "r.md", "--html", "r.html").code == 0
    for text in (shown, *((tmp_path / name).read_text() for name in ("r.md", "r.html"))):
        assert "1,234" in text and "the traced launches take" in text
