"""The traced process. It hooks Paddle when the program imports it, and so after any variables that the program sets."""

import _imp
import ctypes
import functools
import importlib.util
import json
import multiprocessing
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from .tally import Stop, mapped


class Tracer:
    """A finder for `sys.meta_path`. The parent has written the request into `folder`. Limits end only `process`."""

    def __init__(self, folder: Path, process: int) -> None:
        self.folder, self.tally = folder, mapped(folder)
        self.request = json.loads((folder / "request").read_bytes())
        self._at_limit = ctypes.CFUNCTYPE(None)(self._limit_reached)
        self._process, self._stepping = process, False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name != "paddle":
            return None
        sys.meta_path.remove(self)  # type: ignore
        spec = importlib.util.find_spec(name)
        # Libraries also ask for a spec only to learn whether Paddle is installed.
        sys.meta_path.insert(0, self)  # type: ignore
        if spec and spec.loader:
            spec.loader.exec_module = functools.partial(self._import, spec.loader.exec_module)  # type: ignore
        return spec

    def _import(self, execute: Callable[[ModuleType], None], paddle: ModuleType) -> None:
        execute(paddle)
        library = ctypes.CDLL(self.request["library"])
        library.trace_open(bytes(self.folder), " ".join(self.request["kernels"]).encode(), self._at_limit)
        for number, path in enumerate(self.request["load"]):
            ctypes.CDLL(path, os.RTLD_NOW | os.RTLD_DEEPBIND)
            library.trace_loaded(number)
        # Each launch looks for new libraries too, but the next one may be of a kernel that this one replaced.
        loaders = {ctypes: "_dlopen", _imp: "create_dynamic", paddle.base.core: "load_op_meta_info_and_register_op"}
        for module, name in loaders.items():
            setattr(module, name, _followed_by(getattr(module, name), library.trace_hook))
        self._count_steps(paddle.optimizer.Optimizer)
        paddle.optimizer.Optimizer.__init_subclass__ = classmethod(self._count_steps)

    def _count_steps(self, optimizer: type) -> None:
        for name in vars(optimizer).keys() & {"step", "minimize"}:
            setattr(optimizer, name, self._counted(vars(optimizer)[name]))
        for each in optimizer.__subclasses__():
            self._count_steps(each)

    def _counted(self, step: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(step)
        def counted(*arguments: Any, **keywords: Any) -> Any:
            # One optimizer may call another. In a static program, `minimize` only adds to the graph.
            if self._stepping or not sys.modules["paddle"].in_dynamic_mode():
                return step(*arguments, **keywords)
            self._stepping = True
            try:
                result = step(*arguments, **keywords)
            finally:
                self._stepping = False
            self.tally.steps += 1
            self.tally.recording = self.tally.steps >= self.request["skip"]
            if self.tally.steps - self.request["skip"] == self.request["steps"]:
                self._stop(Stop.STEPS)
            return result

        return counted

    def _limit_reached(self) -> None:
        tally = self.tally
        tally.stopped = tally.stopped or (Stop.KINDS if tally.kinds >= tally.most_kinds else Stop.LAUNCHES)
        if os.getpid() == self._process:
            self._stop(tally.stopped)

    def _stop(self, why: int) -> None:
        """Not by an exception, which the program might catch, or answer by saving a model that has barely trained."""
        self.tally.stopped, self.tally.recording = why, False
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        for child in multiprocessing.active_children():
            child.kill()
        os._exit(0)


def _followed_by(function: Callable[..., Any], then: Callable[[], Any]) -> Callable[..., Any]:
    def both(*arguments: Any) -> Any:
        result = function(*arguments)
        then()
        return result

    return both


def started(folder: str, process: int | None = None) -> Tracer:
    tracer = Tracer(Path(folder), process or os.getpid())
    sys.meta_path.insert(0, tracer)  # type: ignore
    return tracer


def _follow_children(folder: str) -> None:
    """Each Python of this environment that the program starts is traced too, and then runs its own sitecustomize."""
    (site := Path(folder, "site")).mkdir()
    (site / "sitecustomize.py").write_text(
        f"""import sys
sys.path.remove({str(site)!a})
if sys.prefix == {sys.prefix!a}:
    from {__name__} import started
    started({folder!a}, {os.getpid()})
del sys.modules["sitecustomize"]
import sitecustomize
"""
    )
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (str(site), os.environ.get("PYTHONPATH"))))


def main(folder: str, script: str, *arguments: str) -> None:
    """As `python script arguments` would run it."""
    started(folder)
    _follow_children(folder)
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    try:
        runpy.run_path(script, run_name="__main__")
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != script:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)
