PYTHON ?= python3
BIN := .venv/bin
SOURCE := backends cases conformance reports runner

.PHONY: run test lint install

run: install
	$(BIN)/phi-run kernel add_grad --dtype float64
	$(BIN)/phi-run check

test: install
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest -q tests/product/test_imports.py

# An editable install compiles nothing, and every worker would where Python may not write bytecode.
install: .venv/installed
	@$(BIN)/python -m compileall -q $(SOURCE)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

include backends/cuda/gpu.mk
