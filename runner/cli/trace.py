import re
from pathlib import Path
from typing import Annotated

import typer

from . import flags

_SIZE = re.compile(r"\s*(\d+\.?\d*)\s*([kmgt]?)(i?)b?\s*", re.IGNORECASE)


def _count(help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="N", min=1, max=2**62, help=help, show_default=False)


def trace(
    out: Annotated[Path, typer.Option(metavar="FILE.yaml", help="The case file to write.", show_default=False)],
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCRIPT [-- ARGS]", help="A Paddle program and its arguments.", show_default=False),
    ] = None,
    steps: Annotated[int | None, _count("Stop the program after this many steps of an optimizer.")] = None,
    skip: Annotated[int, typer.Option(metavar="N", min=0, help="Record nothing until this many steps are done.")] = 0,
    launches: Annotated[int | None, _count("Stop the program after this many launches.")] = None,
    values: Annotated[bool, typer.Option("--values", help="Also save each launch's tensors, for `judge`.")] = False,
    max_size: Annotated[
        str,
        typer.Option(metavar="SIZE", help="The most that --values saves, or that one line of --from-apitest takes."),
    ] = "1GiB",
    load: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.cc", help="Put this file's kernels over Paddle's. Repeatable.", show_default=False),
    ] = None,
    from_apitest: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Trace PaddleAPITest's lines, and no script.", show_default=False),
    ] = None,
    backward: Annotated[bool, typer.Option("--backward", help="Trace the gradient of each such line too.")] = False,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.001, max=1e6, help="The limit on each such line.")
    ] = flags.TIMEOUT,
) -> None:
    """Write the kernels that a Paddle program launches as a case file."""
    import platform

    from ...backends.errors import UsageError
    from ...backends.names import missing_extra
    from ...reports.files import check_writable
    from ...reports.screen import Screen
    from ...reports.traces import show_trace
    from ..trace.program import Limits
    from ..trace.tracing import trace_apitest, trace_script
    from .overwriting import protect

    if bool(words) == bool(from_apitest):
        raise UsageError("give a script, or --from-apitest FILE, and not both")
    if from_apitest and (values or steps or skip):
        raise UsageError("--values, --steps and --skip need a script: PaddleAPITest's lines have only shapes")
    if backward and not from_apitest:
        raise UsageError("--backward goes with --from-apitest; a script's own backward pass is always traced")
    read = [from_apitest or Path((words or [])[0]), *(load or ())]
    for path in (path for path in read if not path.is_file()):
        raise UsageError(f"there is no file {path}")
    check_writable(out)
    protect([out], files=[*read, *map(Path, words or ())])
    if reason := missing_extra("phi"):
        raise UsageError(f"trace is unavailable: {reason}")
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise UsageError("trace runs on x86-64 Linux only; make the trace there, and check it here")
    if not (size := _SIZE.fullmatch(max_size)) or not float(size[1]):
        raise UsageError(f"--max-size takes a size such as 500MB or 2GiB, not {max_size!r}")
    nbytes = min(int(float(size[1]) * (1024 if size[3] else 1000) ** " kmgt".index(size[2].lower() or " ")), 2**62)
    if from_apitest:
        limits = Limits(launches=launches, output_bytes=nbytes)
        summary = trace_apitest(from_apitest, out, limits, load or (), timeout, backward)
    else:
        summary = trace_script(words or (), out, Limits(steps, skip, launches, nbytes * values), load or ())
    show_trace(Screen(), summary)
    raise typer.Exit(summary.exit)
