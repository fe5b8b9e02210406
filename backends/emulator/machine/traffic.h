// What each instruction asks of global and shared memory. backends/emulator/device.py reads it.
#pragma once

#include <algorithm>

#include "warp.h"

namespace gpu {

constexpr Word kSectorBytes = 32, kBanks = 32, kBankBytes = 4;

// The distinct units of this many bytes that some of the accesses cover.
template <typename Among>
std::vector<Word> units(const std::vector<Touch>& touches, Word bytes, Among among) {
  std::vector<Word> found;
  for (const Touch& each : touches) {
    if (!among(each)) continue;
    for (Word at = each.address / bytes; at <= (each.address + each.size - 1) / bytes; ++at) found.push_back(at);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

inline void tally_global(const std::vector<Touch>& touches, Traffic& traffic) {
  const auto global = [](const Touch& each) { return each.address < kShared; };
  const Word bytes = units(touches, 1, global).size(), sectors = units(touches, kSectorBytes, global).size();
  traffic.requests += bytes > 0, traffic.used += bytes, traffic.moved += sectors * kSectorBytes;
  traffic.uncoalesced += sectors > (bytes + kSectorBytes - 1) / kSectorBytes;
}

// Accesses of 8 bytes are served half a warp at a time, and those of 16 a quarter. Lanes share one word for free.
inline void tally_shared(const std::vector<Touch>& touches, Traffic& traffic) {
  const auto shared = [](const Touch& each) { return each.address >> 56 == kShared >> 56; };
  const auto first = std::find_if(touches.begin(), touches.end(), shared);
  if (first == touches.end()) return;
  ++traffic.shared;
  const int together = kWarp / std::max<int>(first->size / kBankBytes, 1);
  for (int phase = 0; phase * together < kWarp; ++phase) {
    const auto words =
        units(touches, kBankBytes, [&](const Touch& each) { return shared(each) && each.lane / together == phase; });
    Word in_bank[kBanks] = {};
    for (Word word : words) ++in_bank[word % kBanks];
    traffic.conflicts += *std::max_element(in_bank, in_bank + kBanks) - (words.size() + kBanks - 1) / kBanks;
  }
}

// Charges an instruction with the accesses that it has just made.
[[gnu::noinline]] inline void tally(const Instruction& instruction, Machine& machine) {
  tally_global(machine.touches, instruction.traffic), tally_shared(machine.touches, instruction.traffic);
  machine.touches.clear();
}

// A row for each instruction: its counts, and then its place.
inline void take_traffic(const Program& program, std::ostream& out) {
  for (size_t pc = 0; pc < program.code.size(); ++pc) {
    const auto [requests, used, moved, uncoalesced, shared, conflicts] = std::exchange(program.code[pc].traffic, {});
    if (!requests && !shared) continue;
    for (Word count : {requests, used, moved, uncoalesced, shared, conflicts}) out << count << " ";
    out << program.where(pc) << "\n";
  }
}

}  // namespace gpu
