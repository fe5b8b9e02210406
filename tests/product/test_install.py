import os
import shutil
import subprocess
import sys
from pathlib import Path


def test_a_wheel_works_read_only_beside_a_users_own_backends_package(root, tmp_path, write):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(root, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile", "--target", site, source],
        check=True,
    )
    shutil.rmtree(source)
    folders = [path.parent for path in root.glob("*/__init__.py")]
    files = (path.relative_to(root) for folder in folders for path in folder.rglob("*.*"))
    absent = {file for file in files if "__pycache__" not in file.parts and not (site / "phi_run" / file).exists()}
    assert folders and absent == {Path("backends/cuda/gpu.mk")}
    for name in ("backends", "reports", "runner", "numpy"):
        write(f"work/{name}/__init__.py", "raise SystemExit('the user\\'s own package was imported')")
    # Permissions do not stop root, but a file in the place of each cache folder does.
    for package in site.rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    before = set(site.rglob("*"))

    def run(*words):
        environment = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        command = [sys.executable, "-P", *words]
        return subprocess.run(
            command, cwd=tmp_path / "work", env=environment, capture_output=True, text=True, check=True
        ).stdout

    assert run("-c", "import phi_run.cases as cases; print(cases.__file__)").startswith(str(site))
    script = site / "bin/phi-run"
    assert "verdict: pass" in run(script, "kernel", "add_grad", "--dtype", "float64", "--html", "r.html")
    assert "Passed." in run(script, "check", "--kernel", "mv_grad", "--backend", "cpu:numpy")
    assert "wrote" in run(script, "new", "backend", "mine")
    assert set(site.rglob("*")) == before and any((tmp_path / "cache").rglob("*.kernel"))
