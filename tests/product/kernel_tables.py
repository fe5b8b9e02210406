"""Rewrites the generated signatures in docs/kernels.md from the specifications of core."""

import re
from pathlib import Path

from phi_run.conformance.inputs.scope import CORE, shipped_suites
from phi_run.conformance.inputs.suite import built_in_signatures
from phi_run.reports.listing import attrs_text, inputs_text, outputs_text

PAGE = Path(__file__).parents[2] / "docs/kernels.md"


def current_page():
    signatures, lines = built_in_signatures(), []
    for each in (signatures[name] for name in sorted(shipped_suites()[CORE].kernels)):
        arguments = ", ".join(filter(None, [inputs_text(each), attrs_text(each)]))
        # A kernel's name gives the layout of its sparse tensors.
        lines.append(re.sub(r" \((coo|csr)\)", "", f"{each.name}({arguments}) -> {outputs_text(each)}\n"))
    return re.sub(r"(?s)(?<=<!-- generated -->\n).*(?=<!-- end -->)", f"```\n{''.join(lines)}```\n", PAGE.read_text())


if __name__ == "__main__":
    PAGE.write_text(current_page())
