# Defects of the CPU kernels in PaddlePaddle 3.3.1. Each has a smallest case, in its first entry or in its reason:
# `phi-run check --backend phi --kernel KERNEL --case CASE` runs one. An example in a reason gives the right value.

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

# NaN and infinity in sparse, row-wise and window kernels
- {kernel: relu_csr, case: [special-*, edges-*], reason: "NaN gives 0: relu([nan]) is [nan]"}
- kernel: relu_csr_grad
  case: [special-*, "[em]*,in=all", "infinite-*,in=dout"]
  reason: "dout is multiplied by 0, not blocked: out [0] and dout [inf] give [0]"

- {kernel: softmax, case: "special-*,axis=-1*", dtype: float32, reason: &row "a NaN may not reach the rest of a long row, all of which is NaN"}
- {kernel: softmax, case: "edges-*,axis=-1", dtype: float32, reason: *row}

- {kernel: pool2d, case: "special-*,kernel_size=3x3,*", reason: &lost "max drops a NaN that is not last: the window [nan, 1] gives nan"}
- {kernel: pool2d, case: "edges-*,kernel_size=3x3,*", reason: *lost}
- {kernel: pool2d, case: "masked-*,kernel_size=3x3,*", reason: "max starts from the lowest finite value: the window [-inf] gives -inf"}

# Modes that are ignored, or wrong
- {kernel: pool2d*, case: "*,kernel_size=3x3,*,adaptive=True", reason: &adaptive "max ignores adaptive: [[1, 2]] to 1x1 gives 2"}
- {kernel: pool2d*, case: "*,pooling_type=max,adaptive=True", reason: *adaptive}
- {kernel: pool2d*, case: "*,paddings=0x2x1x0,pooling_type=avg,exclusive=False", reason: "the divisor takes the top and left paddings for the bottom and right: [[3]] with 2 rows below and a 3x1 window gives 1"}

- {kernel: adamw, case: "mode-1,lr_ratio=*", reason: &ratio "lr_ratio scales the decay, but not the step"}
- {kernel: adamw, case: "*,lr_ratio=*", reason: *ratio}
- {kernel: adamw, case: "*,multi_precision=True", reason: "master_param is ignored, as in mode-1,multi_precision=True"}

- {kernel: layer_norm_grad, case: "shape-3,*only=x_grad", reason: &scale "without scale_grad, x_grad leaves out scale"}
- {kernel: layer_norm_grad, case: "*,only=x_grad", reason: *scale}
- {kernel: layer_norm_grad, case: "*,only=x_grad+bias_grad", reason: *scale}
- {kernel: layer_norm_grad, case: "empty-*,only=[sb]*", reason: "with an empty x, as in empty-0x4, a null x_grad is allocated"}

# Arithmetic that is too narrow
- {kernel: pool2d_grad, case: "*,pooling_type=avg*", dtype: float64, reason: an average's weight is rounded to float32}
- {kernel: dropout*, case: "*,p=0.1", dtype: "*float16", reason: "1 - p is rounded to the dtype before the division"}
- {kernel: embedding_grad, dtype: "*float16", reason: "repeated ids are summed in the dtype itself, as in tail-17+4x2"}
- {kernel: pool2d_grad, dtype: float16, reason: overlapping windows are summed in the dtype itself}
