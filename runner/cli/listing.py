from pathlib import Path
from typing import Annotated

import typer

from . import flags


def listing(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The same as --kernel.", show_default=False)
    ] = None,
    kernel: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Show the signature, defaults and formula. Repeatable.", show_default=False),
    ] = None,
    suite: flags.Suites = None,
    backend: flags.Backends = None,
    json: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the kernels here instead.", show_default=False)
    ] = None,
) -> None:
    """Show kernels, suites, dtypes and backends, and why any backend is unavailable."""
    from ...backends.discovery import built_in
    from ...conformance.inputs.scope import Scope, read_suite
    from ...reports import listing
    from ...reports.files import check_writable, write_atomically
    from ...reports.screen import Screen
    from .. import request
    from .overwriting import protect
    from .survey import survey

    if json:
        check_writable(json)
        protect([json], files=map(Path, [*request.listed(suite), *(backend or ())]))
    signatures, backends, absent = survey(backend)
    globs = request.listed(filter(None, [name, *(kernel or ())]))
    scope = Scope(signatures, globs, [read_suite(text, signatures) for text in request.listed(suite)])
    names, screen = scope.kernels(signatures), Screen(stderr=bool(json))
    if json:
        write_atomically(json, listing.to_json([signatures[each] for each in names], backends).encode())
    elif globs:
        for each in names:
            listing.show_signature(screen, signatures[each], backends)
    else:
        if not scope.suites:
            own = [each for label, each in backends.items() if not built_in(label)]
            names = scope.kernels({kernel for each in own for kernel, _ in each.kernels})
        listing.show_kernels(screen, [signatures[each] for each in names], backends)
        if not scope.suites:
            listing.show_suites(screen, signatures, names, backends)
        listing.show_backends(screen, backends, absent)
    for note in listing.suite_notes(scope.suites, signatures):
        screen.line(note)
