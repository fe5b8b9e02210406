# Expected values were computed by PyTorch 2.13 in float64.
kernel: matmul
cases:
  - name: by-a-transpose
    inputs: {x: [[1, 2, 3], [4, 5, 6]], y: [[1, 0, -1], [2, 1, 3]]}
    attrs: {transpose_y: true}
    expect: {out: [[-2, 13], [-2, 31]]}
  - name: vector-by-batch
    inputs: {x: [1, 2], y: [[[1, 2, 3], [4, 5, 6]], [[1, 0, -1], [2, 1, 3]]]}
    expect: {out: [[9, 12, 15], [5, 2, 5]]}
  - name: invalid-inner-extents
    inputs: {x: {shape: [2, 3]}, y: {shape: [2, 3]}}
    expect: {error: invalid_argument}
  - name: invalid-batches
    inputs: {x: {shape: [2, 1, 1]}, y: {shape: [3, 1, 1]}}
    expect: {error: invalid_argument}
  - name: gpt2-qkv
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [4, 1024, 768]}, y: {shape: [768, 2304]}}
  - name: gpt2-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2, 12, 1024, 64]}, y: {shape: [2, 12, 1024, 64]}}
    attrs: {transpose_y: true}
  - name: gpt2-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 1024, 768]}, y: {shape: [50257, 768]}}
    attrs: {transpose_y: true}
  - name: llama-down
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 11008]}, y: {shape: [11008, 4096]}}
  - name: llama-attention
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 32, 2048, 2048]}, y: {shape: [1, 32, 2048, 128]}}
  - name: resnet50-classes
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [32, 2048]}, y: {shape: [2048, 1000]}}
  - name: wraps
    dtypes: [int32]
    inputs: {x: [65536, 65536], y: [65536, 1]}
    expect: {out: 65536}
  # Few rows and many terms, which kernels split among blocks.
  - name: deep-16
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [16, 4096]}, y: {shape: [4096, 256]}}
  # Several groups of tiles each way, and a last group that is not whole.
  - name: many-tiles
    dtypes: [float32, float16, bfloat16]
    inputs: {x: {shape: [1160, 64]}, y: {shape: [64, 1168]}}
---
kernel: matmul_grad
cases:
  - name: broadcast
    inputs:
      x: [[[1, 2, 3], [4, 5, 6]], [[1, 0, -1], [2, 1, 3]]]
      y: [[1, 0, -1], [2, 1, 3]]
      dout: [[[1, 2], [0, -1]], [[3, 0], [1, 1]]]
    attrs: {transpose_y: true}
    expect: {dx: [[[5, 2, 5], [-2, -1, -3]], [[3, 0, -3], [3, 1, 2]]], dy: [[6, 3, 3], [0, 0, 3]]}
  - name: gpt2-qkv
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [4, 1024, 768]}, y: {shape: [768, 2304]}}
  - name: gpt2-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2, 12, 1024, 64]}, y: {shape: [2, 12, 1024, 64]}}
    attrs: {transpose_y: true}
  - name: gpt2-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 1024, 768]}, y: {shape: [50257, 768]}}
    attrs: {transpose_y: true}
  - name: llama-down
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 2048, 11008]}, y: {shape: [11008, 4096]}}
  - name: llama-attention
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 32, 2048, 2048]}, y: {shape: [1, 32, 2048, 128]}}
  - name: resnet50-classes
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [32, 2048]}, y: {shape: [2048, 1000]}}
  - name: transposed-vector
    dtypes: [float32]
    inputs: {x: [1, 2], y: [[1, 0, -1], [2, 1, 3]], dout: [1, 2, 4]}
    attrs: {transpose_x: true}
    expect: {dx: [-3, 16], dy: [[1, 2, 4], [2, 4, 8]]}
  - name: both-broadcast
    dtypes: [float32]
    inputs: {x: [[[[1]]], [[[2]]]], y: [[[3]], [[5]]], dout: [[[[1]], [[2]]], [[[4]], [[8]]]]}
    expect: {dx: [[[[13]]], [[[52]]]], dy: [[[9]], [[18]]]}
