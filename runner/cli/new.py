from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from . import flags

app = typer.Typer(help="Write a starter file.", no_args_is_help=True, rich_markup_mode=None)


class Language(StrEnum):
    PY = "py"
    CC = "cc"
    CU = "cu"


class Kind(StrEnum):
    POINTWISE = "pointwise"
    REDUCTION = "reduction"
    ROWWISE = "rowwise"
    PRODUCT = "product"


@app.command()
def backend(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The backend's name; the file is NAME.py, .cc or .cu.")],
    kernel: Annotated[
        list[str] | None,
        typer.Option(
            "--kernel", metavar="GLOB", help="Kernels to start (default core). Repeatable.", show_default=False
        ),
    ] = None,
    suite: flags.Suites = None,
    lang: Annotated[Language, typer.Option(help="Python, C++ for PHI's registry, or CUDA.")] = Language.PY,
) -> None:
    """Write a backend with the signatures of its kernels, ready to fill in."""
    import shlex

    from ...reports.screen import Screen
    from ..request import listed
    from .starter import write_cc_starter, write_cuda_starters, write_python_starter

    lang = next((each for each in (Language.CC, Language.CU) if name.endswith(f".{each}")), lang)
    chosen = listed(kernel), listed(suite)
    if lang is Language.CU and not any(chosen):
        paths = write_cuda_starters(name)
    else:
        paths = [
            write_python_starter(name, *chosen) if lang is Language.PY else write_cc_starter(name, *chosen, f".{lang}")
        ]
    for path in paths:
        source = f"{path.with_suffix('.cu')} and " * (path is not paths[0])
        command = shlex.join(["phi-run", "check", "--backend", str(path)])
        Screen().line(f"wrote {source}{path}; try: ", (command, "bold"))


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
