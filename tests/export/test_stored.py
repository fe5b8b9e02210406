"""format1/ was exported by the first release that could, and answered by cpu:numpy. It must never be written again."""

import json
import shutil
from pathlib import Path

import pytest

from .python_board import calls_in

STORED = Path(__file__).with_name("format1")


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(STORED / "files", tmp_path / "calls"))


@pytest.mark.parametrize(("name", "count"), [("files", 17), ("probes", 3)])
def test_format_1_is_still_judged(phi, name, count):
    ran = phi("judge", STORED / name / "manifest.json", rows=True)
    assert ran.code == 0 and [row["verdict"] for row in ran.rows] == ["pass"] * count, ran.out + ran.err


def test_files_of_open_size_are_judged_by_what_they_hold(phi, stored):
    calls = {call["case"]: call for call in calls_in(stored)}
    cut = {"some": ("out.out", 16), "union": ("out.out.values", 4), "found": ("out.out.cols", 1)}
    for name, (key, count) in cut.items():
        path = stored / calls[name][key]["file"]
        path.write_bytes(path.read_bytes()[:-count])
    found = {row["case"]: row["message"] for row in phi("judge", "calls", rows=True).rows if row["verdict"] == "fail"}
    assert found.keys() == cut.keys() and "out has shape [2, 2], not [3, 2]" in found["some"]
    assert ".out.values.out is short" in found["union"] and ".out.cols.out is short" in found["found"]


def test_a_manifest_that_an_editor_saved_is_read(phi, stored):
    path = stored / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True), "utf-8-sig", newline="\r\n")
    assert phi("judge", "calls").code == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text.replace('"version":1', '"version":2').replace("calls", "x"), "version 2, and this phi-run"),
        (lambda text: text[:-40], "is damaged"),
        (lambda text: "{}", "is not the manifest of an export"),
        (lambda text: "\n".join(text.splitlines()[:1] + text.splitlines()[2:]), "were exported; restore it"),
        (lambda text: text.replace('"file":"', '"file":"../', 1), "call 1: a file's path must be FOLDER/NAME"),
        (lambda text: text.replace('"status":"', '"status":"/', 1), "call 1: a file's path must be FOLDER/NAME"),
        (lambda text: text.replace('"kernel":"mv"', '"kernel":"mine"'), "unknown kernel 'mine'"),
    ],
)
def test_a_wrong_manifest_is_refused(phi, stored, change, words):
    (stored / "manifest.json").write_text(change((stored / "manifest.json").read_text()))
    ran = phi("judge", "calls")
    assert ran.code == 2 and words in ran.err and "Traceback" not in ran.err


def test_a_link_out_of_the_folder_is_refused(phi, stored, tmp_path):
    path = next(stored.glob("mv-*/*.out"))
    path.symlink_to(path.rename(tmp_path / "elsewhere"))
    ran = phi("judge", "calls")
    assert ran.code == 2 and "is a link that leads out of calls" in ran.err


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (("calls", "--kernel", "mvv"), "no kernel of the export matches 'mvv'; did you mean 'mv'?"),
        (("calls", "--kernel", "mv", "--case", "union"), "the other filters leave out"),
        (("calls", "--launch", "1"), "an export holds its own tensors"),
        (("gone/",), "there is no such folder"),
    ],
)
def test_a_wrong_request_is_refused(phi, stored, words, told):
    ran = phi("judge", *words)
    assert ran.code == 2 and told in ran.err
