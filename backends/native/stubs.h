// What stands in for a symbol that a library refers to and nothing defines. linking.py writes a line for each.
#pragma once

#include <cstdint>

#define EXPORT extern "C" __attribute__((visibility("default")))
#define JOINED(a, b) a##b
#define NUMBERED(line) JOINED(stub_, line)
#define STUB NUMBERED(__LINE__)

// The last function that was called and is lacking, or null.
EXPORT const char* phi_run_lacking;

// A variable that is 0.
#define BLANK(symbol) alignas(16) char STUB[256] asm(symbol);

// A function of C, whose caller may end the process over an error. So it succeeds, and the harness is told afterwards.
#define LACKING(symbol, words) \
  intptr_t STUB() asm(symbol); \
  intptr_t STUB() { return phi_run_lacking = words, 0; }

// One that only makes or drops a handle, and so is not missed until the handle is used.
#define IDLE(symbol)           \
  intptr_t STUB() asm(symbol); \
  intptr_t STUB() { return 0; }
