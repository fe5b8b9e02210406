"""A plain CUDA file, whose `extern "C"` launchers a Python backend calls."""

import ctypes
import re
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import index
from pathlib import Path
from typing import Any

from ..addressed import Array
from ..emulator.device import gpu
from ..errors import Unsupported, UsageError, unknown
from ..native import backtrace
from ..native.compiler import demangled, variable
from ..native.linking import lacking, lacking_functions, libraries_for, linked, stub, symbols_of
from ..native.nvcc import Unit, compiled
from ..scouting.emulated import watch_device
from ..scouting.native import watch

_QUALIFIERS = re.compile(r"\b(const|volatile|restrict|__restrict__|__restrict|struct|std)\b(::)?")
_OF_A_HANDLE = re.compile(r"(cublasLt|cudnn|cusparse|cusolverDn)(Create|Destroy|SetStream)")
_WHOLE = {"char": 8, "short": 16, "long": 64, "int": 32, "unsigned": 32, "signed": 32}
_OTHERS = {"float": ctypes.c_float, "double": ctypes.c_double, "bool": ctypes.c_bool}


class CudaLibrary:
    """Compiles these files with nvcc. Each `extern "C"` function in them becomes a method.

    A relative path starts at the folder of the file that gives it. `device` is the card, or without one the emulator;
    `emulated=True` takes the emulator anyway. `flags` are nvcc's.
    """

    def __init__(self, *sources: str | Path, flags: Sequence[str] = (), emulated: bool = False) -> None:
        folder = Path(sys._getframe(1).f_globals.get("__file__", "")).parent
        paths = [(folder / each).resolve() for each in sources]
        for path in (path for path in paths if not path.is_file()):
            raise UsageError(f"there is no CUDA file {path}")
        if not paths or isinstance(flags, str):
            raise UsageError('write it as CudaLibrary("mine.cu"), or CudaLibrary("mine.cu", flags=["-DTILE=32"])')
        self.device = device = gpu(emulated)
        self._objects = [compiled(Unit(path, flags, device.architecture)) for path in paths]
        symbols, libraries = symbols_of(self._objects), libraries_for(self._objects, device)
        stubs = [
            stub("IDLE", name) if _OF_A_HANDLE.fullmatch(name) else stub("LACKING", name, lacking(name, device))
            for name in lacking_functions(symbols.undefined, libraries)
        ]
        library = linked(self._objects, libraries, stubs, variable("LDFLAGS"))
        try:
            self._library = ctypes.CDLL(str(library))
        except OSError as error:
            raise UsageError(f"{paths[0].name} cannot be loaded: {demangled(str(error).partition(': ')[2])}") from None
        backtrace.install()
        watch(library)
        watch_device(each.path for each in self._objects)
        self._names = sorted(name for name in symbols.defined if not name.startswith(("_", "DW.")))
        self._lacking = ctypes.c_char_p.in_dll(self._library, "phi_run_lacking")

    @cached_property
    def _source(self) -> str:
        return re.sub(r"(?m)^#.*", "", "".join(each.preprocessed() for each in self._objects))

    def __getattr__(self, name: str) -> Callable[..., int]:
        if name.startswith("_"):
            raise AttributeError(name)
        definition = re.search(rf"\b{name}\s*\(([^(){{}};]*)\)\s*(noexcept\s*)?{{", self._source)
        if name not in self._names or not definition:
            advice = f'; declare it as extern "C" void {name}(...)' if definition else ""
            raise AttributeError(unknown('extern "C" function', name, () if definition else self._names) + advice)
        parameters = [" ".join(each.split()) for each in definition[1].split(",") if each.strip() not in ("", "void")]
        kinds, function = [self._kind(name, each) for each in parameters], self._library[name]

        def call(*arguments: Any) -> int:
            if len(arguments) != len(parameters):
                raise TypeError(f"{name}({', '.join(parameters)}) was given {len(arguments)} arguments")
            self._lacking.value = None
            returned = function(*(_passed(name, *each) for each in zip(parameters, kinds, arguments, strict=True)))
            if self._lacking.value:
                raise Unsupported(self._lacking.value.decode())
            return returned

        setattr(self, name, call)
        return call

    def _kind(self, function: str, parameter: str) -> Any:
        """The ctypes type of a declaration such as "const floatX* x"."""
        declared = _QUALIFIERS.sub("", parameter)
        while not re.search(r"[*\[]", declared):
            words = declared.split()
            if words[0] in _OTHERS:
                return _OTHERS[words[0]]
            if words[0] in _WHOLE:
                bits = next(bits for word, bits in _WHOLE.items() if word in words)
                return getattr(ctypes, f"c_{'u' * ('unsigned' in words)}int{bits}")
            name = re.escape(words[0].lstrip(":"))
            if re.search(rf"\benum (class )?{name}\b", self._source) or words[0] == "enum":
                return ctypes.c_int32
            alias = re.search(rf"\btypedef\s([^;{{}}]*?)\b{name}\s*;|\busing {name}\s*=([^;]*);", self._source)
            meant = alias and _QUALIFIERS.sub("", alias[1] or alias[2])
            if not meant or "&" in declared or meant.split() == words[:1]:
                raise TypeError(f"{function} takes {parameter}; only pointers, integers and floats can be passed")
            declared = meant
        return ctypes.c_void_p


def _passed(function: str, parameter: str, kind: Any, value: Any) -> Any:
    try:
        if kind is ctypes.c_void_p:
            return kind(value.address if type(value) is Array else None if value is None else index(value))
        if kind in _OTHERS.values():
            return kind(float(value))
        if kind(index(value)).value != value:
            raise Unsupported(f"{function} takes {parameter}, which cannot hold {value:,}")
        return kind(index(value))
    except TypeError:
        given = "an array of the device" if type(value) is Array else f"a {type(value).__name__}"
        raise TypeError(f"{function} takes {parameter}, but was given {given}") from None
