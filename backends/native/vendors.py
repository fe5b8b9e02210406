"""Stand-ins for the headers of NVIDIA's libraries, which PHI includes everywhere and whose packages weigh 2 GB.

A stand-in declares just the names that a file and its headers mention. It is searched last, so a real one wins.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

#: What is written out: cuBLAS's products, and cuRAND's generator for device code.
WRITTEN = Path(__file__).with_name("include")


@dataclass(frozen=True)
class Vendor:
    #: The start of its names, and the name of its library.
    prefix: str
    title: str
    headers: tuple[str, ...]
    #: The type that its functions return.
    status: str
    macros: Mapping[str, object]
    #: Constants whose values matter.
    values: Mapping[str, int] = field(default_factory=dict)
    #: The header in WRITTEN that has its structures and the functions that need true prototypes.
    rest: str = ""

    @property
    def package(self) -> str:
        return "nvidia-cudnn-cu13" if self.prefix == "cudnn" else f"nvidia-{self.prefix}"


_COMPUTE = "16F 16F_PEDANTIC _ _ 32F 32F_PEDANTIC 64F 64F_PEDANTIC 32I 32I_PEDANTIC 32F_FAST_16F 32F_FAST_16BF _"
_CUBLAS = {f"CUBLAS_OP_{name}": at for at, name in enumerate("NTC")} | {"CUBLAS_COMPUTE_32F_FAST_TF32": 77}
_CUBLAS |= {f"CUBLAS_COMPUTE_{name}": at for at, name in enumerate(_COMPUTE.split(), 64) if name != "_"}

VENDORS = (
    Vendor(
        "cublas",
        "cuBLAS",
        ("cublas_v2.h", "cublas_api.h", "cublasXt.h", "cublasLt.h"),
        "cublasStatus_t",
        {"CUBLAS_VERSION": 130000, "CUBLAS_VER_MAJOR": 13},
        _CUBLAS,
        "cublas.h",
    ),
    Vendor(
        "cudnn",
        "cuDNN",
        ("cudnn.h",),
        "cudnnStatus_t",
        {"CUDNN_VERSION": 91300, "CUDNN_MAJOR": 9, "CUDNN_DIM_MAX": 8, "CUDNN_BN_MIN_EPSILON": 0.0},
    ),
    Vendor("curand", "cuRAND", ("curand.h",), "curandStatus_t", {}),
    Vendor("cusparse", "cuSPARSE", ("cusparse.h",), "cusparseStatus_t", {"CUSPARSE_VERSION": 12600}),
    Vendor("cusolver", "cuSOLVER", ("cusolverDn.h",), "cusolverStatus_t", {"CUSOLVER_VERSION": 12000}),
    Vendor("cufft", "cuFFT", ("cufft.h", "cufftXt.h"), "cufftResult", {}),
)

_REMARKS = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|#\s*include[^\n]*', re.DOTALL)
_NAME = re.compile(r"\b(?:cu[a-z]{3,6}[A-Z]|CU[A-Z]{3,7}_|(?:gesvdj|syevj)Info)\w*")
# A name that follows `define` or a type is being declared.
_DECLARED = re.compile(r"\b(?!return\b|case\b|else\b|const\b|typedef\b)(\w+)[ \t]+[*&]?((?:cu|CU)\w+)\s*([(=;\[]|\s)")
_ALIAS = re.compile(r"using (cu\w+) =\s*(struct \w+ ?\*);")
_POINTER = re.compile(r"(Handle|Desc(r|riptor)?|Plan|MatrixLayout|Generator|Preference|Info|Params|Pack)(_t)?$")
_TYPE = re.compile(r"_t$|^cufft(Handle|Type|Result)$")


def stand_ins(sources: Iterable[str]) -> dict[str, str]:
    """The text of each header, by its name, for a file that consists of these texts."""
    text = _REMARKS.sub(" ", "\n".join(each for each in sources if _NAME.search(each)))
    # Whatever follows `define` is a macro. After any other word, only what looks like a declaration is one.
    own = {name for word, name, then in _DECLARED.findall(text) if word in ("define", "struct") or then.strip()}
    names, aliases = set(_NAME.findall(text)) - own, dict(_ALIAS.findall(text))
    headers = {}
    for vendor in VENDORS:
        first, *others = vendor.headers
        headers[first] = _header(vendor, names, aliases)
        headers |= dict.fromkeys(others, f"#include <{first}>\n")
    return headers


def _header(vendor: Vendor, names: set[str], aliases: Mapping[str, str]) -> str:
    prefix, status = vendor.prefix, vendor.status
    written = "".join(path.read_text("utf-8") for path in WRITTEN.glob(f"{prefix}*.h"))
    # What the written headers declare, they name just before a bracket, a brace, `=` or the macro's text.
    names = names - set(re.findall(r"(?m)(?:define |struct |using |[ (])(cu\w+)(?=\(| [{=]| cu\w+$)", written))
    # cuBLAS's header makes each old name stand for its second version.
    renamed = sorted(name.removesuffix("_v2") for name in names if prefix == "cublas" and name.endswith("_v2"))
    renamed = [name for name in renamed if name.startswith(prefix)]
    starts = (prefix, "gesvdj", "syevj") if prefix == "cusolver" else prefix
    mine = sorted(name for name in names.difference(renamed) | {status} if name.lower().startswith(starts))
    constants = {name: at for at, name in enumerate(mine, 1000) if name.isupper() and name not in vendor.macros}
    constants |= {name: 0 for name in constants if name.endswith("_SUCCESS")} | {**vendor.values}
    lines = ["#pragma once", "#pragma GCC system_header", "#include <cuComplex.h>", "#include <cuda_runtime.h>"]
    lines += [f"#define {name} {value}" for name, value in vendor.macros.items()]
    lines += [f"#define {name} {name}_v2" for name in renamed]
    # One enumeration serves for all of the library's, so that any constant fits any parameter.
    lines += [f"enum {status} : int {{", *(f"  {name} = {value}," for name, value in constants.items()), "};"]
    lines += [f"using {name} = {meant};" for name, meant in aliases.items() if name.startswith(prefix)]
    for name in (name for name in mine if name != status and name not in aliases and not name.isupper()):
        if name in (f"{prefix}Handle_t", "cublasLtHandle_t"):
            lines.append(f"using {name} = struct {name.removesuffix('Handle_t')}Context*;")
        elif _TYPE.search(name):
            lines.append(f"using {name} = {f'struct {name}_*' if _POINTER.search(name) else status};")
        else:
            returned = "const char*" if name.endswith("String") else "size_t" if "Version" in name else status
            lines.append(f'extern "C" {returned} {name}(...);')
    return "\n".join([*lines, *[f'#include "{WRITTEN / vendor.rest}"'] * bool(vendor.rest), ""])


def vendor_of(name: str) -> Vendor | None:
    """The library that a function is of."""
    return next((each for each in VENDORS if name.startswith(each.prefix)), None)
