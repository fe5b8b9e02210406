"""The scripts in docs/frameworks.md do what their comments say."""

import re
import signal
from functools import cache
from pathlib import Path

import pytest

HERE = Path(__file__).parent
USAGE, DEFECTS = (HERE.parent.parent / "docs/frameworks.md").read_text().split("\n## Defects\n")
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)
SCRIPTS = {section.partition("\n")[0]: CODE.search(section)[1] for section in DEFECTS.split("\n### ")[1:]}


def framework_of(title):
    return {"Paddle": "paddle", "PyTorch": "torch"}[title.partition(":")[0]]


@pytest.fixture(scope="module")
def reproduce(python_with, tmp_path_factory):
    """`reproduce(title)` is the exit status, the output and the error text of that defect's script."""
    folder = tmp_path_factory.mktemp("reproducers")
    paths = {title: folder / f"defect_{at}.py" for at, title in enumerate(SCRIPTS)}
    for title, path in paths.items():
        path.write_text(SCRIPTS[title])

    @cache
    def run_all(framework):
        scripts = [path for title, path in paths.items() if framework_of(title) == framework]
        done = python_with(framework, HERE / "forked.py", framework, *scripts)
        assert done.returncode == 0, done.stderr

    def result(title):
        run_all(framework_of(title))
        status, out, err = (Path(f"{paths[title]}.{suffix}").read_text() for suffix in ("status", "out", "err"))
        return int(status), out, err

    return result


@pytest.mark.parametrize("title", SCRIPTS)
def test_the_defect_reproduces(reproduce, title):
    script = SCRIPTS[title]
    printed = re.findall(r"^print\(.*  # (.*), not .*", script, re.MULTILINE)
    dies, raises = re.search(r"# dies with (\w+)", script), re.search(r"# raises (\w+): (.*)", script)
    assert printed or dies or raises
    status, out, err = reproduce(title)
    assert out.splitlines() == printed, err
    assert status == (-signal.Signals[dies[1]] if dies else 1 if raises else 0), err
    if raises:
        assert raises[2] in err.partition(f"\n{raises[1]}: ")[2]


def test_a_kernel_on_the_torch_device_passes_guarded(needs, phi, write):
    needs("torch")
    write("mine.py", CODE.search(USAGE)[1])
    ran = phi("check", "--backend", "mine.py", "--kernel", "mv", "--dtype", "float32", "--case", "shape-*", rows=True)
    assert ran.code == 0, ran.out + ran.err
    assert {(row["verdict"], bool(row.get("unguarded"))) for row in ran.rows} == {("pass", False)}
