"""Builds CUDA files of PHI's against the CPU wheel. What they call and do not define runs as its CPU twin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..native.linking import exports, lacking, lacking_functions, libraries_for, linked, stub, symbols_of
from ..native.nvcc import Unit, after, compiled
from ..native.runtime import Gpu
from ..scouting.emulated import watch_device
from .toolchain import checkouts, kernel_flags, kernel_libraries, paddle_folder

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
_ALLOCATORS = re.compile(r"phi::Empty(Like)?(Kernel)?$|paddle::(experimental::empty(_like)?|Tensor::mutable_data)$")
# These choose a kernel by the place of their tensors.
_PLACED = re.compile(
    r"phi::funcs::set_constant|paddle::(experimental::[a-z]\w*|Tensor::(mutable_data|cast|operator[^=]+))"
)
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
    flags = [*_FLAGS, *kernel_flags(paths), *map(after, checkouts(paths))]
    own = [compiled(Unit(path, flags, device.architecture)) for path in paths]
    context = compiled(Unit(_HERE / "gpu_context.cc", [*_FLAGS, *kernel_flags([])], device.architecture, False))
    watch_device(each.path for each in own)
    undefined, libraries = symbols_of([*own, context]).undefined, libraries_for(own, device)
    stubs = [stub("DECLINED", name, lacking(name, device)) for name in lacking_functions(undefined, libraries)]
    phis, twins, blank = _phis_stubs(undefined)
    lines = [f'#include "{_HERE / "twins.h"}"', *stubs, *phis]
    library = linked([*own, context], libraries, lines, ["-Wl,--wrap=dlsym", *kernel_libraries(paths)])
    # A twin computes in the device's memory.
    device.managed |= not device.simulated and any(each.startswith("TWIN") for each in phis)
    hollow = [each.unit.source for each in own if each.unit.source.suffix == ".cu" and not each.has_kernels]
    return Build(library, sorted(twins), sorted(blank), hollow)


def _phis_stubs(undefined: Mapping[str, str]) -> tuple[list[str], set[str], set[str]]:
    """The lines, the names of the twins that compute, and those of the flags that are missing."""
    wheel, lines, twins, flags = [paddle_folder() / "base/libpaddle.so"], [], set(), set()
    for symbol, declaration in undefined.items():
        name, twin = _name(declaration), re.sub("|".join(_TWINS), lambda part: _TWINS[part[0]], symbol)
        reads, writes = bool(_READERS.search(declaration)), bool(_WRITERS.search(declaration))
        if twin == symbol and not (reads or writes or _PLACED.fullmatch(name)):
            if exports(wheel, symbol) or not _PADDLES.search(declaration):
                continue
            twin = ""
        if "(" not in declaration:
            lines.append(stub("BLANK", symbol))
            flags.update(re.findall(r"FLAGS_\w+", name))
        elif twin and not name.startswith("phi::GPUContext::") and exports(wheel, twin):
            computes = not (reads or writes or _ALLOCATORS.match(name))
            lines.append(stub("TWIN", symbol, twin, name, writes or computes, computes, _place_at(declaration)))
            twins.update(() if reads or writes or (twin == symbol and not computes) else [name])
        else:
            words = f"it calls {_name(declaration, typed=True)}, which is not defined and has no CPU twin"
            lines.append(stub("DECLINED", symbol, f"{words}; add the file that defines it, as in a.cu+b.cu"))
    return lines, twins, flags


def _place_at(declaration: str) -> int:
    """Which register holds the Place that a function of Paddle's API takes, or -1. The first is its result's."""
    if not declaration.startswith("paddle::experimental::"):
        return -1
    parameters = re.sub(r"<[^()]*?>+", "", declaration.partition("(")[2]).split(", ")
    whole = [each for each in parameters if each not in ("float", "double")]
    return next((at for at, each in enumerate(whole[:5], 1) if each.startswith("phi::Place")), -1)


def _name(declaration: str, typed: bool = False) -> str:
    """A function's name without its types, or `typed` with the first of them."""
    dtype, name = re.search(r"<(?:phi::GPUContext, )?([\w: ]+)", declaration), declaration
    while (shorter := _PART.sub("", name)) != name:
        name = shorter
    name = name.removesuffix(" const").split()[-1].removesuffix("::operator")
    return f"{name}<{dtype[1]}>" if typed and dtype and dtype[1] != "phi::GPUContext" else name
