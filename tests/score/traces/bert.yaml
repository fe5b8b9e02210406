# Traced from models.py bert
# left out, no specification: randint (2)
# models.py bert: it was stopped after step 1
kernel: uniform
dtypes: [float32]
cases:
- name: traced-30522x768,min=-0.0138475,max=0.0138475
  count: 1
  attrs: {shape: [30522, 768], min: -0.01384754686472162, max: 0.01384754686472162, seed: 0}
- name: traced-768x3,min=-0.0882162,max=0.0882162
  count: 1
  attrs: {shape: [768, 3], min: -0.08821621827824618, max: 0.08821621827824618, seed: 0}
- name: traced-768x768,min=-0.0625,max=0.0625
  count: 4
  attrs: {shape: [768, 768], min: -0.0625, max: 0.0625, seed: 0}
- name: traced-768x3072,min=-0.0395285,max=0.0395285
  count: 1
  attrs: {shape: [768, 3072], min: -0.03952847075210474, max: 0.03952847075210474, seed: 0}
- name: traced-3072x768,min=-0.0395285,max=0.0395285
  count: 1
  attrs: {shape: [3072, 768], min: -0.03952847075210474, max: 0.03952847075210474, seed: 0}
---
kernel: set_value
dtypes: [float32]
cases:
- name: traced-30522x768,starts=0,ends=1,steps=1,axes=0,decrease_axes=0
  count: 1
  inputs:
    x: {shape: [30522, 768]}
  attrs: {starts: [0], ends: [1], steps: [1], axes: [0], decrease_axes: [0], none_axes: [], shape: [1], values: [0.0]}
---
kernel: full
dtypes: [float32]
cases:
- name: traced-3
  count: 3
  attrs: {shape: [3], val: 0.0}
- name: traced-768
  count: 25
  attrs: {shape: [768], val: 0.0}
- name: traced-3072
  count: 3
  attrs: {shape: [3072], val: 0.0}
- name: traced-768,val=1
  count: 2
  attrs: {shape: [768], val: 1.0}
- name: traced-0d,val=1
  count: 1
  attrs: {shape: [], val: 1}
- name: traced-1,val=1
  count: 1
  attrs: {shape: [1], val: 1.0}
- name: traced-0d,val=0.001
  count: 1
  attrs: {shape: [], val: 0.001}
- name: traced-30522x768
  count: 2
  attrs: {shape: [30522, 768], val: 0.0}
- name: traced-1,val=0.9
  count: 19
  attrs: {shape: [1], val: 0.9}
- name: traced-1,val=0.999
  count: 19
  attrs: {shape: [1], val: 0.999}
- name: traced-768x3
  count: 2
  attrs: {shape: [768, 3], val: 0.0}
- name: traced-768x768
  count: 8
  attrs: {shape: [768, 768], val: 0.0}
- name: traced-768x3072
  count: 2
  attrs: {shape: [768, 3072], val: 0.0}
- name: traced-3072x768
  count: 2
  attrs: {shape: [3072, 768], val: 0.0}
---
kernel: full
dtypes: [int64]
cases:
- name: traced-16x128
  count: 1
  attrs: {shape: [16, 128], val: 0}
- name: traced-16x1,val=-100
  count: 1
  attrs: {shape: [16, 1], val: -100}
---
kernel: equal
dtypes: [int64]
cases:
- name: traced-16x128
  count: 1
  inputs:
    x: {shape: [16, 128]}
    y: {shape: [16, 128]}
---
kernel: cast
dtypes: [bool]
cases:
- name: traced-16x128
  count: 1
  inputs:
    x: {shape: [16, 128]}
  attrs: {out_dtype: float32}
- name: traced-16x1,out_dtype=int64
  count: 1
  inputs:
    x: {shape: [16, 1]}
  attrs: {out_dtype: int64}
---
kernel: unsqueeze
dtypes: [float32]
cases:
- name: traced-16x128,axes=1x2
  count: 1
  inputs:
    x: {shape: [16, 128]}
  attrs:
    axes: [1, 2]
---
kernel: scale
dtypes: [float32]
cases:
- name: traced-16x1x1x128,scale=-10000
  count: 1
  inputs:
    x: {shape: [16, 1, 1, 128]}
  attrs: {scale: -10000.0, bias: 0.0, bias_after_scale: true}
