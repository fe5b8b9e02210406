# For `make gpu`. "[*]" matches only the one row of a kernel or dtype that is not registered.
- {case: "[*]", skip: true, reason: not ported to CUDA}
