"""Imports run one way: a module imports only from its own stage or an earlier one."""

import ast
import importlib.util
import subprocess
import sys
import tomllib

FOLDERS = ["backends", "cases", "conformance", "reports", "runner"]
STAGES = [
    "backends",
    "cases",
    *(f"conformance.{stage}" for stage in ("spec", "kernels", "files", "inputs", "execute", "judge", "bench")),
    "conformance",
    "reports",
    *(f"runner.{stage}" for stage in ("workers", "request", "check", "bench", "trace", "cli")),
    "runner",
]


def stage_of(module):
    return next(rank for rank, stage in enumerate(STAGES) if f"{module}.".startswith(f"phi_run.{stage}."))


def imported_stages(source, package):
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (stage_of(name) for name in names if name.startswith("phi_run."))


def test_the_scan_sees_each_way_to_import():
    source = "from ...runner import call\ndef f():\n    import phi_run.reports\n    from ...conformance import judge"
    found = {STAGES[rank] for rank in imported_stages(source, "phi_run.backends.cpu")}
    assert found == {"runner", "reports", "conformance.judge"}


def test_imports_run_one_way(root):
    for path in (path.relative_to(root) for folder in FOLDERS for path in (root / folder).rglob("*.py")):
        module = ".".join(["phi_run", *path.with_suffix("").parts])
        latest = max(imported_stages((root / path).read_text(), module.rpartition(".")[0]), default=0)
        assert latest <= stage_of(module), f"{path} imports {STAGES[latest]}, a later stage"


def test_every_package_is_in_the_wheel(root):
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [path.parent for folder in FOLDERS for path in (root / folder).rglob("__init__.py")]
    assert sorted(listed) == sorted(".".join(["phi_run", *folder.relative_to(root).parts]) for folder in folders)


def modules_after(code):
    code = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()


def test_help_and_the_idle_plugin_import_no_numpy():
    assert "numpy" not in modules_after("import phi_run.runner.pytest_plugin, phi_run.runner.cli as c; c.app(['-h'])")


def test_the_parent_imports_no_backend():
    loaded = modules_after("import phi_run.runner.cli as c; c.app(['kernel', 'mv', '--backend', 'cpu:numpy'])")
    assert "phi_run.runner.workers.session" in loaded
    assert not {"numba", "torch", "paddle", "phi_run.backends.numpy"} & set(loaded)
