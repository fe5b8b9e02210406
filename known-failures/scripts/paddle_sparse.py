import ctypes

import numpy as np
import paddle
from paddle import sparse

paddle.disable_signal_handler()  # which hangs once the heap is corrupt


def coo(indices, values, shape, dtype="float32", index="int64"):
    return sparse.sparse_coo_tensor(np.array(indices, index), np.array(values, dtype), shape, stop_gradient=False)


def csr(crows, cols, values, shape, dtype="float32", index="int64"):
    arrays = np.array(crows, index), np.array(cols, index), np.array(values, dtype)
    return sparse.sparse_csr_tensor(*arrays, shape, stop_gradient=False)


# %% empty-last-batch
x = csr([0, 1, 1], [99_999_999], [1], [2, 100_000_000])
sparse.reshape(x, [2, 1, 100_000_000])  # dies with SIGSEGV

# %% no-entries
x, dense = csr([0, 0, 0], [], [], [2, 3]), paddle.zeros([2, 3])
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
print(sparse.reshape(x, [3, 2]).crows().tolist())  # [-1, -1, -1, -1], not [0, 0, 0, 0]
print(dense.to_sparse_csr().crows().tolist())  # [-1, -1, -1], not [0, 0, 0]
print(sparse.add(x, x).crows().tolist())  # [-1, -1, -1], not [0, 0, 0]

# %% unsorted-to-csr
out = sparse.reshape(csr([0, 3], [5, 0, 3], [1, 2, 3], [1, 6]), [3, 2])
print(out.to_dense().astype("int64").tolist())  # [[2, 1], [0, 3], [0, 0]], not [[2, 0], [0, 3], [0, 1]]
out = coo([[1, 0], [0, 1]], [1, 2], [2, 2]).to_sparse_csr()
print(out.to_dense().astype("int64").tolist())  # [[1, 2], [0, 0]], not [[0, 2], [1, 0]]

# %% reshape-no-cells
x = csr([0], [], [], [0, 3])
print(list(sparse.reshape(x, [3, 0]).shape))  # [3, 3], not [3, 0]
sparse.reshape(x, [0, -1])  # dies with SIGFPE

# %% reshape-32-bit-count
x = coo([[3], [999_999_999]], [1], [4, 1_000_000_000])
print(sparse.reshape(x, [2, -1]).shape[1])  # -147483648, not 2000000000

# %% reshape-32-bit-extents
x = coo([[3], [999_999_999]], [1], [4, 1_000_000_000])
print(sparse.reshape(x, [4_000_000_000]).shape[0])  # -294967296, not 4000000000

# %% int32-indices
x = coo([[0], [1]], [1], [2, 2], index="int32")
sparse.transpose(x, [1, 0])  # raises ValueError: trying to retrieve (int64) does not match the type of data (int32)

# %% dense-dims
out = sparse.slice(coo([[0]], [[1, 2, 3]], [2, 3]), [1], [0], [2])
print(out.values().tolist())  # [], not [[1.0, 2.0]]

# %% transpose-no-batches
x = csr([], [], [], [0, 1, 2])
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
print(sparse.transpose(x, [1, 2, 0]).crows().tolist())  # [0, 0, -1], not [0, 0, 0]

# %% sum-all-indices
print(list(sparse.sum(coo([[0], [1]], [1], [2, 2])).indices().shape))  # [1], not [1, 1]

# %% sum-dtype
out = sparse.sum(coo([[0, 0], [0, 1]], [2**30, 2**30], [1, 2], "int32"), axis=1)
print(
    out.dtype, out.values().dtype, out.values().item()
)  # paddle.int64 paddle.int32 -2147483648, not paddle.int64 paddle.int64 2147483648

# %% sum-grad-no-entries
x = csr([0, 0], [], [], [1, 3])
sparse.sum(x).backward(csr([0, 0], [], [], [1, 1]))  # dies with SIGSEGV

# %% sum-csr-batch
x = csr([0, 1, 2, 0, 1, 2], [0, 1, 0, 1], [1, 2, 3, 4], [2, 2, 2])
print(sparse.sum(x, axis=-1, keepdim=True).crows()[:3].tolist())  # [0, 1, 0], not [0, 1, 2]

