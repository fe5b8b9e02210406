// A launch: its limits, and its blocks, which run one after another.
#pragma once

#include <deque>
#include <set>

#include "../ptx/linker.h"
#include "barriers.h"

namespace gpu {

// Few, so that small tensors already take several turns of a grid-stride loop.
constexpr int kMultiprocessors = 8;
constexpr size_t kUsualShared = 48 << 10;
// A call that needs more steps is too large. It is about a second's work.
constexpr Word kBudget = 24'000'000;
constexpr Word kWatchedWhole = 16;
constexpr char kTooLarge[] = "too large to emulate whole";

// Where cooperative groups keep what the warps of a large tile tell each other. Static arrays lie above it.
constexpr size_t kReservedShared = 1024;

inline size_t most_shared(int target) { return (target >= 90 ? 227 : 163) << 10; }

using Special = Word (*)(const Block&, int thread);

inline const std::map<std::string_view, Special> kSpecials = {
#define SPECIAL(name, value)                                           \
  {                                                                    \
    name, [](const Block& block, int thread) -> Word { return value; } \
  }
#define DIMS(name, dim) SPECIAL(name ".x", (dim).x), SPECIAL(name ".y", (dim).y), SPECIAL(name ".z", (dim).z)
    DIMS("%tid", block.shape.at(thread)),
    DIMS("%ntid", block.shape),
    DIMS("%ctaid", block.index),
    DIMS("%nctaid", block.grid),
    SPECIAL("%laneid", thread % kWarp),
    SPECIAL("%warpid", thread / kWarp),
    SPECIAL("%nwarpid", 64),
    SPECIAL("%reserved_smem_offset_1", kReservedShared),
    SPECIAL("%smid", block.index.x % kMultiprocessors),
    SPECIAL("%nsmid", kMultiprocessors),
    SPECIAL("%lanemask_eq", Word(1) << thread % kWarp),
    SPECIAL("%lanemask_lt", low_bits(thread % kWarp)),
    SPECIAL("%lanemask_le", low_bits(thread % kWarp + 1)),
    SPECIAL("%lanemask_gt", ~low_bits(thread % kWarp + 1)),
    SPECIAL("%lanemask_ge", ~low_bits(thread % kWarp)),
    SPECIAL("%dynamic_smem_size", block.dynamic_shared),
    SPECIAL("%total_smem_size", block.dynamic_shared + block.program.static_shared()),
#undef DIMS
#undef SPECIAL
};

inline int Linker::special(const std::string& name) {
  const auto known = kSpecials.find(name);
  if (known == kSpecials.end()) refuse(text("the emulator lacks the register ", name));
  const auto [found, fresh] = specials_.emplace(name, program.widths.size());
  if (fresh) program.specials.emplace_back(new_register(32), known->first);
  return found->second;
}

class Launch {
 public:
  Launch(Machine& machine, const Program& program, Dim grid, Dim shape, size_t dynamic_shared)
      : block_{machine, program, grid, shape, {}, dynamic_shared} {}

  // What a GPU would refuse it for, or nothing.
  std::string flaw() const {
    const auto& [grid, shape, program] = std::tie(block_.grid, block_.shape, block_.program);
    const size_t most_threads = std::min<size_t>(1024, program.entry->most_threads ?: 1024);
    const size_t shared = program.static_shared() + block_.dynamic_shared;
    const size_t allowed = program.opted_in ? program.static_shared() + program.opted_in : kUsualShared;
    if (!grid.x || !grid.y || !grid.z || !shape.size())
      return text("is empty: ", grid, " blocks of ", shape, " threads");
    if (grid.x > INT_MAX || grid.y > 65535 || grid.z > 65535) {
      return text("is oversized: ", grid, " blocks, where the most are (2147483647, 65535, 65535)");
    }
    if (shape.x > 1024 || shape.y > 1024 || shape.z > 64 || shape.size() > most_threads) {
      return text("is oversized: ", shape, " threads in a block, where the most are ", most_threads,
                  ", and 64 along z");
    }
    if (shared <= std::min(allowed, most_shared(program.module->target))) return "";
    return text("needs too much shared memory: ", shared, " bytes, where the most are ",
                std::min(allowed, most_shared(program.module->target)),
                program.opted_in ? "" : " without cudaFuncSetAttribute");
  }

  // `arguments` point at the value of each parameter.
  void run(void* const* arguments) {
    prepare(arguments);
    Machine& machine = block_.machine;
    const Word blocks = block_.grid.size(), before = machine.steps;
    if (machine.memory.sampling) {
      // Between the first and the last, so that some block has the last turn of a loop with a long stride.
      std::set<Word> sampled;
      for (int share = 0; share <= 8; ++share) sampled.insert(Word((__int128(blocks) - 1) * share / 8));
      for (Word index : sampled) run_block(index);
      return;
    }
    if (machine.watching && blocks > kWatchedWhole) {
      for (Word index : {Word(0), Word(1), blocks - 2, blocks - 1}) run_block(index);
      return;
    }
    for (Word done = 0; done < blocks; run_block(done++)) {
      if (done >= 2 && double(machine.steps - before) / done * blocks + before > kBudget) refuse(kTooLarge);
    }
  }