- name: traced-16x12x128x64,scale=0.125
  count: 2
  inputs:
    x: {shape: [16, 12, 128, 64]}
  attrs: {scale: 0.125, bias: 0.0, bias_after_scale: true}
---
kernel: embedding
dtypes: [float32]
cases:
- name: traced-16x128+30522x768,padding_idx=0
  count: 1
  inputs:
    inputx: {shape: [16, 128]}
    weight: {shape: [30522, 768]}
  attrs: {padding_idx: 0}
---
kernel: matmul
dtypes: [float32]
cases:
- name: traced-16x128x768+768x768
  count: 4
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [768, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x12x128x64,transpose_y=True
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 64]}
    y: {shape: [16, 12, 128, 64]}
  attrs: {transpose_x: false, transpose_y: true}
- name: traced-16x12x128x128+16x12x128x64
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 128]}
    y: {shape: [16, 12, 128, 64]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x128x768+768x3072
  count: 1
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [768, 3072]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x128x3072+3072x768
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
    y: {shape: [3072, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x768+768x3
  count: 1
  inputs:
    x: {shape: [16, 768]}
    y: {shape: [768, 3]}
  attrs: {transpose_x: false, transpose_y: false}
---
kernel: add
dtypes: [float32]
cases:
- name: traced-16x128x768+768
  count: 5
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [768]}
- name: traced-16x12x128x128+16x1x1x128
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 128]}
    y: {shape: [16, 1, 1, 128]}
- name: traced-16x128x768
  count: 2
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [16, 128, 768]}
- name: traced-16x128x3072+3072
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
    y: {shape: [3072]}
- name: traced-16x3+3
  count: 1
  inputs:
    x: {shape: [16, 3]}
    y: {shape: [3]}
---
kernel: reshape
dtypes: [float32]
cases:
- name: traced-16x128x768,shape=0x0x12x64
  count: 3
  inputs:
    x: {shape: [16, 128, 768]}
  attrs: {shape: [0, 0, 12, 64]}
- name: traced-16x128x12x64,shape=0x0x768
  count: 1
  inputs:
    x: {shape: [16, 128, 12, 64]}
  attrs: {shape: [0, 0, 768]}
---
kernel: transpose
dtypes: [float32]
cases:
- name: traced-16x128x12x64,axis=0x2x1x3
  count: 3
  inputs:
    x: {shape: [16, 128, 12, 64]}
  attrs:
    axis: [0, 2, 1, 3]
- name: traced-16x12x128x64,axis=0x2x1x3
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 64]}
  attrs:
    axis: [0, 2, 1, 3]
---
kernel: softmax
dtypes: [float32]
cases:
- name: traced-16x12x128x128
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 128]}
  attrs: {axis: -1}
---
kernel: dropout
dtypes: [float32]
cases:
- name: traced-16x12x128x128,p=0.1
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 128]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train, seed: 0, fix_seed: false}
- name: traced-16x128x768,p=0.1
  count: 2
  inputs:
    x: {shape: [16, 128, 768]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train, seed: 0, fix_seed: false}
- name: traced-16x128x3072,p=0.1
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train, seed: 0, fix_seed: false}
---
kernel: layer_norm
dtypes: [float32]
cases:
- name: traced-16x128x768+768,begin_norm_axis=2
  count: 2
  inputs:
    x: {shape: [16, 128, 768]}
    scale: {shape: [768]}
    bias: {shape: [768]}
  attrs: {epsilon: 1.0e-05, begin_norm_axis: 2}
---
kernel: gelu
dtypes: [float32]
cases:
- name: traced-16x128x3072
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
  attrs: {approximate: false}
---
kernel: mean
dtypes: [float32]
cases:
- name: traced-16x128x768,dims=1
  count: 1
  inputs:
    x: {shape: [16, 128, 768]}
  attrs:
    dims: [1]
    keep_dim: false
---
kernel: tanh
dtypes: [float32]
cases:
- name: traced-16x768
  count: 1
  inputs:
    x: {shape: [16, 768]}
