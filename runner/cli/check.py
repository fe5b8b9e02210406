import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from . import flags


def check(
    paths: flags.Paths = None,
    backend: flags.Backends = None,
    sanitize: flags.Sanitize = None,
    dtype: flags.Dtypes = None,
    suite: flags.Suites = None,
    kernel: flags.Kernels = None,
    case: flags.Cases = None,
    tag: flags.Tags = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Also try every float32 value in each pointwise kernel of one input.")
    ] = False,
    search: flags.Search = None,
    min_coverage: Annotated[
        float | None,
        typer.Option(metavar="N", min=0, max=100, help="Fail if under N% of your lines ran.", show_default=False),
    ] = None,
    seed: flags.Seed = 0,
    allow: flags.Allow = None,
    known_failures: flags.KnownFailures = None,
    write_known_failures: flags.WriteKnown = None,
    strict: flags.Strict = False,
    fail_fast: Annotated[bool, typer.Option("--fail-fast", help="Stop at the first failure.")] = False,
    shard: Annotated[str | None, typer.Option(metavar="I/N", help="Run one part of N.", show_default=False)] = None,
    after: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KERNEL:DTYPE:CASE", help="Run this case first, in the same worker. Repeatable.", show_default=False
        ),
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Go on with a run that stopped. Give the same flags, and the path that --json had.",
            show_default=False,
        ),
    ] = None,
    threads: flags.Threads = None,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = flags.TIMEOUT,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
    lcov: flags.Lcov = None,
) -> None:
    """Run the shipped cases, or these case files and folders."""
    backend = flags.sanitized(backend, sanitize)

    from ..workers.process import head_start

    started = head_start(backend, threads, jobs, timeout)

    from ...conformance.gate.known import Known
    from ...conformance.gate.knownfile import with_warnings
    from ...conformance.inputs.suite import Selection, plan_digest
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.journal import Journal, results_of
    from ...reports.screen import progress
    from .. import request
    from ..check.builds import builds_of
    from ..check.checking import Checker
    from ..check.plan import Plan
    from ..check.reproducing import Replay, earlier_cases, options_of
    from ..check.resuming import basis_of, resumed
    from ..check.unnamed import unnamed_suites
    from ..search.searches import Searches, scouted
    from .overwriting import protect, protect_lists
    from .report import conclude

    json = json or (resume and results_of(resume))
    destinations = Destinations(json, junit, markdown, html, [write_known_failures], lcov)
    selection = Selection(
        paths or (), request.listed(kernel), case or (), request.listed(tag), request.dtype_names(dtype), exhaustive
    )
    protect_lists(destinations, known_failures, write_known_failures)
    known, part = request.known_failures(known_failures), request.shard_of(shard)
    replay = Replay(
        selection,
        options_of({"--threads": [threads], "--timeout": [f"{timeout:g}"] * (timeout != flags.TIMEOUT)}),
        options_of({"--suite": suite, "--shard": [shard], "--after": after, "--known-failures": known_failures}),
    )
    with request.open_session(backend, seed, allow, threads, jobs, timeout, started=started) as session:
        protect(destinations.paths, session, map(Path, request.listed(suite)), paths)
        plan = Plan(session, selection.kernels, request.listed(suite), bool(paths))
        planned = plan.rows(selection)
        digest = plan_digest({target.label: rows for target, rows in planned.items()})
        first = earlier_cases(after or (), selection.paths, session.signatures)
        share = slice(part[0] - 1, None, part[1]) if part else slice(None)
        whole = not (paths or case or tag or after)
        searching, measured = whole if search is None else search, bool(lcov) or min_coverage is not None
        wanted = search or measured or (searching and jobs != 0)
        watched = scouted(planned, share, bool(search), measured) if wanted else {}
        planned = {target: first + rows[share] for target, rows in planned.items()}
        keys = {target.key(case, d) for target in planned for case, dtypes in planned[target] for d in dtypes}
        facts = plan.facts() | {"suites": plan.whole_suites(selection), "selected": plan.selected(selection)}
        facts |= {"planned": len(keys), "required": plan.required(plan.cases, selection.dtypes)}
        facts |= {
            "builds": builds_of(session.targets),
            "min_coverage": {} if min_coverage is None else {target.label: min_coverage for target in watched},
            "unnamed_suites": unnamed_suites(session, plan.scope, selection),
        }
        environment = session.environment(
            "check", strict=strict, known_failures=known, shard=part, plan=digest, **facts
        )
        environment = with_warnings(environment, known, session.signatures)
        chosen = {"--suite": request.listed(suite), "--shard": part and ["{}/{}".format(*part)], "--after": after}
        chosen["--write-known-failures"] = ["given"] * bool(write_known_failures)
        environment = replace(environment, basis=basis_of(session, environment, selection, plan.cases, chosen))
        checker = Checker(session, Known(known, bool(write_known_failures)), replay, 1 if after else jobs, fail_fast)
        if resume:
            # What --after names must run again, in the worker that gets the rest.
            again = {target.key(case, d) for target in planned for case, dtypes in first for d in dtypes}
            environment, rows = resumed(resume, environment, keys - again)
            checker.rows = {row.key: checker.known.applied(row) for row in rows}
            _tell(f"resuming after {len(rows):,} of {len(keys):,} results")
        journal = Journal(json, environment, _tell).start(checker.rows.values(), resume)
        searches = Searches(session, checker.known, watched, searching)
        with journal, searches, progress(len(keys) - len(checker.rows), live=jobs != 0) as advance:
            checker.journal = journal
            checker.progress = lambda row: advance(row.verdict.breaks) if row.key in keys else None
            try:
                checker.run(planned, searches.found)
            except KeyboardInterrupt:
                environment = replace(environment, interrupted=True)
    environment = replace(environment, warnings=(*environment.warnings, *checker.warnings))
    environment = searches.added_to(environment, checker.rows)
    if not environment.interrupted:
        journal.discard()
    elif journal.path:
        _tell(f"to go on from here, repeat the command with --resume {shlex.quote(str(journal.name))}")
    run = Run(replace(environment, basis=checker.sources | dict(environment.basis)), tuple(checker.rows.values()))
    conclude(run, destinations, write_known_failures, known_failures)


def _tell(text: str) -> None:
    from ...reports.screen import Screen

    Screen(stderr=True).line(text)
