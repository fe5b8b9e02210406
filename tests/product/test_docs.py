"""The manual is true: its commands run and print what it shows, and its names, links and tables are current."""

import importlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from phi_run.runner.cli import app

from .kernel_tables import PAGE, current_page

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def wording(line):
    """Numbers, the maps and bars drawn from them, and the environment of a reproduce line differ between machines."""
    line = re.sub(r"(?<=reproduce: ).*?(?=phi-run \w+ )", "", line)
    return re.sub(r"(?<![a-z])[-+]?\d[-+\d.,e]*( ?[nµm]?s\b)?|noisy|[\s.~█]", "", line)


@each_page([page for page in PAGES if "```console" in page.read_text()])
def test_commands_print_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, file, text in BLOCK.findall(page.read_text()):
        if file:
            (tmp_path / file).write_text(text)
        for session in re.split(r"(?m)^\$ ", text)[1:] if language == "console" else ():
            command, *shown = session.splitlines()
            done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert done.returncode == int("Failed." in session), f"{command}\n{done.stdout}{done.stderr}"
            printed = set(map(wording, done.stdout.splitlines()))
            assert not [line for line in shown if wording(line) and wording(line) not in printed], done.stdout


@each_page([*PAGES, ROOT / "examples/ci-workflow.yml"])
def test_flags_exist(page):
    commands = typer.main.get_command(app).commands
    for name, rest in re.findall(r"phi-run ([a-z]+) ([^`\n#>]*)", page.read_text().replace("\n          --", " --")):
        flags = {word.partition("=")[0] for word in rest.split() if word.startswith("--")}
        if flags:
            command = getattr(commands[name], "commands", {}).get(rest.split()[0], commands[name])
            assert flags <= {"--help", *(flag for each in command.params for flag in each.opts)}, rest


@each_page(PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_table_of_kernels_is_current():
    assert PAGE.read_text() == current_page()


@pytest.mark.parametrize("module", ["phi_run.backends", "phi_run.conformance", "phi_run.runner"])
def test_the_public_api_is_listed(module):
    names = ", ".join(f"`{name}`" for name in importlib.import_module(module).__all__)
    assert f"| `{module}` | {names} |" in (ROOT / "docs/backends.md").read_text()
