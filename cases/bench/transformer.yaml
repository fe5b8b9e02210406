# The rows of `phi-run bench --suite transformer`.
kernel: gelu
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}}
---
kernel: gelu_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}}
---
kernel: silu
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}}
---
kernel: silu_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}}
---
kernel: tanh
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}}
---
kernel: tanh_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {out: {shape: [4096, 3072]}}}
---
kernel: relu
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}}
---
kernel: relu_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {out: {shape: [4096, 3072]}}}
---
kernel: dropout
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}}, attrs: {p: 0.1}}
---
kernel: dropout_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {out_grad: {shape: [4096, 3072]}}, attrs: {p: 0.1}}
---
kernel: swiglu
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}, y: {shape: [4096, 3072]}}}
---
kernel: swiglu_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [4096, 3072]}, y: {shape: [4096, 3072]}}}
---
kernel: multiply
dtypes: [float32, bfloat16]
cases:
  - {name: by-a-row, inputs: {x: {shape: [4096, 3072]}, y: {shape: [3072]}}}
---
kernel: multiply_grad
dtypes: [float32, bfloat16]
cases:
  - {name: by-a-row, inputs: {x: {shape: [4096, 3072]}, y: {shape: [3072]}}}
---
kernel: softmax
dtypes: [float32, bfloat16]
cases:
  - {name: attention, inputs: {x: {shape: [96, 512, 512]}}, attrs: {axis: -1}}
  - {name: middle-axis, inputs: {x: {shape: [64, 1000, 196]}}, attrs: {axis: 1}}
---
kernel: softmax_grad
dtypes: [float32, bfloat16]
cases:
  - {name: attention, inputs: {out: {shape: [96, 512, 512]}}, attrs: {axis: -1}}
  - {name: middle-axis, inputs: {out: {shape: [64, 1000, 196]}}, attrs: {axis: 1}}
---
kernel: layer_norm
dtypes: [float32, bfloat16]
cases:
  - {name: narrow, inputs: {x: {shape: [8192, 768]}, scale: {shape: [768]}, bias: {shape: [768]}}}
  - {name: wide, inputs: {x: {shape: [2048, 4096]}, scale: {shape: [4096]}, bias: {shape: [4096]}}}
---
kernel: layer_norm_grad
dtypes: [float32, bfloat16]
cases:
  - {name: narrow, inputs: {x: {shape: [8192, 768]}, scale: {shape: [768]}, bias: {shape: [768]}}}
  - {name: wide, inputs: {x: {shape: [2048, 4096]}, scale: {shape: [4096]}, bias: {shape: [4096]}}}
---
kernel: cross_entropy_with_softmax
dtypes: [float32, bfloat16]
cases:
  - {name: vocabulary, inputs: {logits: {shape: [1024, 32000]}}}
---
kernel: cross_entropy_with_softmax_grad
dtypes: [float32, bfloat16]
cases:
  - {name: vocabulary, inputs: {softmax: {shape: [1024, 32000]}}}
---
kernel: embedding
dtypes: [float32, bfloat16]
cases:
  - {name: zipf, inputs: {inputx: {shape: [16384], draw: zipf}, weight: {shape: [32000, 768]}}}
---
kernel: embedding_grad
dtypes: [float32, bfloat16]
cases:
  - {name: zipf, inputs: {input: {shape: [16384], draw: zipf}, weight: {shape: [32000, 768]}}}
---
kernel: sum
dtypes: [float32, bfloat16]
cases:
  - {name: axis-0, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [0]}}
  - {name: axis-1, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [1]}}
---
kernel: sum_grad
dtypes: [float32, bfloat16]
cases:
  - {name: axis-0, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [0]}}
  - {name: axis-1, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [1]}}
---
kernel: mean
dtypes: [float32, bfloat16]
cases:
  - {name: axis-0, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [0]}}
  - {name: axis-1, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [1]}}
---
kernel: mean_grad
dtypes: [float32, bfloat16]
cases:
  - {name: axis-0, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [0]}}
  - {name: axis-1, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [1]}}
---
kernel: max
dtypes: [float32, bfloat16]
cases:
  - {name: axis-0, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [0]}}
  - {name: axis-1, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [1]}}
---
kernel: max_grad
dtypes: [float32, bfloat16]
cases:
  - {name: axis-0, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [0]}}
  - {name: axis-1, inputs: {x: {shape: [8192, 2048]}}, attrs: {dims: [1]}}
---
kernel: transpose
dtypes: [float32, bfloat16]
cases:
  - {name: heads, inputs: {x: {shape: [16, 512, 12, 64]}}, attrs: {axis: [0, 2, 1, 3]}}
  - {name: square, inputs: {x: {shape: [4096, 4096]}}, attrs: {axis: [1, 0]}}
---
kernel: transpose_grad
dtypes: [float32, bfloat16]
cases:
  - {name: heads, inputs: {out_grad: {shape: [16, 12, 512, 64]}}, attrs: {axis: [0, 2, 1, 3]}}
  - {name: square, inputs: {out_grad: {shape: [4096, 4096]}}, attrs: {axis: [1, 0]}}
---
kernel: adamw
dtypes: [float32, bfloat16]
cases:
  - {name: 16M, inputs: {param: {shape: [16777216]}}, attrs: {with_decay: true}}
---
kernel: matmul
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [1024, 768]}, y: {shape: [768, 3072]}}}
---
kernel: matmul_grad
dtypes: [float32, bfloat16]
cases:
  - {name: mlp, inputs: {x: {shape: [1024, 768]}, y: {shape: [768, 3072]}}}
