"""The `phi-run` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import signal
import sys

import typer

from . import bench, check, diff, fuzz, judge, kernel, listing, new, report

app = typer.Typer(
    help="Is my tensor kernel right, how fast is it, and where does it differ?\n\n"
    "Exit 0: passed. 1: failed. 2: the request was wrong.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _command in (kernel.kernel, check.check, diff.diff, judge.judge, bench.bench, fuzz.fuzz, report.report):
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
    sys.stdout.reconfigure(errors="replace")  # type: ignore
    try:
        app(prog_name="phi-run")
    except ValueError as error:
        from ...backends.errors import UsageError
        from ...reports.screen import Screen

        if not isinstance(error, UsageError):
            raise
        Screen(stderr=True).line(("error: ", "bold red"), str(error))
        sys.exit(2)
