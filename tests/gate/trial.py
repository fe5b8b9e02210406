"""What `phi-run check` made of one specimen."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Trial:
    exit_code: int
    rows: list[dict]
    output: str

    @classmethod
    def read(cls, folder):
        saved = folder / "results.json"
        rows = json.loads(saved.read_text())["results"] if saved.exists() else []
        return cls(int((folder / "exit-code").read_text()), rows, (folder / "output").read_text())

    @property
    def broken(self):
        return [row for row in self.rows if row["verdict"] in ("fail", "crash", "timeout")]

    def caught(self, specimen):
        """An exception is no catch: no specimen means to raise one, so it would be a slip in the specimen."""
        return self.exit_code == 1 and any(
            row["verdict"] == specimen.verdict and not row["message"].startswith("raised") for row in self.broken
        )

    def passed(self, specimen):
        """Every row of every kernel and dtype that the specimen has must be a pass, so a skip is none."""
        registered = {(kernel, dtype) for kernel, (_, dtypes) in specimen.kernels.items() for dtype in dtypes}
        own = [row for row in self.rows if (row["kernel"], row["dtype"]) in registered]
        ran = {(row["kernel"], row["dtype"]) for row in own}
        return self.exit_code == 0 and ran == registered and all(row["verdict"] == "pass" for row in own)

    def summary(self):
        lines = [f"{row['kernel']} {row['case']} {row['dtype']}: {row['message']}" for row in self.broken]
        return "\n".join(lines) or f"exit {self.exit_code}\n{self.output}"
