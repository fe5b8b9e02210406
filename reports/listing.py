"""Kernels, their signatures, their suites and which backends have them."""

import inspect
import json
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence

from ..backends.dtypes import DTYPES
from ..backends.prototype import Attr, DtypeRule, Input, Kind, Output
from ..backends.tensors import Layout
from ..conformance.execute.loading import Description
from ..conformance.inputs.scope import ALL, CORE, Suite, shipped_suites
from ..conformance.spec.signature import Signature
from .backlog import Backlog, Need
from .screen import Piece, Screen
from .summary import clipped, counted, one_line, short_dtype

_WIDTH = 110
_NAMES_SHOWN = 6


def _unusual(tensor: Input | Output) -> str:
    """How it differs from one dense tensor in the kernel's dtype."""
    facts = ["list"] * tensor.listed + [str(tensor.layout)] * (tensor.layout is not Layout.DENSE)
    facts += [f"dtype: {tensor.dtype}"] * (tensor.dtype != DtypeRule.KERNEL)
    return f" ({', '.join(facts)})" if facts else ""


def inputs_text(signature: Signature) -> str:
    return ", ".join(each.name + "?" * each.optional + _unusual(each) for each in signature.inputs)


def attrs_text(signature: Signature) -> str:
    return ", ".join(name if each.required else f"{name}={_default(each)}" for name, each in signature.attrs.items())


def _default(attr: Attr) -> str:
    return repr(list(attr.default) if isinstance(attr.default, tuple) else attr.default)


def outputs_text(signature: Signature) -> str:
    return ", ".join(each.name + _unusual(each) for each in signature.outputs)


def _support(signature: Signature, backend: Description) -> Piece:
    having = _dtypes_on(signature, backend)
    lacking = [dtype for dtype in signature.dtypes if dtype not in having]
    if not having:
        return "-", "dim"
    text = " ".join(map(short_dtype, having))
    if len(lacking) < len(having):
        text = "not " + " ".join(map(short_dtype, lacking)) if lacking else "all"
    return text + _untuned(signature, backend), "" if lacking else "green"


def _untuned(signature: Signature, backend: Description) -> str:
    return " (untuned)" * (signature.name in backend.untuned)


def _dtypes_on(signature: Signature, backend: Description) -> list[str]:
    return [dtype for dtype in DTYPES if (signature.name, dtype) in backend.kernels]


def _suites_of(signature: Signature) -> list[str]:
    return [suite.name for suite in shipped_suites().values() if signature.name in suite.kernels]


def _some(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)


def reach_note(backend: str, reached: int, specified: int, built_in: bool) -> str:
    which = f"the suite {CORE}" + " and those that it registers" * (not built_in)
    more = "--suite NAME" + " or --kernel '*'" * built_in + " selects more"
    return f"{backend}: {reached} of {specified} kernels, {which}; {more}"


def show_kernels(screen: Screen, signatures: Sequence[Signature], backends: Mapping[str, Description]) -> None:
    rows: list[list[Piece]] = [["kernel", "specified dtypes", *backends]]
    for signature in signatures:
        dtypes = " ".join(short_dtype(dtype) for dtype in DTYPES if dtype in signature.dtypes)
        rows.append([signature.name, dtypes, *(_support(signature, backend) for backend in backends.values())])
    screen.table(rows)


def show_unspecified(screen: Screen, by_reason: Mapping[str, Sequence[str]]) -> None:
    if by_reason:
        screen.line()
        screen.line(f"{sum(map(len, by_reason.values()))} of Paddle's kernels have no specification.")
    for reason, names in by_reason.items():
        screen.block(textwrap.fill(f"{reason} ({len(names)}): {' '.join(names)}", _WIDTH, subsequent_indent="    "), 2)


