# `make gpu`: all that needs a card. Nothing is installed or fetched: the checkout runs on $(PYTHON), which must have
# phi-run's dependencies and numba-cuda. Each step is a target too, and leaves its results in $(GPU_OUT).
GPU_OUT ?= build/gpu
GPU_BACKEND ?= cuda
GPU_FUZZ_SECONDS ?= 60
SANITIZER ?= compute-sanitizer
# Timed beside the backend.
GPU_PEER ?= $(shell $(PYTHON) -c "import torch; print('torch:cuda' * torch.cuda.is_available())" 2>/dev/null)
# Flags for the steps that run the suite, such as --kernel 'mv*'.
GPU_CASES ?=

# Links to the source folders stand in for an installation.
GPU_PATH := build/gpu-path
GPU_ENV := PYTHONPATH="$(CURDIR)/$(GPU_PATH)$${PYTHONPATH:+:$$PYTHONPATH}" PYTHONUNBUFFERED=1
GPU_CLI := $(PYTHON) -P -c "from phi_run.runner.cli import main; main()"
GPU_RUN := $(GPU_ENV) $(GPU_CLI)
GPU_STEPS := gpu-check gpu-fuzz gpu-memcheck gpu-racecheck gpu-roofline gpu-bench gpu-large

.PHONY: gpu gpu-ready $(GPU_STEPS)

# One step at a time, so that nothing shares the card with a timing. A step that fails does not stop the rest.
gpu: gpu-ready
	$(MAKE) --no-print-directory --keep-going -j1 -o gpu-ready $(GPU_STEPS)

# Without a card this says why, once.
gpu-ready:
	@mkdir -p "$(GPU_OUT)" $(GPU_PATH)/phi_run
	@for folder in $(SOURCE); do ln -sfn ../../../$$folder $(GPU_PATH)/phi_run/$$folder; done
	@$(GPU_RUN) kernel mv --backend $(GPU_BACKEND) --dtype float32

gpu-check: gpu-ready
	$(GPU_RUN) check --backend $(GPU_BACKEND) $(GPU_CASES) --json "$(GPU_OUT)/check.json"

gpu-large: gpu-ready
	$(GPU_RUN) check --backend $(GPU_BACKEND) $(GPU_CASES) --tag large --json "$(GPU_OUT)/large.json"

gpu-fuzz: gpu-ready
	$(GPU_RUN) fuzz --backend $(GPU_BACKEND) --seconds $(GPU_FUZZ_SECONDS) --out "$(GPU_OUT)/fuzz-cases"

# In process, because a worker is killed before the sanitizer could report on it. The bindings probe for entry points
# that a driver may lack, which is not a kernel's error, and Python may be slow to reach the driver at all.
# One dtype of each item size reaches every width of access; barriers do not depend on the dtype.
gpu-memcheck: GPU_DTYPES := int8 float16 float32 float64 complex64
gpu-racecheck: GPU_DTYPES := float32
gpu-memcheck gpu-racecheck: gpu-%: gpu-ready
	$(GPU_ENV) $(SANITIZER) --tool $* --error-exitcode 1 --report-api-errors no --launch-timeout 0 \
		$(GPU_CLI) check --backend $(GPU_BACKEND) $(GPU_CASES) $(GPU_DTYPES:%=--dtype %) --jobs 0

# The target is 80% of the roofline; that of gpu-bench is the speed of torch:cuda. Neither fails on speed.
gpu-roofline: gpu-ready
	$(GPU_RUN) bench backends/cuda/roofline.yaml $(addprefix --backend ,$(GPU_BACKEND) $(GPU_PEER)) \
		--looks 1 --json "$(GPU_OUT)/roofline.json"

gpu-bench: gpu-ready
	$(GPU_RUN) bench '*' $(addprefix --backend ,$(GPU_BACKEND) $(GPU_PEER)) --dtype float32 \
		--looks 1 --json "$(GPU_OUT)/bench.json"
