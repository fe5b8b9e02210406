"""The C++ compiler, and what to say when a compiler fails."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ..errors import Unavailable, UsageError

# Without the last two, the loader binds a file's templates to the wheel's copies, and the wheel's kernel runs instead.
LIBRARY = ("-std=c++17", "-fPIC", "-shared", "-fvisibility=hidden", "-Wl,-Bsymbolic")
#: The Debian package of each header that PHI's sources include and the wheel lacks.
_PACKAGES = {
    "Eigen/": "libeigen3-dev",
    "glog/": "libgoogle-glog-dev",
    "cblas.h": "libblas-dev",
    "Python.h": "python3-dev",
}
_MISSING_HEADER = re.compile(r"fatal error: '?([^\s':]+)(?:: No such file|' file not found)")
_ERROR = re.compile(r"\berror\b( #[\w-]+)?:|fatal +:|undefined reference|multiple definition|cannot find -l")
_ERROR_LINES, _ERROR_WIDTH = 4, 600


@dataclass(frozen=True)
class Command:
    """One source file's way to a shared library, all but where the library goes."""

    source: Path
    words: tuple[str, ...]
    #: What else decides the result: the versions of the compiler and of Paddle.
    versions: tuple[str, ...]


def compiler() -> list[str]:
    words = variable("CXX") or [next(filter(shutil.which, ("g++", "c++", "clang++")), "g++")]
    if not shutil.which(words[0]):
        raise Unavailable(f"it needs a C++ compiler, and there is no {words[0]}; apt-get install g++, or set CXX")
    return words


def ask_compiler(flag: str) -> str:
    return subprocess.run([*compiler(), flag], capture_output=True, text=True).stdout.strip()


def failure(source: Path, output: str) -> UsageError:
    """The compiler's first error, or the package that would fix it."""
    if missing := _MISSING_HEADER.search(output):
        for part, package in _PACKAGES.items():
            if part in missing[1]:
                return Unavailable(
                    f"it includes {missing[1]}, which Paddle's wheel lacks; apt-get install {package}, "
                    f"or add -I and its folder to {'NVCCFLAGS' if source.suffix == '.cu' else 'CXXFLAGS'}"
                )
    lines = output.splitlines()
    first = next((at for at, line in enumerate(lines) if _ERROR.search(line)), max(len(lines) - _ERROR_LINES, 0))
    shown = lines[first : first + 1] + [line for line in lines[first + 1 : first + _ERROR_LINES] if line[:1] == " "]
    if str(source) not in "".join(shown):
        # An error inside a header: the line of the user's file that led there.
        earlier = [line for line in lines[:first] if f"{source}:" in line]
        shown += [line.strip()[-400:] for line in earlier[-1:] or [each for each in lines if str(source) in each][:1]]
    if missing:
        flags = "NVCCFLAGS" if source.suffix == ".cu" else "CXXFLAGS"
        checkout = "Paddle's wheel lacks it: keep the file in a Paddle checkout, or " * missing[1].startswith("paddle/")
        shown.append(f"{checkout}add -I and the folder that holds {missing[1]} to {flags}")
    # nvcc quotes a line with its macros expanded.
    return UsageError("\n".join([f"{source.name} does not compile:", *(line[:_ERROR_WIDTH] for line in shown)]))


def variable(name: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(name, ""))
    except ValueError as error:
        raise UsageError(f"cannot read {name}: {error}") from None


def demangled(text: str) -> str:
    if not re.search(r"\b_Z\w+", text) or not shutil.which("c++filt"):
        return text
    return subprocess.run(["c++filt"], input=text, capture_output=True, text=True).stdout
