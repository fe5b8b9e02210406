import typer

from . import flags


def diff(
    name: flags.Name,
    paths: flags.Paths = None,
    backend: flags.Backends = None,
    sanitize: flags.Sanitize = None,
    dtype: flags.Dtypes = None,
    case_name: flags.OneCase = None,
    shape: flags.Shapes = None,
    nnz: flags.Nnz = None,
    input: flags.Inputs = None,
    attr: flags.Attrs = None,
    output: flags.Wanted = None,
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
    """Run the same inputs through several backends or dtypes, side by side."""
    backend = flags.sanitized(backend, sanitize)

    from ..workers.process import head_start

    started = head_start(backend, threads, jobs, timeout)

    from ...backends.errors import UsageError
    from ...conformance.claims.findings import Cause
    from ...conformance.gate.gate import decide
    from ...conformance.inputs.probes.sweeps import over_all_values
    from ...conformance.judge.diff import Side, compare
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.differences import diff_section, show_diff
    from ...reports.screen import Screen
    from ...reports.verdicts import show_decision
    from .. import request
    from ..workers.executor import Job, Reply
    from ..workers.messages import Compare
    from .overwriting import protect

    destinations, sides = Destinations(json, junit, markdown, html), []
    with request.open_session(backend, seed, allow, threads, jobs, timeout, started=started) as session:
        protect(destinations.paths, session, cases=paths, tensors=input)
        inputs = request.InputFlags(shape, nnz, input, attr, output)
        case, dtypes = request.one_case(name, paths or (), case_name, inputs, dtype, session.signatures)
        if not (paths or case_name or shape or input):
            case = over_all_values(case, session.signatures[name], dtypes)
        if len(dtypes) * len(session.targets) < 2:
            raise UsageError("diff needs two sides: give --backend twice, --dtype twice, or both")
        for target in session.targets:
            for each in dtypes:
                job = Job(case, each, session.settings, dtypes)
                reply = Reply(skip) if (skip := target.lacks(job)) else target.worker.run(Compare(job))
                row = target.labelled(job, reply.result, request.this_command())
                sides.append(Side(row, reply.errors, reply.input))
    run = Run(session.environment("diff"), tuple(side.result for side in sides))
    decision, outputs = decide(run), compare(sides)
    destinations.write(run, decision, diff=diff_section(run.results, outputs))
    if not any(row.cause is Cause.BAD_CASE for row in run.results):
        show_diff(Screen(), run.results, outputs)
    show_decision(decision)
    raise typer.Exit(decision.exit)
