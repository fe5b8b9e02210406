from typing import Annotated

import typer

from . import flags


def judge(
    name: flags.Name,
    output: Annotated[
        list[str],
        typer.Option(metavar="dy=FILE", help="A dumped output: FILE or FILE:KEY. Repeatable.", show_default=False),
    ],
    input: flags.Inputs = None,
    shape: flags.Shapes = None,
    attr: flags.Attrs = None,
    dtype: Annotated[
        str | None,
        typer.Option("--dtype", metavar="DTYPE", help="What the kernel ran in; by default, what the files hold."),
    ] = None,
    backend: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="Only to load a specification of its own.")
    ] = None,
    allow: flags.Allow = None,
    json: flags.Json = None,
    junit: flags.Junit = None,
    markdown: flags.Markdown = None,
    html: flags.Html = None,
) -> None:
    """Judge outputs that were dumped elsewhere, with no backend."""
    from dataclasses import replace

    from ...backends.dtypes import dtype_name
    from ...conformance.judge.gate import decide
    from ...conformance.judge.records import Run
    from ...reports.destinations import Destinations
    from ...reports.differences import dump_section, show_dump
    from ...reports.screen import Screen
    from .. import request
    from ..workers.executor import Job
    from ..workers.messages import JudgeDump
    from .overwriting import protect

    destinations = Destinations(json, junit, markdown, html)
    with request.open_session([backend or ""], 0, allow, None, None if backend else 0, flags.TIMEOUT) as session:
        protect(destinations.paths, session, tensors=[*(input or ()), *output])
        case = request.InputFlags(shapes=shape, inputs=input, attrs=attr).case(name, session.signatures, optional=False)
        signature = session.signatures[name]
        dumped = request.dumped_outputs(signature, output)
        [chosen] = request.dtypes_for(signature, [dtype_name(dtype)] if dtype else None, {**case.inputs, **dumped})
        reply = session.targets[0].worker.ask(JudgeDump(Job(case, chosen, session.settings), dumped))
    command = session.targets[0].variables + request.this_command()
    row = replace(reply.result, backend="dump", command=command * reply.result.verdict.breaks)
    run = Run(replace(session.environment("judge"), devices={}), (row,))
    decision = decide(run)
    destinations.write(run, decision, accuracy=dump_section(reply.accuracies))
    show_dump(Screen(), row, reply.accuracies)
    raise typer.Exit(decision.exit)
