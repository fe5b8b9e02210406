"""No output replaces what its own command reads."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from phi_run.backends.errors import UsageError

CASES = """
kernel: mv
dtypes: [float32]
cases:
  - {name: plain}
  - {name: stored, inputs: {x: {file: ../in.npz}}, expect: {out: {file: ../out.npy}}}
"""


@pytest.fixture
def contents(tmp_path, write, mv_backend):
    write("cases/c.yaml", CASES)
    write("known.yaml", "[{kernel: add}]")
    write("neighbour.py", "# imported")
    mv_backend()
    np.savez(tmp_path / "in.npz", x=np.ones((2, 3), "f4"))
    np.save(tmp_path / "out.npy", np.ones(2, "f4"))
    for name in ("results.json", "baseline.json"):
        shutil.copy(Path(__file__).with_name("released") / name, tmp_path)
    (tmp_path / "soft").symlink_to("cases/c.yaml")
    (tmp_path / "folder").symlink_to("cases")
    (tmp_path / "hard").hardlink_to(tmp_path / "in.npz")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "check cases/c.yaml --json cases/c.yaml",
        "check cases --junit soft",
        "check soft --html folder/c.yaml",
        "check cases --write-known-failures cases/c.yaml",
        "check cases --case plain --markdown in.npz",
        "check cases --json out.npy",
        "check cases --known-failures known.yaml --json known.yaml",
        "check cases --backend mine.py --json mine.py",
        "check cases --backend mine.py --json neighbour.py",
        "kernel mv --input x=in.npz --save in.npz",
        "kernel mv --input x=in.npz:x --record hard",
        'kernel mv --input x={"file":"in.npz"} --json in.npz',
        "diff mv --dtype float32 --dtype float64 --input x=in.npz --html in.npz",
        "judge mv --input x=in.npz --input vec=[1,0,0] --output out=out.npy --json out.npy",
        "bench cases/c.yaml --json in.npz",
        "bench mv --baseline baseline.json --json baseline.json",
        "fuzz mv --cases 1 --known-failures known.yaml --markdown known.yaml",
        "list --backend mine.py --json mine.py",
        "report baseline.json --html baseline.json",
        "report baseline.json --write-known-failures baseline.json",
        "report results.json --json results.json",
        "report baseline.json --known-failures known.yaml --junit known.yaml",
    ],
)
def test_an_input_is_not_overwritten(command, contents, line):
    before = contents()
    with pytest.raises(UsageError, match=f"will not overwrite {line.split()[-1]}"):
        command(line)
    assert contents() == before


def test_an_old_report_is_replaced(command, contents, tmp_path):
    assert command("check cases --case plain --json results.json") == 0
    assert '"plain"' in (tmp_path / "results.json").read_text()


def test_results_may_be_merged_into_a_file_that_loses_nothing(command, contents, tmp_path):
    assert command("report baseline.json results.json --json baseline.json") == 1
    assert all(word in (tmp_path / "baseline.json").read_text() for word in ("median_s", "rows-2"))
