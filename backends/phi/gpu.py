"""Builds CUDA files of PHI's against the CPU wheel. What they call and do not define runs as its CPU twin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..native.linking import exports, lacking, lacking_functions, libraries_for, linked, stub, symbols_of
from ..native.nvcc import Unit, compiled
from ..native.runtime import Gpu
from .toolchain import kernel_flags, kernel_libraries, paddle_folder

_HERE = Path(__file__).parent
_FLAGS = (
    *("-DPADDLE_WITH_CUDA", "-DEIGEN_USE_GPU", "-DSetKernelArgsDef=SetGpuKernelArgsDef"),
    *("-Xcompiler", "-fvisibility=hidden", "-include", str(_HERE / "cuda13.h")),
)
#: In the linker's names.
_TWINS = {"10GPUContext": "10CPUContext", "9GpuDevice": "13DefaultDevice"}
# The wheel has these, but refuses a tensor that is on a GPU. They only move a few numbers to or from the host.
_READERS = re.compile(r"phi::(TensorToVector|GetVectorFromTensor|GetValue)<|(IntArray|Scalar)Base\(.*DenseTensor")
_WRITERS = re.compile(r"phi::TensorFrom(Vector|Array)<")
_ALLOCATORS = re.compile(r"phi::Empty(Like)?(Kernel)?$")
_PADDLES = re.compile(r"\b(phi|paddle|paddle_flags|common)::")
_PART = re.compile(r"<[^<>]*>|\([^()]*\)")


@dataclass(frozen=True)
class Build:
    library: Path
    #: The functions of PHI's that run on the host.
    twins: Sequence[str]
    #: Paddle's flags that the wheel lacks.
    flags: Sequence[str]
    #: The CUDA files that define no __global__ function.
    hollow: Sequence[Path]

    def notes(self) -> Iterator[str]:
        for path in self.hollow:
            yield f"{path.name} has no device code of its own"
        if self.twins:
            yield f"these are called but not defined, so their CPU twins run in their place: {', '.join(self.twins)}"
        if self.flags:
            yield f"this Paddle lacks {', '.join(self.flags)}, so 0 is taken for each"


def build(paths: Sequence[Path], device: Gpu) -> Build:
    flags = [*_FLAGS, *kernel_flags()]
    *own, context = (compiled(Unit(path, flags, device.architecture)) for path in (*paths, _HERE / "gpu_context.cc"))
    undefined, libraries = symbols_of([*own, context]).undefined, libraries_for(own, device)
    stubs = [stub("DECLINED", name, lacking(name, device)) for name in lacking_functions(undefined, libraries)]
    phis, twins, blank = _phis_stubs(undefined)
    lines = [f'#include "{_HERE / "twins.h"}"', *stubs, *phis]
    library = linked([*own, context], libraries, lines, ["-Wl,--wrap=dlsym", *kernel_libraries()])
    # A twin computes in the device's memory.
    device.managed |= not device.simulated and any(each.startswith("TWIN") for each in phis)
    hollow = [each.unit.source for each in own if each.unit.source.suffix == ".cu" and not each.has_kernels]
    return Build(library, sorted(twins), sorted(blank), hollow)


def _phis_stubs(undefined: Mapping[str, str]) -> tuple[list[str], set[str], set[str]]:
    """The lines, the names of the twins that compute, and those of the flags that are missing."""
    wheel, lines, twins, flags = [paddle_folder() / "libs/libphi_core.so"], [], set(), set()
    for symbol, declaration in undefined.items():
        name, twin = _name(declaration), re.sub("|".join(_TWINS), lambda part: _TWINS[part[0]], symbol)
        reads, writes = bool(_READERS.search(declaration)), bool(_WRITERS.search(declaration))
        if twin == symbol and not (reads or writes or name == "phi::funcs::set_constant"):
            if exports(wheel, symbol) or not _PADDLES.search(declaration):
                continue
            twin = ""
        if "(" not in declaration:
            lines.append(stub("BLANK", symbol))
            flags.update(re.findall(r"FLAGS_\w+", name))
        elif twin and not name.startswith("phi::GPUContext::") and exports(wheel, twin):
            computes = not (reads or writes or _ALLOCATORS.match(name))
            lines.append(stub("TWIN", symbol, twin, name, writes or computes, computes))
            twins.update(() if reads or writes else [name])
        else:
            words = f"it calls {_name(declaration, typed=True)}, which is not defined and has no CPU twin"
            lines.append(stub("DECLINED", symbol, f"{words}; add the file that defines it, as in a.cu+b.cu"))
    return lines, twins, flags


def _name(declaration: str, typed: bool = False) -> str:
    """A function's name without its types, or `typed` with the first of them."""
    dtype, name = re.search(r"<(?:phi::GPUContext, )?([\w: ]+)", declaration), declaration
    while (shorter := _PART.sub("", name)) != name:
        name = shorter
    name = name.removesuffix(" const").split()[-1].removesuffix("::operator")
    return f"{name}<{dtype[1]}>" if typed and dtype and dtype[1] != "phi::GPUContext" else name
