"""`phi-run defects` prints any list of known failures."""

import pytest

LIST = """
- {kernel: "mv*", dtype: float32, when: x.size > 4, reason: the tail is lost, script: bugs.py#tail, reach: public}
- {kernel: mine, skip: true, reason: the tail is lost, script: bugs.py#tail, reach: public}
- {kernel: add, reason: "[bold]\\e[2Jwraps", script: bugs.py#wraps, reach: private}
- {kernel: relu}
"""
SCRIPTS = "import os\n\n# %% tail\nos.mkdir('ran')\n\n# %% wraps\nprint('wraps')\n"


@pytest.fixture
def defects(phi, tmp_path):
    def run(*flags, entries=LIST, scripts=SCRIPTS):
        (tmp_path / "lists").mkdir(exist_ok=True)
        (tmp_path / "lists/known.yaml").write_text(entries)
        (tmp_path / "lists/bugs.py").write_bytes(scripts.encode())
        return phi("defects", "lists/known.yaml", *flags)

    return run


def test_entries_of_one_defect_are_printed_together_and_nothing_is_run(defects, tmp_path):
    ran = defects()
    assert ran.code == 0 and ran.out.endswith("3 defects.\n") and not list(tmp_path.rglob("ran"))
    assert ran.out.startswith(
        "the tail is lost\n"
        "  mv* in float32, when x.size > 4 (lists/known.yaml:2)\n"
        "  mine; not run (lists/known.yaml:3)\n"
        "  The public API reaches it.\n"
        "    import os\n"
    )
    assert ran.out.count("import os") == 2 and ran.out.count("os.mkdir") == 1
    assert "[bold]" in ran.out and "\x1b" not in ran.out


@pytest.mark.parametrize(("glob", "count"), [("mv_grad", 1), ("*_grad", 1), ("mi*", 1), ("add,relu", 2), ("exp", 0)])
def test_kernels_select(defects, glob, count):
    ran = defects("--kernel", glob, "--no-scripts")
    assert ran.code == 0 and ran.out.splitlines()[-1].startswith(f"{count} defect") and "import" not in ran.out


def test_a_script_may_be_a_whole_file_or_come_from_windows(defects):
    assert "    whole()\n" in defects(entries="- {script: bugs.py}", scripts="whole()").out
    assert defects(scripts="\ufeff" + SCRIPTS.replace("\n", "\r\n")).out == defects().out


@pytest.mark.parametrize(
    ("entries", "scripts", "said"),
    [
        ("- {script: bugs.py#tial}", SCRIPTS, "did you mean 'tail'?"),
        ("- {script: bugs.py}", SCRIPTS, "has sections"),
        ("- {script: gone.py}", SCRIPTS, "known.yaml:1: lists/gone.py: No such file"),
        ("- {script: bugs.py#tail}", SCRIPTS * 2, "two sections are named tail"),
        ("- {script: ../other.py}", SCRIPTS, "must lie in the list's folder"),
        ("- {reach: python}", SCRIPTS, "`reach` is one of public, private, c++"),
    ],
)
def test_a_bad_list_is_refused(defects, entries, scripts, said):
    ran = defects(entries=entries, scripts=scripts)
    assert ran.code == 2 and said in ran.err


def test_a_misspelt_kernel_is_refused(defects):
    ran = defects("--kernel", "sofmax")
    assert ran.code == 2 and "did you mean 'softmax'?" in ran.err
