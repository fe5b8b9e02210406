# Both sides of each size at which `cpu` changes its method, where `make search` misses a line or a comparison's outcome
# that they reach. They run only under --tag thresholds, or by name.
kernel: add
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-fresh-under
    tags: [large]
    inputs: {x: {shape: [2047, 1]}, y: {shape: [4097]}}
  - name: threshold-fresh-over
    tags: [large]
    inputs: {x: {shape: [2049, 1]}, y: {shape: [4097]}}
---
kernel: add_grad
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-row-sum-under
    inputs: {x: {shape: [5, 4096]}, y: {shape: [5, 1]}, dout: {shape: [5, 4096]}}
    outputs: [dy]
  - name: threshold-row-sum-over
    inputs: {x: {shape: [5, 4097]}, y: {shape: [5, 1]}, dout: {shape: [5, 4097]}}
    outputs: [dy]
  - name: threshold-short-width-under
    inputs: {x: {shape: [8193, 64]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 64]}}
    outputs: [dy]
  - name: threshold-short-width-over
    inputs: {x: {shape: [8193, 65]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 65]}}
    outputs: [dy]
  - name: threshold-tasks-under
    tags: [large]
    inputs: {x: {shape: [4080, 257]}, y: {shape: [257]}, dout: {shape: [4080, 257]}}
    outputs: [dy]
  - name: threshold-tasks-over
    tags: [large]
    inputs: {x: {shape: [4081, 257]}, y: {shape: [257]}, dout: {shape: [4081, 257]}}
    outputs: [dy]
---
kernel: addmm_coo_dense_grad
dtypes: [float32]
tags: [thresholds]
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: threshold-slices-under
    inputs:
      input: {shape: [300, 2]}
      x: {shape: [300, 200], nnz: 32767, pattern: shuffled}
      y: {shape: [200, 2]}
      dout: {shape: [300, 2]}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-slices-over
    inputs:
      input: {shape: [300, 2]}
      x: {shape: [300, 200], nnz: 32769, pattern: shuffled}
      y: {shape: [200, 2]}
      dout: {shape: [300, 2]}
    attrs: {alpha: 1.5, beta: 0.5}
---
kernel: addmm_csr_dense_grad
dtypes: [float32]
tags: [thresholds]
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: threshold-slice-entries-under
    inputs: {input: {shape: [60, 2]}, x: {shape: [60, 2100], nnz: 33599}, y: {shape: [2100, 2]}, dout: {shape: [60, 2]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-slice-entries-over
    inputs: {input: {shape: [60, 2]}, x: {shape: [60, 2100], nnz: 33601}, y: {shape: [2100, 2]}, dout: {shape: [60, 2]}}
    attrs: {alpha: 1.5, beta: 0.5}
