"""The scripts in known-failures/scripts do what their comments say, and the manual's torch example passes."""

import re
import shutil
import signal
from functools import cache
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SCRIPTS = ROOT / "known-failures/scripts"


@pytest.fixture(scope="module")
def reproduce(python_with, tmp_path_factory):
    """`reproduce(name)` is the exit status, the output and the error text of that script."""
    folder = shutil.copytree(SCRIPTS, tmp_path_factory.mktemp("scripts"), dirs_exist_ok=True)

    @cache
    def run_all(framework):
        done = python_with(framework, HERE / "forked.py", framework, *folder.glob(f"{framework}_*.py"))
        assert done.returncode == 0, done.stderr

    def result(name):
        run_all(name.partition("_")[0])
        status, out, err = ((folder / f"{name}.{suffix}").read_text() for suffix in ("status", "out", "err"))
        return int(status), out, err

    return result


@pytest.mark.parametrize("name", sorted(path.name for path in SCRIPTS.glob("*.py")))
def test_the_defect_reproduces(reproduce, name):
    script = (SCRIPTS / name).read_text()
    printed = re.findall(r"^print\(.*  # (.*), not .*", script, re.MULTILINE)
    dies, raises = re.search(r"# dies with (\w+)", script), re.search(r"# raises (\w+): (.*)", script)
    assert printed or dies or raises
    status, out, err = reproduce(name)
    assert out.splitlines() == printed, err
    assert status == (-signal.Signals[dies[1]] if dies else 1 if raises else 0), err
    if raises:
        assert raises[2] in err.partition(f"\n{raises[1]}: ")[2]


def test_a_kernel_on_the_torch_device_passes_guarded(needs, phi, write):
    needs("torch")
    write("mine.py", re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/frameworks.md").read_text())[1])
    ran = phi("check", "--backend", "mine.py", "--kernel", "mv", "--dtype", "float32", "--case", "shape-*", rows=True)
    assert ran.code == 0, ran.out + ran.err
    assert {(row["verdict"], bool(row.get("unguarded"))) for row in ran.rows} == {("pass", False)}
