"""What `--write-known-failures` writes, keeps and drops."""

import pytest
import yaml

from phi_run.backends.errors import UsageError

BOTH = "--known-failures k.yaml --write-known-failures k.yaml"
TALL = "if len(x) > 100 and x.size: out *= np.float32(1.01)"


@pytest.fixture
def update(command, write, tmp_path):
    """The list's new text."""

    def run(line, text, flags=BOTH):
        write("k.yaml", text)
        command(f"{line} {flags}")
        return (tmp_path / "k.yaml").read_text()

    return run


@pytest.mark.parametrize("other", ["os.abort()", "out *= 1.1", "out *= 0", "out *= -1", "out[0] = np.nan", "1 / 0"])
def test_a_written_entry_excuses_only_what_was_seen(command, mv_backend, mv_cases, other):
    line = f"check {mv_cases(9)} --backend"
    assert command(f"{line} {mv_backend('out *= 1.01')} --write-known-failures k.yaml") == 1
    assert command(f"{line} mine.py --known-failures k.yaml") == 0
    jobs = "--jobs 1" * ("abort" in other)
    assert command(f"{line} {mv_backend(other, 'other.py')} --known-failures k.yaml {jobs}") == 1


@pytest.mark.parametrize(
    ("fault", "other"),
    [("raise KeyError", "raise IndexError"), ("x[0] = 0", "ctypes.memset(out.ctypes.data + out.nbytes, 7, 4)")],
)
def test_a_written_entry_tells_faults_of_one_cause_apart(command, mv_backend, mv_cases, fault, other):
    line = f"check {mv_cases(9)} --backend"
    command(f"{line} {mv_backend(fault)} --write-known-failures k.yaml")
    assert command(f"{line} mine.py --known-failures k.yaml") == 0
    assert command(f"{line} {mv_backend(other, 'other.py')} --known-failures k.yaml") == 1


@pytest.mark.parametrize(
    ("words", "entry", "fault"),
    [
        ("--case tail-17*", "{kernel: mv, case: tail-*}", ""),
        ("--case two-by-three", "{kernel: mv}", ""),
        ("--case two-by-three", "{kernel: mv, case: [two-by-three, of-my-file]}", ""),
        ("--case two-by-three --dtype float32", "{kernel: mv, case: two-by-three}", ""),
        ("--case two-by-three", "{kernel: mv, case: two-by-three, backend: 'm*'}", ""),
        ("--case two-by-three", "{kernel: mv, case: two-by-three}\n- {kernel: add, backend: theirs}", ""),
        ("--case two-by-three --shard 1/2", "{kernel: mv, case: two-by-three}", ""),
        ("--case two-by-three", "{kernel: mv, case: two-by-three}", "if x.itemsize == 8: raise Unsupported"),
        (
            "--case two-by-three --case tail-17* --fail-fast",
            "{kernel: mv, case: [two-by-three, tail-17*]}",
            "out += len(x) == 17",
        ),
    ],
)
def test_an_entry_that_was_not_wholly_tested_is_neither_stale_nor_dropped(
    update, mv_backend, words, entry, fault, capsys
):
    backend = mv_backend(fault, dtypes=("float32", "float64"))
    assert update(f"check --kernel mv --backend {backend} {words}", f"- {entry}\n").startswith(f"- {entry}\n")
    assert "is stale" not in capsys.readouterr().out


@pytest.mark.parametrize("case", ["two-by-three", "tail-17*"])
def test_an_entry_that_was_wholly_tested_is_dropped(update, mv_backend, case):
    line = f"check --kernel mv --backend {mv_backend()} --case {case}"
    assert update(line, f"# Ours\n- {{kernel: mv, case: {case}}}\n- {{kernel: add}}") == "# Ours\n- {kernel: add}\n"


def test_a_run_on_case_files_drops_no_entry_for_the_shipped_cases(update, mv_backend, mv_cases):
    text = update(f"check {mv_cases(2)} --backend {mv_backend()}", "- {kernel: mv}\n- {case: rows-2}\n")
    assert text == "- {kernel: mv}\n"


@pytest.mark.parametrize("fault", ["", "out += 1"])
def test_used_alone_it_only_adds(command, update, mv_backend, mv_cases, fault):
    text, line = "# Ours\n- {case: rows-2, reason: why}  # see the driver\n", f"check {mv_cases(2, 3)} --backend"
    after = update(f"{line} {mv_backend(fault)}", text, "--write-known-failures k.yaml")
    assert after.startswith(text) and [each["case"] for each in yaml.safe_load(after)[1:]] == ["rows-3"] * bool(fault)
    with pytest.raises(UsageError, match=r"will not overwrite k\.yaml, which is no list"):
        update(f"{line} mine.py", "my notes", "--write-known-failures k.yaml")


def test_cutting_an_anchor_keeps_the_entries_and_comments_that_follow(update, mv_backend, mv_cases):
    text = "- {case: rows-2, reason: &why 'a # b'}  # one\n\n# two\n- {kernel: add, reason: *why}  # three\n"
    after = update(f"check {mv_cases(2)} --backend {mv_backend()}", text)
    assert after == "# one\n\n# two\n# three\n- {kernel: add, reason: 'a # b'}\n"


def test_new_failures_take_over_the_reasons_of_cases_that_are_gone(command, update, mv_backend):
    text = (
        "# Ours\n"
        "- {kernel: mv, case: [dominant-1x1x1*, of-my-file], cause: values, reason: tall ones}  # since May\n"
        "- {kernel: mv, case: empty-0x0x0, cause: error, reason: no rows}\n"
        "- {kernel: mv, case: vast-1x1x1, cause: crash, reason: not seen today}\n"
    )
    fault = f"{TALL}\nif not len(x): raise KeyError"
    line = f"check --kernel mv --backend {mv_backend(fault)}"
    after = update(line, text)
    entries = yaml.safe_load(after)
    assert after.startswith("# Ours\n# since May\n") and "dominant-1x1x1" not in after and "0x0x0" not in after
    assert entries[0]["case"] == "of-my-file" and len(entries) < 12
    assert {(each["cause"], each["reason"]) for each in entries} == {
        ("values", "tall ones"),
        ("error", "no rows"),
        ("crash", "not seen today"),
    }
    assert any("when" in each and "case" not in each for each in entries)
    assert command(f"{line} --known-failures k.yaml") == 0
    assert command(f"check --kernel mv --case tail-17* --backend {mv_backend('out *= 1.01', 'o.py')} {BOTH}") == 1
