"""The manual is true: its commands run and print what it shows, and what it names exists."""

import ast
import importlib
import importlib.util
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import yaml

from phi_run.backends import Backend, Context
from phi_run.conformance.execute.loading import ENTRY_POINTS
from phi_run.conformance.files.case import Draw, Order, Pattern
from phi_run.conformance.inputs.scope import shipped_suites
from phi_run.runner.cli import app

from .kernel_tables import PAGE, current_page

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WORKFLOW = ROOT / "examples/ci-workflow.yml"
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMANDS = typer.main.get_command(app).commands
#: Of pytest.
OTHERS_FLAGS = {"--lf"}


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text())


def quoted(page):
    return re.findall(r"`([^`]+)`", prose(page))


@pytest.fixture
def shell(tmp_path, phi):
    """The exit code and the output of a command in a scratch folder. One that needs no shell is spared its start-up."""
    path = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(command):
        if command.startswith("phi-run ") and not re.search(r"[*>|$#]", re.sub("'.*?'", "", command)):
            ran = phi(*shlex.split(command)[1:])
            return ran.code, ran.out + ran.err
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=path, capture_output=True, text=True, timeout=600)
        return done.returncode, done.stdout + done.stderr

    return run


def wording(line):
    """Numbers, the maps and bars drawn from them, and the environment of a reproduce line differ between machines."""
    line = re.sub(r"(?<=reproduce: ).*?(?=phi-run \w+ )", "", line)
    return re.sub(r"(?<![a-z])[-+]?\d[-+\d.,e]*( ?[nµm]?s\b)?|noisy|G(B|FLOP)/s|[\s.~█]", "", line)


@each_page([page for page in PAGES if "```console" in page.read_text()])
def test_commands_print_what_the_page_shows(page, shell, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "known-failures").symlink_to(ROOT / "known-failures")
    unused = set()
    for language, file, text in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(text)
            unused = {name for name in unused if Path(name).stem not in text} | {file}
        for session in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else ():
            command, *shown = session.splitlines()
            code, output = shell(command)
            assert code == (2 if "\nerror: " in session else "Failed." in session), f"{command}\n{output}"
            printed = set(map(wording, output.splitlines()))
            assert not [line for line in shown if wording(line) and wording(line) not in printed], output
            unused = {name for name in unused if name not in command}
    assert not unused, "no command uses these files"


def test_the_workflow_gives_a_backend_with_one_kernel_only_a_few_skips(shell, tmp_path):
    files = {file: text for _, file, text in BLOCK.findall((ROOT / "docs/ci.md").read_text())}
    (tmp_path / "kernels").mkdir()
    for name in ("mine.py", "suite.yaml"):
        (tmp_path / "kernels" / name).write_text(files[name])
    (tmp_path / "known-failures.yaml").write_text(files["known.yaml"])
    for job in yaml.safe_load(WORKFLOW.read_text())["jobs"].values():
        [command] = [step["run"] for step in job["steps"] if step.get("run", "").startswith("phi-run")]
        for shard in job.get("strategy", {}).get("matrix", {}).get("shard", [None]):
            code, output = shell(command.replace("${{ matrix.shard }}", str(shard)))
            assert code == 0, output
    # One for each dtype of mv that the backend lacks.
    assert re.search(r" pass, 3 skip, \d+ xfail\. Passed\.", output), output


def python_names(page):
    """The dotted names that a page mentions, imports or lists as public."""
    text = page.read_text()
    yield from set(re.findall(r"\bphi_run(?:\.\w+)+", text)) - {ENTRY_POINTS}
    for module, names in re.findall(r"(?m)^\| `(phi_run[\w.]+)` \| (.*)", text):
        yield from (f"{module}.{name}" for name in re.findall(r"`(\w+)`", names))
    for code in (code for language, _, code in BLOCK.findall(text) if language == "python"):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("phi_run"):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_python_names_resolve():
    """In a process of its own, since some import PyTorch or Numba's CUDA target."""
    names = {name for page in PAGES for name in python_names(page)}
    assert {"phi_run.runner.call", "phi_run.backends.torch.TorchDevice"} <= names
    if not importlib.util.find_spec("torch"):
        names = {name for name in names if not name.startswith("phi_run.backends.torch")}
    code = "import pkgutil, sys; list(map(pkgutil.resolve_name, sys.argv[1:]))"
    done = subprocess.run([sys.executable, "-c", code, *sorted(names)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_snippets_without_a_file_run(shell, tmp_path):
    """tests/frameworks runs the one for PyTorch."""
    blocks = (block for page in PAGES if page.name != "frameworks.md" for block in BLOCK.findall(page.read_text()))
    for snippet in (text for language, file, text in blocks if language == "python" and not file):
        (tmp_path / "snippet.py").write_text(snippet)
        code, output = shell("python snippet.py")
        assert code == 0, output


def flags_of(command):
    own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    return own.union(["--help"], *map(flags_of, getattr(command, "commands", {}).values()))


@each_page(PAGES)
def test_commands_and_flags_exist(page):
    blocks = [text for language, _, text in BLOCK.findall(page.read_text()) if language == "sh"]
    spans = [" ".join(span.split()) for span in quoted(page)]
    for name, rest in re.findall(r"phi-run ([a-z]+)([^\n#>]*)", "\n".join(blocks + spans)):
        assert set(re.findall(r" (--[\w-]+)", rest)) <= flags_of(COMMANDS[name]), rest
    lone = {span.split()[0] for span in spans if span.startswith("--")} - OTHERS_FLAGS
    assert lone <= set().union(*map(flags_of, COMMANDS.values()))
    targets = re.findall(
        r"(?m)^([\w-]+):", "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("*/*/*.mk")])
    )
    assert set(re.findall(r"(?m)^make (\w[\w-]*)", "\n".join(blocks + spans))) <= set(targets)


@each_page(PAGES)
def test_links_and_paths_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
    paths = (span for span in quoted(page) if re.fullmatch(r"[\w.-]+/[\w./-]*", span) and "__pycache__" not in span)
    for path in (path for path in paths if (ROOT / path.partition("/")[0]).is_dir()):
        assert (ROOT / path.replace("FAMILY", "softmax")).exists(), path


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_signatures_of_core_are_current():
    assert PAGE.read_text() == current_page(), "run tests/product/kernel_tables.py"


def options(function):
    return [name for name, each in inspect.signature(function).parameters.items() if each.kind is each.KEYWORD_ONLY]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("commands.md", [*COMMANDS, *shipped_suites()]),
        ("case-files.md", [*Draw, *Pattern, *Order]),
        ("backends.md", [*options(Backend), *options(Backend.kernel), *(n for n in dir(Context) if n[0] != "_")]),
    ],
)
def test_every_choice_is_documented(page, names):
    words = set(re.findall(r"[\w-]+", " ".join(quoted(ROOT / "docs" / page))))
    assert [name for name in names if name not in words] == []


@pytest.mark.parametrize("module", ["phi_run.backends", "phi_run.runner"])
def test_the_public_api_is_listed(module):
    """test_imports.py looks for each name of the language in docs/specifying.md."""
    names = ", ".join(f"`{name}`" for name in importlib.import_module(module).__all__)
    assert f"| `{module}` | {names} |" in (ROOT / "docs/backends.md").read_text()
