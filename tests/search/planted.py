"""Backends in Python, C++ and CUDA, each of whose kernels is wrong behind two random conditions.

As a script, it reports how many of them `check` catches, with the search and without: `make planted`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random

#: In NumPy, and in C of the element v.
POINTWISE = {
    "abs": ("np.abs(x)", "fabsf(v)"),
    "square": ("x * x", "v * v"),
    "relu": ("np.maximum(x, 0)", "v < 0 ? 0 : v"),
    "floor": ("np.floor(x)", "floorf(v)"),
    "ceil": ("np.ceil(x)", "ceilf(v)"),
    "trunc": ("np.trunc(x)", "truncf(v)"),
    "sqrt": ("np.sqrt(x)", "sqrtf(v)"),
    "reciprocal": ("1 / x", "1 / v"),
    **{name: (f"np.{name}(x.astype('f8'))", f"{name}((double)v)") for name in ("exp", "tanh", "sinh", "cosh", "log1p")},
}
KERNELS = [*POINTWISE, "mv", "scale"]
SCALARS = {"scale": ", scale, bias, bias_after_scale"}


@dataclass(frozen=True)
class Fault:
    conditions: tuple[str, str]
    #: "and", "flags" for two that are computed first, or "&".
    joint: str

    def lines(self, python):
        a, b = self.conditions
        if self.joint == "flags":
            return (
                [f"one = {a}", f"two = {b}", "if one and two:"]
                if python
                else [f"bool one = {a}, two = {b};", "if (one && two)"]
            )
        joined = f"({a}) & ({b})" if self.joint == "&" else f"{a} {'and' if python else '&&'} {b}"
        return [f"if {joined}:" if python else f"if ({joined})"]


def fault_of(kernel, chance):
    one, other = chance.sample(["rows", "cols"], 2)
    size, small = round(3 * (100_000 / 3) ** chance.random()), chance.randint(3, 24)
    size = chance.choice([size, chance.randint(3, 100_000)])
    first = [
        f"> {size}",
        f"== {size}",
        f"% {size} == 0",
        f"% {size} == {chance.randrange(size)}",
        f"/ 8 == {size // 8}",
    ]
    second = [f"{other} > {small}", f"{other} == {small}", f"{other} % {small} == {chance.randrange(small)}"]
    second += ["rank == 3"] * (kernel != "mv") + ["bias_after_scale == 0", "bias == 0.375"] * 2 * (kernel == "scale")
    conditions = [f"{one} {chance.choice(first)}", chance.choice(second)]
    chance.shuffle(conditions)
    return Fault(tuple(conditions), chance.choice(["and", "and", "flags", "&"]))


def python(faults):
    text = ["import numpy as np", "from phi_run.backends import Backend", 'backend = Backend("mine")']
    values = {name: each[0] for name, each in POINTWISE.items()} | {"mv": "np.sum(x * vec, axis=1)"}
    values["scale"] = (
        "x * np.float32(scale) + np.float32(bias) if bias_after_scale else (x + np.float32(bias)) * np.float32(scale)"
    )
    for name, fault in faults.items():
        body = ["with np.errstate(all='ignore'):", f"    value = {values[name]}"]
        body += ["    out = ctx.empty(np.shape(value), x.dtype)", "    out[...] = value", "if x.size:"]
        guarded = ["rank, cols = x.ndim, x.shape[-1] if x.shape else 1", "rows = x.size // cols"]
        guarded += [each.replace(" / ", " // ") for each in fault.lines(True)] + ["    out.flat[-1] = -12345"]
        body += [f"    {line}" for line in guarded]
        parameters = ", vec" if name == "mv" else SCALARS.get(name, "")
        text += [f'@backend.kernel("{name}", dtypes=["float32"])', f"def {name}_(ctx, x{parameters}):"]
        text += [f"    {line}" for line in (*body, "return out")]
    return {"mine.py": "\n".join([*text, ""])}


def _element(name):
    if name == "mv":
        return (
            "double sum = 0; for (long j = 0; j < cols; ++j) sum += (double)x[at * cols + j] * vec[j]; out[at] = sum;"
        )
    value = "bias_after_scale ? v * scale + bias : (v + bias) * scale" if name == "scale" else POINTWISE[name][1]
    return f"const float v = x[at]; out[at] = {value};"


def cpp(faults):
    text = [
        "#include <cmath>",
        '#include "paddle/phi/backends/cpu/cpu_context.h"',
        '#include "paddle/phi/core/kernel_registry.h"',
    ]
    more = {
        "mv": "const phi::DenseTensor& given, ",
        "scale": "const phi::Scalar& a, const phi::Scalar& b, bool bias_after_scale, ",
    }
    reads = {
        "mv": "const T* vec = given.data<T>();",
        "scale": "const float scale = a.to<float>(), bias = b.to<float>();",
    }
    for name, fault in faults.items():
        text += [
            "template <typename T, typename Context>",
            f"void {name}_(const Context& ctx, const phi::DenseTensor& input,",
            f"    {more.get(name, '')}phi::DenseTensor* result) {{",
            "  const T* x = input.data<T>();",
            "  T* out = ctx.template Alloc<T>(result);",
            "  const long rank = input.dims().size(), cols = rank ? input.dims()[rank - 1] : 1;",
            "  const long count = result->numel();",
            f"  {reads.get(name, '')}",
            f"  for (long at = 0; at < count; ++at) {{ {_element(name)} }}",
            "  if (!input.numel()) return;",
            "  const long rows = input.numel() / cols;",
            *(f"  {line}" for line in fault.lines(False)),
            "    out[count - 1] = -12345;",
            "}",
            f"PD_REGISTER_KERNEL({name}, CPU, ALL_LAYOUT, {name}_, float) {{}}",
        ]
    return {"mine.cc": "\n".join([*text, ""])}


def cuda(faults):
    """Every other fault is in the device's code, and the rest in the launcher."""
    glue = ["from phi_run.backends import Backend", "from phi_run.backends.cuda import CudaLibrary"]
    glue += ['library = CudaLibrary("mine.cu", emulated=True)', 'backend = Backend("mine", device=library.device)']
    text = ["__global__ void spoil(float* out) { *out = -12345; }"]
    for turn, (name, fault) in enumerate(faults.items()):
        more = {"mv": ", const float* vec", "scale": ", float scale, float bias, bool bias_after_scale"}.get(name, "")
        passed = ", vec" if name == "mv" else SCALARS.get(name, "")
        parameters = f"const float* x, float* out, long count, long rank, long rows, long cols{more}"
        guard = [f"  {line}" for line in fault.lines(False)]
        text += [
            f"__global__ void {name}_kernel({parameters}) {{",
            "  const long at = blockIdx.x * 128L + threadIdx.x;",
            "  if (at >= count) return;",
            f"  {_element(name)}",
            *(["  if (at < count - 1 || !cols) return;", *guard, "    out[at] = -12345;"] if turn % 2 else []),
            "}",
            f'extern "C" void {name}_({parameters}) {{',
            "  if (!count) return;",
            f"  {name}_kernel<<<(count + 127) / 128, 128>>>(x, out, count, rank, rows, cols{passed});",
            *([] if turn % 2 else ["  if (!cols) return;", *guard, "    spoil<<<1, 1>>>(out + count - 1);"]),
            "}",
        ]
        glue += [
            f'@backend.kernel("{name}", dtypes=["float32"])',
            f"def {name}_(ctx, x{passed}):",
            "    out, cols = ctx.empty(ctx.shape('out'), x.dtype), x.shape[-1] if x.shape else 1",
            f"    library.{name}_(x, out, out.size, x.ndim, x.size // (cols or 1), cols{passed})",
            "    return out",
        ]
    return {"mine.py": "\n".join([*glue, ""]), "mine.cu": "\n".join([*text, ""])}


