// Branches, calls and barriers.
//
// Each function has registers and local memory of its own, so there is no stack, and recursion is refused.
#pragma once

#include "statement.h"

namespace gpu::control {

inline Work branch(Statement& s) {
  s.has("uni");
  s.instruction().flow = Flow::kJump;
  auto& code = s.linker.program.code;
  s.linker.at_label(s.operand(0).atoms[0], [&code, at = code.size() - 1](int target) { code[at].target = target; });
  return nullptr;
}

inline Work computed(Statement& s, Work work) { return s.instruction().flow = Flow::kComputedJump, work; }

inline Work branch_by_index(Statement& s) {
  need(s.has("idx"));
  s.has("uni");
  const auto& labels = s.linker.targets(s.operand(1).atoms[0]);
  const auto targets = std::make_shared<std::vector<int>>(labels.size());
  for (size_t at = 0; at < labels.size(); ++at)
    s.linker.at_label(labels[at], [=](int target) { (*targets)[at] = target; });
  return computed(s, [=, index = s.in(0)](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, lanes)
    warp.pcs[lane] = (*targets)[std::min<size_t>(uint32_t(warp[index][lane]), targets->size() - 1)];
  });
}

// Copies parameters into the bytes through which functions pass them, or out of those.
inline Work passing(Linker& linker, const std::vector<std::string>& names, bool inward) {
  std::vector<std::array<size_t, 3>> moves;
  size_t used = 0;
  for (const std::string& name : names) {
    const Slot* slot = linker.variable(name);
    need(slot && used + slot->size <= kPassedBytes);
    const size_t own = slot->at - kLocal, common = linker.passed() - kLocal + used;
    moves.push_back({inward ? common : own, inward ? own : common, slot->size});
    used += (slot->size + 7) / 8 * 8;
  }
  return [=](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, lanes) {
      const size_t base = lane * (warp.local.high - warp.local.low);
      for (auto [to, from, size] : moves)
        warp.block->machine.memory.copy(warp.local, base + to, warp.local, base + from, size);
    }
  };
}

inline std::vector<std::string> names_of(const std::vector<Variable>& variables) {
  std::vector<std::string> names;
  for (const Variable& each : variables) names.emplace_back(each.name);
  return names;
}

inline Word read(Warp& warp, int lane, Word address, int size) {
  Bytes bytes;
  load(warp, lane, address, size, kPlain, bytes);
  return Bytes::element(bytes.first, size);
}

inline std::string string_at(Warp& warp, int lane, Word address) {
  std::string found;
  while (const char c = read(warp, lane, address++, 1)) found += c;
  return found;
}

inline void print(Warp& warp, int lane, Word format_at, Word arguments) {
  const std::string format = string_at(warp, lane, format_at);
  for (size_t at = 0, end; at < format.size(); at = end + 1) {
    end = format[at] == '%' ? std::min(format.find_first_of("diouxXcpsfFeEgGaA%", at + 1), format.size() - 1) : at;
    const std::string part = format.substr(at, end + 1 - at);
    if (end == at || part.back() == '%') {
      std::putchar(part.back());
      continue;
    }
    const bool real = std::strchr("fFeEgGaA", part.back()), wide = real || part.find_first_of("lzps") != part.npos;
    const int size = wide ? 8 : 4;
    arguments = (arguments + size - 1) / size * size + size;
    const Word value = read(warp, lane, arguments - size, size);
    if (real)
      std::printf(part.c_str(), f64(value));
    else if (part.back() == 's')
      std::printf(part.c_str(), string_at(warp, lane, value).c_str());
    else
      std::printf(part.c_str(), value);
  }
  std::fflush(stdout);
}

[[noreturn]] inline void trap(Warp& warp, Lanes lanes, const std::string& words) {
  if (warp.block->machine.memory.sampling) refuse("the kernel stopped itself: " + words);
  warp.block->fault(warp, __builtin_ctz(lanes), "trap", words);
}

