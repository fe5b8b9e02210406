# Expected values were computed by PyTorch 2.13 in float64.
kernel: expand
cases:
  - name: columns
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[1], [2]]}
    attrs: {shape: [-1, 3]}
    expect: {out: [[1, 1, 1], [2, 2, 2]]}
  - name: invalid-extent
    inputs: {x: {shape: [2]}}
    attrs: {shape: [3]}
    expect: {error: invalid_argument}
---
kernel: expand_grad
cases:
  - name: columns
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [[0], [0]], out_grad: [[1, 2, 3], [4, 5, 6]]}
    attrs: {shape: [-1, 3]}
    expect: {in_grad: [[6], [15]]}
---
kernel: tile
cases:
  - name: higher-rank
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [1, 2]}
    attrs: {repeat_times: [2, 2]}
    expect: {out: [[1, 2, 1, 2], [1, 2, 1, 2]]}
  - name: invalid-repeats
    inputs: {x: {shape: [2]}}
    attrs: {repeat_times: [-1]}
    expect: {error: invalid_argument}
---
kernel: tile_grad
cases:
  - name: higher-rank
    dtypes: [float32, bfloat16, int32]
    inputs: {x: [0, 0], out_grad: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    attrs: {repeat_times: [2, 2]}
    expect: {x_grad: [16, 20]}
---
kernel: pad3d
cases:
  - name: constant
    inputs: {x: [[[[[1, 2, 3]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: constant, pad_value: 9}
    expect: {out: [[[[[9, 9, 1, 2, 3, 9]]]]]}
  - name: reflect
    inputs: {x: [[[[[1, 2, 3]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: reflect}
    expect: {out: [[[[[3, 2, 1, 2, 3, 2]]]]]}
  - name: replicate
    inputs: {x: [[[[[1, 2, 3]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: replicate}
    expect: {out: [[[[[1, 1, 1, 2, 3, 3]]]]]}
  - name: circular
    inputs: {x: [[[[[1, 2, 3]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: circular}
    expect: {out: [[[[[2, 3, 1, 2, 3, 1]]]]]}
  - name: invalid-reflection
    inputs: {x: {shape: [1, 1, 1, 1, 2]}}
    attrs: {paddings: [2, 0, 0, 0, 0, 0], mode: reflect}
    expect: {error: invalid_argument}
---
kernel: pad3d_grad
cases:
  - name: constant
    inputs: {x: [[[[[0, 0, 0]]]]], out_grad: [[[[[1, 2, 4, 8, 16, 32]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: constant, pad_value: 9}
    expect: {x_grad: [[[[[4, 8, 16]]]]]}
  - name: reflect
    inputs: {x: [[[[[0, 0, 0]]]]], out_grad: [[[[[1, 2, 4, 8, 16, 32]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: reflect}
    expect: {x_grad: [[[[[4, 42, 17]]]]]}
  - name: replicate
    inputs: {x: [[[[[0, 0, 0]]]]], out_grad: [[[[[1, 2, 4, 8, 16, 32]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: replicate}
    expect: {x_grad: [[[[[7, 8, 48]]]]]}
  - name: circular
    inputs: {x: [[[[[0, 0, 0]]]]], out_grad: [[[[[1, 2, 4, 8, 16, 32]]]]]}
    attrs: {paddings: [2, 1, 0, 0, 0, 0], mode: circular}
    expect: {x_grad: [[[[[36, 9, 18]]]]]}
