"""The C example does the round trip, and each thing that can go wrong with its files is told."""

import json
import shlex
import shutil
import subprocess

import pytest

from .python_board import calls_in

CASES = """
kernel: mv
dtypes: [float32]
cases:
  - {name: one, inputs: {x: {shape: [3, 5]}}}
  - {name: two, inputs: {x: {shape: [4, 2]}}}
  - {name: three, inputs: {x: {shape: [2, 2]}}}
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory, pytestconfig):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    folder, source = tmp_path_factory.mktemp("board"), (pytestconfig.rootpath / "examples/board/board.c").read_text()

    def make(name="right", old="", new=""):
        assert old in source
        if not (folder / name).exists():
            (folder / f"{name}.c").write_text(source.replace(old, new))
            flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
            subprocess.run(["cc", *flags, f"{name}.c", "-o", name], cwd=folder, check=True)
        return lambda export: subprocess.run([folder / name, export], check=True, capture_output=True, timeout=60)

    return make


@pytest.fixture
def answered(phi, write, build, tmp_path):
    """The first call of each case of a small export, to which the right board has written its outputs."""
    assert phi("export", write("cases.yaml", CASES).name, "--out", "calls").code == 0
    build()(tmp_path / "calls")
    return {call["case"]: call for call in reversed(calls_in(tmp_path / "calls"))}


def messages(ran):
    return {row["case"]: row["message"] for row in ran.rows if row["verdict"] != "pass"}


def test_the_round_trip_passes_and_finds_a_planted_bug(phi, build, tmp_path, root):
    files = [root / f"cases/{name}.yaml" for name in ("add", "mv", "rectifier", "arithmetic", "ranking")]
    kernels = "add,mv,relu,scale,nonzero"
    assert phi("export", *files, "--kernel", kernels, "--dtype", "float32", "--out", "my calls").code == 0
    build()(tmp_path / "my calls")
    ran = phi("judge", "my calls", rows=True)
    assert ran.code == 0, ran.out + ran.err
    assert {row["kernel"] for row in ran.rows if row["verdict"] == "pass"} == set(kernels.split(","))

    build("wrong", "sum += (double)", "sum = (double)")(tmp_path / "my calls")
    ran = phi("judge", "my calls", "--write-known-failures", "known.yaml", rows=True)
    failed = [row for row in ran.rows if row["verdict"] == "fail"]
    assert ran.code == 1 and {(row["kernel"], row["cause"]) for row in failed} == {("mv", "values")}
    again = phi(*shlex.split(failed[0]["command"])[1:], rows=True)
    assert again.code == 1 and [row["message"] for row in again.rows] == [failed[0]["message"]]
    assert phi("judge", "my calls", "--known-failures", "known.yaml").code == 0


def test_a_missing_short_or_long_file_is_named(phi, answered, tmp_path):
    one, two, three = (f"calls/{answered[name]['out.out']['file']}" for name in ("one", "two", "three"))
    (tmp_path / one).unlink()
    (tmp_path / two).write_bytes((tmp_path / two).read_bytes()[:-4])
    (tmp_path / three).write_bytes((tmp_path / three).read_bytes() + b"\0")
    ran = phi("judge", "calls", rows=True)
    assert ran.code == 1 and f"{one} is missing" in ran.out
    assert messages(ran) == {
        "one": f"{one} is missing",
        "two": f"{two} is short: it has 12 bytes, not the 16 of float32 [4]",
        "three": f"{three} is too long: it has 9 bytes, not the 8 of float32 [2]",
    }


def test_a_status_skips_or_fails_but_hides_no_output(phi, answered, tmp_path):
    folder = tmp_path / "calls"
    for name, text in {
        "one": "\ufeffUnsupported: odd rows\r\n",
        "two": "error bus fault",
        "three": "unsupported",
    }.items():
        (folder / answered[name]["status"]).write_text(text)
    (folder / answered["one"]["out.out"]["file"]).unlink()
    (folder / answered["one"]["absent"]).touch()
    ran = phi("judge", "calls", rows=True)
    assert [row["verdict"] for row in ran.rows] == ["skip", "fail", "fail"]
    found = messages(ran)
    assert found["one"] == "odd rows" and "bus fault" in found["two"] and "from an earlier run" in found["three"]


def test_an_element_that_keeps_the_poison_was_never_written(phi, answered, tmp_path):
    path = tmp_path / "calls" / answered["two"]["out.out"]["file"]
    path.write_bytes(path.read_bytes()[:-4] + b"\xff" * 4)
    assert messages(phi("judge", "calls", rows=True))["two"].startswith("out[3] was never written")


def test_outputs_for_another_seed_are_not_judged(phi, answered, tmp_path):
    assert phi("export", "cases.yaml", "--seed", 1, "--out", "new").code == 0
    for path in (tmp_path / "calls").glob("*/*.out"):
        shutil.copy(path, tmp_path / "new" / path.parent.name)
    ran = phi("judge", "new", "--write-known-failures", "known.yaml", rows=True)
    assert ran.code == 1 and "another seed" in ran.out
    [message] = messages(ran).values()
    assert ".out.out is missing" in message and "new/mv-float32/absent.out" in message
    assert phi("judge", "new", "--known-failures", "known.yaml").code == 0


def test_a_kernel_that_the_board_lacks_is_one_skip(phi, build, tmp_path, root):
    assert phi("export", root / "cases/mv.yaml", "--out", "calls").code == 0
    build()(tmp_path / "calls")
    ran = phi("judge", "calls", rows=True)
    skips = [(row["kernel"], row["case"]) for row in ran.rows if row["verdict"] == "skip"]
    assert sorted(skips) == [("mv", "*")] * 3 + [("mv_grad", "*")]
    assert ran.code == 2 and "nothing of mv_grad ran on board" in ran.err
    assert phi("judge", "calls", "--kernel", "mv").code == 0


def test_an_edited_or_missing_input_gives_no_verdict(phi, answered, tmp_path):
    one, two = (f"calls/{answered[name]['in.x']['file']}" for name in ("one", "two"))
    (tmp_path / one).write_bytes(bytes(60))
    (tmp_path / two).unlink()
    ran = phi("judge", "calls")
    assert ran.code == 2 and f"{one} has changed since" in ran.err and f"{two} is missing" in ran.err


def test_no_file_is_overwritten(phi, answered, write, tmp_path):
    def contents(folder):
        return {path: path.read_bytes() for path in (tmp_path / folder).rglob("*") if path.is_file()}

    before = contents("calls")
    for words in (
        ("export", "cases.yaml", "--out", "calls"),
        ("judge", "calls", "--json", "calls/manifest.json"),
        ("judge", "calls", "--junit", f"calls/{answered['one']['out.out']['file']}"),
    ):
        ran = phi(*words)
        assert ran.code == 2 and "will not overwrite" in ran.err
    assert contents("calls") == before

    notes = write("mine/notes.txt", "mine")
    write("bad.yaml", CASES + "  - {name: bad, inputs: {x: [[1, 2]], vec: [1]}}\n")
    ran = phi("export", "bad.yaml", "--out", "mine")
    assert ran.code == 2 and "bad.yaml:8: case bad" in ran.err and list(notes.parent.iterdir()) == [notes]
    assert phi("export", "cases.yaml", "--out", "mine").code == 0 and notes.read_text() == "mine"


def test_max_elements_leaves_out_larger_calls_and_says_so(phi, write, tmp_path):
    ran = phi("export", write("cases.yaml", CASES), "--max-elements", 8, "--out", "calls")
    assert "1 result with an array of more than 8 elements" in ran.out
    assert {call["case"] for call in calls_in(tmp_path / "calls")} == {"two", "three"}
    assert "more than 8 elements" in phi("judge", "calls").out
    ran = phi("export", "cases.yaml", "--max-elements", 1, "--out", "none/at/all")
    assert ran.code == 2 and "nothing to export" in ran.err and not (tmp_path / "none").exists()


def test_each_call_is_one_line(answered, tmp_path):
    head, *lines, tail = (tmp_path / "calls/manifest.json").read_text("ascii").splitlines()
    assert head.startswith('{"format":"phi-run-export","version":1,') and tail == "]}"
    assert [json.loads(line.rstrip(",")) for line in lines] == calls_in(tmp_path / "calls")
