from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import flags

app = typer.Typer(help="Write a starter file.", no_args_is_help=True, rich_markup_mode=None)


class Language(StrEnum):
    PY = "py"
    CC = "cc"


class Kind(StrEnum):
    POINTWISE = "pointwise"
    REDUCTION = "reduction"
    ROWWISE = "rowwise"
    PRODUCT = "product"


@app.command()
def backend(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The backend's name; the file is NAME.py or NAME.cc.")],
    kernel: Annotated[
        list[str] | None,
        typer.Option(
            "--kernel", metavar="GLOB", help="Kernels to start (default core). Repeatable.", show_default=False
        ),
    ] = None,
    suite: flags.Suites = None,
    lang: Annotated[Language, typer.Option(help="Python, or C++ for PHI's registry.")] = Language.PY,
) -> None:
    """Write a backend with the signatures of its kernels, ready to fill in."""
    import shlex

    from ...reports.screen import Screen
    from ..request import listed
    from .starter import write_cc_starter, write_python_starter

    write = write_cc_starter if lang is Language.CC or name.endswith(".cc") else write_python_starter
    path = write(name, listed(kernel), listed(suite))
    Screen().line(f"wrote {path}; try: ", (shlex.join(["phi-run", "check", "--backend", str(path)]), "bold"))


@app.command()
def kernel(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its name; the files are NAME.py and NAME.yaml.")],
    like: Annotated[Kind | None, typer.Option(help="The kind to start from (default pointwise).")] = None,
    header: Annotated[Path | None, typer.Option(metavar="FILE", help="Take its signature from a PHI header.")] = None,
) -> None:
    """Write a kernel of your own: a specification, a backend and a case."""
    from ...conformance.kernels import SPECS
    from ...reports.screen import Screen
    from .starter import write_kernel_starter

    if like and header:
        raise typer.BadParameter("give --like or --header, not both")
    source, cases, command = write_kernel_starter(name, like or Kind.POINTWISE, header)
    screen = Screen()
    screen.line(f"wrote {source} and {cases}; try: ", (command, "bold"))
    if source.stem in SPECS:
        screen.line(
            f"This specification wins over the built-in {source.stem}. To implement that one instead: ",
            (f"phi-run new backend mine --kernel {source.stem}", "bold"),
        )
