"""The compiler's command lines for the installed Paddle."""

import importlib.util
from collections.abc import Sequence
from pathlib import Path

from ..native.compiler import LIBRARY, Command, ask_compiler, compiler, variable

_HERE = Path(__file__).parent
_EIGEN_FOLDERS = ("/usr/include/eigen3", "/usr/local/include/eigen3")


def shim_command(source: Path = _HERE / "shim.cc") -> Command:
    return _command([source], ["-O1", *_headers()], wheel_libraries())


def kernel_command(source: Path, sanitizers: Sequence[str], more: Sequence[Path] = ()) -> Command:
    """Optimised as Paddle's own kernels are, so that timing one against the other is fair."""
    flags = ["-O3", "-fopenmp"]
    if sanitizers:
        flags += ["-O1", "-g1", f"-fsanitize={','.join(sanitizers)}", "-fno-sanitize-recover=all"]
    return _command([source, *more], [*flags, *kernel_flags(), *variable("CXXFLAGS")], kernel_libraries())


def kernel_flags() -> list[str]:
    """What both the C++ compiler and nvcc need for a kernel's file."""
    eigen = [word for folder in _EIGEN_FOLDERS if Path(folder).is_dir() for word in ("-isystem", folder)]
    return ["-DNDEBUG", "-DPADDLE_USE_REFERENCE_CBLAS", "-include", str(_HERE / "develop.h"), *eigen, *_headers()]


def kernel_libraries() -> list[str]:
    # The wheel's own OpenMP and BLAS, where it has them: a second of either would compete for the cores.
    shipped = [f"-l{name}" for name in ("iomp5", "mklml_intel") if (paddle_folder() / f"libs/lib{name}.so").exists()]
    return wheel_libraries(*variable("LDFLAGS"), *shipped, *["-lblas"] * ("-lmklml_intel" not in shipped))


def wheel_libraries(*before: str) -> list[str]:
    folder = paddle_folder() / "libs"
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", "-Wl,--as-needed", *before, "-lphi_core", "-lcommon"]


def _headers() -> list[str]:
    return ["-isystem", f"{paddle_folder()}/include", "-isystem", f"{paddle_folder()}/include/third_party"]


def _command(sources: Sequence[Path], flags: Sequence[str], libraries: Sequence[str]) -> Command:
    # Every build of Paddle, whatever its distribution is called, records its version and commit here.
    versions = ask_compiler("--version"), (paddle_folder() / "version/__init__.py").read_text("utf-8")
    return Command(sources[0], (*compiler(), *LIBRARY, *flags, *map(str, sources), *libraries), versions)


def paddle_folder() -> Path:
    """Found without importing it."""
    spec = importlib.util.find_spec("paddle")
    assert spec and spec.origin
    return Path(spec.origin).parent