# %% sum-csr-grad
x = csr([0, 2, 3], [0, 1, 2], [1, 2, 3], [2, 3])
dout = csr([0, 1, 2], [0, 0], [5, 7], [2, 1])
print(
    paddle.grad(sparse.sum(x, -1, keepdim=True), x, dout)[0].values().tolist()
)  # [7.0, 7.0, 7.0], not [5.0, 5.0, 7.0]

# %% softmax-no-entries
sparse.nn.functional.softmax(csr([0, 0, 0], [], [], [2, 3]))  # dies with SIGSEGV

# %% softmax-vast
import resource

resource.setrlimit(resource.RLIMIT_DATA, (2**32, 2**32))
sparse.nn.functional.softmax(coo([[2**40 - 1], [0]], [1], [2**40, 2]))  # dies with SIGABRT

# %% multiply-vast
import resource

resource.setrlimit(resource.RLIMIT_DATA, (2**32, 2**32))
x = coo([[0], [5]], [1], [50_000, 50_000])
sparse.multiply(x, x)  # dies with SIGABRT

# %% add-unsorted
x, y = coo([[2, 0]], [1, 2], [8]), coo([[0, 2]], [10, 20], [8])
print(sparse.add(x, y).to_dense()[:3].tolist())  # [2.0, 0.0, 21.0], not [12.0, 0.0, 21.0]

# %% add-overflows
x, y = coo([[0] * 1_000_000], [1] * 1_000_000, [2]), coo([[1]], [1], [2])
sparse.add(x, y)  # dies with SIGSEGV or SIGABRT

# %% subtract-grad
n = 1_000_000
x, y = coo([range(n)], [1] * n, [2 * n]), coo([[0]], [1], [2 * n])
out = sparse.subtract(x, y)
out.backward(out.detach())  # dies with SIGSEGV or SIGABRT

# %% batch-grad
x, y, dout = (csr([0, 1, 0, 1], [0, 0], [5, 7], [2, 1, 2]) for _ in range(3))
out = sparse.add(x, y)
ctypes.CDLL(None).mallopt(-6, 0x100)  # glibc now fills new memory with 0xFF
out.backward(dout)
print(x.grad.values().tolist())  # [5.0, nan], not [5.0, 7.0]

# %% divide-integers
x = coo([[0], [0]], [6], [1, 2], "int32")
paddle._C_ops.sparse_divide_grad(x, x, x, x)  # raises paddle.EnforceNotMet: Integer division by zero

# %% coalesce-float16
print(coo([[0] * 4096], [1] * 4096, [1], "float16").coalesce().values().item())  # 2048.0, not 4096.0

# %% position-past-int32
x = coo([[59_999], [59_999]], [1], [60_000, 60_000], index="int32")
print(x.coalesce().indices().tolist())  # [[-11582], [-47297]], not [[59999], [59999]]

# %% add-grad-past-int32
x = coo([[0, 2**15], [0, 0]], [1, 2], [2**17, 2**16], index="int32")
dout = coo([[0, 1, 2**15], [0, 0, 0]], [3, 4, 5], [2**17, 2**16], index="int32")
print(paddle._C_ops.sparse_add_grad(x, x, dout)[0].values().tolist())  # [3.0, 0.0], not [3.0, 5.0]

# %% repeats-overwrite
print(coo([[1, 0, 1]], [1, 2, 4], [3]).to_dense().tolist())  # [2.0, 4.0, 0.0], not [2.0, 5.0, 0.0]

# %% unary-no-cells
print(sparse.sin(csr([0, 0, 0, 0], [], [], [3, 0])).crows().tolist())  # [], not [0, 0, 0, 0]

# %% abs-no-entries
print(sparse.abs(csr([0, 0], [], [], [1, 3], "complex64")).values().dtype)  # paddle.complex64, not paddle.float32

# %% sum-no-cells
print(sparse.sum(csr([0], [], [], [0, 3]), dtype="float64").values().dtype)  # paddle.float32, not paddle.float64

# %% subtract-grad-entries
x, y, dout = coo([[0]], [1], [2]), coo([[1]], [1], [2]), coo([[0, 1]], [5, 7], [2])
print(paddle._C_ops.sparse_subtract_grad(x, y, dout)[1].values().tolist())  # [-5.0], not [-7.0]