def show_suites(
    screen: Screen, specified: Collection[str], shown: Collection[str], backends: Mapping[str, Description]
) -> None:
    """How much of each suite there is, then the bare names of the kernels that have not been `shown`."""
    suites = [*shipped_suites().values(), Suite(ALL, frozenset(specified))]
    registered = [({kernel for kernel, _ in each.kernels}, each.untuned) for each in backends.values()]
    rows: list[list[Piece]] = [["suite", "kernels", "specified", *backends]]
    for suite in suites:
        rows.append([suite.name, str(len(suite.kernels)), str(sum(name in specified for name in suite.kernels))])
        for kernels, untuned in registered:
            plain = len(suite.kernels & kernels & untuned)
            rows[-1].append(f"{len(suite.kernels & kernels)}" + f" ({plain} untuned)" * bool(plain))
    screen.line()
    screen.table(rows, right=(1, 2))
    left = set(specified).difference(shown)
    if left:
        screen.line()
        screen.line(f"The other {len(left)} kernels follow; --suite NAME tabulates them, and --kernel NAME shows one.")
    for suite in suites:
        if names := sorted(left & suite.kernels):
            left -= suite.kernels
            heading = "in no suite" if suite.name == ALL else suite.name
            screen.block(textwrap.fill(f"{heading}: {' '.join(names)}", _WIDTH, subsequent_indent="    "), 2)


def _tensor_facts(tensor: Input | Output) -> str:
    derived = tensor.dtype == DtypeRule.DERIVED and isinstance(tensor, Output)
    facts = ["a list of tensors" if tensor.listed else str(tensor.layout)]
    facts.append(f"dtype: {tensor.dtype}" + " (ctx.dtype gives it)" * derived)
    if isinstance(tensor, Input):
        if mix := tensor.mix:
            facts.append(f"may be {' or '.join(mix.dtypes)} in the {' or '.join(mix.within)} kernel")
        facts += ["may be None"] * tensor.optional
        facts += [] if tensor.strided is None else ["may have any strides" if tensor.strided else "always contiguous"]
    else:
        facts += [f"the gradient of {tensor.like}"] * bool(tensor.like)
        facts += [f"may take the memory of {tensor.updates}"] * bool(tensor.updates)
        facts += [f"a view of {tensor.views}"] * bool(tensor.views)
        facts += ["laid out by {} and {}".format(*tensor.laid_out)] if tensor.laid_out else []
    return "; ".join(facts)


def _attr_facts(attr: Attr) -> str:
    facts = [attr.kind.name.lower(), "required" if attr.required else f"default {_default(attr)}"]
    if attr.kind is Kind.STRING and attr.probes:
        facts.append(f"one of {', '.join(map(repr, attr.probes))}, and any other is refused")
    if attr.chooses:
        return "dtype; always the kernel's own"
    return "; ".join(facts + ["has no effect on the result"] * attr.inert)


def show_signature(screen: Screen, signature: Signature, backends: Mapping[str, Description]) -> None:
    parameters = ", ".join(["ctx", *signature.input_names, *signature.attrs])
    screen.line((f"def {signature.name}({parameters})", "bold"), f"  # returns {', '.join(signature.output_names)}")
    screen.block(inspect.cleandoc(signature.summary), 2)
    shapes = dict.fromkeys(
        ", ".join(f"{name} [{text.strip()}]" for name, text in form.shapes.items()) for form in signature.forms[:2]
    )
    facts = {
        **{f"input {each.name}": _tensor_facts(each) for each in signature.inputs},
        **{f"attribute {name}": _attr_facts(each) for name, each in signature.attrs.items()},
        **{f"output {each.name}": _tensor_facts(each) for each in signature.outputs},
        "shapes, e.g.": ";  ".join(shapes),
        "dtypes": " ".join(dtype for dtype in DTYPES if dtype in signature.dtypes),
        "suites": " ".join(_suites_of(signature)) or "none",
    }
    for label, backend in backends.items():
        unspecified = sorted(dtype for kernel, dtype in backend.unspecified if kernel == signature.name)
        also = f"; also {' '.join(unspecified)}, not specified and so not checked" * bool(unspecified)
        having = " ".join(_dtypes_on(signature, backend)) or "none"
        facts[f"on {label}"] = having + _untuned(signature, backend) + also
    width = max(map(len, facts))
    for name, fact in facts.items():
        screen.line((f"  {name:{width}}  ", "dim"), fact)


