"""Users' text stays text in every format."""

import json
import os
import pty
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from phi_run.backends.errors import UsageError
from phi_run.reports.files import write_atomically
from phi_run.reports.saved import read_run, to_json

NAME = "-<script>document.title='x'</script>|[red]*a* [b](c) `d` $(touch ran) ']]>\x1b[2J"
PRINTED = "```\n<img src=x onerror=alert(1)>[/bold]\x00\x1b]0;t\x07"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def hostile(phi, write, mv_backend):
    write("a b.yaml", json.dumps({"kernel": "mv", "dtypes": ["float32"], "cases": [{"name": NAME}]}))
    backend = mv_backend(f"print({PRINTED!r}); out += 1")
    return phi(
        "check",
        "a b.yaml",
        "--backend",
        backend,
        "--junit",
        "r.xml",
        "--markdown",
        "r.md",
        "--html",
        "r.html",
        rows=True,
    )


def test_terminal_junit_markdown_and_the_command(hostile, tmp_path, executable):
    shown = NAME.replace("\x1b", "\\x1b")
    assert hostile.code == 1 and shown in hostile.out and "[/bold]" in hostile.out and "\x1b" not in hostile.out
    suites = ElementTree.parse(tmp_path / "r.xml").getroot()
    [test] = suites.iter("testcase")
    assert (suites.get("tests"), suites.get("failures"), test.get("name")) == ("1", "1", f"{shown}[float32]")
    page = Page(MarkdownIt().enable("table").render((tmp_path / "r.md").read_text()))
    assert shown in page.text and not {"script", "img", "a", "em"} & set(page.tags)
    command = hostile.rows[0]["command"].replace("phi-run", executable, 1)
    assert subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).returncode == 1
    assert not (tmp_path / "ran").exists()


def in_chromium(path):
    browser = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={path.parent / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    return Page(
        subprocess.run(
            [browser, *flags, "--dump-dom", path.as_uri()], capture_output=True, text=True, timeout=120
        ).stdout
    )


def test_the_page_in_chromium(hostile, tmp_path):
    page = in_chromium(tmp_path / "r.html")
    assert {"table", "details", "summary"} <= set(page.tags) and not {"script", "img", "link"} & set(page.tags)
    assert (
        "<script>document.title" in page.text and "<img src=x" in page.text and "phi-run check 'a b.yaml'" in page.text
    )


def test_the_page_plots_a_sweep(phi, tmp_path):
    words = ("bench", "mv", "--sweep", "--case", "sweep-[68]*", "--backend", "cpu:numpy", "--seconds", "0.05")
    assert "fastest" in phi(*words, "--html", "r.html").out
    page = in_chromium(tmp_path / "r.html")
    assert page.tags.count("circle") == 2 and "polyline" in page.tags and "GB/s" in page.text


def test_saved_results_read_back_whole(hostile, tmp_path):
    assert to_json(read_run(tmp_path / "rows.json")) == (tmp_path / "rows.json").read_text()


@pytest.mark.parametrize("content", ["", "[]", '{"format": 2}', '{"format": 1, "environment": {}, "results": [{}]}'])
def test_other_json_is_refused(write, content):
    with pytest.raises(UsageError, match=r"r\.json"):
        read_run(write("r.json", content))


def test_a_failed_write_leaves_the_old_file(write, tmp_path):
    path = write("r.json", "old")
    with pytest.raises(TypeError):
        write_atomically(path, None)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("no_color", "styled"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(executable, tmp_path, mv_backend, mv_cases, no_color, styled):
    ours, theirs = pty.openpty()
    command = [executable, "check", mv_cases(1), "--backend", mv_backend()]
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(command, cwd=tmp_path, stdout=theirs, stderr=theirs, env=environment, check=True)
    assert (b"\x1b" in os.read(ours, 1 << 16)) == styled
