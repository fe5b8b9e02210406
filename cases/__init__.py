"""The shipped cases, workloads and suites."""

from pathlib import Path

SHIPPED = Path(__file__).parent
SUITES = SHIPPED / "suites"
