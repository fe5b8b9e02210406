# Expected values follow from the definitions, by exact arithmetic.
kernel: embedding
cases:
  - name: padding-is-zero
    inputs: {inputx: [2, 0, 1, 2], weight: [[1, 2], [3, 4], [5, 6]]}
    attrs: {padding_idx: 1}
    expect: {out: [[5, 6], [1, 2], [0, 0], [5, 6]]}
  - name: invalid-id
    inputs: {inputx: [3], weight: [[1, 2], [3, 4], [5, 6]]}
    expect: {error: invalid_argument}
  - name: invalid-negative-id
    inputs: {inputx: [-2], weight: [[1, 2], [3, 4], [5, 6]]}
    expect: {error: invalid_argument}
  - name: gpt2
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {inputx: {shape: [4, 1024]}, weight: {shape: [50257, 768]}}
  - name: llama
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {inputx: {shape: [1, 2048]}, weight: {shape: [32000, 4096]}}
---
kernel: embedding_grad
cases:
  - name: repeats-add-up
    inputs: {input: [2, 1, 2], weight: [[1, 2], [3, 4], [5, 6]], out_grad: [[1, 2], [7, 7], [10, 20]]}
    attrs: {padding_idx: 1}
    expect: {weight_grad: [[0, 0], [0, 0], [11, 22]]}
  - name: infinite-part
    dtypes: [complex64, complex128]
    inputs: {input: [0], weight: [[0]], out_grad: [[1+infj]]}
    expect: {weight_grad: [[1+infj]]}
  - name: rounds-once
    dtypes: [float16, bfloat16]
    inputs: {input: [0, 0, 0, 0, 0], weight: [[0]], out_grad: [[4096], [1], [1], [1], [-4096]]}
    expect: {weight_grad: [[3]]}
  - name: gpt2
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [4, 1024]}, weight: {shape: [50257, 768]}}
  - name: llama
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {input: {shape: [1, 2048]}, weight: {shape: [32000, 4096]}}
