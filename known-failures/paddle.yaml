# Defects of PaddlePaddle 3.3.1 on the CPU, through its Python API. `phi-run defects` prints them with their scripts.

# Sparse reshapes
- kernel: reshape_csr
  when: out.rank == 3 and x.nnz < x.size
  cause: [structure, memory, crash]
  flaky: true
  reason: an empty last batch writes past the end of crows
  script: scripts/paddle_sparse.py#empty-last-batch
  reach: public
- kernel: reshape_csr_grad
  when: x.rank == 3 and any.has_empty_last
  cause: [structure, memory, crash]
  flaky: true
  reason: an empty last batch writes past the end of crows
  script: scripts/paddle_sparse.py#empty-last-batch
  reach: public
- kernel: [reshape_coo, reshape_coo_grad, reshape_csr, reshape_csr_grad]
  when: x.size == 0
  cause: [structure, error, crash]
  reason: with no cells, a 0 in shape still copies an extent, and -1 divides by 0
  script: scripts/paddle_sparse.py#reshape-no-cells
  reach: public
- kernel: [reshape_csr, reshape_csr_grad]
  when: any.nnz == 0
  cause: structure
  flaky: true
  reason: with no entries, crows is never written
  script: scripts/paddle_sparse.py#no-entries
  reach: public
- kernel: [reshape_csr, reshape_csr_grad]
  when: any.has_unsorted
  cause: structure
  reason: unsorted entries go to the wrong rows
  script: scripts/paddle_sparse.py#unsorted-to-csr
  reach: public
- kernel: reshape_csr*
  when: x.size >= 2**31
  skip: true
  reason: its count of the cells has 32 bits, so it writes past crows and corrupts the heap
  script: scripts/paddle_sparse.py#reshape-32-bit-count
  reach: public
- kernel: reshape_coo
  when: x.size >= 2**31 and -1 in shape
  cause: [structure, memory, crash]
  reason: -1 is inferred from a 32-bit count of the cells
  script: scripts/paddle_sparse.py#reshape-32-bit-count
  reach: public
- kernel: [reshape_coo, reshape_coo_grad]
  when: max(shape) >= 2**31 or max(x.shape) >= 2**31
  cause: [error, structure]
  reason: extents in shape are cut to 32 bits
  script: scripts/paddle_sparse.py#reshape-32-bit-extents
  reach: public

# add_double_grad with one operand absent
- kernel: add_double_grad
  when: axis != -1 and ddx.absent != ddy.absent
  cause: [error, values]
  reason: a lone operand is expanded without regard to axis
  script: scripts/paddle_operators.py#add-axis
  reach: private
- kernel: add_double_grad
  when: dout.rank > 8 and ddx.absent != ddy.absent
  cause: error
  reason: a lone operand is expanded by a kernel that stops at rank 8
  script: scripts/paddle_higher_order.py#add-rank-9
  reach: public

# Invalid arguments that are accepted
- kernel: [add, add_grad, add_double_grad, mv_grad]
  dtype: float32
  when: call.invalid
  cause: [error, crash]
  reason: shapes are not checked, so the kernel may run past a buffer
  script: scripts/paddle_unchecked_shapes.py
  reach: private
- kernel: [reshape_coo, reshape_coo_grad, reshape_csr, reshape_csr_grad]
  dtype: float32
  when: call.invalid
  cause: error
  reason: invalid arguments are accepted, and the result may be malformed
  script: scripts/paddle_reshape_invalid_arguments.py
  reach: public

# Run by --tag large
- kernel: "*_grad"
  case: [million-tenths*, many-ones*]
  cause: values
  reason: a long sum runs in the dtype itself
  script: scripts/paddle_reductions.py#long-sums
  reach: public
