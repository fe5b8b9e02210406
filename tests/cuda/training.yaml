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
---
kernel: matmul
cases:
  - {name: tiles, inputs: {x: {shape: [2, 70, 40]}, y: {shape: [40, 68]}}}
  - {name: turned, inputs: {x: {shape: [37, 9]}, y: {shape: [66, 37]}}, attrs: {transpose_x: true, transpose_y: true}}
  - {name: vector, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: matmul_grad
cases:
  - {name: tiles, inputs: {x: {shape: [2, 70, 40]}, y: {shape: [40, 68]}}}
  - {name: turned, inputs: {x: {shape: [37, 9]}, y: {shape: [66, 37]}}, attrs: {transpose_x: true, transpose_y: true}}
  - {name: vector, inputs: {x: {shape: [9, 37]}, y: {shape: [37]}}}
---
kernel: transpose
cases:
  - {name: tiles, inputs: {x: {shape: [2, 40, 33]}}, attrs: {axis: [0, 2, 1]}}
  - {name: heads, inputs: {x: {shape: [2, 5, 3, 16]}}, attrs: {axis: [0, 2, 1, 3]}}
---
kernel: concat
cases: [{name: plain}]
---
kernel: concat_grad
cases: [{name: plain}]
---
kernel: stack
cases: [{name: plain}]
---
kernel: stack_grad
cases: [{name: plain}]
---
kernel: split
cases: [{name: plain}]
---
kernel: split_with_num
cases: [{name: plain}]
---
kernel: expand
cases: [{name: plain}]
---
kernel: expand_grad
cases: [{name: plain}]
---
kernel: tile
cases: [{name: plain}]
---
kernel: tile_grad
cases: [{name: plain}]
---
kernel: reshape
cases: [{name: plain}]
---
kernel: reshape_grad
cases: [{name: plain}]
---
kernel: unsqueeze
cases: [{name: plain}]
---
kernel: unsqueeze_grad
cases: [{name: plain}]
---
kernel: transpose_grad
cases: [{name: plain}]
---
kernel: slice
cases: [{name: plain}]
---
kernel: slice_grad
cases: [{name: plain}]
---
kernel: set_value
cases: [{name: plain}]
---
kernel: tril
cases: [{name: plain}]
---
kernel: tril_grad
cases: [{name: plain}]
---
kernel: triu
cases: [{name: plain}]
---
kernel: triu_grad
cases: [{name: plain}]
---
kernel: full
cases: [{name: plain}]
---
kernel: full_like
cases: [{name: plain}]
---
kernel: uniform
cases: [{name: plain}]
---
kernel: rms_norm
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, scale: {shape: [32]}}, attrs: {normalized_shape: [32]}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {normalized_shape: [37]}}
---
kernel: rms_norm_grad
cases:
  - {name: wide, inputs: {x: {shape: [40, 32]}, scale: {shape: [32]}}, attrs: {normalized_shape: [32]}}
  - {name: single, inputs: {x: {shape: [9, 37]}}, attrs: {normalized_shape: [37]}}
---
kernel: fused_rotary_position_embedding
cases:
  - {name: own-tables, inputs: {q: {shape: [2, 5, 3, 16]}}}
  - {name: halves, inputs: {q: {shape: [2, 5, 3, 16]}, sin: {shape: [5, 16]}, cos: {shape: [5, 16]}}, attrs: {use_neox_rotary_style: false}}
---
kernel: fused_rotary_position_embedding_grad
cases:
  - {name: own-tables, inputs: {dout_q: {shape: [2, 5, 3, 16]}}}
  - {name: halves, inputs: {dout_q: {shape: [2, 5, 3, 16]}, sin: {shape: [5, 16]}, cos: {shape: [5, 16]}}, attrs: {use_neox_rotary_style: false}}
---
kernel: flash_attn
cases:
  - {name: causal, inputs: {q: {shape: [1, 70, 4, 16]}, k: {shape: [1, 70, 2, 16]}}, attrs: {causal: true}}
  - {name: large-heads, inputs: {q: {shape: [1, 9, 1, 256]}, k: {shape: [1, 21, 1, 256]}}}
---
kernel: flash_attn_grad
cases:
  - {name: causal, inputs: {q: {shape: [1, 70, 4, 16]}, k: {shape: [1, 70, 2, 16]}}, attrs: {causal: true}}
  - {name: large-heads, inputs: {q: {shape: [1, 9, 1, 256]}, k: {shape: [1, 21, 1, 256]}}}
