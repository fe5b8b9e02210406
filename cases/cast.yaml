# Expected values were computed by PyTorch 2.13, in float64 or int64, and gradients by its autograd. Those of
# a case that is named for a defect are from there too, or else from NumPy and SciPy in those dtypes.
kernel: cast
cases:
  - name: by-value
    dtypes: [float16, bfloat16, float32, float64, complex64, complex128]
    inputs: {x: [-2, 0, 0.5, 3]}
    attrs: {out_dtype: int32}
    expect: {out: [-2, 0, 0, 3]}
  - name: underflows
    dtypes: [bfloat16, float32, float64, complex64, complex128]
    inputs: {x: [6.2297e-24]}
    attrs: {out_dtype: float16}
    expect: {out: [0]}
