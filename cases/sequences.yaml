# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: gather_tree
cases:
  - name: recorded
    dtypes: [int32]
    inputs: {ids: {shape: [2, 3, 2], data: [927050780, -626430962, 1390035326, 21709080, -1058681338, -129913396, -1221573612, 132578130, 877332174, 1041605778, 1900206302, 1783392913], index_dtype: int32}, parents: {shape: [2, 3, 2], data: [1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0], index_dtype: int32}}
    expect: {out: {shape: [2, 3, 2], data: [-626430962, -626430962, 1390035326, 1390035326, -1058681338, -1058681338, -1221573612, 132578130, 877332174, 1041605778, 1900206302, 1783392913], index_dtype: int32}}
---
# Recorded from phi (paddle 3.3.1) by tests/specs/record.py.
kernel: viterbi_decode
cases:
  - name: recorded
    dtypes: [float64]
    inputs: {input: [[[1.25, 2.0], [-1.0, 0.5], [-1.125, -1.25]], [[0.125, -0.125], [-1.25, 0.125], [-1.875, 0.375]]], transition: [[1.0, 1.125], [0.875, -0.125]], length: [3, 3]}
    expect: {scores: [4.5, 3.625], path: [[0, 1, 0], [0, 1, 1]]}
---
# The textbook pairs "kitten" and "sitting", 3 apart, and "flaw" and "lawn", 2 apart.
kernel: edit_distance
cases:
  - name: by-value
    inputs: {hyps: [[11, 9, 20, 20, 5, 14], [6, 12, 1, 23, 0, 0]], refs: [[19, 9, 20, 20, 9, 14, 7], [12, 1, 23, 14, 0, 0, 0]], hypslength: [6, 4], refslength: [7, 4]}
    expect: {sequencenum: [2], out: [[3], [2]]}
