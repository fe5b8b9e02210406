/* libcuda.so.1 for the mock card. NVIDIA's bindings look up every entry point through the one exported here. */
#include <stdint.h>

/* Set by mock_card.py. */
void *(*entry_point)(const char *name);

int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *missing) {
    *function = entry_point(name);
    if (missing) *missing = 0;
    return 0;
}

/* For the calls that release things, which may come after Python has shut down. */
int succeed(void) { return 0; }

/* For the calls that the mock lacks: CUDA_ERROR_NOT_SUPPORTED. */
int refuse(void) { return 801; }
