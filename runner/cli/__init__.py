"""The `phi-run` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import errno
import signal
import sys
import traceback
from typing import NoReturn

import typer

from ...reports.streams import guard
from . import bench, check, defects, diff, export, fuzz, judge, kernel, listing, new, report, trace

app = typer.Typer(
    help="Is my tensor kernel right, how fast is it, and where does it differ?\n\n"
    "Exit 0: passed. 1: failed. 2: no verdict, such as for a wrong request.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _command in (
    kernel.kernel,
    check.check,
    diff.diff,
    export.export,
    judge.judge,
    bench.bench,
    fuzz.fuzz,
    trace.trace,
    report.report,
    defects.defects,
):
    app.command()(_command)
app.command("list")(listing.listing)
app.add_typer(new.app, name="new")


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"phi-run {version('phi-run')}")
        raise typer.Exit


@app.callback()
def _options(version: bool = typer.Option(False, "--version", callback=_version, help="Show the version.")) -> None:
    pass


def main() -> None:
    # A CI job is cancelled with SIGTERM, and must keep what was finished just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # So must a run whose terminal closes, unless nohup started it.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    output, _ = guard("stdout"), guard("stderr")
    try:
        app(prog_name="phi-run")
    except SystemExit as ended:
        if not output.error:
            raise
        _fail(f"cannot write the standard output: {output.error.strerror}", ended.code or 2)
    except OSError as error:
        _fail(_system_trouble(error))
    except Exception as error:
        from ...backends.errors import OUR_ERROR, UsageError

        if isinstance(error, UsageError):
            _fail(str(error))
        # Python's own exit code, 1, would say that a kernel failed.
        traceback.print_exc()
        _fail(f"{OUR_ERROR}: {type(error).__name__}: {error}")


def _system_trouble(error: OSError) -> str:
    """Reports name their own files, so a full disk that gets this far is the temporary folder's."""
    where = f"{error.filename}: " if error.filename else ""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "temporary directory" in str(error)
    advice = "; if the disk is full, free some space or set TMPDIR to another folder" if full else ""
    return f"{where}{error.strerror or error}{advice}"


def _fail(message: str, code: int | str = 2) -> NoReturn:
    from ...reports.screen import Screen

    Screen(stderr=True).line(("error: ", "bold red"), message)
    sys.exit(code)
