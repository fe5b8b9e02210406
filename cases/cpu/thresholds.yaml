# Both sides of each size at which `cpu` changes its method. They run only under --tag thresholds, or by name.
kernel: add
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-stretch-under
    inputs: {x: {shape: [508, 257]}, y: {shape: [257]}}
  - name: threshold-stretch-over
    inputs: {x: {shape: [513, 257]}, y: {shape: [257]}}
  - name: threshold-stretch-row-under
    inputs: {x: {shape: [1, 131072]}, y: {shape: [131072]}}
  - name: threshold-stretch-row-over
    inputs: {x: {shape: [1, 131075]}, y: {shape: [131075]}}
  - name: threshold-threads-under
    inputs: {x: {shape: [1019, 257]}, y: {shape: [257]}}
  - name: threshold-threads-over
    inputs: {x: {shape: [1021, 257]}, y: {shape: [257]}}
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
  - name: threshold-fuse-under
    inputs: {x: {shape: [7, 1]}, y: {shape: [1, 19]}, dout: {shape: [7, 19]}}
  - name: threshold-fuse-over
    inputs: {x: {shape: [8, 1]}, y: {shape: [1, 19]}, dout: {shape: [8, 19]}}
  - name: threshold-fold-width-under
    inputs: {x: {shape: [131, 128]}, y: {shape: [128]}, dout: {shape: [131, 128]}}
    outputs: [dy]
  - name: threshold-fold-width-over
    inputs: {x: {shape: [131, 129]}, y: {shape: [129]}, dout: {shape: [131, 129]}}
    outputs: [dy]
  - name: threshold-fold-rows-under
    inputs: {x: {shape: [1407, 3]}, y: {shape: [3]}, dout: {shape: [1407, 3]}}
    outputs: [dy]
  - name: threshold-fold-rows-over
    inputs: {x: {shape: [1409, 3]}, y: {shape: [3]}, dout: {shape: [1409, 3]}}
    outputs: [dy]
  - name: threshold-sum-rows-under
    inputs: {x: {shape: [512, 131]}, y: {shape: [131]}, dout: {shape: [512, 131]}}
    outputs: [dy]
  - name: threshold-sum-rows-over
    inputs: {x: {shape: [513, 131]}, y: {shape: [131]}, dout: {shape: [513, 131]}}
    outputs: [dy]
  - name: threshold-row-sum-under
    inputs: {x: {shape: [5, 4096]}, y: {shape: [5, 1]}, dout: {shape: [5, 4096]}}
    outputs: [dy]
  - name: threshold-row-sum-over
    inputs: {x: {shape: [5, 4097]}, y: {shape: [5, 1]}, dout: {shape: [5, 4097]}}
    outputs: [dy]
  - name: threshold-column-sum-under
    inputs: {x: {shape: [3, 32768]}, y: {shape: [32768]}, dout: {shape: [3, 32768]}}
    outputs: [dy]
  - name: threshold-column-sum-over
    inputs: {x: {shape: [3, 32769]}, y: {shape: [32769]}, dout: {shape: [3, 32769]}}
    outputs: [dy]
  - name: threshold-short-rows-under
    inputs: {x: {shape: [8191, 3]}, y: {shape: [8191, 1]}, dout: {shape: [8191, 3]}}
    outputs: [dy]
  - name: threshold-short-rows-over
    inputs: {x: {shape: [8193, 3]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 3]}}
    outputs: [dy]
  - name: threshold-short-width-under
    inputs: {x: {shape: [8193, 64]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 64]}}
    outputs: [dy]
  - name: threshold-short-width-over
    inputs: {x: {shape: [8193, 65]}, y: {shape: [8193, 1]}, dout: {shape: [8193, 65]}}
    outputs: [dy]
  - name: threshold-threads-under
    inputs: {x: {shape: [511, 256]}, y: {shape: [256]}, dout: {shape: [511, 256]}}
  - name: threshold-threads-over
    inputs: {x: {shape: [513, 256]}, y: {shape: [256]}, dout: {shape: [513, 256]}}
  - name: threshold-least-rows-under
    inputs: {x: {shape: [31, 8461]}, y: {shape: [8461]}, dout: {shape: [31, 8461]}}
    outputs: [dy]
  - name: threshold-least-rows-over
    inputs: {x: {shape: [33, 8461]}, y: {shape: [8461]}, dout: {shape: [33, 8461]}}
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
  - name: threshold-threads-under
    inputs:
      input: {shape: [300, 3]}
      x: {shape: [300, 200], nnz: 16183, pattern: shuffled}
      y: {shape: [200, 3]}
      dout: {shape: [300, 3]}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-threads-over
    inputs:
      input: {shape: [300, 3]}
      x: {shape: [300, 200], nnz: 16185, pattern: shuffled}
      y: {shape: [200, 3]}
      dout: {shape: [300, 3]}
    attrs: {alpha: 1.5, beta: 0.5}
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
kernel: addmm_csr_dense
dtypes: [float32]
tags: [thresholds]
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: threshold-run-entries-under
    inputs: {input: {shape: [1, 11]}, x: {shape: [1, 200], nnz: 127}, y: {shape: [200, 11]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-run-entries-over
    inputs: {input: {shape: [1, 11]}, x: {shape: [1, 200], nnz: 129}, y: {shape: [200, 11]}}
    attrs: {alpha: 1.5, beta: 0.5}
---
kernel: addmm_csr_dense_grad
dtypes: [float32]
tags: [thresholds]
backends:                           # PHI registers this kernel on the CPU, with no body
  cpu: &phi {error: unimplemented, message: "Not support CPU backward kernel of 'sparse.addmm' now."}
  paddle: *phi
cases:
  - name: threshold-run-entries-under
    inputs: {input: {shape: [200, 11]}, x: {shape: [200, 1], nnz: 127}, y: {shape: [1, 11]}, dout: {shape: [200, 11]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-run-entries-over
    inputs: {input: {shape: [200, 11]}, x: {shape: [200, 1], nnz: 129}, y: {shape: [1, 11]}, dout: {shape: [200, 11]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-run-columns-under
    inputs: {input: {shape: [5, 263]}, x: {shape: [5, 7], nnz: 13}, y: {shape: [7, 263]}, dout: {shape: [5, 263]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-run-columns-over
    inputs: {input: {shape: [5, 265]}, x: {shape: [5, 7], nnz: 13}, y: {shape: [7, 265]}, dout: {shape: [5, 265]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-slice-entries-under
    inputs: {input: {shape: [60, 2]}, x: {shape: [60, 2100], nnz: 33599}, y: {shape: [2100, 2]}, dout: {shape: [60, 2]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: threshold-slice-entries-over
    inputs: {input: {shape: [60, 2]}, x: {shape: [60, 2100], nnz: 33601}, y: {shape: [2100, 2]}, dout: {shape: [60, 2]}}
    attrs: {alpha: 1.5, beta: 0.5}
---
kernel: mv
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-row-sum-under
    inputs: {x: {shape: [5, 4096]}, vec: {shape: [4096]}}
  - name: threshold-row-sum-over
    inputs: {x: {shape: [5, 4097]}, vec: {shape: [4097]}}
---
kernel: mv_grad
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-sum-rows-under
    inputs: {x: {shape: [512, 19]}, vec: {shape: [19]}, out_grad: {shape: [512]}}
  - name: threshold-sum-rows-over
    inputs: {x: {shape: [513, 19]}, vec: {shape: [19]}, out_grad: {shape: [513]}}
  - name: threshold-column-sum-under
    inputs: {x: {shape: [3, 32768]}, vec: {shape: [32768]}, out_grad: {shape: [3]}}
  - name: threshold-column-sum-over
    inputs: {x: {shape: [3, 32769]}, vec: {shape: [32769]}, out_grad: {shape: [3]}}
  - name: threshold-threads-under
    inputs: {x: {shape: [511, 256]}, vec: {shape: [256]}, out_grad: {shape: [511]}}
  - name: threshold-threads-over
    inputs: {x: {shape: [513, 256]}, vec: {shape: [256]}, out_grad: {shape: [513]}}
---
kernel: reshape_coo_grad
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-threads-under
    inputs: {x: {shape: [600, 350], nnz: 1}, dout: {shape: [420, 500], nnz: 26214}}
  - name: threshold-threads-over
    inputs: {x: {shape: [600, 350], nnz: 1}, dout: {shape: [420, 500], nnz: 26215}}
---
kernel: reshape_csr_grad
dtypes: [float32]
tags: [thresholds]
cases:
  - name: threshold-threads-under
    inputs: {x: {shape: [600, 350], nnz: 1}, dout: {shape: [420, 500], nnz: 43690}}
  - name: threshold-threads-over
    inputs: {x: {shape: [600, 350], nnz: 1}, dout: {shape: [420, 500], nnz: 43691}}
