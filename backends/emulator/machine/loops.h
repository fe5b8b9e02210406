// Skips to the end of a long loop while blocks are sampled, where only addresses matter.
//
// A register that grew by the same step in two turns is taken to go on so. A turn far ahead is tried on the warp's
// outermost lanes: if they come round again, with the same steps, then so did every turn before it. No skip passes a
// point at which a 32-bit register wraps, so the turns round that point are really run.
#pragma once

#include "warp.h"

namespace gpu {

class Skipper {
 public:
  // At each jump back from `pc` that all of `lanes` take.
  static void turn(Warp& warp, Lanes lanes, int pc) {
    const int head = warp.block->program.code[pc].target;
    for (auto inner = warp.loops.lower_bound(head); inner != warp.loops.end() && inner->first < pc;) {
      inner = warp.block->program.code[inner->first].target > head ? warp.loops.erase(inner) : std::next(inner);
    }
    Loop& loop = warp.loops[pc];
    // A loop that was long once is tried at once when an outer loop comes to it again.
    const int turns = ++loop.turns, patience = turns <= 4 && warp.block->long_loops.count(pc) ? 5 : kPatience;
    const int phase = turns % patience - (patience - 3);
    const auto registers = warp.values.begin() + warp.block->program.widths.size() * kWarp;
    if (phase == 0 || phase == 1) loop.before[phase].assign(warp.values.begin(), registers);
    if (phase == 2) Skipper(warp, lanes, pc, loop).skip();
  }

 private:
  // Turns between two attempts. A loop that halves or doubles ends sooner.
  static constexpr int kPatience = 72;
  static constexpr Word kFurthest = Word(1) << 34;
  // A counter of 32 bits has then gone all the way round more than once.
  static constexpr int kMostWraps = 6;

  struct Stepping {
    int at, bits;
    Word from, step;
  };

  Skipper(Warp& warp, Lanes lanes, int pc, Loop& loop) : warp_(warp), lanes_(lanes), pc_(pc), loop_(loop) {
    const auto& widths = warp.block->program.widths;
    for (size_t index = 0; index < widths.size(); ++index) {
      if (widths[index] < 32) continue;
      const Extend extend(Type{"", widths[index], 's'});
      EACH_LANE(lane, lanes) {
        const int at = index * kWarp + lane;
        const Word step = extend(warp.values[at] - loop.before[1][at]);
        if (step && step == extend(loop.before[1][at] - loop.before[0][at])) {
          stepping_.push_back({at, widths[index], warp.values[at], step});
        }
      }
    }
  }

  Word before_a_wrap() const {
    Word most = kFurthest;
    for (const Stepping& each : stepping_) {
      const Word place = each.from & low_bits(31), room = int64_t(each.step) > 0 ? low_bits(31) - place : place;
      if (each.bits == 32) most = std::min(most, room / std::abs(int64_t(each.step)));
    }
    return most;
  }

  void skip() {
    const Word limit = before_a_wrap();
    if (stepping_.empty() || limit < 2 * kPatience) return;
    saved_ = loop_.before[0];
    std::copy_n(warp_.values.begin(), saved_.size(), saved_.begin());
    Word low = 0, high = limit - 1;
    warp_.block->trying = true;
    goes_on(0, __builtin_ctz(lanes_)), goes_on(0, 31 - __builtin_clz(lanes_));
    while (high - low > 1) {
      // The first try is near, since most loops are short.
      const Word middle = std::min(low + (high - low) / 2, 16 * low + 16);
      (goes_on(middle, __builtin_ctz(lanes_)) && goes_on(middle, 31 - __builtin_clz(lanes_)) ? low : high) = middle;
    }
    warp_.block->trying = false, warp_.pc = pc_;
    std::copy(saved_.begin(), saved_.end(), warp_.values.begin());
    // Nothing that steps ends this loop, so it waits for something else.
    if (high == kFurthest - 1) return;
    for (const Stepping& each : stepping_) warp_.values[each.at] += low * each.step;
    if (low > kPatience) warp_.block->long_loops.insert(pc_);
    if (high == limit - 1 && ++loop_.skips > kMostWraps) {
      if (warp_.block->polls) refuse("a block waits for one that was not sampled");
      warp_.block->fault(warp_, __builtin_ctz(lanes_), "overflow",
                         "a counter of 32 bits wraps, so this loop never ends");
    }
  }

  bool goes_on(Word turns, int lane) {
    for (size_t at = lane; at < saved_.size(); at += kWarp) warp_.values[at] = saved_[at];
    for (const Stepping& each : stepping_) warp_.values[each.at] = each.from + turns * each.step;
    if (!comes_round(lane)) return false;
    return std::all_of(stepping_.begin(), stepping_.end(), [&](const Stepping& each) {
      return each.at % kWarp != lane ||
             !((warp_.values[each.at] - each.from - (turns + 1) * each.step) & low_bits(each.bits));
    });
  }

  // A loop that ends when a counter equals its limit would go on from any turn beyond that, on the limit's other side.
  bool has_passed(int lane, int side) {
    return side * first_sides_.try_emplace({warp_.pc, lane}, side).first->second < 0;
  }

  // One lane alone, so barriers and exchanges between lanes are passed over.
  bool comes_round(int lane) {
    const auto& code = warp_.block->program.code;
    const int head = code[pc_].target;
    std::map<int, int> turns, sides;
    // A call or a rare path may lie outside the loop's own code, but a lane that stays there has left it.
    for (int pc = head, steps = 0, away = 0; steps < 1 << 17 && away < 400; ++steps, ++warp_.block->machine.steps) {
      const Instruction& instruction = code[warp_.pc = pc++];
      const bool on = instruction.guard < 0 || (warp_[instruction.guard][lane] ^ instruction.inverted) & 1;
      away = warp_.pc < head || warp_.pc > pc_ ? away + 1 : 0;
      const bool leaves = instruction.flow == Flow::kExit ||
                          (instruction.flow == Flow::kJump && (instruction.target < head || instruction.target > pc_));
      if ((leaves || warp_.pc == pc_) && has_passed(lane, sides[instruction.guard])) return false;
      if (warp_.pc == pc_) return on;
      if (instruction.equates) {
        const Word* operands[] = {warp_[instruction.reads[0]], warp_[instruction.reads[1]]};
        const int64_t gap = Extend(Type{"", instruction.equates, 's'})(operands[0][lane] - operands[1][lane]);
        sides[instruction.writes[0]] = (gap > 0) - (gap < 0);
      }
      if (!on) continue;
      if (instruction.flow == Flow::kExit) return false;
      // An inner loop is left early. If the outer one depends on that, its steps will differ.
      const bool inner = instruction.flow == Flow::kJump && instruction.guard >= 0 && instruction.target < pc;
      if (inner && ++turns[pc] % kPatience == 0) continue;
      if (instruction.flow == Flow::kJump) pc = instruction.target;
      if (instruction.flow > Flow::kComputedJump || !instruction.work) continue;
      instruction.work(warp_, 1u << lane);
      if (instruction.flow == Flow::kComputedJump) pc = warp_.pcs[lane];
    }
    return false;
  }

  Warp& warp_;
  const Lanes lanes_;
  const int pc_;
  Loop& loop_;
  std::vector<Stepping> stepping_;
  std::vector<Word> saved_;
  std::map<std::pair<int, int>, int> first_sides_;
};

}  // namespace gpu
