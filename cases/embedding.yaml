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
---
kernel: embedding_grad
cases:
  - name: repeats-add-up
    inputs: {input: [2, 1, 2], weight: [[1, 2], [3, 4], [5, 6]], out_grad: [[1, 2], [7, 7], [10, 20]]}
    attrs: {padding_idx: 1}
    expect: {weight_grad: [[0, 0], [0, 0], [11, 22]]}
