"""The compiler's command lines for the installed Paddle, and what to say when they fail."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import Unavailable, UsageError

_HERE = Path(__file__).parent
# Without the last two, the loader binds a file's templates to the wheel's copies, and the wheel's kernel runs instead.
_LIBRARY = ("-std=c++17", "-fPIC", "-shared", "-fvisibility=hidden", "-Wl,-Bsymbolic")
_EIGEN_FOLDERS = ("/usr/include/eigen3", "/usr/local/include/eigen3")
#: The Debian package of each header that PHI's sources include and the wheel lacks.
_PACKAGES = {"Eigen/": "libeigen3-dev", "glog/": "libgoogle-glog-dev", "cblas.h": "libblas-dev"}
_MISSING_HEADER = re.compile(r"fatal error: '?([^\s':]+)(?:: No such file|' file not found)")
_ERROR = re.compile(r"\berror\b:|undefined reference|cannot find -l")
_ERROR_LINES = 4


@dataclass(frozen=True)
class Command:
    """One source file's way to a shared library, all but where the library goes."""

    source: Path
    words: tuple[str, ...]
    #: What else decides the result: the versions of the compiler and of Paddle.
    versions: tuple[str, ...]


def shim_command(source: Path = _HERE / "shim.cc") -> Command:
    return _command(source, ["-O1"], [])


def kernel_command(source: Path, sanitizers: Sequence[str]) -> Command:
    """Optimised as Paddle's own kernels are, so that timing one against the other is fair."""
    flags = ["-O3", "-DNDEBUG", "-fopenmp", "-DPADDLE_USE_REFERENCE_CBLAS", "-include", str(_HERE / "develop.h")]
    if sanitizers:
        flags += ["-O1", "-g1", f"-fsanitize={','.join(sanitizers)}", "-fno-sanitize-recover=all"]
    flags += [f"-isystem{folder}" for folder in _EIGEN_FOLDERS if Path(folder).is_dir()]
    # The wheel's own OpenMP and BLAS, where it has them: a second of either would compete for the cores.
    shipped = [f"-l{name}" for name in ("iomp5", "mklml_intel") if (paddle_folder() / f"libs/lib{name}.so").exists()]
    libraries = shipped if "-lmklml_intel" in shipped else [*shipped, "-lblas"]
    return _command(source, [*flags, *_variable("CXXFLAGS")], [*_variable("LDFLAGS"), *libraries])


def compiler() -> list[str]:
    words = _variable("CXX") or [next(filter(shutil.which, ("g++", "c++", "clang++")), "g++")]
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
                    "or add -I and its folder to CXXFLAGS"
                )
    lines = output.splitlines()
    first = next((at for at, line in enumerate(lines) if _ERROR.search(line)), max(len(lines) - _ERROR_LINES, 0))
    shown = lines[first : first + 1] + [line for line in lines[first + 1 : first + _ERROR_LINES] if line[:1] == " "]
    if str(source) not in "".join(shown):
        # An error inside a header: the line of the user's file that led there.
        shown += [line.strip() for line in lines[:first] if f"{source}:" in line][-1:]
    return UsageError("\n".join([f"{source.name} does not compile:", *shown]))


def _command(source: Path, flags: Sequence[str], libraries: Sequence[str]) -> Command:
    paddle = paddle_folder()
    headers = [f"-isystem{paddle}/include", f"-isystem{paddle}/include/third_party"]
    wheel = [f"-L{paddle}/libs", f"-Wl,-rpath,{paddle}/libs", "-Wl,--as-needed", *libraries, "-lphi_core", "-lcommon"]
    words = (*compiler(), *_LIBRARY, *flags, *headers, str(source), *wheel)
    # Every build of Paddle, whatever its distribution is called, records its version and commit here.
    versions = [ask_compiler("--version"), (paddle / "version/__init__.py").read_text("utf-8")]
    return Command(source, words, tuple(versions))


def paddle_folder() -> Path:
    """Found without importing it."""
    spec = importlib.util.find_spec("paddle")
    assert spec and spec.origin
    return Path(spec.origin).parent


def _variable(name: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(name, ""))
    except ValueError as error:
        raise UsageError(f"cannot read {name}: {error}") from None
