// One thread's loads and stores, each checked.
#pragma once

#include "races.h"

namespace gpu {

enum class Space { kGeneric, kShared, kGlobal };

inline Word generic(Space space, Word address) {
  return space == Space::kShared ? kShared + uint32_t(address) : address;
}

inline Region* region_near(Block& block, Word address) {
  if (address >> 56 == kParameters >> 56) return &block.parameters;
  if (address >> 56 != kShared >> 56)
    return block.machine.memory.holding(address) ?: block.machine.memory.near(address);
  const auto distance = [&](const Region& each) {
    return address < each.low ? each.low - address : address - std::min(address, each.high);
  };
  return &*std::min_element(block.shared.begin(), block.shared.end(),
                            [&](const Region& a, const Region& b) { return distance(a) < distance(b); });
}

// An aligned word that holds a part of a tensor may be read, and swapped: atomics on 8 and 16 bits are built so.
inline bool straddles(const Region& region, Word address, int size) {
  return size == 4 && address % 4 == 0 && address + 4 > region.low && address < region.high && address < kShared &&
         (region.low | region.high) % 4 && address >= region.start;
}

[[gnu::noinline]] inline Spot search(Warp& warp, int lane, Word address, int size, bool writes, bool swaps) {
  Block& block = *warp.block;
  const bool local = address >> 56 == kLocal >> 56;
  Region* region = local ? &warp.local : region_near(block, address);
  const bool inside =
      region && (region->holds(address, size) || ((!writes || swaps) && straddles(*region, address, size)));
  if (inside && !(address & (size - 1)) && !(writes && region->read_only)) {
    if (!local) block.recent = region;
    return {region, address - region->start + (local ? lane * (region->high - region->low) : 0)};
  }
  if (block.trying) return {nullptr, 0};
  // A radix sort's places in shared memory add up what every turn has counted.
  if (!block.long_loops.empty() && address >> 56 == kShared >> 56) refuse("its loops could not be skipped through");
  const std::string access = text(writes ? "a write of " : "a read of ", size, " bytes ");
  if (!region) {
    block.fault(warp, lane, "out of bounds",
                text(access, "out of bounds, at 0x", std::hex, address, ", ", block.machine.memory.nowhere(address)));
  }
  if (!inside) block.fault(warp, lane, "out of bounds", text(access, "out of bounds, at ", region->locate(address)));
  if (address & (size - 1))
    block.fault(warp, lane, "misaligned", text(access, "is misaligned, at ", region->locate(address)));
  block.fault(warp, lane, "input written", text(access, "changes an input, at ", region->locate(address)));
}

// Where an access lies. It has no region if it is a fault in an iteration that is only being tried.
inline Spot find(Warp& warp, int lane, Word address, int size, bool writes, bool swaps = false) {
  Block& block = *warp.block;
  Region* region = block.recent;
  block.machine.steps += !block.machine.memory.sampling;
  if (block.machine.counting) block.machine.touches.push_back({address, size, lane});
  const bool plain = region->holds(address, size) && !(address & (size - 1)) && !(writes && region->read_only);
  const Spot spot = plain ? Spot{region, address - region->start} : search(warp, lane, address, size, writes, swaps);
  warp.touched_shared |= address >> 56 == kShared >> 56;
  if (block.machine.memory.sampling && !block.trying && address < kShared && address + size > spot.region->reached) {
    // Naming it costs more than the access, so a name may be a little stale.
    Region& furthest = *spot.region;
    if (address + size > furthest.reached + (furthest.size >> 8)) furthest.reached_by = block.actor(warp, lane).said();
    furthest.reached = address + size;
  }
  return spot;
}

inline bool is_watched(const Warp& warp, const Region& region) {
  return !region.read_only && region.start < kLocal && !warp.block->machine.memory.sampling;
}

// Up to 32 bytes, and what they would be by the second guess.
struct Bytes {
  uint8_t first[40], other[40];
  bool doubtful = false;
  uint32_t origin = 0;

  static Word element(const uint8_t* bytes, int size) {
    switch (size) {
      case 1: return *bytes;
      case 2: return bits_as<uint16_t>(*reinterpret_cast<const std::array<uint8_t, 2>*>(bytes));
      case 4: return bits_as<uint32_t>(*reinterpret_cast<const std::array<uint8_t, 4>*>(bytes));
      default: return bits_as<Word>(*reinterpret_cast<const std::array<uint8_t, 8>*>(bytes));
    }
  }

  // Appends the low bytes of a register. `first` has room for a whole word at each element of a vector.
  void take(const Warp& warp, int lane, int index, int at, int size) {
    const Word value = warp.values[index * kWarp + lane], guess = warp.guess(index, lane);
    std::memcpy(first + at, &value, 8), std::memcpy(other + at, &guess, 8);
    if ((value ^ guess) & low_bits(8 * size)) doubtful = true, origin = warp.origins[index];
  }

