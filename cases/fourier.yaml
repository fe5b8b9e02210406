# Expected values were recorded from PHI in PaddlePaddle 3.3.1, in complex128, by tests/specs/record.py.
kernel: fft_c2c
cases:
  - name: three-points
    inputs: {x: [1, 2, "1j"]}
    attrs: {axes: [0]}
    expect: {out: [3.0+1.0j, -0.8660254037844386-2.232050807568877j, 0.8660254037844386+1.2320508075688772j]}
  - name: inverse
    inputs: {x: [[1, 2], ["1j", -1]]}
    attrs: {axes: [0, 1], forward: false}
    expect: {out: [[0.5+0.25j, 0.0+0.25j], [1.0-0.25j, -0.5-0.25j]]}
  - name: invalid-repeated-axis
    inputs: {x: {shape: [2, 3]}}
    attrs: {axes: [1, 1]}
    expect: {error: invalid_argument}
