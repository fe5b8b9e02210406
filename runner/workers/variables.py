"""The environment variables that may have chosen a backend's kernels, which a reproducing command must set."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ...backends.names import compiled_file, is_file
from ...backends.protocol import Backend
from .process import THREAD_VARIABLES
from .sources import STAGES

# What loaders, compilers, frameworks and device runtimes read.
_CHOOSING = re.compile(
    r"(FLAGS|CUSTOM_DEVICE|PADDLE|PHI|TORCH|PYTORCH|ATEN|NUMBA|NPY|TRITON|CUDA|CUBLAS|CUDNN|HIP|ROCR|HSA|ASCEND|XPU|MLU"
    r"|ONEDNN|DNNL|MKL|OPENBLAS|OMP|KMP|LD|DYLD)_\w+"
    r"|\w+_VISIBLE_DEVICES|NVIDIA_TF32_OVERRIDE|PYTHONPATH|CC|CXX|NVCC\w*|(C|CXX|CPP|LD)FLAGS|CPATH|LIBRARY_PATH"
)
# A new shell sets these for itself, and workers get their threads from --threads.
_NOT_NEEDED = {"HOME", "PATH", "PWD", "SHELL", "USER", "LANG", "TERM", "TMPDIR", "CI", "_", *THREAD_VARIABLES}
# threadpoolctl sets this when it is imported, as it is under --jobs 0.
_NOT_NEEDED.add("KMP_DUPLICATE_LIB_OK")
_SECRET_NAME = re.compile(r"(?i)token|secret|pass|pwd|cred|key|auth|cookie|session|private|cert|licen|_(pat|dsn|pw)$")
_SWITCH = re.compile(r"(?i)\d?|true|false|on|off")
# A login in an address, or a secret given as an option.
_LOGIN = re.compile(r"(?i)://[^/\s]*@|(token|secret|pass\w*|key|sig\w*)=")
_OPAQUE = re.compile(r"(?i)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}")
_PATH = re.compile(r"(?:^|[\s:=,]|-[IL])(/[^/\s:]+)/[^\s:]*")
# A larger file is a framework's library, which names hundreds of variables and takes seconds to search.
_SEARCHED_BYTES = 8 << 20
# A whole string in source code or in a compiled library, or a shell's variable.
_MENTION = re.compile(rb"""(?<=["'\0])\w+(?=["'\0])|(?<=\$)\w+|(?<=\$\{)\w+""")


def mentioned_variables(flag: str, backend: Backend) -> frozenset[str]:
    """The set variables that the loaded backend's own code names: its file, its kernels' and its local modules."""
    loaded = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    installed = re.compile(rf"{re.escape(sysconfig.get_path('stdlib'))}/|/(site|dist)-packages/")
    files = {file for file in loaded if isinstance(file, str) and not installed.search(file)}
    codes = (getattr(kernel.function, "__code__", None) for kernel in backend.kernels.values())
    files |= {code.co_filename for code in codes if code} | ({flag} if is_file(flag) else set())
    files |= set(map(str, named.paths)) if (named := compiled_file(flag)) else set()
    return frozenset(_named_in(file for file in files if not file.startswith(STAGES)).intersection(os.environ))


def _named_in(files: Iterable[str]) -> set[str]:
    names = set()
    for file in files:
        with suppress(OSError):
            if os.path.getsize(file) <= _SEARCHED_BYTES:
                names.update(name.decode() for name in _MENTION.findall(Path(file).read_bytes()))
    return names


def _looks_secret(name: str, value: str) -> bool:
    if _SWITCH.fullmatch(value):
        return False
    # A path may well hold a hash.
    rest = _PATH.sub(lambda path: " " if os.path.isdir(path[1]) else path[0], value)
    return bool(_SECRET_NAME.search(name) or _LOGIN.search(value) or _OPAQUE.search(rest))


def assignments(environment: Mapping[str, str], mentioned: Collection[str]) -> str:
    """`NAME=value `, for a shell, for each variable that matters and does not look like a secret."""
    words = []
    for name, value in sorted(environment.items()):
        matters = name.isidentifier() and name not in _NOT_NEEDED and (name in mentioned or _CHOOSING.fullmatch(name))
        if matters and not _looks_secret(name, value):
            words.append(f"{name}={shlex.quote(value)} ")
    return "".join(words)
