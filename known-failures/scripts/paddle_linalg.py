from math import inf

import numpy as np
import paddle
from paddle import linalg

paddle.disable_signal_handler()


def tensor(values, dtype="float64"):
    return paddle.to_tensor(np.array(values, dtype), stop_gradient=False)


def shown(result):
    return (result.numpy().round(3) + 0).ravel().tolist()


def grad(out, x, dout=1):
    x.clear_gradient(False)
    out.backward(paddle.to_tensor(np.full(out.shape, dout, out.numpy().dtype)))
    return shown(x.grad)


# %% eigenvalue-batches
# DiagAndFillFunctor in diag_functor.h takes every diagonal from the first matrix's gradient.
x = tensor([[[1]], [[2]]])
print(grad(linalg.eigh(x)[0], x, [[3], [4]]))  # [3.0, 3.0], not [3.0, 4.0]
print(grad(linalg.eig(x)[0].real(), x, [[3], [4]]))  # [3.0, 3.0], not [3.0, 4.0]

# %% eigvalsh-batches
# EigvalshGradKernel repeats the gradients of the whole batch, where each row needs those of its own matrix.
x = tensor([np.diag([1, 2])] * 2)
print(grad(linalg.eigvalsh(x), x, [[3, 4], [5, 6]])[3::4])  # [6.0, 6.0], not [4.0, 6.0]

# %% eigh-empty
x = tensor(np.zeros((0, 2, 2)), "complex64")
print(linalg.eigh(x)[0].dtype)  # paddle.complex64, not paddle.float32
print(linalg.eigvalsh(x).dtype)  # paddle.complex64, not paddle.float32

# %% eig-small-imaginary
# ConstructComplexVectors in eig.h takes an eigenvalue for real if its imaginary part is below 1e-6.
vectors = linalg.eig(tensor([[0, -1e-7], [1e-7, 0]]))[1]
print(shown(vectors.abs().square().sum(0)))  # [0.5, 0.5], not [1.0, 1.0]

# %% small-determinant
# CheckMatrixInvertible in determinant_grad_kernel_impl.h takes a small determinant for 0, and gives up on the batch.
x = tensor([[[2]], [[1e-20]]])
print(grad(linalg.det(x), x))  # [0.0, 0.0], not [1.0, 1.0]

# %% unit-determinant
# SlogDeterminantV2GradKernel hands CheckMatrixInvertible the log, which is 0 for a determinant of 1.
x = tensor([[1]])
print(grad(paddle.compat.slogdet(x)[1], x))  # [nan], not [1.0]

# %% slogdet-range
# SlogDeterminantFunctor in slogdeterminant_kernel_impl.h computes the determinant, and then its log.
print(shown(linalg.slogdet(tensor(np.eye(2) * 1e200))))  # [1.0, inf], not [1.0, 921.034]
print(shown(paddle.compat.slogdet(tensor(np.eye(2) * 1e-200))[1]))  # [-inf], not [-921.034]

# %% slogdet-complex-zero
# SlogDeterminantFunctor divides the determinant by its magnitude.
print(shown(linalg.slogdet(tensor([[0]], "complex128")).real()))  # [nan, -inf], not [0.0, -inf]

# %% slogdet-complex-small
# SlogDeterminantV2Functor takes a complex determinant of at most epsilon for 0.
print(shown(paddle.compat.slogdet(tensor([[1e-20]], "complex128"))[1]))  # [-inf], not [-46.052]

# %% slogdet-sign-grad
# Neither kernel in slogdeterminant_grad_kernel_impl.h reads the gradient of the sign, which turns with a complex x.
x = tensor([[2]], "complex128")
print(grad(linalg.slogdet(x), x, [1j, 0]))  # [0j], not [0.5j]
print(grad(paddle.stack([each.astype(x.dtype) for each in paddle.compat.slogdet(x)]), x, [1j, 0]))  # [0j], not [0.5j]

# %% unconjugated
# MatrixPowerGradFunction and LuSolveGradKernel transpose where they need the adjoint.
x, b = tensor([[1j]], "complex128"), tensor([[1]], "complex128")
print(grad(linalg.matrix_power(x, 2), x))  # [2j], not [-2j]
print(grad(linalg.lu_solve(b, x, paddle.to_tensor([1], "int32")), b))  # [-1j], not [1j]

# %% lu-solve-transposed
lu, b = tensor([[2, 1], [0.5, 3]]), tensor([[1], [2]])
out = linalg.lu_solve(b, lu, paddle.to_tensor([1, 2], "int32"), "T")
print(grad(out, lu))  # [-0.156, -0.156, -0.375, -0.125], not [-0.208, -0.083, -0.5, -0.083]