  void give(Warp& warp, int lane, int index, int at, int size, Extend extend) const {
    warp[index][lane] = extend(element(first + at, size));
    warp.trust(index, 1u << lane);
    if (doubtful) warp.set_guess(index, lane, extend(element(other + at, size)), origin);
  }
};

inline void copy_bytes(uint8_t* to, const uint8_t* from, int size) {
  switch (size) {
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    case 8: std::memcpy(to, from, 8); break;
    default: std::memcpy(to, from, size);
  }
}

[[gnu::noinline]] inline void guess_at(Warp& warp, int lane, Spot spot, int size, Bytes& bytes) {
  Block& block = *warp.block;
  const Region& region = *spot.region;
  for (int at = 0; at < size; ++at) {
    const int state = region.states[spot.at + at];
    const Doubt doubt =
        state == kDoubtful ? block.machine.memory.doubts[spot.data() + at] : Doubt{other_guess(spot.at + at), 0};
    bytes.other[at] = state == kWritten ? bytes.first[at] : doubt.other;
    if (block.machine.swapped && state != kWritten && state != kDoubtful) std::swap(bytes.first[at], bytes.other[at]);
    if (state == kWritten || bytes.doubtful) continue;
    bytes.doubtful = true, bytes.origin = doubt.origin;
    if (state == kDoubtful) continue;
    const auto what = text("reads ", region.name,
                           state == kArriving ? " before its cp.async is waited for" : " where it was never written");
    const auto& origins = block.machine.origins;
    // The lanes of one instruction share the first one's.
    const bool known = !origins.empty() && origins.back().actor.pc == warp.pc &&
                       origins.back().actor.program == &block.program && !origins.back().race && lane &&
                       *origins.back().what == what;
    bytes.origin = known ? origins.size() - 1 : block.new_origin(warp, lane, what);
  }
}

[[gnu::noinline]] inline void guess_contended(Warp& warp, int lane, Spot spot, int size, Bytes& bytes) {
  Block& block = *warp.block;
  Machine& machine = block.machine;
  for (int at = 0; at < size; ++at) {
    const auto found = machine.contended.find({machine.launches, spot.region->start + spot.at + at});
    if (found == machine.contended.end()) continue;
    const auto& [writer, thread, race] = found->second;
    if (writer == block.number(block.index) && thread == warp.index * kWarp + lane) continue;
    if (!bytes.doubtful) std::memcpy(bytes.other, bytes.first, size);
    bytes.other[at] = ~bytes.first[at], bytes.doubtful = true;
    machine.origins[bytes.origin = block.new_origin(warp, lane, "races")].race = race;
  }
}

inline void peek(Warp& warp, int lane, Spot spot, int size, Bytes& bytes) {
  copy_bytes(bytes.first, spot.data(), size);
  bytes.doubtful = false;
  if (!spot.region->written(spot.at, size) && !warp.block->machine.memory.sampling)
    guess_at(warp, lane, spot, size, bytes);
  if (warp.block->machine.knowing) guess_contended(warp, lane, spot, size, bytes);
}

inline void poke(Warp& warp, Spot spot, int size, const Bytes& bytes) {
  Region& region = *spot.region;
  copy_bytes(spot.data(), bytes.first, size);
  static constexpr uint8_t kAllWritten[32] = {};
  if (!region.states.empty()) copy_bytes(&region.states[spot.at], kAllWritten, size);
  for (int at = 0; bytes.doubtful && at < size; ++at) {
    if (bytes.other[at] == bytes.first[at]) continue;
    if (region.start < kShared) warp.block->escape(bytes.origin);
    region.mark(spot.at + at, 1, kDoubtful);
    warp.block->machine.memory.doubts[spot.data() + at] = {bytes.other[at], bytes.origin};
  }
}

inline void load(Warp& warp, int lane, Word address, int size, Order order, Bytes& bytes) {
  const Spot spot = find(warp, lane, address, size, false);
  if (!spot.region) return void(std::memset(bytes.first, 0, size));
  if (is_watched(warp, *spot.region)) watch_read(warp, lane, spot, size, order);
  warp.block->polls += order != kPlain && address < kShared;
  peek(warp, lane, spot, size, bytes);
}

inline void store(Warp& warp, int lane, Word address, int size, Order order, const Bytes& bytes) {
  if (warp.block->trying) return;
  const Spot spot = find(warp, lane, address, size, true);
  if (is_watched(warp, *spot.region)) {
    const bool unchanged =
        order == kPlain && spot.region->written(spot.at, size) && !std::memcmp(spot.data(), bytes.first, size);
    watch_write(warp, lane, spot, size, order, unchanged);
  }
  poke(warp, spot, size, bytes);
}

}  // namespace gpu
