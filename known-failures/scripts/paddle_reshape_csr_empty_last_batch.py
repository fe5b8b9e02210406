"""reshape_csr crashes on an empty last batch.

It takes a column for a row, and writes that far past the end of `crows`. The gradient does the same.
"""

import paddle

paddle.disable_signal_handler()  # it hangs once the heap is corrupt
x = paddle.sparse.sparse_csr_tensor([0, 1, 1], [99_999_999], [1.0], [2, 100_000_000])
paddle.sparse.reshape(x, [2, 1, 100_000_000])  # dies with SIGSEGV
