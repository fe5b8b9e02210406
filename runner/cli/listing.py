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
    trace: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Rank what the backend lacks by the traced models that it blocks. Repeatable.",
            show_default=False,
        ),
    ] = None,
    results: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="With --trace, also rank what fails in these saved results.", show_default=False
        ),
    ] = None,
    json: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the kernels here instead.", show_default=False)
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a JSON Schema of case files instead.", show_default=False)
    ] = None,
) -> None:
    """Show kernels, suites, dtypes and backends, and why any backend is unavailable; or what to write next."""
    from json import dumps

    from ...backends.errors import UsageError
    from ...backends.names import built_in
    from ...conformance.files.schema import case_schema
    from ...conformance.inputs.scope import ALL, Scope, read_suite
    from ...reports import listing
    from ...reports.destinations import Destinations
    from ...reports.files import write_atomically
    from ...reports.screen import Screen
    from ...reports.summary import one_line
    from .. import request
    from .accounting import unspecified
    from .overwriting import protect
    from .ranking import rank
    from .survey import survey

    if results and not trace:
        raise UsageError("--results needs --trace; `phi-run report` shows saved results on their own")
    if trace and not backend:
        raise UsageError("--trace needs the --backend that is to run the models")
    if trace and (name or kernel or suite):
        raise UsageError("--trace ranks the kernels that the traces launch, so it takes no --kernel or --suite")
    written = Destinations(json, others=[schema]).paths
    if written:
        protect(written, files=map(Path, [*request.listed(suite), *(backend or ()), *(results or ())]), cases=trace)
    ranking = rank(backend, trace, results or ()) if backend and trace else None
    signatures, backends, absent = (ranking.signatures, ranking.backends, {}) if ranking else survey(backend)
    backlogs = ranking.backlogs if ranking else {}
    globs = request.listed(filter(None, [name, *(kernel or ())]))
    scope = Scope(signatures, globs, [read_suite(text, signatures) for text in request.listed(suite)])
    names, screen = scope.kernels(signatures), Screen()
    left = unspecified(signatures) if ALL in request.listed(suite) and not globs else {}
    if schema:
        write_atomically(schema, dumps(case_schema(signatures[each] for each in names)).encode())
    if json:
        write_atomically(json, listing.to_json([signatures[each] for each in names], backends, backlogs, left).encode())
    if ranking and not written:
        for label, each in backlogs.items():
            listing.show_backlog(screen, label, each)
        listing.show_backends(screen, backends, absent)
    for warning in ranking.warnings if ranking else ():
        Screen(stderr=bool(written)).line((one_line(f"warning: {warning}"), "yellow"))
    if written or ranking:
        return
    if globs:
        for each in names:
            listing.show_signature(screen, signatures[each], backends)
    else:
        if not scope.suites:
            own = [each for label, each in backends.items() if not built_in(label)]
            names = scope.kernels({kernel for each in own for kernel, _ in each.kernels})
        listing.show_kernels(screen, [signatures[each] for each in names], backends)
        if not scope.suites:
            listing.show_suites(screen, signatures, names, backends)
        listing.show_unspecified(screen, left)
        listing.show_backends(screen, backends, absent)
