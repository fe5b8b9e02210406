# One of each thing that a flat file cannot hold as it stands. Expected values are model-written.
kernel: mv
dtypes: [float32]
cases:
  - name: rounded
    dtypes: [bfloat16]
    inputs: {x: [[1.001953125, -1], [1, 1]], vec: [128, 128]}
    expect: {out: [0.25, 256]}
  - {name: tolerant, inputs: {x: [[1, 2]], vec: [3, 4]}, expect: {out: [11.5]}, tolerance: {atol: 1}}
  - {name: empty, inputs: {x: {shape: [0, 3]}}}
---
kernel: scale
dtypes: [float32]
cases:
  - {name: infinite, inputs: {x: [1, -2, 0]}, attrs: {scale: -inf}}
  - {name: nan, inputs: {x: 2}, attrs: {bias: nan}}
---
kernel: add_grad
dtypes: [complex64]
cases:
  - {name: unwanted, inputs: {x: {shape: [2, 3]}, y: {shape: [3]}}, outputs: [dy]}
---
kernel: cast
cases:
  - {name: to-int4, dtypes: [int8], inputs: {x: [[1, -2, 7], [3, -8, 0]]}, attrs: {out_dtype: int4}}
  - {name: narrow, dtypes: [int4, float8_e4m3fn, bool], inputs: {x: [1, 0, 1]}, attrs: {out_dtype: float32}}
---
kernel: concat
dtypes: [float16]
cases:
  - {name: list, inputs: {x: {list: [[1, 2], [3]]}}}
---
kernel: split_with_num
dtypes: [float32]
cases:
  - {name: list, inputs: {x: [1, 2, 3, 4]}, attrs: {num: 2, axis: 0}, expect: {out: {list: [[1, 2], [3, 4]]}}}
---
kernel: nonzero
dtypes: [float32]
cases:
  - {name: some, inputs: {condition: [[0, 1], [2, 3]]}}
  - {name: none, inputs: {condition: [0, 0]}}
---
kernel: layer_norm
dtypes: [float32]
cases:
  - {name: absent, inputs: {x: [[1, 2, 4]]}}
---
kernel: add_coo_coo
dtypes: [float32]
cases:
  - name: union
    inputs:
      x: {layout: coo, shape: [2, 3], indices: [[0, 1], [0, 2]], values: [1, 2]}
      y: {layout: coo, shape: [2, 3], indices: [[0, 1], [1, 2]], values: [3, 4]}
---
kernel: dense_to_csr
dtypes: [float64]
cases:
  - {name: found, inputs: {x: [[0, 1, 2], [3, 0, 0]]}}
