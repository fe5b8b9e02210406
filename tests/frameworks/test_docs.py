"""The manual's torch example passes."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_kernel_on_the_torch_device_passes_guarded(needs, phi, write):
    needs("torch")
    write("mine.py", re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/frameworks.md").read_text())[1])
    ran = phi("check", "--backend", "mine.py", "--kernel", "mv", "--dtype", "float32", "--case", "shape-*", rows=True)
    assert ran.code == 0, ran.out + ran.err
    assert {(row["verdict"], bool(row.get("unguarded"))) for row in ran.rows} == {("pass", False)}
