"""Imports run one way: a module imports only from its own stage or an earlier one."""

import ast
import graphlib
import importlib.util
import re
import subprocess
import sys
import tomllib

from phi_run.conformance import language

FOLDERS = ["backends", "cases", "conformance", "reports", "runner"]
CONFORMANCE = "numerics claims spec language kernels files inputs execute judge gate bench"
STAGES = [
    "backends",
    "cases",
    *(f"conformance.{stage}" for stage in CONFORMANCE.split()),
    "conformance",
    "reports",
    *(f"runner.{stage}" for stage in ("workers", "request", "search", "check", "bench", "trace", "export", "cli")),
    "runner",
]


def stage_of(module):
    return next(rank for rank, stage in enumerate(STAGES) if f"{module}.".startswith(f"phi_run.{stage}."))


def imported_names(source, package):
    for node in ast.walk(ast.parse(source)):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        yield from (name for name in names if name.startswith("phi_run."))


def imported_stages(source, package):
    return map(stage_of, imported_names(source, package))


def modules(root):
    """Each with its source and its package."""
    for path in (path.relative_to(root) for folder in FOLDERS for path in (root / folder).rglob("*.py")):
        module = ".".join(["phi_run", *path.with_suffix("").parts])
        yield module.removesuffix(".__init__"), (root / path).read_text(), module.rpartition(".")[0]


def test_the_scan_sees_each_way_to_import():
    source = "from ...runner import call\ndef f():\n    import phi_run.reports\n    from ...conformance import judge"
    found = {STAGES[rank] for rank in imported_stages(source, "phi_run.backends.cpu")}
    assert found == {"runner", "reports", "conformance.judge"}


def test_imports_run_one_way(root):
    for module, source, package in modules(root):
        latest = max(imported_stages(source, package), default=0)
        assert latest <= stage_of(module), f"{module} imports {STAGES[latest]}, a later stage"


def test_there_is_no_circle(root):
    """Imports inside functions count too."""
    names = {module: set(imported_names(*rest)) for module, *rest in modules(root)}
    graph = {module: {n if n in names else n.rpartition(".")[0] for n in found} for module, found in names.items()}
    graphlib.TopologicalSorter({module: used - {module} for module, used in graph.items()}).prepare()


def test_built_in_specifications_use_only_the_language(root):
    """They may build on one another, as a user's files may. Each member that they use of a Value is documented."""
    manual, public = (root / "docs/specifying.md").read_text(), "phi_run.conformance.language.*"
    members = {name for name in dir(language.Value((), None)) if not name.startswith("__")}
    hidden = {name for name in members if not re.search(rf"`[\w.]*\b{name}\b", manual)}
    assert {"ball", "of_ball", "exact"} <= hidden
    for module, source, package in modules(root):
        if module.startswith("phi_run.conformance.kernels."):
            assert all(name == public or name.startswith(package) for name in imported_names(source, package)), module
            assert not hidden & {node.attr for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)}
    assert not [name for name in language.__all__ if not re.search(rf"`[^`\n]*\b{name}\b", manual)]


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
