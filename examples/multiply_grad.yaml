kernel: multiply_grad
cases:
  - name: row
    inputs: {x: [[1, 2], [3, 4]], y: [5, 6], dout: [[1, 0], [2, 1]]}
    expect: {dx: [[5, 0], [10, 6]], dy: [7, 4]}
  - name: dout-too-small
    inputs: {x: {shape: [2, 2]}, y: {shape: [2]}, dout: {shape: [2]}}
    expect: {error: invalid_argument}
