# Defects of the CPU kernels in PaddlePaddle 3.3.1. The first entry of each names its smallest case, which
# `phi-run check --backend phi --kernel KERNEL --case CASE` runs.

# add_double_grad with an operand absent
- {kernel: add_double_grad, case: neither, reason: &neither "with neither ddx nor ddy, ddout is never written"}
- {kernel: add_double_grad, case: "*,no=ddx+ddy", reason: *neither}

- {kernel: add_double_grad, case: axis-places-lone-*, reason: &lone "a lone operand is expanded without regard to axis"}
- {kernel: add_double_grad, case: "*,axis=*,no=dd?", reason: *lone}

- {kernel: add_double_grad, case: "shape-*x*x*x*x*x*x*x*x*+*x*x*x*x*x*x*x*,no=dd?", reason: a lone operand is expanded by a kernel that stops at rank 8}

# reshape_csr and its gradient
- {kernel: reshape_csr, case: last-batch-empty, reason: &batch "an empty last batch writes past the end of crows"}
- {kernel: reshape_csr*, case: empty-last-thin-*, reason: *batch}

- {kernel: reshape_csr*, case: no-entries, reason: &crows "with no entries, crows is never written"}
- {kernel: reshape_csr*, case: nnz-0-*, reason: *crows}

- {kernel: reshape_csr*, case: unsorted-entries, reason: &unsorted "unsorted columns send entries to the wrong row"}
- {kernel: reshape_csr*, case: shuffled-*, reason: *unsorted}
- {kernel: reshape_csr*, case: "repeated-[0-9i]*", reason: *unsorted}

# Shapes in both sparse reshapes
- {kernel: reshape_c*, case: no-cells, reason: &cells "with no cells, a 0 in shape still copies an extent, and crows is never written"}
- {kernel: reshape_c*, case: "empty-[0-9]*", reason: *cells}

- {kernel: reshape_c??, case: position-past-int32, reason: &count "-1 is inferred from a 32-bit count of the cells"}
- {kernel: reshape_c??, case: vast-*x-1, reason: *count}

- {kernel: reshape_coo, case: "vast-3[12]-int64-*", reason: &cut "extents in shape are cut to 32 bits"}
- {kernel: reshape_c*, case: "vast-[56]3-int64-*", reason: *cut}

# Run by --tag large
- {kernel: "*_grad", case: million-tenths*, reason: &running "a running sum in the dtype itself"}
- {kernel: "*_grad", case: many-ones*, reason: *running}
