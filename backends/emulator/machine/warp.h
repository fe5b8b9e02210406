// The state of 32 threads, and of the block and the launch that they belong to.
#pragma once

#include <array>
#include <climits>
#include <optional>
#include <set>

#include "../ptx/program.h"

namespace gpu {

struct Dim {
  uint32_t x = 1, y = 1, z = 1;

  Word size() const { return Word(x) * y * z; }
  Dim at(Word index) const { return {uint32_t(index % x), uint32_t(index / x % y), uint32_t(index / x / y)}; }
};

inline std::ostream& operator<<(std::ostream& out, const Dim& dim) {
  return out << "(" << dim.x << ", " << dim.y << ", " << dim.z << ")";
}

struct Spot {
  Region* region;
  size_t at;

  uint8_t* data() const { return region->data + at; }
};

// One instruction of one thread.
struct Actor {
  const Program* program;
  int pc;
  Dim block, thread;

  std::string said() const { return text(program->where(pc), ", block ", block, ", thread ", thread); }
};

// Where a doubt began.
struct Origin {
  Actor actor;
  std::shared_ptr<const std::string> what;
  // If it began with a read that races.
  std::shared_ptr<const Stop> race;
};

// A byte of global memory that one thread writes while others read it.
struct Contended {
  Word block;
  int thread;
  std::shared_ptr<const Stop> race;
};

// One thread's access.
struct Touch {
  Word address;
  int size, lane;
};

// What lasts from one launch to the next.
struct Machine {
  Memory memory;
  std::vector<Origin> origins;
  // It ticks at each block, barrier and fence.
  uint32_t now = 1;
  // Since the call began. A step is an instruction of a whole warp, or a checked access of one thread.
  Word steps = 0, thread_steps = 0;
  // The bytes of the call's tensors.
  size_t lent = 0;
  // The kernel's threads may write one element of global memory at once, as those of scatter do.
  bool contested = false;
  // Unwritten bytes read as the second guess, so that a branch on them goes the other way.
  bool swapped = false;
  // The first doubt that a branch depended on.
  std::optional<uint32_t> steered;
  // By launch and address. A call that finds any is run again, `knowing` them, to see whether what is read matters.
  std::map<std::pair<Word, Word>, Contended> contended;
  bool knowing = false;
  Word launches = 0;
  // It is a scout's, and so runs only the first and last blocks of a large launch.
  bool watching = false;
  // While it is `counting`, the accesses of the present instruction.
  bool counting = false;
  std::vector<Touch> touches;
};

struct Block;

struct Arriving {
  int group, lane, pc;
  Spot to, from;
  int size, copied;
};

// A loop that may be skipped through while blocks are sampled; see loops.h.
struct Loop {
  int turns = 0, skips = 0;
  std::vector<Word> before[2];
};

struct Warp {
  Block* block;
  int index;
  // `values`, or for a moment `guesses`: the registers as they would be with other bytes in unwritten memory.
  Word* registers;
  std::vector<Word> values, guesses;
  // For each register, the lanes in which the two differ, and where that began.
  std::vector<Lanes> doubts;
  std::vector<uint32_t> origins;
  bool doubtful;
  // Set by a shuffle: the lanes whose source did not take part.
  Lanes invented;

  int pc, pcs[kWarp];
  // Lanes that exist and have not exited; that wait at a barrier, or for other lanes; that have let others run.
  Lanes whole, live, barred, parked, napping;
  // Since the block's last barrier. A bypass is a jump over one, with the lanes that took it.
  bool touched_shared, arrived;
  std::map<int, Lanes> bypasses;

  // The time before which this warp's accesses are ordered for all of it, and for each lane another's.
  uint32_t synced, lane_clocks[kWarp][kWarp];
  bool uses_lane_clocks;
  // The same for other warps, by barriers that not the whole block meets.
  std::array<uint32_t, kWarp> warp_clocks;

  Region local;
  std::vector<uint8_t> local_bytes;
  std::vector<Arriving> arriving;
  int committed[kWarp];
  std::map<int, Loop> loops;

  Word* operator[](int index) { return registers + index * kWarp; }

  Lanes truth(int predicate) {
    Lanes lanes = 0;
    const Word* each = (*this)[predicate];
    for (int lane = 0; lane < kWarp; ++lane) lanes |= Lanes(each[lane] & 1) << lane;
    return lanes;
  }

  bool doubts_lane(int index, int lane) const { return doubtful && doubts[index] >> lane & 1; }
  Word guess(int index, int lane) const { return (doubts_lane(index, lane) ? guesses : values)[index * kWarp + lane]; }

  void set_guess(int index, int lane, Word other, uint32_t origin) {
    if (other == values[index * kWarp + lane]) return;
    if (!doubtful) {
      const size_t count = values.size() / kWarp;
      guesses.resize(values.size()), origins.resize(count), doubts.assign(count, 0), doubtful = true;
    }
    if (!doubts[index]) origins[index] = origin;
    guesses[index * kWarp + lane] = other, doubts[index] |= 1u << lane;
  }

  void trust(int index, Lanes lanes) {
    if (doubtful) doubts[index] &= ~lanes;
  }
};

// What a block that has ended left for later ones.
struct Finished {
  uint32_t start;
  Dim index;
  // Accesses before these times were followed by a fence: any thread's, and each thread's own.
  uint32_t published = 0;
  std::vector<uint32_t> fenced;
};

struct Block {
  Machine& machine;
  const Program& program;
  Dim grid, shape, index;
  size_t dynamic_shared;
  Region parameters;
  std::vector<Region> shared;
  std::vector<Warp*> warps;
  // The region of the last access.
  Region* recent = &parameters;

  uint32_t launched, barrier = 0;
  // The last is the present block.
  std::vector<Finished> history;
  // Each thread's last fence of any scope.
  std::vector<uint32_t> fenced;
  // It has read what another thread wrote atomically, and so may have been told that something is ready.
  bool acquired = false;
  Word polls = 0;
  // An iteration is only being tried: nothing is stored, and nothing is a fault.
  bool trying = false;
  // The loops that have been skipped through, by their jumps back.
  std::set<int> long_loops;

  Actor actor(const Warp& warp, int lane) const {
    return {&program, warp.pc, index, shape.at(warp.index * kWarp + lane)};
  }

  Stop stop(const Warp& warp, int lane, const std::string& kind, const std::string& words) const {
    return {kind + " at " + program.where(warp.pc), actor(warp, lane).said() + ": " + words};
  }

  [[noreturn]] void fault(const Warp& warp, int lane, const std::string& kind, const std::string& words) const {
    throw stop(warp, lane, kind, words);
  }

  Word number(const Dim& at) const { return at.x + Word(grid.x) * (at.y + Word(grid.y) * at.z); }

  // A doubt is about to have an effect that cannot be followed.
  void escape(uint32_t origin) const {
    if (machine.origins[origin].race) throw *machine.origins[origin].race;
  }

  uint32_t new_origin(const Warp& warp, int lane, const std::string& what) {
    auto& origins = machine.origins;
    const bool same = !origins.empty() && *origins.back().what == what;
    origins.push_back({actor(warp, lane), same ? origins.back().what : std::make_shared<const std::string>(what)});
    return origins.size() - 1;
  }
};

// A branch, or the address of a store, depends on a register that is in doubt.
inline void steer(Warp& warp, int index) {
  warp.block->escape(warp.origins[index]);
  if (!warp.block->machine.steered) warp.block->machine.steered = warp.origins[index];
}

}  // namespace gpu
