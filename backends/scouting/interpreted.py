"""The hooks of python.py, in Triton's interpreter. It reads each function's source again, so its reader is patched."""

import ast
from pathlib import Path
from types import ModuleType
from typing import Any

from .python import WRAPPERS, marked
from .sights import own_path


def _scalar(tensor: Any) -> Any:
    return tensor.handle.data.flat[0] if tensor.handle.data.size == 1 else None


def _definition(function: Any, path: str) -> ast.Module:
    """Without its decorators, and with the file's line numbers."""
    nodes = (each for each in ast.walk(ast.parse(Path(path).read_bytes())) if isinstance(each, ast.FunctionDef))
    node = next(each for each in nodes if [*each.decorator_list, each][0].lineno == function.__code__.co_firstlineno)
    node.decorator_list = []
    return ast.Module([node], [])


def watch_interpreter(interpreter: ModuleType) -> None:
    core = interpreter.tl.core
    WRAPPERS.update({core.tensor: _scalar, core.constexpr: lambda each: each.value})

    class Rewriter(interpreter.FunctionRewriter):
        def __init__(self, fn: Any, **names: Any) -> None:
            super().__init__(fn, **names)
            # Now, so that the lines of a function that is never launched count too.
            path = own_path(fn.__code__.co_filename)
            self._marked = path and marked(_definition(fn, path), path, chains=False)

        def _transform_ast(self, src: str) -> ast.Module:
            if not self._marked:
                return super()._transform_ast(src)
            return ast.fix_missing_locations(self.ast_transformer.visit(self._marked))

    interpreter.FunctionRewriter = Rewriter  # type: ignore
