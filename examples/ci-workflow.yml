# A GitHub Actions workflow. It expects your backend in kernels/mine.py, its kernels in kernels/suite.yaml (such as
# `kernels: [mv]`), your list in known-failures.yaml, and phi-run checked out as a submodule in third_party/phi-run.
name: kernels
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with: {submodules: true}
      - uses: actions/setup-python@v7
        with: {python-version: "3.12"}
      - run: pip install ./third_party/phi-run
      - run: >
          phi-run check --backend kernels/mine.py --suite kernels/suite.yaml --known-failures known-failures.yaml
          --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  # The verdict: it also finds a missing shard and stale known failures.
  report:
    needs: check
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {submodules: true}
      - uses: actions/setup-python@v7
        with: {python-version: "3.12"}
      - run: pip install ./third_party/phi-run
      - uses: actions/download-artifact@v8
        with: {pattern: shard-*, merge-multiple: true}
      - run: phi-run report shard-*.json --junit junit.xml --html report.html --markdown summary.md
      - run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
        if: always()
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: |
            junit.xml
            report.html
