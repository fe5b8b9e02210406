from typing import Annotated

import typer

app = typer.Typer(help="Write a starter file.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def backend(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The backend's name; the file is NAME.py.")],
) -> None:
    """Write NAME.py: a working backend, with the signature of every kernel."""
    import shlex

    from ...reports.screen import Screen
    from .starter import write_starter

    path = write_starter(name)
    Screen().line(f"wrote {path}; try: ", (shlex.join(["phi-run", "check", "--backend", str(path)]), "bold"))
