PYTHON ?= python3
BIN := .venv/bin
SOURCE := backends cases conformance reports runner

.PHONY: run test sweep-phi lint install install-phi alarms lowest

run: install
	$(BIN)/phi-run kernel add_grad --dtype float64
	$(BIN)/phi-run check

test: install-phi
	$(BIN)/pytest -q -n 2 --dist worksteal

sweep-phi: install-phi
	$(BIN)/pytest -q tests/phi/sweep.py
	$(BIN)/phi-run check --backend phi --suite all --known-failures known-failures/phi.yaml

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest -q tests/product/test_imports.py

# How often `bench --baseline` is right, in 30 runs.
alarms: install
	$(BIN)/python tests/runner/alarms.py

# A sample of the tests on the oldest release of each dependency that pyproject.toml allows.
LOWEST := build/lowest
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install -q uv
	$(LOWEST)/bin/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e . "pytest>=8" "pytest-xdist>=3.5" "mpmath>=1.3"
	$(LOWEST)/bin/phi-run check --backend cpu:full --backend cpu:numpy --kernel 'mv*' --kernel add_grad --dtype bfloat16
	$(LOWEST)/bin/pytest -q tests/conformance tests/reports tests/cpu/test_threads.py \
		tests/runner/test_fuzz.py tests/runner/test_kernel.py tests/runner/test_pytest_plugin.py
	@# The mock card needs the newer LLVM of Numba 0.62.
	$(LOWEST)/bin/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e ".[cuda]" "numba>=0.62"
	$(LOWEST)/bin/pytest -q tests/cuda/test_device.py

# An editable install compiles nothing, and every worker would where Python may not write bytecode.
install: .venv/installed
	@$(BIN)/python -m compileall -q $(SOURCE)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

# Paddle, and what PHI's sources need beside it. Without apt, install the like of PHI_PACKAGES yourself.
PHI_PACKAGES := g++ libeigen3-dev libgoogle-glog-dev libblas-dev
APT := $(if $(filter 0,$(shell id -u)),,sudo) apt-get -qq
install-phi: install .venv/paddle
	@! command -v dpkg >/dev/null || dpkg -s $(PHI_PACKAGES) >/dev/null 2>&1 || \
	    { set -x; $(APT) update && $(APT) install -y --no-install-recommends $(PHI_PACKAGES) >/dev/null; }

.venv/paddle: .venv/installed
	$(BIN)/pip install -q paddlepaddle==3.3.1
	touch $@

include backends/cuda/gpu.mk
