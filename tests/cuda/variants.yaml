# With a card's launch sizes, these reach each kernel in each width of pack, for every dtype.
kernel: add
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: wide-and-single, inputs: {x: {shape: [4, 3, 32]}, y: {shape: [4, 1, 1]}}}
  - {name: single, inputs: {x: {shape: [3, 1, 37]}, y: {shape: [5, 1]}}}
---
kernel: add_double_grad
cases:
  - {name: one-absent, inputs: {y: {shape: [32]}, dout: {shape: [4, 32]}, ddy: {shape: [32]}}}
---
kernel: add_grad
cases:
  - {name: wide-columns, inputs: {x: {shape: [70, 32]}, y: {shape: [32]}, dout: {shape: [70, 32]}}}
  - {name: wide-rows, inputs: {x: {shape: [5, 3, 160]}, y: {shape: [3, 1]}, dout: {shape: [5, 3, 160]}}}
  - {name: single, inputs: {x: {shape: [37, 1]}, y: {shape: [45]}, dout: {shape: [37, 45]}}}
  - {name: copy-odd, inputs: {x: {shape: [3]}, y: {shape: [3]}, dout: {shape: [3]}}}
  - {name: copy-wide, inputs: {x: {shape: [32]}, y: {shape: [32]}, dout: {shape: [32]}}}
  - name: split
    dtypes: [float16, bfloat16, float32]
    inputs: {x: {shape: [33001]}, y: {shape: [1]}, dout: {shape: [33001]}}
---
kernel: add_triple_grad
cases:
  - {name: wide-columns, inputs: {ddx: {shape: [9, 32]}, ddy: {shape: [32]}, d_ddout: {shape: [9, 32]}}}
---
kernel: mv
cases:
  - {name: wide, inputs: {x: {shape: [9, 1064]}}}
  - {name: single, inputs: {x: {shape: [9, 133]}}}
---
kernel: mv_grad
cases:
  - {name: wide, inputs: {x: {shape: [133, 40]}}}
  - {name: single, inputs: {x: {shape: [133, 37]}}}
  - {name: outer-wide, inputs: {x: {shape: [33, 40]}}, outputs: [x_grad]}
  - {name: outer-single, inputs: {x: {shape: [33, 37]}}, outputs: [x_grad]}
  - {name: split, dtypes: [float32], inputs: {x: {shape: [1100, 128]}}}
---
kernel: addmm_coo_dense
cases:
  - name: wide
    inputs: {x: {shape: [2, 3, 200], nnz: 300, pattern: long-row}, y: {shape: [2, 200, 8]}}
    attrs: {alpha: 1.5, beta: 0.5}
  - name: single
    inputs: {x: {shape: [3, 200], nnz: 300, pattern: shuffled, index_dtype: int32}, y: {shape: [200, 5]}}
---
kernel: addmm_csr_dense
cases:
  - {name: wide, inputs: {x: {shape: [2, 3, 200], nnz: 300}, y: {shape: [2, 200, 8]}}}
  - {name: single, inputs: {x: {shape: [2, 3, 7], nnz: 20, index_dtype: int32}, y: {shape: [2, 7, 5]}}}
---
kernel: addmm_coo_dense_grad
cases:
  - {name: wide, inputs: {x: {shape: [200, 3], nnz: 300, pattern: shuffled}, y: {shape: [3, 24]}}}
  - {name: single, inputs: {x: {shape: [3, 7], nnz: 9}, y: {shape: [7, 5]}}}
---
kernel: addmm_csr_dense_grad
cases:
  - {name: wide, inputs: {x: {shape: [2, 3, 7], nnz: 20}, y: {shape: [2, 7, 8]}}}
---
kernel: reshape_coo
cases:
  - {name: int64, inputs: {x: {shape: [30, 40], nnz: 301}}, attrs: {shape: [5, 6, 40]}}
  - {name: int32, inputs: {x: {shape: [3, 8], nnz: 16, index_dtype: int32}}, attrs: {shape: [24]}}
---
kernel: reshape_coo_grad
cases:
  - {name: int64, inputs: {x: {shape: [3, 8], nnz: 9}}}
---
kernel: reshape_csr
cases:
  - {name: int64, inputs: {x: {shape: [30, 40], nnz: 301, pattern: shuffled}}, attrs: {shape: [5, 60, 4]}}
  - {name: int32, inputs: {x: {shape: [2, 3, 8], nnz: 16, index_dtype: int32}}, attrs: {shape: [4, 12]}}
  - {name: many-rows, dtypes: [float32], inputs: {x: {shape: [2, 40000], nnz: 50}}, attrs: {shape: [40000, 2]}}
---
kernel: reshape_csr_grad
cases:
  - {name: int64, inputs: {x: {shape: [3, 8], nnz: 9}}}
---
kernel: empty_like_coo
cases:
  - {name: int64, inputs: {x: {shape: [3, 8], nnz: 9}}}
---
kernel: empty_like_csr
cases:
  - {name: int64, inputs: {x: {shape: [3, 8], nnz: 9}}}
