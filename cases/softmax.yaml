# Expected values were computed by PyTorch 2.13 in float64.
kernel: softmax
cases:
  - name: large-and-masked
    inputs: {x: [[1, 2, 3], [1000, 1000, -inf]]}
    expect: {out: [[0.09003057317038045, 0.2447284710547976, 0.6652409557748218], [0.5, 0.5, 0]]}
  - name: columns
    inputs: {x: [[0.25, 0.75], [0.5, 0.5]]}
    attrs: {axis: 0}
    expect: {out: [[0.4378234991142019, 0.5621765008857981], [0.5621765008857981, 0.4378234991142019]]}
  - name: invalid-axis
    inputs: {x: [[0.25, 0.75], [0.5, 0.5]]}
    attrs: {axis: 2}
    expect: {error: invalid_argument}
  - name: rounds-once
    dtypes: [float16, bfloat16]
    inputs: {x: [[2.9375, 2.5], [2.4375, 0.5]]}
    attrs: {axis: 0}
    # Written values get twice the bound, which would hide it. In float64: {out: [[0.6224593312018546, 0.8807970779778823], [0.37754066879814546, 0.11920292202211755]]}
  - name: gpt2-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [2, 12, 1024, 1024]}}
  - name: llama-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 32, 2048, 2048]}}
---
kernel: softmax_grad
cases:
  - name: rows
    inputs: {out: [[0.25, 0.75], [0.5, 0.5]], out_grad: [[1, 3], [2, -2]]}
    expect: {x_grad: [[-0.375, 0.375], [1, -1]]}
  - name: gpt2-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out: {shape: [2, 12, 1024, 1024]}}
  - name: llama-scores
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out: {shape: [1, 32, 2048, 2048]}}
---
kernel: log_softmax
cases:
  - name: two-rows
    inputs: {x: [[1, 2, 4], [0, -3, 1]]}
    expect:
      out: [[-3.1698460195562856, -2.1698460195562856, -0.16984601955628567], [-1.3265626412674705, -4.32656264126747, -0.3265626412674705]]
  - name: far-below-the-peak
    inputs: {x: [0, -100]}
    expect: {out: [0, -100]}
  - name: gpt2-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {x: {shape: [1, 1024, 50257]}}
---
kernel: log_softmax_grad
cases:
  - name: two-rows
    inputs: {out: [[-1, -2, -0.75], [-0.5, -3, -1]], out_grad: [[1, 0, -1], [2, 1, 3]]}
    expect: {x_grad: [[1, 0, -1], [-1.6391839582758005, 0.7012775897928163, 0.792723352971346]]}
  - name: gpt2-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {out: {shape: [1, 1024, 50257]}}
---
kernel: cross_entropy_with_softmax
cases:
  - name: one-row-ignored
    inputs: {logits: [[1, 2, 4], [0, -3, 1]], label: [[2], [-100]]}
    expect:
      softmax: [[0.04201006613406605, 0.11419519938459448, 0.8437947344813395], [0.26538792877224193, 0.013212886953789417, 0.7213991842739687]]
      loss: [[0.16984601955628567], [0]]
  - name: soft
    inputs: {logits: [[1, 2, 4], [0, -3, 1]], label: [[0.25, 0.25, 0.5], [0.125, 0.75, 0.125]]}
    attrs: {soft_label: true}
    expect:
      softmax: [[0.04201006613406605, 0.11419519938459448, 0.8437947344813395], [0.26538792877224193, 0.013212886953789417, 0.7213991842739687]]
      loss: [[1.4198460195562856], [3.4515626412674707]]
  - name: far-below-the-peak
    inputs: {logits: [[0, -100]], label: [[1]]}
    expect: {loss: [[100]]}
  - name: invalid-label
    inputs: {logits: [[1, 2, 4], [0, -3, 1]], label: [[3], [0]]}
    expect: {error: invalid_argument}
  - name: gpt2-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {logits: {shape: [1, 1024, 50257]}}
  - name: llama-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {logits: {shape: [1, 2048, 32000]}}
  - name: resnet50-classes
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {logits: {shape: [1024, 1000]}}
  - name: zero-probability
    dtypes: [float32]
    inputs: {logits: [[0, 1]], label: [[0]]}
    attrs: {use_softmax: false}
    expect: {softmax: [[0, 1]], loss: [[.inf]]}
---
kernel: cross_entropy_with_softmax_grad
cases:
  - name: one-row-ignored
    inputs: {label: [[2], [-100]], softmax: [[0.25, 0.25, 0.5], [0.125, 0.75, 0.125]], loss_grad: [[2], [3]]}
    expect: {logits_grad: [[0.5, 0.5, -1], [0, 0, 0]]}
  - name: gpt2-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {softmax: {shape: [1, 1024, 50257]}}
  - name: llama-logits
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {softmax: {shape: [1, 2048, 32000]}}
  - name: resnet50-classes
    tags: [large]
    dtypes: [float32, bfloat16]
    inputs: {softmax: {shape: [1024, 1000]}}
---
kernel: nll_loss
cases:
  - name: weighted-mean
    inputs: {input: [[1, 2], [3, 4], [5, 6]], label: [1, 0, -100], weight: [2, 0.5]}
    expect: {out: -2.8, total_weight: 2.5}
  - name: invalid-label
    inputs: {input: {shape: [1, 2]}, label: [2]}
    expect: {error: invalid_argument}
---
kernel: nll_loss_grad
cases:
  - name: weighted-mean
    inputs: {x: [[0, 0], [0, 0], [0, 0]], label: [1, 0, -100], weight: [2, 0.5], total_weight: 2.5, d_out: 5}
    expect: {d_x: [[0, -1], [-4, 0], [0, 0]]}
