// A GPU on the host. This file has what the harness asks of it, which device.py declares to ctypes.

#include <dlfcn.h>

#include "runtime/cublas.h"
#include "runtime/cudart.h"

using gpu::Region;
using gpu::Word;

namespace {

const char* said(const gpu::Stop& stop) {
  thread_local std::string kept;
  Dl_info found{};
  const char* library = stop.caller && dladdr(stop.caller, &found) ? found.dli_fname : "";
  return (kept = gpu::text(stop.kind, "\n", stop.words, "\n", library, "\n", Word(stop.caller) - Word(found.dli_fbase)))
      .c_str();
}

gpu::Stop unwritten(uint32_t origin, const std::string& effect) {
  const auto& [actor, what, race] = runtime().origins[origin];
  return {"unwritten at " + actor.program->where(actor.pc), gpu::text(actor.said(), ": it ", *what, ", and ", effect)};
}

void unfence() {
  for (auto& [start, region] : runtime().memory.regions())
    region.low = start, region.high = start + region.size, region.read_only = false;
}

}  // namespace

EXPORT void emulator_sample(bool sampling) { runtime().memory.sampling = sampling; }

// A call that is made `again` knows which reads raced the time before.
EXPORT void emulator_begin(bool contested, bool swapped, bool again) {
  gpu::Runtime& all = runtime();
  all.all_thread_steps += all.thread_steps;
  all.steps = all.thread_steps = all.lent = all.launches = 0;
  all.contested = contested, all.swapped = swapped, all.knowing = again, all.steered.reset();
  if (!again) all.contended.clear();
  const bool restarts = all.now >> 31, doubted = !all.memory.doubts.empty();
  all.origins.clear(), all.memory.doubts.clear(), all.stop.reset();
  for (auto& [start, region] : all.memory.regions()) {
    if (doubted) std::replace(region.states.begin(), region.states.end(), gpu::kDoubtful, gpu::kUnwritten);
    if (restarts) region.cells.reset();
  }
  if (restarts) all.now = 1;
}

// Of the allocation that holds a tensor, only its own bytes may now be touched.
EXPORT void emulator_lend(Word low, Word high, const char* name, bool written, bool read_only) {
  Region* region = runtime().memory.holding(low);
  if (!region) return;
  region->low = low, region->high = high, region->name = name, region->read_only = read_only;
  region->reached = low, region->reached_by.clear();
  runtime().lent += high - low;
  if (!written && !runtime().memory.sampling) region->mark(low - region->start, high - low, gpu::kUnwritten);
}

EXPORT void emulator_end() { unfence(); }

// Stops the call if any of these bytes was computed from memory that was never written.
EXPORT void emulator_require_sure(Word low, Word high, const char* name) {
  const Region* region = runtime().memory.holding(low);
  if (!region || region->states.empty() || runtime().stop) return;
  const uint8_t* states = region->states.data() + (low - region->start);
  const auto* found = static_cast<const uint8_t*>(std::memchr(states, gpu::kDoubtful, high - low));
  if (!found) return;
  const uint32_t origin = runtime().memory.doubts[reinterpret_cast<uint8_t*>(low) + (found - states)].origin;
  runtime().stop = unwritten(origin, gpu::text("that reaches byte ", found - states, " of ", name));
}

// As emulator_take_stop: a read that races, in a call that must be made again to see whether that matters.
EXPORT const char* emulator_race() {
  const auto& found = runtime().contended;
  return found.empty() || runtime().knowing ? nullptr : said(*found.begin()->second.race);
}

// As emulator_take_stop: the cause, should the call's outputs be wrong.
EXPORT const char* emulator_suspicion() {
  return runtime().steered ? said(unwritten(*runtime().steered, "a branch or an address depends on that")) : nullptr;
}

// The bytes of a lent tensor up to the furthest that a sampled block touched, and by whom.
EXPORT const char* emulator_reach(Word low, Word* reach) {
  const Region* region = runtime().memory.holding(low);
  *reach = region ? std::max(region->reached, low) - low : 0;
  return region ? region->reached_by.c_str() : "";
}

// What went wrong, once, as lines: its kind, its words, and the library and offset of any host code at fault.
EXPORT const char* emulator_take_stop() {
  const auto stop = std::exchange(runtime().stop, std::nullopt);
  return stop ? said(*stop) : nullptr;
}

// Before host code computes on the device's memory. Gives whether it may.
EXPORT bool emulator_admit_host(const char* name, bool computes) {
  runtime().attempt(nullptr, [&] {
    if (computes && runtime().memory.sampling) gpu::refuse(gpu::text("it calls ", name, ", which runs on the host"));
  });
  return !runtime().stop;
}

// After it has, unseen.
EXPORT void emulator_host_wrote() {
  for (auto& [start, region] : runtime().memory.regions()) {
    std::replace(region.states.begin(), region.states.end(), gpu::kUnwritten, gpu::kWritten);
  }
}

// Instructions of single threads, since the process began.
EXPORT Word emulator_instructions() { return runtime().all_thread_steps + runtime().thread_steps; }

// What has run since the last time. The first call starts the watching.
EXPORT const char* emulator_take_sight() {
  static std::string kept;
  std::ostringstream rows;
  runtime().watching = true;
  for (const auto& [address, kernel] : runtime().kernels) {
    if (kernel.decoded) gpu::take_sight(*kernel.decoded, rows);
  }
  return (kept = rows.str()).c_str();
}

// What has been counted since the last time. It goes on `counting`, or stops.
EXPORT const char* emulator_take_traffic(bool counting) {
  static std::string kept;
  std::ostringstream rows;
  runtime().counting = counting, runtime().touches.clear();
  for (const auto& [address, kernel] : runtime().kernels) {
    if (kernel.decoded) gpu::take_traffic(*kernel.decoded, rows);
  }
  return (kept = rows.str()).c_str();
}
