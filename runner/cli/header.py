"""The start of a specification, from a kernel's declaration in one of PHI's headers."""

import keyword
import re
from dataclasses import dataclass
from pathlib import Path

from ...backends.errors import UsageError, unknown
from ...conformance.numerics.limits import read_limited
from ...conformance.spec.signature import RESERVED
from .placeholders import Formula, Placeholder

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DECLARATION = re.compile(r"\bvoid\s+(\w+?)(?:Kernel)?\s*\(([^;{]*?)\)\s*[;{]")
_NOISE = re.compile(r"^\s*const\b|\bUNUSED\b|\w+::|&")
#: The annotation of an input, and its shape in the first form.
_INPUTS = {
    "DenseTensor": ("", "n"),
    "optional<DenseTensor>": (": Value | None", "n"),
    "vector<constDenseTensor*>": (": list[Value]", "n"),
    "optional<vector<constDenseTensor*>>": (": list[Value] | None", "n"),
    "SparseCooTensor": (": Coo", "m n"),
    "SparseCsrTensor": (": Csr", "m n"),
}
ATTRS = {
    **dict.fromkeys(("int", "int32_t", "int64_t", "size_t"), "int = 0"),
    **dict.fromkeys(("IntArray", "vector<int>", "vector<int64_t>"), "Ints = ()"),
    **dict.fromkeys(("vector<float>", "vector<double>", "vector<Scalar>"), "Scalars = ()"),
    **{"bool": "bool = False", "float": "float = 1.0", "double": "Double = 1.0", "Scalar": "Scalar = 1.0"},
    **{"string": 'str = ""', "DataLayout": 'str = "NCHW"', "DataType": "Dtype = None"},
    "vector<string>": "Strings = ()",
}
_OUTPUTS = {"DenseTensor*": "", "vector<DenseTensor*>": "[]"}


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str


def parameters_of(path: Path, kernel: str) -> list[Parameter]:
    text = _COMMENT.sub(" ", read_limited(path).decode("utf-8-sig", "replace"))
    declared = {
        re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", function).lower(): listed.split(",")
        for function, listed in reversed(_DECLARATION.findall(text))
        if "Context" in listed.partition(",")[0]
    }
    named = [name for name in declared if name.replace("_", "") == kernel.replace("_", "").lower()]
    if not named and len(declared) != 1:
        raise UsageError(f"{path}: {unknown('kernel', kernel, sorted(declared))}")
    found = []
    for each in declared[(named or list(declared))[0]][1:]:
        if not (
            parts := re.fullmatch(r"\s*(.*?[\s*>])\s*(\w+)\s*", _NOISE.sub(" ", each.partition("=")[0]), re.DOTALL)
        ):
            raise UsageError(f"{path}: the parameter `{each.strip()}` has no name")
        taken = keyword.iskeyword(parts[2]) or parts[2] in (*RESERVED, "zeros", "np")
        found.append(Parameter("".join(parts[1].split()), parts[2] + "_" * taken))
    return found


def from_header(path: Path, kernel: str) -> Placeholder:
    """A header has no shapes, defaults or formula, so every output starts as a zero."""
    parameters = parameters_of(path, kernel)
    for each in (each for each in parameters if each.type not in _INPUTS | ATTRS | _OUTPUTS):
        raise UsageError(f"{path}: {each.name} is of type {each.type}, which a starter cannot have")
    inputs, attrs, outputs = (
        [each for each in parameters if each.type in table] for table in (_INPUTS, ATTRS, _OUTPUTS)
    )
    if not outputs:
        raise UsageError(f"{path}: {kernel} has no dense output")

    def for_outputs(single: str) -> str:
        return ", ".join(f"[{single}]" if _OUTPUTS[each.type] else single for each in outputs)

    typed = [each.name + _INPUTS[each.type][0] for each in inputs] + [f"{a.name}: {ATTRS[a.type]}" for a in attrs]
    shapes = ", ".join(f'"{each.name}{"[0]" * ("vector" in each.type)}": "{_INPUTS[each.type][1]}"' for each in inputs)
    rule = f"lambda {', '.join(each.name for each in inputs)}: [{for_outputs('()')}]"
    names = " ".join(each.name + _OUTPUTS[each.type] for each in outputs)
    used = {"Family", "Form", "kernel", "zeros", *re.findall(r"\b[A-Z][a-z]+\b", " ".join(typed))} - {"None", "False"}
    summary = "Every output is 0. A header has no shapes and no defaults, so mend those too."
    reference, numpy = (f"return {for_outputs(zero)}" for zero in ("zeros(())", "np.zeros((), ctx.kernel_dtype)"))
    return Placeholder(
        ", ".join(["REAL", *sorted(used)]),
        f'Family({rule}, Form({{{shapes}}})), REAL, "{names}"',
        Formula(", ".join(typed), summary, reference, numpy, "name: generated"),
    )
