"""The compiler's command lines for the installed Paddle."""

import importlib.util
import re
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from ..native.cache import linked_as
from ..native.compiler import LIBRARY, Command, ask_compiler, compiler, variable
from ..scouting.native import hook_libraries, host_flags

_HERE = Path(__file__).parent
_EIGEN_FOLDERS = ("/usr/include/eigen3", "/usr/local/include/eigen3")


def shim_command(source: Path = _HERE / "shim.cc") -> Command:
    return _command([source], ["-O1", *_headers()], wheel_libraries())


def kernel_command(source: Path, sanitizers: Sequence[str], more: Sequence[Path] = ()) -> Command:
    """Optimised as Paddle's own kernels are, so that timing one against the other is fair. -g1 places a crash."""
    flags, sources = ["-O3", "-g1", "-fopenmp"], [source, *more]
    if sanitizers:
        flags += ["-O1", f"-fsanitize={','.join(sanitizers)}", "-fno-sanitize-recover=all"]
    flags += [*kernel_flags(sources), *(f"-idirafter{root}" for root in checkouts(sources)), *variable("CXXFLAGS")]
    return _command(sources, [*flags, *host_flags()], [*hook_libraries(), *kernel_libraries(sources)])


def checkouts(sources: Sequence[Path]) -> list[Path]:
    """The Paddle checkout that the first file lies in, if any. It has the headers that the wheel lacks."""
    return [folder for path in sources[:1] for folder in path.parents if (folder / "paddle/phi/kernels").is_dir()][:1]


def kernel_flags(sources: Sequence[Path]) -> list[str]:
    """What both the C++ compiler and nvcc need for these files."""
    flags = ["-DNDEBUG", "-DPADDLE_USE_REFERENCE_CBLAS", "-include", str(_HERE / "develop.h")]
    flags += [word for folder in _EIGEN_FOLDERS if Path(folder).is_dir() for word in ("-isystem", folder)]
    # A checkout's kernels come before the wheel's, which would hide an edit to one of their headers. The core's come
    # from the wheel, whose libraries the file is linked to.
    for root in checkouts(sources):
        flags.append(f"-I{linked_as('paddle/phi/kernels', root / 'paddle/phi/kernels')}")
    if _mention(sources, rb"(?i)pybind"):
        return [*flags, "-isystem", sysconfig.get_path("include"), *_headers()]
    return [*flags, "-DPADDLE_NO_PYTHON", *_headers()]


def kernel_libraries(sources: Sequence[Path]) -> list[str]:
    # The wheel's own OpenMP and BLAS, where it has them: a second of either would compete for the cores.
    shipped = [f"-l{name}" for name in ("iomp5", "mklml_intel") if (paddle_folder() / f"libs/lib{name}.so").exists()]
    # A custom operator's header calls Paddle's main library.
    main = [f"-L{paddle_folder()}/base", f"-Wl,-rpath,{paddle_folder()}/base", "-l:libpaddle.so"]
    main *= _mention(sources, rb"PD_BUILD_\w*OP\b|paddle/extension\.h")
    return [*wheel_libraries(*variable("LDFLAGS"), *shipped, *["-lblas"] * ("-lmklml_intel" not in shipped)), *main]


def _mention(sources: Sequence[Path], pattern: bytes) -> bool:
    return any(re.search(pattern, path.read_bytes()) for path in sources if path.is_file())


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
