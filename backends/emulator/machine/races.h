// Finds two accesses to the same bytes, one of them a write, that nothing orders.
//
// It goes by barriers and fences, not by the order in which threads happened to run, so it finds a race in every run.
#pragma once

#include "warp.h"

namespace gpu {

enum Order {
  kPlain,
  kVolatile,
  kAtomic,
  // A compare-and-swap, which usually starts from a plain read that may be stale.
  kSwap,
  // An atomic whose scope is the block.
  kNear,
  // Several threads wrote the same value.
  kAgreed,
};

inline const Finished& block_of(const Block& block, const Access& access) {
  const auto later = [](uint32_t time, const Finished& each) { return time < each.start; };
  return *std::prev(std::upper_bound(block.history.begin(), block.history.end(), access.time, later));
}

inline bool precedes(const Access& access, const Warp& warp, int lane, bool shared, bool reading) {
  const Block& block = *warp.block;
  if (access.time < (shared ? block.barrier : block.launched)) return true;
  if (access.time < block.history.back().start) {
    if (!block.acquired || reading) return block.acquired;
    const Finished& other = block_of(block, access);
    return access.time < other.published || (!other.fenced.empty() && access.time < other.fenced[access.thread]);
  }
  if (access.time < block.barrier || int(access.thread) == warp.index * kWarp + lane) return true;
  if (int(access.thread / kWarp) != warp.index) {
    if (access.time < warp.warp_clocks[access.thread / kWarp]) return true;
  } else if (access.time < warp.synced) {
    return true;
  } else if (warp.uses_lane_clocks && access.time < warp.lane_clocks[lane][access.thread % kWarp]) {
    return true;
  }
  return block.acquired && !block.fenced.empty() && access.time < block.fenced[access.thread];
}

// Whether two unordered accesses are how threads are meant to talk. The threads of a warp do not run in step, so
// `volatile` does not serve between them in shared memory.
inline bool may_meet(const Access& earlier, bool wrote, Order order, bool writes, const Warp& warp, bool shared) {
  if (earlier.order == kAgreed) return !writes;
  if ((earlier.order == kNear || order == kNear) && earlier.time < warp.block->history.back().start) return false;
  if ((earlier.order == kSwap && !writes) || (order == kSwap && !wrote)) return true;
  if (earlier.order == kPlain || order == kPlain) return false;
  const bool volatile_ = earlier.order == kVolatile && order == kVolatile;
  return !(volatile_ && shared && int(earlier.thread / kWarp) == warp.index);
}

inline Stop race(const Warp& warp, int lane, Spot spot, bool writes, const Access& earlier, bool wrote) {
  const Block& block = *warp.block;
  const Finished& other = block_of(block, earlier);
  const bool near = &other == &block.history.back(), same_warp = near && int(earlier.thread / kWarp) == warp.index;
  const Actor actor{&block.program, int(earlier.pc), other.index, block.shape.at(earlier.thread)};
  return block.stop(
      warp, lane, "race",
      text("a race within ",
           same_warp ? "a warp"
           : near    ? "a block"
                     : "the grid",
           ": it ", writes ? "writes" : "reads", " byte ", spot.region->start + spot.at - spot.region->low, " of ",
           spot.region->name, ", which is ", wrote ? "written" : "read", " at ", actor.said(), ", with no ",
           same_warp ? "__syncwarp"
           : near    ? "__syncthreads"
                     : "fence or new launch",
           " between them"));
}

// Kernels read a clamped index and drop the value, as in y[min(i, n - 1)]. In global memory that is let pass.
[[gnu::noinline]] inline void contend(const Warp& warp, int lane, Spot spot, const Cell* cell, bool writes,
                                      const Access& earlier, bool wrote) {
  const Block& block = *warp.block;
  const Region& region = *spot.region;
  auto& known = block.machine.contended;
  const Word address = region.start + ((cell - region.cells.get()) << region.grain), launch = block.machine.launches;
  if (writes != wrote && known.count({launch, address})) return;
  const Stop stop = race(warp, lane, spot, writes, earlier, wrote);
  if (writes == wrote || address >= kShared || block.machine.knowing || known.size() > 1 << 16) throw stop;
  const Contended found{block.number(writes ? block.index : block_of(block, earlier).index),
                        writes ? warp.index * kWarp + lane : int(earlier.thread), std::make_shared<const Stop>(stop)};
  for (int at = 0; at < 1 << region.grain; ++at) known[{launch, address + at}] = found;
}

// The cells of a region are as coarse as its accesses allow.
inline Cell* cells_of(Region& region, size_t at, int size) {
  const int grain = std::min(region.grain, __builtin_ctz(size));
  if (!region.cells || grain < region.grain) {
    const size_t count = (region.size >> grain) + 1;
    decltype(region.cells) finer(static_cast<Cell*>(std::calloc(count, sizeof(Cell))));
    for (size_t each = 0; region.cells && each < count; ++each)
      finer[each] = region.cells[each >> (region.grain - grain)];
    region.cells = std::move(finer), region.grain = grain;
  }
  return &region.cells[at >> grain];
}

inline Access access_by(const Warp& warp, int lane, Order order) {
  return {warp.block->machine.now, uint32_t(warp.index * kWarp + lane), uint32_t(order), uint32_t(warp.pc)};
}

inline void watch_read(Warp& warp, int lane, Spot spot, int size, Order order) {
  const bool shared = spot.region->start >= kShared;
  Cell* cell = cells_of(*spot.region, spot.at, size);
  for (Cell* end = cell + (size >> spot.region->grain); cell < end; ++cell) {
    if (!precedes(cell->write, warp, lane, shared, false)) {
      if (!may_meet(cell->write, true, order, false, warp, shared))
        contend(warp, lane, spot, cell, false, cell->write, true);
      warp.block->acquired |= order != kPlain;
    }
    if (!precedes(cell->read[0], warp, lane, shared, true) && precedes(cell->read[1], warp, lane, shared, true)) {
      cell->read[1] = cell->read[0];
    }
    cell->read[0] = access_by(warp, lane, order);
  }
}

// A write that is `unchanged` stores the bytes that are there already, which no reader can tell.
inline void watch_write(Warp& warp, int lane, Spot spot, int size, Order order, bool unchanged) {
  const bool shared = spot.region->start >= kShared, contested = !shared && warp.block->machine.contested;
  Cell* cell = cells_of(*spot.region, spot.at, size);
  for (Cell* end = cell + (size >> spot.region->grain); cell < end; ++cell) {
    const bool after = precedes(cell->write, warp, lane, shared, false);
    if (unchanged) {
      cell->store = access_by(warp, lane, order);
      if (!after && cell->write.order == kPlain) cell->write.order = kAgreed;
      continue;
    }
    if (!after && !contested && !may_meet(cell->write, true, order, true, warp, shared)) {
      contend(warp, lane, spot, cell, true, cell->write, true);
    }
    if (!contested && !precedes(cell->store, warp, lane, shared, false))
      contend(warp, lane, spot, cell, true, cell->store, true);
    for (const Access& read : cell->read) {
      if (!precedes(read, warp, lane, shared, true) && !may_meet(read, false, order, true, warp, shared)) {
        contend(warp, lane, spot, cell, true, read, false);
      }
    }
    warp.block->acquired |= !after && order >= kAtomic;
    cell->write = access_by(warp, lane, order);
    if (order == kPlain) cell->store = cell->write;
  }
}

// These lanes have met.
inline void synchronise(Warp& warp, Lanes lanes) {
  const uint32_t now = ++warp.block->machine.now;
  if (lanes == warp.live) return void(warp.synced = now);
  if (!warp.uses_lane_clocks) std::memset(warp.lane_clocks, 0, sizeof warp.lane_clocks), warp.uses_lane_clocks = true;
  uint32_t known[kWarp] = {};
  EACH_LANE(lane, lanes) {
    for (int other = 0; other < kWarp; ++other) known[other] = std::max(known[other], warp.lane_clocks[lane][other]);
  }
  EACH_LANE(lane, lanes) known[lane] = now;
  EACH_LANE(lane, lanes) std::memcpy(warp.lane_clocks[lane], known, sizeof known);
}

// It covers what these lanes did, and what they have been ordered after.
inline void fence(Warp& warp, Lanes lanes, bool grid) {
  Block& block = *warp.block;
  const uint32_t now = ++block.machine.now;
  if (grid) block.history.back().published = block.barrier;
  for (auto* times : {&block.fenced, grid ? &block.history.back().fenced : &block.fenced}) {
    times->resize(block.warps.size() * kWarp);
    for (int lane = 0; lane < kWarp; ++lane) {
      uint32_t& time = (*times)[warp.index * kWarp + lane];
      time = lanes >> lane & 1 ? now : std::max(time, warp.synced);
    }
  }
}

}  // namespace gpu
