// The functions that -fsanitize-coverage=trace-pc,trace-cmp calls. Each place is known by its return address.

#include <atomic>
#include <cstdint>
#include <vector>

#include "closest.h"

#define EXPORT extern "C" __attribute__((visibility("default")))
#define HERE reinterpret_cast<uintptr_t>(__builtin_return_address(0))

namespace {

struct Seen {
  // The last is 0, or the number of a switch's case.
  double address, label;
  Closest closest;
};

struct Slot {
  std::atomic<uint64_t> key{0};
  std::atomic_flag busy = ATOMIC_FLAG_INIT;
  Closest closest;
};

constexpr uint32_t kBits = 17, kSlots = 1 << kBits;
Slot slots[kSlots];
// The slots that have a key. When half are taken, further places go unseen.
uint32_t taken[kSlots];
std::atomic<uint32_t> count{0};

Slot* slot_of(uint64_t key) {
  for (uint32_t at = key * 0x9E3779B97F4A7C15u >> (64 - kBits);; at = (at + 1) % kSlots) {
    uint64_t held = slots[at].key.load(std::memory_order_relaxed);
    if (!held && count > kSlots / 2) return nullptr;
    if (!held && slots[at].key.compare_exchange_strong(held, key)) return &slots[taken[count++] = at];
    if (held == key) return &slots[at];
  }
}

void note(uint64_t key, double a, double b) {
  Slot* slot = slot_of(key);
  if (!slot) return;
  // An old value can only be a further one, so what this passes over changes nothing.
  if (int(slot->closest.outcomes) & Closest::outcome(a, b) && !slot->closest.is_closer(a, b)) return;
  while (slot->busy.test_and_set(std::memory_order_acquire)) continue;
  slot->closest.note(a, b);
  slot->busy.clear(std::memory_order_release);
}

}  // namespace

EXPORT void __sanitizer_cov_trace_pc() {
  if (Slot* slot = slot_of(HERE); slot && !slot->closest.outcomes) slot->closest.outcomes = 2;
}

#define COMPARISON(name, Type) \
  EXPORT void __sanitizer_cov_trace_##name(Type a, Type b) { note(HERE, a, b); }
#define COMPARISONS(bytes, Type) COMPARISON(cmp##bytes, Type) COMPARISON(const_cmp##bytes, Type)
COMPARISONS(1, int8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)
COMPARISON(cmpf, float)
COMPARISON(cmpd, double)

// The cases follow their count and their width.
EXPORT void __sanitizer_cov_trace_switch(int64_t value, const int64_t* cases) {
  for (int64_t at = 0; at < cases[0] && at < 64; ++at) note(HERE | uint64_t(at + 1) << 56, value, cases[2 + at]);
}

// What has run since the last time. It lasts until the next.
EXPORT const Seen* phi_run_take(size_t* size) {
  static std::vector<Seen> seen;
  seen.clear();
  for (uint32_t at = 0; at < count; ++at) {
    Slot& slot = slots[taken[at]];
    if (slot.closest.outcomes) seen.push_back({double(slot.key << 8 >> 8), double(slot.key >> 56), slot.closest});
    slot.closest = {};
  }
  *size = seen.size();
  return seen.data();
}