 private:
  void prepare(void* const* arguments) {
    const Program& program = block_.program;
    parameters_.resize(program.parameter_bytes);
    for (const Slot& each : program.parameters) std::memcpy(&parameters_[each.at], *arguments++, each.size);
    block_.parameters.place(parameters_.data(), kParameters, parameters_.size());
    block_.parameters.name = "the kernel's parameters";

    std::vector<Slot> slots = program.shared;
    for (Slot& each : slots) each.name = "the shared array " + each.name;
    slots.push_back({"dynamic shared memory", kDynamicShared, block_.dynamic_shared});
    const auto reserves = [](const auto& each) { return each.second == "%reserved_smem_offset_1"; };
    if (std::any_of(program.specials.begin(), program.specials.end(), reserves)) {
      slots.push_back({"reserved shared memory", kReservedShared, 1024});
    }
    for (const Slot& each : slots) {
      Region& region = block_.shared.emplace_back();
      region.place(shared_.emplace_back(each.size).data(), kShared + each.at, each.size);
      region.name = each.name;
    }

    // Their registers are megabytes, which no launch should have to map anew.
    static Warp pool[kWarp];
    for (int index = 0; Word(index) * kWarp < block_.shape.size(); ++index) {
      Warp& warp = *block_.warps.emplace_back(&pool[index]);
      warp.block = &block_, warp.index = index, warp.whole = low_bits(block_.shape.size() - index * kWarp);
      warp.values.resize(std::max(warp.values.size(), program.widths.size() * kWarp));
      warp.registers = warp.values.data();
      for (const auto& [index, value] : program.constants) std::fill_n(warp[index], kWarp, value);
      const size_t each = (program.local_bytes + 15) / 16 * 16;
      warp.local_bytes.resize(each * kWarp);
      warp.local.place(warp.local_bytes.data(), kLocal, each * kWarp);
      warp.local.high = kLocal + each, warp.local.name = "local memory";
    }
    block_.launched = ++block_.machine.now, ++block_.machine.launches;
  }

  static void forget(Region& region) {
    std::fill_n(region.data, region.size, 0xFF);
    region.states.assign(region.size, kUnwritten);
  }

  void start(Word index) {
    block_.history.push_back({++block_.machine.now, block_.index = block_.grid.at(index)});
    block_.barrier = block_.machine.now, block_.acquired = false, block_.polls = 0;
    for (Region& region : block_.shared) forget(region);
    for (Warp* warp : block_.warps) {
      for (const auto& [at, name] : block_.program.specials) {
        const bool of_block = name.substr(0, 6) == "%ctaid" || name == "%smid";
        if (!of_block && block_.history.size() > 1) continue;
        const Special special = kSpecials.at(name);
        for (int lane = 0; lane < kWarp; ++lane) (*warp)[at][lane] = special(block_, warp->index * kWarp + lane);
      }
      for (int at : block_.program.cleared) std::fill_n((*warp)[at], kWarp, 0);
      warp->live = warp->whole, warp->barred = warp->parked = warp->napping = 0;
      warp->bypasses.clear();
      warp->doubtful = warp->touched_shared = warp->arrived = warp->uses_lane_clocks = false;
      warp->synced = 0, warp->warp_clocks = {};
      std::fill_n(warp->pcs, kWarp, 0), std::fill_n(warp->committed, kWarp, 0);
      warp->arriving.clear(), warp->loops.clear();
      forget(warp->local);
    }
  }

  void run_block(Word index) {
    start(index);
    Barriers barriers(block_);
    for (const Word before = block_.machine.steps;;) {
      bool moving = false, live = false;
      for (Warp* warp : block_.warps) {
        warp->napping = 0;
        run_warp(*warp);
        moving |= barriers.update(*warp) || warp->napping;
        live |= warp->live != 0;
        if (warp->live) limit(*warp, block_.machine.steps - before);
      }
      if (!live) return;
      if (!moving) barriers.deadlock();
    }
  }

  void limit(Warp& warp, Word steps) const {
    const Machine& machine = block_.machine;
    if (machine.memory.sampling && machine.steps > kBudget / 4) refuse("its loops could not be skipped through");
    if (block_.polls > kBudget / 8 && block_.polls > machine.lent) {
      refuse("a block waits for a later one, and the emulator runs them in turn");
    }
    if (steps < 2 * kBudget) return;
    // No right kernel takes thousands of instructions of a whole warp for each byte.
    if (machine.lent > 16 << 10) refuse(kTooLarge);
    const int lane = __builtin_ctz(warp.live);
    warp.pc = warp.pcs[lane];
    block_.fault(warp, lane, "endless", text("the block has not ended after ", steps, " instructions"));
  }

  Block block_;
  std::vector<uint8_t> parameters_;
  std::deque<std::vector<uint8_t>> shared_;
};

}  // namespace gpu