def show_backends(screen: Screen, backends: Mapping[str, Description], absent: Mapping[str, str]) -> None:
    """The kernels and dtypes that backends register in vain, and why each absent one is."""
    lines = []
    for label, backend in backends.items():
        if names := backend.unjudged:
            text = f"also registers {counted(len(names), 'kernel')} that cannot be judged: {' '.join(names)}"
            lines.append((label, textwrap.fill(text, _WIDTH - len(label), subsequent_indent="    ")))
        for dtype in sorted({dtype for _, dtype in backend.unspecified}):
            kernels = sorted(kernel for kernel, each in backend.unspecified if each == dtype)
            lines.append((label, f"{dtype} is registered but not specified, and so not checked, for {_some(kernels)}"))
    if lines or absent:
        screen.line()
    for name, text in (*lines, *absent.items()):
        screen.line((name, "bold"), f": {text}")


def show_backlog(screen: Screen, label: str, backlog: Backlog) -> None:
    screen.line((one_line(f"What to write next on {label}"), "bold"))
    rows: list[list[Piece]] = [["kernel", "dtype", "state", "models", "launches", "blocks", "why"]]
    for item in backlog.items:
        state = item.need.value, "red" if item.need is Need.FAILING else "yellow" if item.blocks else "dim"
        blocks = "all" if len(item.blocks) == len(backlog.models) > 1 else _some(item.blocks)
        counts = str(len(item.blocks)), f"{item.launches.total():,}"
        rows.append([item.kernel, item.dtype or "?", state, *counts, blocks, clipped(item.why, 90)])
    if backlog.items:
        screen.table(rows, right=(3, 4))
    else:
        screen.line("No kernel that these traces launch is missing or known to fail.")
    totals = [[name, *(f"{n:,}" for n in counts.values())] for name, counts in _models(backlog).items()]
    screen.line()
    screen.table([["model", "kernels", "blocking", "launches", "blocked"], *totals], right=(1, 2, 3, 4))


def _models(backlog: Backlog) -> dict[str, dict[str, int]]:
    """A kernel counts once for each dtype."""
    found = {}
    for model in backlog.models:
        blocking = [item for item in backlog.items if model.name in item.blocks]
        found[model.name] = {
            "kernels": len({(each.kernel, each.dtype) for each in model.calls}),
            "blocking": len(blocking),
            "launches": sum(each.launches for each in model.calls),
            "blocked": sum(item.launches[model.name] for item in blocking),
        }
    return found


def _plain_backlog(backlog: Backlog) -> dict[str, object]:
    items = [
        {"kernel": item.kernel, "dtype": item.dtype or None, "state": item.need, "why": item.why}
        | {"blocks": item.blocks, "launches": item.launches}
        for item in backlog.items
    ]
    unchecked = [{"kernel": kernel, "dtype": dtype} for kernel, dtype in backlog.unchecked]
    return {"ranked": items, "unchecked": unchecked, "models": _models(backlog)}


def to_json(
    signatures: Iterable[Signature],
    backends: Mapping[str, Description],
    backlogs: Mapping[str, Backlog],
    unspecified: Mapping[str, Sequence[str]],
) -> str:
    kernels = [
        {
            "name": each.name,
            "inputs": each.input_names,
            "attrs": list(each.attrs),
            "outputs": each.output_names,
            "dtypes": each.dtypes,
            "suites": _suites_of(each),
            "summary": inspect.cleandoc(each.summary),
            "backends": {label: _dtypes_on(each, backend) for label, backend in backends.items()},
            "untuned": [label for label, backend in backends.items() if each.name in backend.untuned],
        }
        for each in signatures
    ]
    rest: dict[str, object] = {"unjudged": {label: backend.unjudged for label, backend in backends.items()}}
    if unspecified:
        rest["unspecified"] = unspecified
    if backlogs:
        rest["next"] = {label: _plain_backlog(each) for label, each in backlogs.items()}
    return '{"kernels": [\n' + ",\n".join(map(json.dumps, kernels)) + f"\n],{json.dumps(rest, indent=1)[1:]}\n"