---
kernel: unsqueeze
dtypes: [int64]
cases:
- name: traced-16,axes=-1
  count: 1
  inputs:
    x: {shape: [16]}
  attrs:
    axes: [-1]
---
kernel: not_equal
dtypes: [int64]
cases:
- name: traced-16x1
  count: 1
  inputs:
    x: {shape: [16, 1]}
    y: {shape: [16, 1]}
---
kernel: multiply
dtypes: [int64]
cases:
- name: traced-16x1
  count: 1
  inputs:
    x: {shape: [16, 1]}
    y: {shape: [16, 1]}
---
kernel: cross_entropy_with_softmax
dtypes: [float32]
cases:
- name: traced-16x3+16x1
  count: 1
  inputs:
    logits: {shape: [16, 3]}
    label: {shape: [16, 1]}
  attrs: {soft_label: false, use_softmax: true, numeric_stable_mode: true, ignore_index: -100, axis: -1}
---
kernel: mean_all
dtypes: [float32]
cases:
- name: traced-16x1
  count: 1
  inputs:
    x: {shape: [16, 1]}
---
kernel: mean_all_grad
dtypes: [float32]
cases:
- name: traced-16x1+0d
  count: 1
  inputs:
    x: {shape: [16, 1]}
    out_grad: {shape: []}
---
kernel: cross_entropy_with_softmax_grad
dtypes: [float32]
cases:
- name: traced-16x1+16x3
  count: 1
  inputs:
    label: {shape: [16, 1]}
    softmax: {shape: [16, 3]}
    loss_grad: {shape: [16, 1]}
  attrs: {soft_label: false, use_softmax: true, numeric_stable_mode: true, ignore_index: -100, axis: -1}
---
kernel: add_grad
dtypes: [float32]
cases:
- name: traced-16x3+3
  count: 1
  inputs:
    x: {shape: [16, 3]}
    y: {shape: [3]}
    dout: {shape: [16, 3]}
  attrs: {axis: -1}
- name: traced-16x128x768
  count: 2
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [16, 128, 768]}
    dout: {shape: [16, 128, 768]}
  attrs: {axis: -1}
- name: traced-16x128x768+768
  count: 5
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [768]}
    dout: {shape: [16, 128, 768]}
  attrs: {axis: -1}
- name: traced-16x128x3072+3072
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
    y: {shape: [3072]}
    dout: {shape: [16, 128, 3072]}
  attrs: {axis: -1}
- name: traced-16x12x128x128+16x1x1x128,only=dx
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 128]}
    y: {shape: [16, 1, 1, 128]}
    dout: {shape: [16, 12, 128, 128]}
  attrs: {axis: -1}
  outputs: [dx]
