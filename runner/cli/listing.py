from typing import Annotated

import typer

from . import flags


def listing(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="Show this kernel's signature and semantics.", show_default=False),
    ] = None,
    backend: flags.Backends = None,
) -> None:
    """Show kernels, dtypes and backends, and why any backend is unavailable."""
    from ...reports.listing import show_absent, show_kernels, show_signature
    from ...reports.screen import Screen
    from .. import request
    from .survey import survey

    signatures, backends, absent = survey(backend)
    screen = Screen()
    if name:
        show_signature(screen, request.signature_of(name, signatures), backends)
    else:
        show_kernels(screen, list(signatures.values()), backends)
        show_absent(screen, absent)
