"""Makes each case a pytest test. It does nothing, and imports nothing, unless a backend or cases are named."""

import pytest

# Each is an option --phi-run-NAME and an ini key phi_run_NAME, with the meaning of the flag of `phi-run check`.
OPTIONS = {
    "backend": "a backend to check",
    "cases": "case files or folders, in place of the shipped suite",
    "suite": "the kernels of a shipped suite, or of a suite file",
    "kernel": "only these kernels",
    "dtype": "only these dtypes",
    "tag": "only cases with this tag",
    "allow": "tf32, flush-subnormals or fast-math",
    "known-failures": "a known-failures file",
    "seed": "the seed of generated values",
    "timeout": "the limit on one call of a kernel, in seconds",
}


def _key(name: str) -> str:
    return "phi_run_" + name.replace("-", "_")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("phi-run", "kernel conformance")
    for name, text in OPTIONS.items():
        group.addoption(f"--phi-run-{name}", action="append", metavar="VALUE", help=text)
        parser.addini(_key(name), text, type="args")


def pytest_configure(config: pytest.Config) -> None:
    if not any(config.getoption(_key(name)) or config.getini(_key(name)) for name in ("backend", "cases")):
        return
    from .pytest_items import Suite

    values = {}
    for name in OPTIONS:
        # A path in the ini file is relative to that file, wherever pytest was started.
        paths = name in ("cases", "known-failures")
        written = [
            str(config.rootpath / v) if paths or v.endswith((".py", ".yaml", ".yml", ".json")) else v
            for v in config.getini(_key(name))
        ]
        values[name] = config.getoption(_key(name)) or written
    suite = Suite(values)
    config.pluginmanager.register(suite, "phi-run-suite")
    config.pluginmanager.register(suite.staleness, "phi-run-staleness")
