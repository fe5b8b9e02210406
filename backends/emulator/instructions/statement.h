// One instruction while it is decoded. Each modifier must be taken by its decoder, or the instruction is refused.
#pragma once

#include "../machine/accesses.h"
#include "../ptx/linker.h"

namespace gpu {

// Thrown for a form of an instruction that the emulator lacks.
struct Lacking {};

inline void need(bool supported) {
  if (!supported) throw Lacking{};
}

constexpr Type kB32{"b32", 32}, kB64{"b64", 64}, kPredicate{"pred", 1, 'p'};

struct Address {
  Space space;
  int base;
  Word offset;

  Word operator()(Warp& warp, int lane) const { return generic(space, warp[base][lane] + offset); }
};

class Statement {
 public:
  Linker& linker;
  const std::vector<Operand>& operands;
  std::vector<std::string_view> modifiers;
  std::string_view name;

  Statement(Linker& owner, std::string_view opcode, const std::vector<Operand>& given)
      : linker(owner), operands(given), modifiers(dotted(opcode)), name(modifiers[0]) {
    modifiers.erase(modifiers.begin());
  }

  Instruction& instruction() { return linker.program.code.back(); }

  bool has(std::string_view modifier) { return which({modifier}) == 0; }

  // The place in `choices` of the first modifier that is among them, or -1.
  int which(std::initializer_list<std::string_view> choices) {
    for (auto modifier = modifiers.begin(); modifier != modifiers.end(); ++modifier) {
      const auto found = std::find(choices.begin(), choices.end(), *modifier);
      if (found != choices.end()) return modifiers.erase(modifier), found - choices.begin();
    }
    return -1;
  }

  // Hints for caches.
  void ignore(std::initializer_list<std::string_view> hints) {
    while (which(hints) >= 0) {
    }
    const auto is_hint = [](std::string_view each) {
      return each.substr(0, 4) == "L1::" || each.substr(0, 4) == "L2::";
    };
    modifiers.erase(std::remove_if(modifiers.begin(), modifiers.end(), is_hint), modifiers.end());
  }

  const Type* next_type() const {
    for (std::string_view each : modifiers) {
      if (type_named(each)) return type_named(each);
    }
    return nullptr;
  }

  Type type() {
    const Type* found = next_type();
    need(found && has(found->name));
    return *found;
  }

  Space space() {
    const int found =
        which({"shared", "shared::cta", "global", "local", "const", "param", "param::entry", "param::func"});
    return found < 0 ? Space::kGeneric : found < 2 ? Space::kShared : Space::kGlobal;
  }

  const Operand& operand(size_t at) const {
    need(at < operands.size());
    return operands[at];
  }

  std::vector<int> ins(size_t at, const Type& type) {
    std::vector<int> found;
    for (const std::string& atom : operand(at).atoms) found.push_back(read(linker.register_of(atom, type)));
    return found;
  }

  std::vector<int> outs(size_t at) {
    std::vector<int> found;
    for (const std::string& atom : operand(at).atoms) found.push_back(write(linker.register_of(atom, kB64)));
    return found;
  }

  int in(size_t at, const Type& type = kB32) {
    need(operand(at).atoms.size() == 1 && !operand(at).offset);
    return ins(at, type)[0];
  }

  int out(size_t at = 0) {
    need(operand(at).atoms.size() == 1);
    return outs(at)[0];
  }

  int read(int index) { return instruction().reads.emplace_back(index); }
  int write(int index) { return instruction().writes.emplace_back(index); }

  Address address(size_t at, Space space) {
    need(operand(at).atoms.size() == 1);
    int base = ins(at, kB64)[0];
    return {space, base, operand(at).offset};
  }

  Work effect(Work work) { return instruction().flow = Flow::kEffect, work; }

  // It waits for the lanes that this register names.
  Work gathered(int members, Work work, Flow flow = Flow::kGathered) {
    return instruction().flow = flow, instruction().target = members, work;
  }

  // `function` of the operands after the first, for all 32 lanes at once, which the compiler turns into vector code.
  template <size_t count, typename Function>
  Work lanewise(const Type& type, Function function) {
    return over<false>(sources<count>(type), function, std::make_index_sequence<count>());
  }

  // The same for a function that is costly or may trap, and so runs only in the lanes that are on.
  template <size_t count, typename Function>
  Work each(const Type& type, Function function) {
    return over<true>(sources<count>(type), function, std::make_index_sequence<count>());
  }

 private:
  template <size_t count>
  std::array<int, count> sources(const Type& type) {
    need(operands.size() == count + 1);
    std::array<int, count> found;
    for (size_t at = 0; at < count; ++at) found[at] = in(at + 1, type);
    return found;
  }

  template <bool sparing, size_t count, typename Function, size_t... at>
  Work over(std::array<int, count> from, Function function, std::index_sequence<at...>) {
    return [from, function, to = out()](Warp& warp, Lanes lanes) {
      const Word* const operands[] = {warp[from[at]]...};
      Word* target = warp[to];
      if constexpr (sparing) {
        EACH_LANE(lane, lanes) target[lane] = function(operands[at][lane]...);
      } else {
        const Function local = function;
        Word results[kWarp];
        for (int lane = 0; lane < kWarp; ++lane) results[lane] = local(operands[at][lane]...);
        if (lanes == warp.live) return void(std::memcpy(target, results, sizeof results));
        EACH_LANE(lane, lanes) target[lane] = results[lane];
      }
    };
  }
};

using Decoder = Work (*)(Statement&);
using Decoders = std::map<std::string_view, Decoder>;

}  // namespace gpu
