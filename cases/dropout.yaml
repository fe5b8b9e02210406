# Expected values follow from the definitions, by exact arithmetic.
kernel: dropout
cases:
  - name: keeps-all
    inputs: {x: [1, -2]}
    attrs: {p: 0}
    expect: {out: [1, -2]}
  - name: drops-all
    inputs: {x: [1, -2]}
    attrs: {p: 1}
    expect: {out: [0, 0]}
  - name: downgrades-in-test
    inputs: {x: [4, -8]}
    attrs: {p: 0.25, is_test: true, mode: downgrade_in_infer}
    expect: {out: [3, -6]}
  - name: invalid-p
    inputs: {x: [1]}
    attrs: {p: 1.5}
    expect: {error: invalid_argument}
  - name: gpt2-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2, 12, 1024, 1024]}}
    attrs: {p: 0.1}
---
kernel: dropout_grad
cases:
  - name: upscaled
    inputs: {mask: [1, 0, 1], out_grad: [1, 2, -3]}
    attrs: {p: 0.75}
    expect: {x_grad: [4, 0, -12]}
  - name: gpt2-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out_grad: {shape: [2, 12, 1024, 1024]}}
    attrs: {p: 0.1}