---
kernel: matmul_grad
dtypes: [float32]
cases:
- name: traced-16x768+768x3
  count: 1
  inputs:
    x: {shape: [16, 768]}
    y: {shape: [768, 3]}
    dout: {shape: [16, 3]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x128x3072+3072x768
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
    y: {shape: [3072, 768]}
    dout: {shape: [16, 128, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x128x768+768x3072
  count: 1
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [768, 3072]}
    dout: {shape: [16, 128, 3072]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x128x768+768x768
  count: 4
  inputs:
    x: {shape: [16, 128, 768]}
    y: {shape: [768, 768]}
    dout: {shape: [16, 128, 768]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x12x128x128+16x12x128x64
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 128]}
    y: {shape: [16, 12, 128, 64]}
    dout: {shape: [16, 12, 128, 64]}
  attrs: {transpose_x: false, transpose_y: false}
- name: traced-16x12x128x64+16x12x128x128,transpose_y=True
  count: 1
  inputs:
    x: {shape: [16, 12, 128, 64]}
    y: {shape: [16, 12, 128, 64]}
    dout: {shape: [16, 12, 128, 128]}
  attrs: {transpose_x: false, transpose_y: true}
---
kernel: tanh_grad
dtypes: [float32]
cases:
- name: traced-16x768
  count: 1
  inputs:
    out: {shape: [16, 768]}
    dout: {shape: [16, 768]}
---
kernel: mean_grad
dtypes: [float32]
cases:
- name: traced-16x128x768+16x768,dims=1
  count: 1
  inputs:
    x: {shape: [16, 128, 768]}
    out_grad: {shape: [16, 768]}
  attrs:
    dims: [1]
    keep_dim: false
    reduce_all: false
---
kernel: layer_norm_grad
dtypes: [float32]
cases:
- name: traced-16x128x768+768,begin_norm_axis=2
  count: 2
  inputs:
    x: {shape: [16, 128, 768]}
    scale: {shape: [768]}
    bias: {shape: [768]}
    mean: {shape: [16, 128]}
    variance: {shape: [16, 128]}
    out_grad: {shape: [16, 128, 768]}
  attrs: {epsilon: 1.0e-05, begin_norm_axis: 2}
---
kernel: dropout_grad
dtypes: [float32]
cases:
- name: traced-16x128x768,p=0.1
  count: 2
  inputs:
    mask: {shape: [16, 128, 768]}
    out_grad: {shape: [16, 128, 768]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train}
- name: traced-16x128x3072,p=0.1
  count: 1
  inputs:
    mask: {shape: [16, 128, 3072]}
    out_grad: {shape: [16, 128, 3072]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train}
- name: traced-16x12x128x128,p=0.1
  count: 1
  inputs:
    mask: {shape: [16, 12, 128, 128]}
    out_grad: {shape: [16, 12, 128, 128]}
  attrs: {p: 0.1, is_test: false, mode: upscale_in_train}
---
kernel: gelu_grad
dtypes: [float32]
cases:
- name: traced-16x128x3072
  count: 1
  inputs:
    x: {shape: [16, 128, 3072]}
    out_grad: {shape: [16, 128, 3072]}
  attrs: {approximate: false}
---
kernel: reshape_grad
dtypes: [float32]
cases:
- name: traced-16x128x12x64+16x128x768
  count: 1
  inputs:
    x: {shape: [16, 128, 12, 64]}
    out_grad: {shape: [16, 128, 768]}
- name: traced-16x128x768+16x128x12x64
  count: 3
  inputs:
    x: {shape: [16, 128, 768]}
    out_grad: {shape: [16, 128, 12, 64]}
---
kernel: transpose_grad
dtypes: [float32]
cases:
- name: traced-16x128x12x64,axis=0x2x1x3
  count: 1
  inputs:
    out_grad: {shape: [16, 128, 12, 64]}
  attrs:
    axis: [0, 2, 1, 3]
- name: traced-16x12x128x64,axis=0x2x1x3
  count: 3
  inputs:
    out_grad: {shape: [16, 12, 128, 64]}
  attrs:
    axis: [0, 2, 1, 3]
---
kernel: softmax_grad
dtypes: [float32]
cases:
- name: traced-16x12x128x128
  count: 1
  inputs:
    out: {shape: [16, 12, 128, 128]}
    out_grad: {shape: [16, 12, 128, 128]}
  attrs: {axis: -1}
---
kernel: embedding_grad
dtypes: [float32]
cases:
- name: traced-16x128+30522x768,padding_idx=0
  count: 1
  inputs:
    input: {shape: [16, 128]}
    weight: {shape: [30522, 768]}
    out_grad: {shape: [16, 128, 768]}
  attrs: {padding_idx: 0}
---
kernel: squared_l2_norm
dtypes: [float32]
cases:
- name: traced-30522x768
  count: 1
  inputs:
    x: {shape: [30522, 768]}
- name: traced-768x3
  count: 1
  inputs:
    x: {shape: [768, 3]}
- name: traced-3
  count: 1
  inputs:
    x: {shape: [3]}
- name: traced-768x768
  count: 4
  inputs:
    x: {shape: [768, 768]}
- name: traced-768
  count: 9
  inputs:
    x: {shape: [768]}
- name: traced-768x3072
  count: 1
  inputs:
    x: {shape: [768, 3072]}
- name: traced-3072
  count: 1
  inputs:
    x: {shape: [3072]}
- name: traced-3072x768
  count: 1
  inputs:
    x: {shape: [3072, 768]}
---
kernel: stack
dtypes: [float32]
cases:
- name: traced-1
  count: 1
  inputs:
    x:
      list:
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
      - {shape: [1]}
  attrs: {axis: 0}
- name: traced-0d
  count: 1
  inputs:
    x:
      list:
      - {shape: []}
  attrs: {axis: 0}
---
kernel: sum
dtypes: [float32]
cases:
- name: traced-19x1
  count: 1
  inputs:
    x: {shape: [19, 1]}
  attrs:
    dims: []
    out_dtype: null
    keep_dim: false
- name: traced-1
  count: 1
  inputs:
    x: {shape: [1]}
  attrs:
    dims: []
    out_dtype: null
    keep_dim: false
---
kernel: sqrt
dtypes: [float32]
cases:
- name: traced-0d
  count: 1
  inputs:
    x: {shape: []}
---
kernel: maximum
dtypes: [float32]
cases:
- name: traced-0d+1
  count: 1
  inputs:
    x: {shape: []}
    y: {shape: [1]}
---
kernel: divide
dtypes: [float32]
cases:
- name: traced-1
  count: 1
  inputs:
    x: {shape: [1]}
    y: {shape: [1]}
---
kernel: multiply
dtypes: [float32]
cases:
- name: traced-30522x768+1
  count: 1
  inputs:
    x: {shape: [30522, 768]}
    y: {shape: [1]}
- name: traced-768x3+1
  count: 1
  inputs:
    x: {shape: [768, 3]}
    y: {shape: [1]}
- name: traced-3+1
  count: 1
  inputs:
    x: {shape: [3]}
    y: {shape: [1]}
- name: traced-768x768+1
  count: 4
  inputs:
    x: {shape: [768, 768]}
    y: {shape: [1]}
- name: traced-768+1
  count: 9
  inputs:
    x: {shape: [768]}
    y: {shape: [1]}
- name: traced-768x3072+1
  count: 1
  inputs:
    x: {shape: [768, 3072]}
    y: {shape: [1]}
- name: traced-3072+1
  count: 1
  inputs:
    x: {shape: [3072]}
    y: {shape: [1]}
- name: traced-3072x768+1
  count: 1
  inputs:
    x: {shape: [3072, 768]}
    y: {shape: [1]}
---
kernel: adamw
dtypes: [float32]
cases:
- name: traced-30522x768+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [30522, 768]}
    grad: {shape: [30522, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [30522, 768]}
    moment2: {shape: [30522, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768x3+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [768, 3]}
    grad: {shape: [768, 3]}
    learning_rate: {shape: []}
    moment1: {shape: [768, 3]}
    moment2: {shape: [768, 3]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-3+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [3]}
    grad: {shape: [3]}
    learning_rate: {shape: []}
    moment1: {shape: [3]}
    moment2: {shape: [3]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768x768+0d,no=moment2_max+master_param
  count: 4
  inputs:
    param: {shape: [768, 768]}
    grad: {shape: [768, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [768, 768]}
    moment2: {shape: [768, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768+0d,no=moment2_max+master_param
  count: 9
  inputs:
    param: {shape: [768]}
    grad: {shape: [768]}
    learning_rate: {shape: []}
    moment1: {shape: [768]}
    moment2: {shape: [768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-768x3072+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [768, 3072]}
    grad: {shape: [768, 3072]}
    learning_rate: {shape: []}
    moment1: {shape: [768, 3072]}
    moment2: {shape: [768, 3072]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-3072+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [3072]}
    grad: {shape: [3072]}
    learning_rate: {shape: []}
    moment1: {shape: [3072]}
    moment2: {shape: [3072]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
- name: traced-3072x768+0d,no=moment2_max+master_param
  count: 1
  inputs:
    param: {shape: [3072, 768]}
    grad: {shape: [3072, 768]}
    learning_rate: {shape: []}
    moment1: {shape: [3072, 768]}
    moment2: {shape: [3072, 768]}
    beta1_pow: {shape: [1]}
    beta2_pow: {shape: [1]}
  attrs: {beta1: 0.9, beta2: 0.999, epsilon: 1.0e-08, lr_ratio: 1.0, coeff: 0.01, with_decay: true, lazy_mode: false,
    min_row_size_to_use_multithread: 1000, multi_precision: false, use_global_beta_pow: false, amsgrad: false}
