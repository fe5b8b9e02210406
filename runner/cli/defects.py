from pathlib import Path
from typing import Annotated

import typer


def defects(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Lists of known failures.", show_default=False)
    ],
    kernel: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Only the defects of these kernels. Repeatable.", show_default=False),
    ] = None,
    scripts: Annotated[bool, typer.Option(help="Print the script that reproduces each. None is run.")] = True,
) -> None:
    """Show the defects that lists of known failures record, and how to reproduce them."""
    from ...conformance.gate.defects import read_defects
    from ...reports.defects import show_defects
    from ...reports.screen import Screen
    from ..request import listed

    show_defects(Screen(), read_defects(files, listed(kernel), scripts))
