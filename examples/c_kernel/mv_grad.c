#include <stdint.h>

/* x is [m, n], row-major. An output that is not wanted is NULL. */
void mv_grad_f32(int64_t m, int64_t n, const float *x, const float *vec, const float *out_grad,
                 float *x_grad, float *vec_grad) {
    if (x_grad)
        for (int64_t i = 0; i < m; i++)
            for (int64_t j = 0; j < n; j++)
                x_grad[i * n + j] = out_grad[i] * vec[j];

    if (vec_grad) {
        for (int64_t j = 0; j < n; j++)
            vec_grad[j] = 0;
        for (int64_t i = 0; i < m; i++)
            for (int64_t j = 0; j < n; j++)
                vec_grad[j] += out_grad[i] * x[i * n + j];
    }
}
