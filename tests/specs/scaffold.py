"""Prints the start of each kernel's specification and NumPy function: python tests/specs/scaffold.py KERNEL...

Types and dtypes come from PHI's registry, and the names of the arguments from the installed Paddle's headers.
"""

import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import paddle

from phi_run.backends.errors import UsageError
from phi_run.backends.paddle.registry import registered_dtypes
from phi_run.backends.phi.registry import stock_table
from phi_run.runner.cli.header import ATTRS, parameters_of

HEADERS = Path(paddle.__file__).parent / "include/paddle/phi/kernels"


@cache
def headers():
    """Those that declare each kernel, by its name without underscores."""
    found = {}
    for path in sorted(HEADERS.rglob("*.h"), key=lambda path: len(path.parts)):
        for function in re.findall(r"\bvoid\s+(\w+?)(?:Kernel)?\s*\(\s*const \w*Context", path.read_text()):
            found.setdefault(function.lower().replace("_", ""), []).append(path)
    return found


def names_of(kernel, count):
    """Numbered ones, where no header declares the kernel."""
    for path in headers().get(kernel.replace("_", ""), ()):
        with suppress(UsageError):
            if len(found := parameters_of(path, kernel)) == count:
                return [each.name for each in found]
    return [f"argument{at}" for at in range(count)]


def tensor_type(registered):
    plain = "Coo" if "Coo" in registered else "Csr" if "Csr" in registered else "Value"
    return (f"list[{plain}]" if "vector" in registered else plain) + " | None" * ("optional" in registered)


def scaffold(kernel):
    if not (found := stock_table().find(kernel, ["CPU"]) or stock_table().find(kernel, ["CPU"], strided=True)):
        return f"# The installed Paddle has no plain CPU kernel {kernel}.\n"
    first = next(iter(found.values()))
    names = iter(names_of(kernel, len(first.inputs + first.attrs + first.outputs)))
    typed = {next(names): tensor_type(each) for each in first.inputs}
    typed |= {next(names): ATTRS.get(each, each).partition(" = ")[0] for each in first.attrs}
    outputs = " ".join(next(names) + "[]" * ("vector" in each) for each in first.outputs)
    dtypes = tuple(registered_dtypes([kernel], "cpu")[kernel])
    forward = kernel.removesuffix("_grad")
    head = f"kernel(FAMILY, {dtypes}, {outputs!r})"
    head = head if forward == kernel else f"gradient({forward}, {outputs!r}, dtypes={dtypes})"
    parameters = ", ".join(f"{name}: {each}" for name, each in typed.items())
    return f"@{head}\ndef {kernel}({parameters}): ...\n\n\ndef {kernel}({', '.join(typed)}): ...\n\n"


if __name__ == "__main__":
    print(*map(scaffold, sys.argv[1:]), sep="\n")
