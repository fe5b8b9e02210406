PYTHON ?= python3
BIN := .venv/bin
SOURCE := backends cases conformance reports runner

.PHONY: run test sample sweep lint install install-phi install-all alarms large lowest planted score search traces

run: install
	$(BIN)/phi-run kernel add_grad --dtype float64
	$(BIN)/phi-run check

test: install-phi
	$(BIN)/pytest -q -n 2 --dist worksteal

# `make sample` checks a share of core's cases on each backend, in every dtype, as CI does. `make sweep` runs all that
# CI only samples, and it alone finds stale known failures. Each step is a target too, such as sweep-torch.
SEEDS ?= 0
BACKENDS := cpu-full phi paddle torch numpy cuda-sim cpu
SAMPLES := $(BACKENDS:%=sample-%)
SWEEPS := $(BACKENDS:%=sweep-%)
.PHONY: $(SAMPLES) $(SWEEPS) sweep-tests

%-cpu-full: CHECK := --backend cpu:full --strict
%-numpy: CHECK := --backend cpu:numpy --strict
%-cpu: CHECK := --backend cpu
%-cuda-sim: CHECK := --backend cuda:sim
%-paddle: CHECK := --backend paddle --known-failures known-failures/paddle.yaml
%-phi: CHECK := --backend phi --known-failures known-failures/phi.yaml
%-torch: CHECK := --backend torch --known-failures known-failures/torch.yaml

sample: $(SAMPLES)

# Prime, so that a share does not keep step with a kernel's forms.
SHARD := 1/17
sample-cpu-full: SHARD := 2/13
sample-numpy: SHARD := 3/19
sample-cpu: SHARD := 4/31
sample-cuda-sim: SHARD := 5/53
# It loads what that compiled.
sample-cpu: sample-cpu-full
# One worker each, since two would compile the same kernels; make -j fills the cores.
$(SAMPLES): install-all
	$(BIN)/phi-run check $(CHECK) --shard $(SHARD) --jobs 1

# A step that fails does not stop the rest.
sweep: install-all
	$(MAKE) --no-print-directory --keep-going -j1 sweep-tests search $(SWEEPS)

sweep-tests: install-all
	PHI_RUN_SWEEP=1 $(BIN)/pytest -q -n 2 --dist worksteal -o python_files="test_*.py sweep.py"

sweep-numpy: SUITE := --suite all
sweep-cpu: SUITE := --suite all
sweep-phi: SUITE := --suite all
# PyTorch lacks some kernels, and a glob asks only for those that a backend has.
sweep-torch: SUITE := --kernel '*'
$(SWEEPS): install-all
	code=0; for seed in $(SEEDS); do $(BIN)/phi-run check $(CHECK) $(SUITE) --seed $$seed || code=1; done; exit $$code

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest -q tests/product/test_imports.py

# How many conjunctions of the facts of real calls the default check meets, and the traces that it takes them from.
score: install
	cd tests && ../$(BIN)/python -m score

traces: install-phi
	cd tests/score && for model in gpt bert resnet50 mobilenet_v3_small; do \
		../../$(BIN)/phi-run trace models.py --out traces/$$model.yaml --steps 1 -- $$model || exit 1; done

# The sizes at which `cpu` changes its method. Two threads, since some are where it starts the second.
search: install
	$(BIN)/phi-run check --backend cpu:full --search --dtype float32 --threads 2 --timeout 400
	$(BIN)/phi-run check --backend cpu:full --tag thresholds --tag large --case 'threshold-*' --threads 2

# How many faults behind random thresholds the search finds, and at what cost.
planted: install-all
	$(BIN)/python tests/search/planted.py

# How often `bench --baseline` is right, in 30 runs.
alarms: install
	$(BIN)/python tests/runner/alarms.py

# What judging one call costs at the sizes of real models.
large: install
	$(BIN)/python tests/runner/large_costs.py

# A sample of the tests on the oldest release of each dependency that pyproject.toml allows.
LOWEST := build/lowest
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/pip install -q uv
	$(LOWEST)/bin/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e . "hypothesis>=6.100" "pytest>=8" "pytest-xdist>=3.5" "mpmath>=1.3"
	$(LOWEST)/bin/phi-run check --backend cpu:full --backend cpu:numpy --kernel 'mv*' --kernel add_grad --dtype bfloat16
	$(LOWEST)/bin/pytest -q tests/conformance tests/reports tests/cpu/test_threads.py \
		tests/runner/test_fuzz.py tests/runner/test_kernel.py tests/runner/test_pytest_plugin.py
	@# numba-cuda needs the newer LLVM of Numba 0.62.
	$(LOWEST)/bin/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e ".[cuda]" "numba>=0.62"
	$(LOWEST)/bin/pytest -q tests/cuda/test_compile.py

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

install-all: install-phi .venv/all

.venv/all: .venv/installed
	$(BIN)/pip install -q torch==2.13.0 paddlepaddle==3.3.1 -e ".[cuda]"
	@# Apart, since a CUDA build of PyTorch pins a Triton of its own.
	$(BIN)/pip install -q triton==3.9.0
	touch $@

include backends/cuda/gpu.mk
