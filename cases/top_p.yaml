# Recorded from torch (torch 2.13.0+cpu) by tests/specs/record.py.
kernel: top_p_sampling
cases:
  - name: greedy
    dtypes: [float32]
    inputs: {x: [[0.0546875, 0.59375, 0.03125, 0.3203125], [0.1328125, 0.1640625, 0.2578125, 0.4453125]], ps: [0.0, 0.0]}
    attrs: {k: 2}
    expect: {out: [[0.59375], [0.4453125]], ids: [[1], [3]], topk_scores: [[0.59375, 0.3203125], [0.4453125, 0.2578125]], topk_ids: [[1, 3], [3, 2]]}
  - name: flat-truncated
    inputs: {x: {shape: [64, 16384]}, ps: {shape: [64], fill: 0.9375}}
    attrs: {mode: truncated}
  - name: flat-non-truncated
    inputs: {x: {shape: [64, 16384]}, ps: {shape: [64], fill: 0.9375}}
    attrs: {mode: non-truncated}
  - name: seeded
    inputs: {x: {shape: [16, 500]}}
    attrs: {seed: 2024}
  - name: llama-7b
    tags: [large]
    dtypes: [float32]
    inputs: {x: {shape: [64, 32000]}}
  - name: likeliest-at-the-ends
    inputs: {x: {shape: [384, 8197]}, ps: {shape: [384], fill: 0.875}}
