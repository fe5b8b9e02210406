"""Imports between folders run one way: runner, reports, conformance, backends."""

import ast
import importlib.util
import subprocess
import sys
import tomllib

LAYERS = ["backends", "conformance", "reports", "runner"]


def imported_layers(source, package):
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("phi_run."))


def test_the_scan_sees_each_way_to_import():
    source = "from ...runner import call\ndef f():\n    import phi_run.reports\n    from ... import conformance"
    assert set(imported_layers(source, "phi_run.backends.cpu")) == {"runner", "reports", "conformance"}


def test_imports_run_one_way(root):
    for rank, layer in enumerate(LAYERS):
        for path in (root / layer).rglob("*.py"):
            package = ".".join(["phi_run", *path.parent.relative_to(root).parts])
            assert not set(imported_layers(path.read_text(), package)) & set(LAYERS[rank + 1 :]), path


def test_every_package_is_in_the_wheel(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [path.parent for layer in [*LAYERS, "cases"] for path in (root / layer).rglob("__init__.py")]
    assert sorted(listed) == sorted(".".join(["phi_run", *folder.relative_to(root).parts]) for folder in folders)


def modules_after(code):
    code = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


def test_help_and_the_idle_plugin_import_no_numpy():
    assert "numpy" not in modules_after("import phi_run.runner.pytest_plugin, phi_run.runner.cli as c; c.app(['-h'])")


def test_the_parent_imports_no_backend():
    loaded = modules_after("import phi_run.runner.cli as c; c.app(['kernel', 'mv', '--backend', 'cpu:numpy'])")
    assert "phi_run.runner.session" in loaded
    assert not {"numba", "torch", "paddle", "phi_run.backends.numpy"} & set(loaded)
