from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from . import flags

if TYPE_CHECKING:
    from ...conformance.gate.gate import Decision
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations


def report(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Results saved with --json.", show_default=False)
    ],
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Show what changed since these results, and fail only on a regression. Repeat it for shards.",
            show_default=False,
        ),
    ] = None,
    known_failures: flags.KnownFailures = None,
    write_known_failures: flags.WriteKnown = None,
    strict: flags.Strict = False,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
    lcov: flags.Lcov = None,
) -> None:
    """Merge saved results, such as shards, and render them or compare them with earlier ones."""
    from ...conformance.gate.gate import decide_against
    from ...conformance.gate.known import Known
    from ...conformance.gate.knownfile import with_warnings
    from ...conformance.inputs.suite import built_in_signatures
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.journal import latest
    from ...reports.saved import merge, read_run
    from ...reports.screen import Screen
    from .. import request
    from .overwriting import protect, protect_lists, protect_results

    destinations = Destinations(json, junit, markdown, html, [write_known_failures], lcov)
    protect_lists(destinations, known_failures, write_known_failures)
    protect(destinations.paths, files=against)
    # A later run that did not finish is no better a baseline than the whole one beside it.
    old = merge([(path, read_run(path if path.exists() else latest(path))) for path in against]) if against else None
    run = merge(runs := [(path, read_run(path)) for path in map(latest, files)])
    for path in (path for path in files if latest(path) != path and path.exists()):
        Screen(stderr=True).line(f"reading {latest(path)}, of a later run than {path}; remove it to report that one")
    environment, rows = replace(run.environment, strict=strict or run.environment.strict), run.results
    if known_failures:
        environment = replace(environment, known_failures=request.known_failures(known_failures))
        rows = tuple(map(Known(environment.known_failures).applied, rows))
        kernels = {*built_in_signatures(), *(row.kernel for row in rows)}
        environment = with_warnings(environment, environment.known_failures, kernels)
        environment = replace(environment, warnings=(*environment.warnings, *_doubts(runs)))
    protect_results(destinations, files, run := Run(environment, rows))
    conclude(run, destinations, write_known_failures, known_failures, old and decide_against(run, old, strict))


def _doubts(runs: list[tuple[Path, "Run"]]) -> list[str]:
    return [
        f"{path} is from a release that did not record whether --fail-fast stopped a run; if it did, run it again"
        for path, run in runs
        if run.environment.plan and not run.environment.planned and any(row.verdict.breaks for row in run.results)
    ]


def conclude(
    run: "Run",
    destinations: "Destinations",
    write_known_failures: Path | None = None,
    lists: list[Path] | None = None,
    decision: "Decision | None" = None,
) -> NoReturn:
    """Write a run's reports, show it, and exit with its code. `lists` are the known failures that it read."""
    from ...conformance.gate.gate import decide
    from ...conformance.gate.known.update import known_failures_text, notes_on_lists
    from ...reports.files import write_atomically
    from ...reports.screen import Screen
    from ...reports.speed import show_speed
    from ...reports.verdicts import show_run
    from .overwriting import is_among

    decision, screen = decision or decide(run), Screen()
    try:
        destinations.write(run, decision)
        if write_known_failures and not run.environment.interrupted:
            replaced = write_known_failures if write_known_failures.is_file() else None
            text = known_failures_text(run, replaced, is_among(write_known_failures, lists or ()))
            write_atomically(write_known_failures, text.encode())
    finally:
        notes = (*run.environment.notes, *(() if write_known_failures else notes_on_lists(run)))
        show_speed(screen, run)
        show_run(screen, replace(run, environment=replace(run.environment, notes=notes)), decision)
    raise typer.Exit(decision.exit)
