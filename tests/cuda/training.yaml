# As variants.yaml, for the kernels that are made from templates.
kernel: gelu
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
  - {name: tanh, inputs: {x: {shape: [40, 32]}}, attrs: {approximate: true}}
---
kernel: gelu_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
  - {name: tanh, inputs: {x: {shape: [40, 32]}}, attrs: {approximate: true}}
---
kernel: silu
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: silu_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: sqrt
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: rsqrt
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: scale
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: squared_l2_norm
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: squared_l2_norm_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
---
kernel: sqrt_grad
cases:
  - {name: wide, inputs: {out: {shape: [40, 32]}}}
  - {name: single, inputs: {out: {shape: [9, 37]}}}
---
kernel: rsqrt_grad
cases:
  - {name: wide, inputs: {out: {shape: [40, 32]}}}
  - {name: single, inputs: {out: {shape: [9, 37]}}}
---
kernel: swiglu
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [9, 37]}}}
  - {name: halves, inputs: {x: {shape: [40, 32]}}}
---
kernel: swiglu_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [9, 37]}}}
  - {name: halves, inputs: {x: {shape: [40, 32]}}}
---
kernel: multiply
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: multiply_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: divide
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: divide_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: maximum
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: maximum_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: equal
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: not_equal
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, y: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: where
cases:
  - {name: wide, inputs: {condition: {shape: [40, 32]}, x: {shape: [40, 32]}, y: {shape: [40, 32]}}}
  - {name: single, inputs: {condition: {shape: [9, 37]}, x: {shape: [9, 37]}, y: {shape: [9, 37]}}}
---
kernel: where_grad
cases:
  - {name: wide, inputs: {condition: {shape: [40, 32]}, x: {shape: [40, 32]}, y: {shape: [40, 32]}}}
  - {name: single, inputs: {condition: {shape: [9, 37]}, x: {shape: [9, 37]}, y: {shape: [9, 37]}}}
---
kernel: cast
cases:
  - {name: to-half, inputs: {x: {shape: [40, 32]}}, attrs: {out_dtype: bfloat16}}
  - {name: to-bool, inputs: {x: {shape: [9, 37]}}, attrs: {out_dtype: bool}}
---
kernel: add_n
cases:
  - {name: wide, inputs: {x: {list: [{shape: [40, 32]}, {shape: [40, 32]}, {shape: [40, 32]}]}}}
  - {name: single, inputs: {x: {list: [{shape: [9, 37]}, {shape: [9, 37]}, {shape: [9, 37]}]}}}
---
kernel: sum
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [1]}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {dims: [1]}}
  - {name: columns, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [0]}}
---
kernel: sum_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [1]}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {dims: [1]}}
  - {name: columns, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [0]}}
---
kernel: mean
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [1]}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {dims: [1]}}
  - {name: columns, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [0]}}
---
kernel: mean_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [1]}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {dims: [1]}}
  - {name: columns, inputs: {x: {shape: [40, 32]}}, attrs: {dims: [0]}}
---
kernel: softmax
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
  - {name: middle, inputs: {x: {shape: [3, 21, 8]}}, attrs: {axis: 1}}
---
kernel: log_softmax
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}}}
  - {name: middle, inputs: {x: {shape: [3, 21, 8]}}, attrs: {axis: 1}}
---
kernel: softmax_grad
cases:
  - {name: wide, inputs: {out: {shape: [40, 32]}}}
  - {name: single, inputs: {out: {shape: [9, 37]}}}
  - {name: middle, inputs: {out: {shape: [3, 21, 8]}}, attrs: {axis: 1}}
---
kernel: log_softmax_grad
cases:
  - {name: wide, inputs: {out: {shape: [40, 32]}}}
  - {name: single, inputs: {out: {shape: [9, 37]}}}
  - {name: middle, inputs: {out: {shape: [3, 21, 8]}}, attrs: {axis: 1}}
---
kernel: cross_entropy_with_softmax
cases:
  - {name: wide, inputs: {logits: {shape: [40, 32]}}}
  - {name: single, inputs: {logits: {shape: [9, 37]}}}
  - {name: soft, inputs: {logits: {shape: [40, 32]}}, attrs: {soft_label: true}}
  - {name: probabilities, inputs: {logits: {shape: [9, 37]}}, attrs: {use_softmax: false}}
  - {name: soft-probabilities, inputs: {logits: {shape: [9, 37]}}, attrs: {soft_label: true, use_softmax: false}}
---
kernel: cross_entropy_with_softmax_grad
cases:
  - {name: wide, inputs: {softmax: {shape: [40, 32]}}}
  - {name: single, inputs: {softmax: {shape: [9, 37]}}}
  - {name: soft, inputs: {softmax: {shape: [40, 32]}}, attrs: {soft_label: true}}
  - {name: probabilities, inputs: {softmax: {shape: [9, 37]}}, attrs: {use_softmax: false}}
  - {name: soft-probabilities, inputs: {softmax: {shape: [9, 37]}}, attrs: {soft_label: true, use_softmax: false}}
---
kernel: layer_norm
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, scale: {shape: [32]}, bias: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, scale: {shape: [37]}, bias: {shape: [37]}}}
  - {name: bare, inputs: {x: {shape: [40, 32]}}}
---
kernel: layer_norm_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, scale: {shape: [32]}, bias: {shape: [32]}}}
  - {name: single, inputs: {x: {shape: [9, 37]}, scale: {shape: [37]}, bias: {shape: [37]}}}
  - {name: bare, inputs: {x: {shape: [40, 32]}}}
---
kernel: embedding
cases:
  - {name: wide, inputs: {inputx: {shape: [70]}, weight: {shape: [40, 32]}}}
  - {name: single, inputs: {inputx: {shape: [70]}, weight: {shape: [9, 37]}}}
---
kernel: embedding_grad
cases:
  - {name: wide, inputs: {input: {shape: [70]}, weight: {shape: [40, 32]}}}
  - {name: single, inputs: {input: {shape: [70]}, weight: {shape: [9, 37]}}}
---
kernel: dropout
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}}, attrs: {p: 0.3}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {p: 0.3}}
---
kernel: dropout_grad
cases:
  - {name: wide, inputs: {out_grad: {shape: [40, 32]}}, attrs: {p: 0.3}}
  - {name: single, inputs: {out_grad: {shape: [9, 37]}}, attrs: {p: 0.3}}
---
kernel: adamw
cases:
  - {name: wide, inputs: {param: {shape: [40, 32]}}, attrs: {with_decay: true}}
  - {name: single, inputs: {param: {shape: [9, 37]}}, attrs: {with_decay: true}}
  - {name: amsgrad, inputs: {param: {shape: [40, 32]}, moment2_max: {shape: [40, 32]}}, attrs: {amsgrad: true}}
---
kernel: check_finite_and_unscale
cases:
  - {name: wide, inputs: {xs: {list: [{shape: [40, 32]}, {shape: [32]}]}}}
  - {name: single, inputs: {xs: {list: [{shape: [9, 37]}, {shape: [37]}]}}}
