"""Rewrites the generated table of docs/kernels.md from the specifications of core."""

import re
from pathlib import Path

from phi_run.backends.dtypes import DTYPES
from phi_run.conformance.inputs.scope import CORE, shipped_suites
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.reports.listing import attrs_text, inputs_text, outputs_text

PAGE = Path(__file__).parents[2] / "docs/kernels.md"


def current_page():
    rows = [["Kernel", "Inputs", "Attributes", "Outputs", "Dtypes"], ["---"] * 5]
    signatures = built_in_signatures()
    for name in sorted(shipped_suites()[CORE].kernels):
        each = signatures[name]
        lacking = [dtype for dtype in DTYPES if dtype not in each.dtypes]
        dtypes = ", ".join(dtype for dtype in DTYPES if dtype in each.dtypes)
        if lacking and len(lacking) < len(each.dtypes):
            dtypes = f"all but {', '.join(lacking)}"
        rows.append(
            [f"`{name}`", inputs_text(each), attrs_text(each), outputs_text(each), dtypes if lacking else "all"]
        )
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\nThe dtypes are {', '.join(DTYPES)}.\n"
    return re.sub(r"(?s)(?<=<!-- generated -->\n).*(?=<!-- end -->)", table, PAGE.read_text())


if __name__ == "__main__":
    PAGE.write_text(current_page())
