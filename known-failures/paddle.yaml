# Defects of PaddlePaddle 3.3.1 on the CPU. scripts/ reproduces those of the core kernels without phi-run.

# reshape_csr and its gradient
- {kernel: reshape_csr, case: last-batch-empty, flaky: true, reason: &batch "an empty last batch writes past the end of crows"}
- {kernel: reshape_csr*, case: empty-last-thin-*, flaky: true, reason: *batch}

- {kernel: reshape_csr*, case: no-entries, flaky: true, reason: &crows "with no entries, crows is never written"}
- {kernel: reshape_csr*, case: nnz-0-*, flaky: true, reason: *crows}

- {kernel: reshape_csr*, case: unsorted-entries, reason: &unsorted "unsorted columns send entries to the wrong row"}
- {kernel: reshape_csr*, case: shuffled-*, reason: *unsorted}
- {kernel: reshape_csr*, case: "repeated-[0-9i]*", reason: *unsorted}

# Shapes in both sparse reshapes
- {kernel: reshape_*, case: no-cells, reason: &cells "with no cells, a 0 in shape still copies an extent, -1 divides by 0, and crows is never written"}
- {kernel: reshape_*, case: "empty-[0-9]*", reason: *cells}
- {kernel: "reshape_c??", case: invalid-minus-one-beside-zero, reason: -1 is inferred by a division by 0}

- {kernel: "reshape_c??", case: position-past-int32, reason: &count "-1 is inferred from a 32-bit count of the cells"}
- {kernel: "reshape_c??", case: vast-*x-1, reason: *count}
- {kernel: reshape_coo*, case: vast-*-int64-*, reason: extents in shape are cut to 32 bits}

# add_double_grad with one operand absent
- {kernel: add_double_grad, case: axis-places-lone-*, reason: &lone "a lone operand is expanded without regard to axis"}
- {kernel: add_double_grad, case: "*,axis=*,no=dd?", reason: *lone}
- {kernel: add_double_grad, case: "shape-*x*x*x*x*x*x*x*x*+*x*x*x*x*x*x*x*,no=dd?", reason: a lone operand is expanded by a kernel that stops at rank 8}

# Invalid arguments that are accepted
- {kernel: add*_grad, case: invalid-dout-too-small, reason: &dout "dout's shape is not checked, so the kernel runs past a buffer"}
- {kernel: add_grad, case: invalid-dout-transposed, reason: *dout}
- {kernel: mv_grad, case: invalid-*, reason: "no shape is checked, so the kernel runs past a buffer"}
- {kernel: add, case: invalid-axis-overhangs, reason: &overhang "an operand that overhangs the other at axis is accepted"}
- {kernel: add_double_grad, case: invalid-axis-overhangs, reason: *lone}
- {kernel: reshape_coo*, case: invalid-dense-dim-changes, reason: "a changed dense dim is accepted, and the result is malformed"}
- {kernel: reshape_*_grad, case: invalid-dout-cell-count, reason: the cell count is not checked}
- {kernel: reshape_*, case: invalid-extent-past-int32, reason: an extent that the indices cannot hold is accepted}
- {kernel: reshape_coo*, case: invalid-index-negative, reason: &malformed "the constructor accepts this malformed tensor"}
- {kernel: reshape_csr*, case: invalid-column-past-extent, reason: *malformed}
- {kernel: reshape_csr*, case: invalid-crows-decrease, reason: *malformed}

# Run by --tag large
- {kernel: "*_grad", case: million-tenths*, reason: &running "a running sum in the dtype itself"}
- {kernel: "*_grad", case: many-ones*, reason: *running}
