from pathlib import Path
from typing import Annotated

import typer

from . import flags


def fuzz(
    names: flags.Names = None,
    backend: flags.Backends = None,
    sanitize: flags.Sanitize = None,
    dtype: flags.Dtypes = None,
    suite: flags.Suites = None,
    kernel: flags.Kernels = None,
    seconds: Annotated[
        float, typer.Option(metavar="N", min=0.1, help="How long to search; a shrink may add a third, or 10 s.")
    ] = 30,
    cases: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Draw this many for each kernel, however long they take.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the case files go.")] = Path("fuzz-cases"),
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the search.")] = 0,
    search: flags.Search = None,
    allow: flags.Allow = None,
    known_failures: flags.KnownFailures = None,
    threads: flags.Threads = None,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = flags.TIMEOUT,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
) -> None:
    """Search for failures, and shrink each to a case file that `check` replays.

    It draws from the factors of the probes, with extents up to 16,385 and 2^18 elements. A dtype that it never
    drew is a skip, and a search that could not run exits 2.
    """
    backend = flags.sanitized(backend, sanitize)

    from dataclasses import replace

    from ...conformance.gate.known import Known
    from ...conformance.gate.knownfile import with_warnings
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.files import check_folder
    from ...reports.screen import Screen
    from .. import request
    from ..check.fuzzing import Fuzzer
    from ..check.plan import Plan
    from .overwriting import protect
    from .report import conclude

    destinations, interrupted = Destinations(json, junit, markdown, html), False
    check_folder(out)
    known, dtypes = Known(request.known_failures(known_failures)), request.dtype_names(dtype)
    with request.open_session(backend, 0, allow, threads, jobs, timeout) as session:
        protect(destinations.paths, session, [*(known_failures or ()), *map(Path, request.listed(suite))])
        plan = Plan(session, request.listed([*(names or ()), *(kernel or ())]), request.listed(suite))
        fuzzer = Fuzzer(session, known, out, request.this_command(), search or (search is None and jobs != 0))
        try:
            fuzzer.run(plan, dtypes, seconds, cases, seed)
        except KeyboardInterrupt:
            interrupted = True
    screen = Screen()
    screen.line(f"Tried {fuzzer.tried:,} cases.")
    for file in (*(row.file for row in fuzzer.failures), *fuzzer.save_reaching()):
        screen.line(f"wrote {file}")
    environment = session.environment("fuzz", interrupted=interrupted, required=fuzzer.required, **plan.facts())
    environment = replace(environment, seed=seed)
    environment = with_warnings(environment, known.entries, session.signatures)
    conclude(Run(environment, tuple(fuzzer.rows())), destinations)
