from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from . import flags


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Kernels, globs or case files.", show_default=False)
    ] = None,
    backend: flags.Backends = None,
    sanitize: flags.Sanitize = None,
    dtype: flags.Dtypes = None,
    suite: flags.Suites = None,
    kernel: flags.Kernels = None,
    case: flags.Cases = None,
    shape: flags.Shapes = None,
    nnz: flags.Nnz = None,
    input: flags.Inputs = None,
    attr: flags.Attrs = None,
    output: flags.Wanted = None,
    sweep: Annotated[bool, typer.Option("--sweep", help="Time each kernel over a range of sizes.")] = False,
    cold: Annotated[bool, typer.Option("--cold", help="Evict the caches before each call.")] = False,
    seconds: Annotated[float, typer.Option(metavar="N", min=0.01, help="The most sampling for each row.")] = 1.0,
    looks: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Measure each row in this many new workers.  [default: 1; 5 with --json; 3 to 8 when comparing]",
            show_default=False,
        ),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fail if slower than results saved with --json.", show_default=False),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="BACKEND", help="Fail if slower than this backend, timed in the same run.", show_default=False
        ),
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="SHARE", min=0, help="The least change that counts.  [default: 0.22]", show_default=False),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on unclear, missing and skipped rows too.")] = False,
    known_failures: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Leave out the rows that it lists with `skip`.", show_default=False),
    ] = None,
    seed: flags.Seed = 0,
    allow: flags.Allow = None,
    threads: flags.Threads = None,
    jobs: flags.Jobs = None,
    timeout: flags.Timeout = flags.TIMEOUT,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
) -> None:
    """Time kernels, each judged before and after; fail on regressions."""
    backend = flags.sanitized(backend, sanitize)

    from ...backends.errors import UsageError
    from ...conformance.bench.looks import BASELINE_LOOKS, Schedule
    from ...conformance.bench.regression import THRESHOLD, decide_speed, with_backend, with_baseline
    from ...conformance.gate.gate import decide
    from ...conformance.gate.known import Known
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.saved import read_baseline
    from ...reports.screen import Screen, progress
    from ...reports.speed import show_bench
    from .. import request
    from ..bench.bench import Bench
    from ..bench.workload import jobs_for, plan_for, required_of
    from ..workers.process import DEFAULT_BACKEND
    from .overwriting import protect

    if baseline and against:
        raise UsageError("give --baseline or --against, not both")
    destinations, saved = Destinations(json, junit, markdown, html), read_baseline(baseline) if baseline else None
    known = Known(request.known_failures(known_failures))
    threshold = THRESHOLD if threshold is None else threshold
    backends, interrupted = [*(backend or [DEFAULT_BACKEND]), *filter(None, [against])], False
    with request.open_session(backends, seed, allow, threads, jobs, timeout, timed=True) as session:
        protect(
            destinations.paths,
            session,
            filter(None, [baseline, *(known_failures or ()), *map(Path, request.listed(suite))]),
            names,
            input,
        )
        for label in (each.label for each in session.targets if each.description.simulated):
            raise UsageError(f"{label} is emulated here, so its times would say nothing of a GPU; bench needs a card")
        inputs = request.InputFlags(shape, nnz, input, attr, output)
        plan, paths = plan_for(session, [*(names or ()), *request.listed(kernel)], request.listed(suite))
        work = jobs_for(session, plan, paths, case or (), dtype, inputs, sweep)
        peer = session.target(against).label if against else None
        if peer and len(session.targets) < 2:
            raise UsageError(f"--against {against} needs another --backend to compare with it")
        compare = None
        if saved:
            compare = partial(with_baseline, baseline=saved.results, threshold=threshold)
        elif peer:
            compare = partial(with_backend, backend=peer, threshold=threshold)
        schedule = Schedule(looks) if looks else Schedule(BASELINE_LOOKS if json else 1, compare)
        timer = Bench(session, request.this_command(), seconds, cold, schedule=schedule, known=known)
        try:
            # Plain lines, since a live bar would draw while a kernel is timed.
            timer.run(work, partial(progress, live=False))
        except KeyboardInterrupt:
            interrupted = True
    rows = list(plan.without_repeated_skips([row for measured in timer.rows for row in measured]))
    facts = plan.facts() | {"required": required_of(session, plan, work, dtype, peer)}
    run = Run(session.environment("bench", strict=strict, interrupted=interrupted, **facts), tuple(rows))
    decision, comparisons = decide(run), []
    if compare:
        comparisons = compare(rows)
        decision = decide_speed(decision, comparisons, strict)
    destinations.write(run, decision, comparisons)
    show_bench(Screen(), run, decision, comparisons, saved.environment if saved else None)
    raise typer.Exit(decision.exit)
