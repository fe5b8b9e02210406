// Runs one warp until all its lanes wait or have exited.
//
// The lanes that are furthest behind go first, so those that a branch has parted meet again where their paths join.
#pragma once

#include "loops.h"
#include "races.h"
#include "sights.h"
#include "traffic.h"

namespace gpu {

// Runs a pure instruction on the second guesses too, if any of its operands has one.
inline void run_doubtful(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto doubted =
      std::find_if(instruction.reads.begin(), instruction.reads.end(), [&](int each) { return warp.doubts[each]; });
  const bool twice = doubted != instruction.reads.end();
  const uint32_t origin = twice ? warp.origins[*doubted] : 0;
  if (twice) {
    for (int index : instruction.reads) {
      for (int lane = 0; lane < kWarp; ++lane) warp.guesses[index * kWarp + lane] = warp.guess(index, lane);
    }
    warp.registers = warp.guesses.data();
    instruction.work(warp, lanes);
    warp.registers = warp.values.data();
  }
  instruction.work(warp, lanes);
  for (int index : instruction.writes) {
    warp.trust(index, lanes);
    const Word mask = low_bits(warp.block->program.widths[index]);
    EACH_LANE(lane, twice ? lanes : 0) {
      const Word other = warp.guesses[index * kWarp + lane];
      if ((other ^ warp[index][lane]) & mask) warp.set_guess(index, lane, other, origin);
    }
  }
}

inline void run_pure(const Instruction& instruction, Warp& warp, Lanes lanes) {
  warp.doubtful ? run_doubtful(instruction, warp, lanes) : instruction.work(warp, lanes);
}

inline void move_to(Warp& warp, Lanes lanes, int pc) { EACH_LANE(lane, lanes) warp.pcs[lane] = pc; }

inline Lanes lanes_at(const Warp& warp, Lanes among, int pc) {
  Lanes lanes = 0;
  for (int lane = 0; lane < kWarp; ++lane) lanes |= Lanes(warp.pcs[lane] == pc) << lane;
  return lanes & among;
}

// Does a shuffle or its like for those of `lanes` whose partners are all there, and gives them.
inline Lanes run_gathered(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Word* members = warp[instruction.target];
  Lanes ready = lanes;
  EACH_LANE(lane, lanes == warp.live ? 0 : lanes) ready &= ~(Lanes((members[lane] & warp.live & ~lanes) != 0) << lane);
  for (Lanes rest = ready, met; rest; rest &= ~met) {
    met = (members[__builtin_ctz(rest)] & ready) | (rest & -rest);
    synchronise(warp, met);
  }
  if (!ready || !instruction.work) return ready;
  warp.invented = 0;
  instruction.flow == Flow::kGathered ? run_pure(instruction, warp, ready) : instruction.work(warp, ready);
  if (!warp.invented || warp.block->machine.memory.sampling) return ready;
  const uint32_t origin =
      warp.block->new_origin(warp, __builtin_ctz(warp.invented), "shuffles from a lane that takes no part");
  EACH_LANE(lane, warp.invented)
  warp.set_guess(instruction.writes[0], lane, 0x0101010101010101u * other_guess(8 * lane), origin);
  return ready;
}

// Runs lanes that are at one instruction, until they part, wait, or come to `rejoin`, where others are.
inline void run_group(Warp& warp, Lanes group, int pc, int rejoin) {
  // A loop may be waiting for another thread, so it lets the others run after so many turns.
  constexpr int kTurns = 2048;
  Machine& machine = warp.block->machine;
  const Instruction* code = warp.block->program.code.data();
  const int count = __builtin_popcount(group);
  for (int turns = 0; pc < rejoin;) {
    const Instruction& instruction = code[warp.pc = pc++];
    const Lanes on = instruction.guard < 0 ? group : group & (warp.truth(instruction.guard) ^ instruction.inverted);
    ++machine.steps, machine.thread_steps += count;
    if (warp.doubtful && instruction.guard >= 0 && warp.doubts[instruction.guard] & group)
      steer(warp, instruction.guard);
    if (machine.watching) watch(instruction, warp, on);
    if (!on) continue;
    switch (instruction.flow) {
      case Flow::kPure: run_pure(instruction, warp, on); continue;
      case Flow::kEffect:
        instruction.work(warp, on);
        if (machine.counting) tally(instruction, machine);
        continue;
      case Flow::kJump:
        if (instruction.bypasses) warp.bypasses[warp.pc] |= on;
        if (on != group) {
          move_to(warp, on, instruction.target);
          break;
        }
        if ((pc = instruction.target) > warp.pc) continue;
        if (machine.memory.sampling) Skipper::turn(warp, group, warp.pc);
        if (++turns < kTurns) continue;
        warp.napping |= group;
        return move_to(warp, group, pc);
      case Flow::kComputedJump: instruction.work(warp, on); break;
      case Flow::kExit: warp.live &= ~on; break;
      case Flow::kBarrier: warp.barred |= on, move_to(warp, on, warp.pc); break;
      default: {
        const Lanes here = on | (warp.parked ? lanes_at(warp, warp.parked, warp.pc) : 0);
        const Lanes done = run_gathered(instruction, warp, here);
        if (machine.counting) tally(instruction, machine);
        if (done == on && here == on) continue;
        warp.parked = (warp.parked | here) & ~done;
        move_to(warp, here & ~done, warp.pc), move_to(warp, done, pc);
      }
    }
    return move_to(warp, group & ~on, pc);
  }
  move_to(warp, group, pc);
}

// Lanes may meet at different __syncwarp calls, and those that one waits for may have exited since.
inline bool unpark(Warp& warp) {
  const auto& code = warp.block->program.code;
  Lanes syncing = 0;
  EACH_LANE(lane, warp.parked) syncing |= Lanes(!code[warp.pcs[lane]].work) << lane;
  EACH_LANE(lane, warp.parked) {
    const Lanes members = (warp[code[warp.pcs[lane]].target][lane] & warp.live) | 1u << lane;
    if (!(members & ~lanes_at(warp, warp.parked, warp.pcs[lane]))) return warp.parked &= ~members, true;
    if (members & ~syncing) continue;
    synchronise(warp, members);
    EACH_LANE(member, members)++ warp.pcs[member];
    return warp.parked &= ~members, true;
  }
  return false;
}

inline void run_warp(Warp& warp) {
  // Lanes that part and join at every turn of a loop also let other warps run now and then.
  for (int groups = 0; groups < 1 << 16; ++groups) {
    const Lanes ready = warp.live & ~(warp.barred | warp.parked | warp.napping);
    if (!ready && unpark(warp)) continue;
    if (!ready) return;
    int first = INT_MAX, second = INT_MAX;
    EACH_LANE(lane, ready) {
      const int pc = warp.pcs[lane];
      if (pc != first) second = std::min(second, std::max(first, pc)), first = std::min(first, pc);
    }
    run_group(warp, lanes_at(warp, ready, first), first, second);
  }
  warp.napping |= warp.live & ~(warp.barred | warp.parked);
}

}  // namespace gpu
