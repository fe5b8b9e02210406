// A block's barriers, and the faults in which not all of its threads reach one.
#pragma once

#include "stepping.h"

namespace gpu {

class Barriers {
 public:
  explicit Barriers(Block& block) : block_(block) {}

  // After a warp has run. Gives whether any thread was let go.
  bool update(Warp& warp) {
    if (warp.live && warp.barred == warp.live && !warp.arrived) arrive(warp);
    bool released = std::exchange(passed_, false);
    for (Meeting& meeting : meetings_) {
      if (!meeting.warps || !is_complete(meeting)) continue;
      release(meeting);
      meeting = {}, released = true;
    }
    return released;
  }

  // Every thread that has not exited waits.
  [[noreturn]] void deadlock() const {
    if (block_.machine.memory.sampling) refuse("the skipped turns of a loop left its threads out of step");
    for (Warp* warp : block_.warps) {
      if (!warp->parked) continue;
      const int lane = __builtin_ctz(warp->parked);
      const Lanes missing =
          (*warp)[code(*warp, lane).target][lane] & warp->live & ~lanes_at(*warp, warp->parked, warp->pcs[lane]);
      missed(*warp, lane, *warp, __builtin_ctz(missing), "this warp-wide instruction, though its mask names it");
    }
    Warp& first = **std::find_if(block_.warps.begin(), block_.warps.end(), [](Warp* each) { return each->live; });
    first.pc = first.pcs[__builtin_ctz(first.live)];
    block_.fault(first, __builtin_ctz(first.live), "barrier", "it waits at a barrier that too few threads reach");
  }

 private:
  struct Meeting {
    // The warps that have come, and those of them that wait.
    Lanes warps = 0, waiting = 0;
    // The threads that it is for, or 0 for the whole block.
    Word count = 0;
    std::array<uint32_t, kWarp> clocks = {};
  };

  const Instruction& code(const Warp& warp, int lane) const { return block_.program.code[warp.pcs[lane]]; }

  [[noreturn]] void missed(Warp& warp, int lane, const Warp& other, int absent, const std::string& what) const {
    const std::string instead =
        other.live >> absent & 1 ? "waits at " + block_.program.where(other.pcs[absent]) : "has exited";
    warp.pc = warp.pcs[lane];
    const Dim thread = block_.shape.at(other.index * kWarp + absent);
    block_.fault(warp, lane, "barrier", text("thread ", thread, " does not reach ", what, "; it ", instead));
  }

  void arrive(Warp& warp) {
    const int lane = __builtin_ctz(warp.live);
    const Barrier& barrier = code(warp, lane).barrier;
    Meeting& meeting = meetings_[warp[barrier.id][lane] % meetings_.size()];
    meeting.count = barrier.count < 0 ? 0 : uint32_t(warp[barrier.count][lane]);
    meeting.warps |= 1u << warp.index;
    for (int each = 0; each < kWarp; ++each)
      meeting.clocks[each] = std::max(meeting.clocks[each], warp.warp_clocks[each]);
    meeting.clocks[warp.index] = warp.synced = ++block_.machine.now;
    if (barrier.waits) return void((meeting.waiting |= 1u << warp.index, warp.arrived = true));
    let_go(warp), passed_ = true;
  }

  bool is_complete(const Meeting& meeting) const {
    if (meeting.count) return Word(__builtin_popcount(meeting.warps)) * kWarp >= meeting.count;
    return std::all_of(block_.warps.begin(), block_.warps.end(),
                       [&](Warp* each) { return !each->live || meeting.warps >> each->index & 1; });
  }

  // A GPU does not wait for threads that have exited, but CUDA leaves a barrier in divergent code undefined. Two ways
  // to miss one are let pass, as libraries rely on them: a whole warp that returns before it has used shared memory,
  // and threads that have fewer turns of the loop that holds the barrier.
  void require_all(const Meeting& meeting) {
    Warp& first = *block_.warps[__builtin_ctz(meeting.waiting)];
    const int lane = __builtin_ctz(first.live), pc = first.pcs[lane];
    for (Warp* warp : block_.warps) {
      Lanes absent = warp->whole & ~lanes_at(*warp, warp->live, pc);
      EACH_LANE(other, absent & warp->live)
      absent ^= Lanes(code(*warp, other).target == code(first, lane).target) << other;
      if (!absent) continue;
      Lanes wrong =
          (warp->live || warp->touched_shared) && !block_.program.code[pc].in_loop ? absent : absent & warp->live;
      for (const auto& [jump, lanes] : warp->bypasses)
        wrong |= jump < pc && pc < block_.program.code[jump].target ? lanes & absent : 0;
      if (wrong) missed(first, lane, *warp, __builtin_ctz(wrong), "this barrier");
    }
  }

  void release(const Meeting& meeting) {
    if (!meeting.waiting) return;
    Warp& first = *block_.warps[__builtin_ctz(meeting.waiting)];
    const Barrier& barrier = code(first, __builtin_ctz(first.live)).barrier;
    if (!meeting.count && barrier.aligned && !block_.machine.memory.sampling) require_all(meeting);
    if (barrier.reduces) reduce(meeting);
    if (!meeting.count) block_.barrier = ++block_.machine.now;
    EACH_LANE(index, meeting.waiting) {
      Warp& warp = *block_.warps[index];
      warp.warp_clocks = meeting.clocks, warp.touched_shared = false, warp.bypasses.clear();
      let_go(warp);
    }
  }

  void reduce(const Meeting& meeting) {
    Word all = 0, true_ = 0;
    for (const bool giving : {false, true}) {
      EACH_LANE(index, meeting.waiting) {
        Warp& warp = *block_.warps[index];
        EACH_LANE(lane, warp.live) {
          const Instruction& each = code(warp, lane);
          const char how = each.barrier.reduces;
          if (!how) continue;
          if (!giving) ++all, true_ += (warp[each.reads.back()][lane] & 1) != each.barrier.negated;
          if (giving) warp[each.writes[0]][lane] = how == 'p' ? true_ : how == 'a' ? true_ == all : true_ > 0;
          if (giving) warp.trust(each.writes[0], 1u << lane);
        }
      }
    }
  }

  static void let_go(Warp& warp) {
    EACH_LANE(lane, warp.live)++ warp.pcs[lane];
    warp.barred = 0, warp.arrived = false;
  }

  Block& block_;
  std::array<Meeting, 16> meetings_;
  bool passed_ = false;
};

}  // namespace gpu