def plant(language, seed, folder, kernels=KERNELS):
    """Gives the backend's file, and each kernel's fault."""
    faults = {name: fault_of(name, Random(f"{seed} {language.__name__} {name}")) for name in kernels}
    for name, text in (files := language(faults)).items():
        (folder / name).write_text(text)
    return next(iter(files)), faults


def caught(rows):
    return {row["kernel"] for row in rows if row["verdict"] == "fail" and "got -12345" in row["message"]}


def timed(command, folder):
    """In CPU seconds of all its processes, which a busy machine changes little."""
    start = sum(os.times()[2:4])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return sum(os.times()[2:4]) - start, done


def main(seed="0", *names):
    for language in [globals()[name] for name in names] or (python, cpp, cuda):
        with tempfile.TemporaryDirectory() as folder:
            backend, faults = plant(language, seed, Path(folder))
            command = [Path(sys.executable).with_name("phi-run"), "check", "--backend", backend, "--json", "rows.json"]
            command += ["--kernel", ",".join(faults), "--dtype", "float32"]
            # So that neither time has a compilation in it.
            subprocess.run([*command, "--case", "shape-3*", "--lcov", "warm"], cwd=folder, capture_output=True)
            for flags in (["--no-search"], []):
                seconds, done = timed([*command, *flags], folder)
                found = caught(json.loads(Path(folder, "rows.json").read_text())["results"])
                print(f"{language.__name__} {' '.join(flags)}: {len(found)} of {len(faults)} in {seconds:.1f} s")
            print(*(f"  missed: {name} {each}\n" for name, each in faults.items() if name not in found), sep="", end="")
            print(
                *(f"  {line}\n" for line in done.stdout.splitlines() if "lines ran" in line or "warning" in line),
                sep="",
                end="",
            )
            # Each kernel that fails costs new workers and a diagnosis, which are no part of the search.
            for path in Path(folder).glob("mine.*"):
                path.write_text(re.sub(r"(\S+\[[^]]+]|\*out) = -12345", r"\1 = \1", path.read_text()))
            subprocess.run([*command, "--case", "shape-3*", "--lcov", "warm"], cwd=folder, capture_output=True)
            times = (timed([*command, *flags], folder)[0] for flags in (["--no-search"], []))
            print("  with the same conditions and no fault: {:.1f} s and {:.1f} s".format(*times), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
