// Stubs for what a CUDA file needs of PHI and the CPU wheel lacks. gpu.py writes a line for each.
#pragma once

#include <stdexcept>
#include <string>

namespace phi_run {

// Every register in which x86-64 passes an argument or a result, and more of the stack than a kernel's arguments take.
// So one function can pass on the arguments of any other.
struct Stacked {
  void* words[40];
};

struct Returned {
  void* whole;
  double real;
};

#define ANY_ARGUMENTS                                                                                               \
  void *a, void *b, void *c, void *d, void *e, void *f, double s, double t, double u, double v, double w, double x, \
      double y, double z, phi_run::Stacked stacked

struct Twin {
  const char *symbol, *name;
  // It writes the device's memory, and it may take as long as a tensor is large.
  bool writes, computes;
  // The argument that is a Place, or -1.
  int place;
};

// Calls a function of the wheel, to which the GPU's context and tensors look like the host's.
Returned on_host(const Twin& twin, ANY_ARGUMENTS);

[[noreturn]] inline void decline(const std::string& words) { throw std::runtime_error("(Unsupported) " + words); }

}  // namespace phi_run

#define TWIN(symbol, ...)                                                                      \
  phi_run::Returned STUB(ANY_ARGUMENTS) asm(symbol);                                           \
  phi_run::Returned STUB(ANY_ARGUMENTS) {                                                      \
    return phi_run::on_host({__VA_ARGS__}, a, b, c, d, e, f, s, t, u, v, w, x, y, z, stacked); \
  }

#define DECLINED(symbol, words) \
  void STUB() asm(symbol);      \
  void STUB() { phi_run::decline(words); }