// The functions that the driver provides.
inline Work system_call(Statement& s, const std::string& name, const std::vector<std::string>& arguments) {
  if (name != "vprintf" && name != "__assertfail")
    refuse(text("the emulator lacks the device function ", Program::plain_name(name)));
  const Slot *first = s.linker.variable(arguments.at(0)), *second = s.linker.variable(arguments.at(1));
  need(first && second);
  return s.effect([prints = name == "vprintf", first = first->at, second = second->at](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, warp.block->trying ? 0 : lanes) {
      if (!prints) trap(warp, 1u << lane, "an assertion failed: " + string_at(warp, lane, read(warp, lane, first, 8)));
      print(warp, lane, read(warp, lane, first, 8), read(warp, lane, second, 8));
    }
  });
}

inline Work call(Statement& s) {
  s.has("uni");
  Linker& linker = s.linker;
  const size_t named = s.operand(0).listed;
  const std::string& name = s.operand(named).atoms[0];
  const std::vector<std::string> none,
      &arguments = s.operands.size() > named + 1 && s.operands[named + 1].listed ? s.operands[named + 1].atoms : none;
  const bool indirect = name[0] == '%';
  if (!indirect && !linker.module.function(name)) return system_call(s, name, arguments);
  for (const Function& each : linker.module.functions) {
    if (indirect && !each.entry) linker.link(each);
  }
  const Work give = passing(linker, arguments, true), take = passing(linker, named ? s.operands[0].atoms : none, false);
  const int callee = s.in(named, kB64), back = linker.program.code.size(), link = linker.link_register();
  s.instruction().work = computed(s, [=](Warp& warp, Lanes lanes) {
    give(warp, lanes);
    EACH_LANE(lane, lanes) {
      const auto start = warp.block->program.starts.find(warp[callee][lane]);
      if (start == warp.block->program.starts.end())
        warp.block->fault(warp, lane, "call", "it calls an address that is no function");
      warp.pcs[lane] = start->second, warp[link][lane] = back;
    }
  });
  const Instruction called = s.instruction();
  Instruction& after = linker.add();
  after.guard = called.guard, after.inverted = called.inverted;
  return s.effect(take);
}

inline Work leave(Statement& s) {
  s.has("uni");
  if (s.name == "exit" || s.linker.function->entry) return s.instruction().flow = Flow::kExit, nullptr;
  const Work give = passing(s.linker, names_of(s.linker.function->results), true);
  return computed(s, [=, back = s.linker.return_register](Warp& warp, Lanes lanes) {
    give(warp, lanes);
    EACH_LANE(lane, lanes) warp.pcs[lane] = std::exchange(warp[back][lane], 0);
  });
}

// The first instruction of a device function.
inline Work enter(Statement& s) {
  Linker& linker = s.linker;
  const int back = linker.return_register = linker.program.cleared.emplace_back(linker.new_register(16));
  const Work take = passing(linker, names_of(linker.function->parameters), false);
  return s.effect([=, link = linker.link_register(), name = linker.function->name](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, lanes) {
      if (std::exchange(warp[back][lane], warp[link][lane])) {
        refuse(text(Program::plain_name(name), " calls itself, and the emulator lacks recursion"));
      }
    }
    take(warp, lanes);
  });
}

inline Work barrier(Statement& s) {
  if (s.has("warp")) return need(s.has("sync")), s.gathered(s.in(0), nullptr);
  s.has("cta");
  Barrier barrier;
  const int how = s.which({"sync", "arrive", "red"}), reduces = how == 2;
  need(how >= 0);
  barrier.aligned = s.has("aligned") || s.name == "bar", barrier.waits = how != 1;
  barrier.id = s.in(reduces);
  if (s.operands.size() > size_t(1 + 2 * reduces)) barrier.count = s.in(1 + reduces);
  if (reduces) {
    barrier.reduces = " pao"[s.which({"popc", "and", "or"}) + 1], barrier.negated = s.operands.back().negated;
    s.type(), s.out(), s.in(s.operands.size() - 1, kPredicate);
  }
  s.instruction().flow = Flow::kBarrier, s.instruction().barrier = barrier;
  return nullptr;
}

inline const Decoders kDecoders = {
    {"bra", branch},
    {"brx", branch_by_index},
    {"call", call},
    {"ret", leave},
    {"exit", leave},
    {"(enter)", enter},
    {"bar", barrier},
    {"barrier", barrier},
    {"trap",
     [](Statement& s) {
       return s.effect([](Warp& warp, Lanes lanes) {
         if (!warp.block->trying) trap(warp, lanes, "it reached a trap");
       });
     }},
};

}  // namespace gpu::control
