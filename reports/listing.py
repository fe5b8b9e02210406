"""Kernels, their signatures and which backends have them, in the terminal."""

from collections.abc import Mapping, Sequence

from ..backends.dtypes import DTYPES
from ..backends.tensors import Layout
from ..conformance.execute.loading import Description
from ..conformance.spec.signature import Signature
from .screen import Piece, Screen
from .verdicts import short_dtype


def inputs_text(signature: Signature) -> str:
    return ", ".join(
        each.name + "?" * each.optional + f" ({each.layout})" * (each.layout is not Layout.DENSE)
        for each in signature.inputs
    )


def attrs_text(signature: Signature) -> str:
    return ", ".join(name if default is None else f"{name}={default}" for name, default in signature.defaults.items())


def outputs_text(signature: Signature) -> str:
    return ", ".join(each.name + f" ({each.layout})" * (each.layout is not Layout.DENSE) for each in signature.outputs)


def _support(signature: Signature, backend: Description) -> Piece:
    lacking = [dtype for dtype in signature.dtypes if (signature.name, dtype) not in backend.kernels]
    having = [dtype for dtype in DTYPES if (signature.name, dtype) in backend.kernels]
    if not having or not lacking:
        return ("all", "green") if having else ("-", "dim")
    if len(lacking) < len(having):
        return "not " + " ".join(map(short_dtype, lacking))
    return " ".join(map(short_dtype, having))


def show_kernels(screen: Screen, signatures: Sequence[Signature], backends: Mapping[str, Description]) -> None:
    rows: list[list[Piece]] = [["kernel", "specified dtypes", *backends]]
    for signature in signatures:
        dtypes = " ".join(short_dtype(dtype) for dtype in DTYPES if dtype in signature.dtypes)
        rows.append([signature.name, dtypes, *(_support(signature, backend) for backend in backends.values())])
    screen.table(rows)


def show_signature(screen: Screen, signature: Signature, backends: Mapping[str, Description]) -> None:
    parameters = ", ".join(["ctx", *signature.input_names, *signature.attrs])
    screen.line((f"def {signature.name}({parameters})", "bold"), f"  # returns {', '.join(signature.output_names)}")
    screen.block(signature.summary, 2)
    shapes = dict.fromkeys(
        ", ".join(f"{name} [{text.strip()}]" for name, text in form.shapes.items()) for form in signature.forms[:2]
    )
    facts = {
        "inputs": inputs_text(signature),
        "attributes": attrs_text(signature) or "none",
        "outputs": outputs_text(signature),
        "shapes, e.g.": ";  ".join(shapes),
        "dtypes": " ".join(dtype for dtype in DTYPES if dtype in signature.dtypes),
    }
    for label, backend in backends.items():
        facts[f"on {label}"] = (
            " ".join(dtype for dtype in DTYPES if (signature.name, dtype) in backend.kernels) or "none"
        )
    width = max(map(len, facts))
    for name, fact in facts.items():
        screen.line((f"  {name:{width}}  ", "dim"), fact)


def show_absent(screen: Screen, reasons: Mapping[str, str]) -> None:
    if reasons:
        screen.line()
    for name, reason in reasons.items():
        screen.line((name, "bold"), f": {reason}")
