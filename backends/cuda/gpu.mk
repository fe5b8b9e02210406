# `make gpu`: all that needs a card. Nothing is installed or fetched: the checkout runs on $(PYTHON), which must have
# phi-run's dependencies and numba-cuda. `make gpu-steps` names the steps. Each is a target too, and leaves its
# results in $(GPU_OUT) under its own name.
GPU_OUT ?= build/gpu
GPU_BACKEND ?= cuda
# Without guard bands, inside which the sanitizer would miss a read.
GPU_EXACT ?= $(GPU_BACKEND:cuda=cuda:exact)
GPU_FUZZ_SECONDS ?= 60
# A step that lasts this long is interrupted: it saves what it has, and fails.
GPU_STEP_SECONDS ?= 560
SANITIZER ?= compute-sanitizer
# Timed beside the backend.
GPU_PEER ?= $(shell $(PYTHON) -c "import torch; print('torch:cuda' * torch.cuda.is_available())" 2>/dev/null)
# Flags for the steps that run the suite, such as --kernel 'mv*'.
GPU_CASES ?=

# Links to the source folders stand in for an installation.
GPU_PATH := build/gpu-path
GPU_ENV := PYTHONPATH="$(CURDIR)/$(GPU_PATH)$${PYTHONPATH:+:$$PYTHONPATH}" PYTHONUNBUFFERED=1
GPU_CLI := $(PYTHON) -P -c "from phi_run.runner.cli import main; main()"
GPU_LIMIT := $(GPU_ENV) timeout --signal INT --kill-after 30 $(GPU_STEP_SECONDS)
GPU_RUN := $(GPU_LIMIT) $(GPU_CLI)

# A step's name is gpu-WHAT-SUITE-DTYPE, and then its shard. Kernels compile for each dtype, so no two dtypes share work.
GPU_FLOATS := float32 bfloat16 float16 float64
GPU_CHECKS := $(addprefix gpu-check-core-,$(GPU_FLOATS) int64 int32 int16 int8 uint8 bool complex64 complex128) \
	$(addprefix gpu-check-transformer-,$(GPU_FLOATS) int64 int32 bool)
# One dtype of each item size reaches every width of access; barriers do not depend on the dtype.
GPU_SANITIZED := $(addprefix gpu-memcheck-core-,int8 float16 float32 float64 complex64) \
	$(addprefix gpu-memcheck-transformer-,float16 float32 float64) $(addprefix gpu-racecheck-,core-float32 transformer-float32)
GPU_SHARDS := 1 2 3
GPU_SANITIZED := $(foreach step,$(GPU_SANITIZED),$(GPU_SHARDS:%=$(step)-%))
GPU_BENCHES := gpu-bench-core-float32 $(addprefix gpu-bench-transformer-,float32 bfloat16)
GPU_LARGE := gpu-large-core-float32 $(addprefix gpu-large-transformer-,float32 bfloat16)
# What tells the most comes first.
GPU_STEPS := $(GPU_CHECKS) $(GPU_BENCHES) gpu-roofline gpu-fuzz $(GPU_SANITIZED) $(GPU_LARGE)

part = $(word $1,$(subst -, ,$@))
GPU_SELECTED = --suite $(call part,3) --dtype $(call part,4) --known-failures backends/cuda/unported.yaml
GPU_SAVED = --json "$(GPU_OUT)/$(@:gpu-%=%).json"
GPU_TIMED = $(addprefix --backend ,$(GPU_BACKEND) $(GPU_PEER)) --looks 1 $(GPU_SAVED)

.PHONY: gpu gpu-ready gpu-steps $(GPU_STEPS)

# One step at a time, so that nothing shares the card with a timing. A step that fails does not stop the rest.
gpu: gpu-ready
	$(MAKE) --no-print-directory --keep-going -j1 -o gpu-ready $(GPU_STEPS)

gpu-steps:
	@printf '%s\n' $(GPU_STEPS)

# Without a card this says why, once.
gpu-ready:
	@mkdir -p "$(GPU_OUT)" $(GPU_PATH)/phi_run
	@for folder in $(SOURCE); do ln -sfn ../../../$$folder $(GPU_PATH)/phi_run/$$folder; done
	@$(GPU_RUN) kernel mv --backend $(GPU_BACKEND) --dtype float32

$(GPU_CHECKS): gpu-ready
	$(GPU_RUN) check --backend $(GPU_BACKEND) $(GPU_SELECTED) $(GPU_CASES) $(GPU_SAVED)

$(GPU_LARGE): gpu-ready
	$(GPU_RUN) check --backend $(GPU_BACKEND) $(GPU_SELECTED) $(GPU_CASES) --tag large $(GPU_SAVED)

gpu-fuzz: gpu-ready
	$(GPU_RUN) fuzz --backend $(GPU_BACKEND) --seconds $(GPU_FUZZ_SECONDS) --out "$(GPU_OUT)/fuzz-cases"

# In process, because a worker is killed before the sanitizer could report on it. The bindings probe for entry points
# that a driver may lack, which is not a kernel's error, and Python may be slow to reach the driver at all.
$(GPU_SANITIZED): gpu-ready
	$(GPU_LIMIT) $(SANITIZER) --tool $(call part,2) --error-exitcode 1 --report-api-errors no --launch-timeout 0 \
		--log-file "$(GPU_OUT)/$(@:gpu-%=%).log" $(GPU_CLI) check --backend $(GPU_EXACT) $(GPU_SELECTED) $(GPU_CASES) \
		--shard $(call part,5)/$(words $(GPU_SHARDS)) --jobs 0 $(GPU_SAVED)

# The target is 80% of the roofline; that of the benches is the speed of torch:cuda. None fails on speed.
gpu-roofline: gpu-ready
	$(GPU_RUN) bench backends/cuda/roofline.yaml $(GPU_TIMED)

$(GPU_BENCHES): gpu-ready
	$(GPU_RUN) bench $(GPU_SELECTED) --seconds 0.2 $(GPU_TIMED)

# Every step of one kind.
GPU_KINDS := gpu-check gpu-bench gpu-memcheck gpu-racecheck gpu-large
.PHONY: $(GPU_KINDS)
$(GPU_KINDS): gpu-ready
	$(MAKE) --no-print-directory --keep-going -j1 -o gpu-ready $(filter $@-%,$(GPU_STEPS))
