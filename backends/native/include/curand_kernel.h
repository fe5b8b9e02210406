// A stand-in for cuRAND's device functions. Every kind of state is Philox4x32-10, of Salmon and others (2011).
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>
#include <curand.h>

struct curandStatePhilox4_32_10 {
  uint2 key;
  unsigned long long sequence, drawn;
  uint4 block;
};

using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandState = curandStatePhilox4_32_10;
using curandState_t = curandStatePhilox4_32_10;
using curandStateXORWOW_t = curandStatePhilox4_32_10;

#ifdef __CUDACC__
#define PHI_RUN_DRAW static __forceinline__ __device__

PHI_RUN_DRAW void curand_refill(curandState* state) {
  const unsigned long long counter = state->drawn / 4;
  uint4 x = make_uint4(counter, counter >> 32, state->sequence, state->sequence >> 32);
  uint2 key = state->key;
  for (int round = 0; round < 10; ++round, key.x += 0x9E3779B9u, key.y += 0xBB67AE85u) {
    const unsigned long long first = 0xD2511F53ull * x.x, second = 0xCD9E8D57ull * x.z;
    x = make_uint4(second >> 32 ^ x.y ^ key.x, second, first >> 32 ^ x.w ^ key.y, first);
  }
  state->block = x;
}

PHI_RUN_DRAW void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                              curandState* state) {
  *state = {make_uint2(seed, seed >> 32), sequence, offset};
  if (offset % 4) curand_refill(state);
}

PHI_RUN_DRAW unsigned curand(curandState* state) {
  const int at = state->drawn % 4;
  if (!at) curand_refill(state);
  ++state->drawn;
  return at == 0 ? state->block.x : at == 1 ? state->block.y : at == 2 ? state->block.z : state->block.w;
}

// Above 0, and at most 1.
PHI_RUN_DRAW float curand_uniform(curandState* state) { return curand(state) * 0x1p-32f + 0x1p-33f; }

PHI_RUN_DRAW double curand_uniform_double(curandState* state) {
  const unsigned long long low = curand(state), high = curand(state);
  return (low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

PHI_RUN_DRAW float2 curand_normal2(curandState* state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state))), turn = 2 * curand_uniform(state);
  return {radius * sinpif(turn), radius * cospif(turn)};
}

PHI_RUN_DRAW double2 curand_normal2_double(curandState* state) {
  const double radius = sqrt(-2 * log(curand_uniform_double(state))), turn = 2 * curand_uniform_double(state);
  return {radius * sinpi(turn), radius * cospi(turn)};
}

PHI_RUN_DRAW float4 curand_normal4(curandState* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

PHI_RUN_DRAW float curand_normal(curandState* state) { return curand_normal2(state).x; }
PHI_RUN_DRAW double curand_normal_double(curandState* state) { return curand_normal2_double(state).x; }
PHI_RUN_DRAW uint4 curand4(curandState* s) { return {curand(s), curand(s), curand(s), curand(s)}; }

PHI_RUN_DRAW float4 curand_uniform4(curandState* s) {
  return {curand_uniform(s), curand_uniform(s), curand_uniform(s), curand_uniform(s)};
}

PHI_RUN_DRAW double2 curand_uniform2_double(curandState* s) {
  return {curand_uniform_double(s), curand_uniform_double(s)};
}

#undef PHI_RUN_DRAW
#endif