# %% lu-solve-empty
# Transpose2DTo6D in lu_kernel_impl.h refuses an extent of 0.
b, pivots = tensor(np.zeros((1, 0))), paddle.to_tensor([1], "int32")
linalg.lu_solve(b, tensor([[2]]), pivots)  # raises ValueError: should be greater than 0

# %% qr-grad-empty
x = tensor(np.zeros((0, 2, 2)))
q, r = linalg.qr(x)
paddle.grad([q, r], x)  # raises RuntimeError: holds no memory

# %% cholesky-solve-one-gradient
# CholeskySolveGradKernel resizes both gradients, though one that is not wanted is a null pointer.
b = tensor([[1]])
grad(linalg.cholesky_solve(b, tensor([[2]]).detach()), b)  # dies with SIGSEGV

# %% solve-one-gradient
# SolveGradKernel copies into a gradient that is not wanted, which is a null pointer.
b = tensor([[1]])
grad(linalg.solve(tensor([[2]]).detach(), b), b)  # dies with SIGSEGV

# %% solve-without-dy
# TriangularSolveGradKernel and SolveGradKernel compute dx from dy, but solve for dy only if it is wanted.
x = tensor([[2]])
print(grad(linalg.triangular_solve(x, tensor([[12345]]).detach()), x) == [-3086.25])  # False, not True

# %% solve-broadcast
x = tensor([[[2]]])
grad(linalg.solve(x, tensor(np.ones((3, 2, 1, 2)))), x)  # raises ValueError: Input dimension size should be equal to

# %% lower-unit-triangle
# TriangularSolveGradKernel keeps a lower triangle up to the diagonal +1, and not -1.
x = tensor([[1]])
print(grad(linalg.triangular_solve(x, tensor([[3]]), upper=False, unitriangular=True), x))  # [-3.0], not [0.0]

# %% batch-of-one
x = tensor([[2]])
print(grad(linalg.triangular_solve(x, tensor([[[12345]]])), x) == [-3086.25])  # False, not True

# %% lstsq-batch-of-one
print(linalg.lstsq(tensor([np.eye(2)]), tensor(np.ones((1, 2, 3))))[0].shape == [1, 2, 3])  # False, not True

# %% lstsq-empty
print(linalg.lstsq(tensor(np.zeros((0, 2, 2))), tensor(np.zeros((0, 2, 1))))[2].dtype)  # paddle.int64, not paddle.int32

# %% svdvals-grad-batch-of-one
# SvdvalsGradKernel gives a batch of one to Diag, which takes it for a matrix and extracts its diagonal.
x = tensor([np.diag([2, 1])])
grad(linalg.svdvals(x), x)  # raises ValueError: In operator matmul

# %% svdvals-batch-axes
print(list(linalg.svdvals(tensor(np.ones((2, 3, 1, 1)))).shape))  # [6, 1], not [2, 3, 1]

# %% svd-grad-phases
# The complex SvdGradFunctor takes the dot product of the phases' gradients with 1/2s, and not each one's own product.
x = tensor(np.diag([2, 1]), "complex128")
u, s, vh = linalg.svd(x)
print(grad(u @ vh, x, np.diag([1j, 0]))[::3])  # [0.5j, 0.5j], not [0.5j, 0j]

# %% svd-grad-batches
# The complex SvdGradFunctor multiplies an identity matrix by s_grad, whose batch then lies along the rows.
x = tensor([np.diag([2, 1])] * 3, "complex128")
grad(linalg.svd(x)[1], x)  # raises ValueError: Broadcast dimension mismatch


# %% svd-grad-nothing
# SvdGradFunctor adds three terms, each of shape [1] until its gradient is given.
class Dropped(paddle.autograd.PyLayer):
    forward = staticmethod(lambda ctx, s: s + 0)
    backward = staticmethod(lambda ctx, dout: None)


x = tensor(np.diag([2, 1]))
print(len(grad(Dropped.apply(linalg.svd(x)[1]), x)))  # 1, not 4

# %% frame-empty
paddle.signal.frame(tensor(np.zeros((4, 0))), 2, 1, axis=0)  # dies with SIGFPE

# %% overlap-add-empty
paddle.signal.overlap_add(tensor(np.zeros((3, 4, 0))), 2, axis=0)  # dies with SIGFPE

# %% stft-two-sided
# StftKernel in stft_kernel_impl.h allocates the half spectrum as real numbers.
paddle._C_ops.stft(tensor([[1, 2]]), tensor([1, 1]), 2, 1, False, False)  # raises ValueError: does not match the type

# %% gumbel-masked
# ValueClip in softmax_impl.h raises a logit to 64 below the peak.
print(paddle.nn.functional.gumbel_softmax(tensor([[0, -inf], [0, -inf]]).T, axis=0)[1, 0].item() > 0)  # True, not False
