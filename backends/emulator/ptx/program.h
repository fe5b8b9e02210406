// A kernel and the functions that it calls, decoded.
#pragma once

#include <cxxabi.h>

#include <functional>

#include "../../scouting/closest.h"
#include "module.h"

namespace gpu {

struct Warp;
// Does an instruction for these lanes.
using Work = std::function<void(Warp&, Lanes)>;

enum class Flow {
  // Its results follow from registers alone.
  kPure,
  kEffect,
  kJump,
  // Its work sets where each lane goes.
  kComputedJump,
  kExit,
  // It waits for the lanes that a register names, and is then pure, or for kGatheredEffect not.
  kGathered,
  kGatheredEffect,
  kBarrier,
};

struct Barrier {
  int id = -1, count = -1;
  // bar.arrive does not wait.
  bool waits = true, aligned = true;
  // For bar.red: 'p', 'a' or 'o', for popc, and or or.
  char reduces = 0;
  bool negated = false;
};

// See traffic.h.
struct Traffic {
  Word requests, used, moved, uncoalesced, shared, conflicts;
};

struct Instruction {
  Work work;
  Flow flow = Flow::kPure;
  int guard = -1;
  Lanes inverted = 0;
  // Where a jump goes, the register that names the lanes to wait for, or the first copy of a barrier.
  int target = -1;
  int place = 0;
  std::vector<int> reads, writes;
  Barrier barrier;
  // If it asks whether two integers are equal, their bits.
  int equates = 0;
  // A barrier may be `in_loop`. A jump `bypasses` one if it goes on beyond it, and is not that loop's end.
  bool in_loop = false, bypasses = false;
  // If it compares two registers, or `chooses` the less or greater, the number that each holds; see sights.h.
  std::function<double(Word)> number;
  std::pair<int, int> compared;
  bool chooses = false;
  mutable bool ran = false;
  mutable Closest closest;
  mutable Traffic traffic{};
};

// A line of source, and the call that it was inlined at.
struct Place {
  Word file = 0, line = 0;
  int caller = 0;
};

struct Slot {
  std::string name;
  size_t at, size;
};

struct Program {
  const Module* module;
  const Function* entry;
  std::vector<Instruction> code;
  // Of each register, in bits. Constants and special registers are registers too.
  std::vector<int> widths;
  std::vector<std::pair<int, Word>> constants;
  std::vector<std::pair<int, std::string_view>> specials;
  // They start each block at 0.
  std::vector<int> cleared;
  std::vector<Slot> parameters, shared;
  size_t local_bytes = 0, parameter_bytes = 0;
  // Where each function starts, by its address.
  std::map<Word, int> starts;
  std::vector<Place> places{1};
  // The dynamic shared memory that it may be given, once that is raised by an attribute.
  size_t opted_in = 0;

  size_t static_shared() const {
    size_t bytes = 0;
    for (const Slot& each : shared) bytes += each.size;
    return bytes;
  }

  // Sets `in_loop` and `bypasses`, from the order of the code.
  void survey_barriers() {
    std::vector<int> barriers, jumps;
    for (size_t pc = 0; pc < code.size(); ++pc) {
      if (code[pc].flow == Flow::kBarrier) barriers.push_back(pc);
      if (code[pc].flow == Flow::kJump) jumps.push_back(pc);
    }
    std::map<std::string, int> sites;
    for (int barrier : barriers) {
      // The compiler copies a barrier when it unrolls a loop.
      const int site = code[barrier].target =
          code[barrier].place ? sites.emplace(chain(barrier), barrier).first->second : barrier;
      const auto encloses = [&](int jump) { return jump > barrier && code[jump].target <= barrier; };
      const auto back = std::find_if(jumps.begin(), jumps.end(), encloses);
      code[barrier].in_loop = back != jumps.end() || site != barrier;
      code[site].in_loop |= code[barrier].in_loop;
      for (int jump : jumps) {
        const int target = code[jump].target;
        if (jump > barrier || target <= barrier || (back != jumps.end() && *back < target)) continue;
        code[jump].bypasses |= code[target].flow != Flow::kExit;
      }
    }
  }

  // The innermost line that is not the toolkit's, and the kernel's own line that leads there.
  std::string where(int pc) const {
    std::string inner, outer;
    for (int at = code[pc].place; at; at = places[at].caller) {
      const auto file = module->files.find(places[at].file);
      if (file == module->files.end() || !places[at].line) continue;
      outer = text(file->second.substr(file->second.rfind('/') + 1), ":", places[at].line);
      if (inner.empty() && !is_the_toolkits(file->second)) inner = outer;
    }
    if (outer.empty()) return name();
    return inner.empty() || inner == outer ? outer : text(inner, " (from ", outer, ")");
  }

  std::string name() const { return plain_name(entry->name); }

  // Without namespaces, template arguments and parameters.
  static std::string plain_name(std::string_view mangled) {
    std::unique_ptr<char, Freeing> whole(abi::__cxa_demangle(std::string(mangled).c_str(), nullptr, nullptr, nullptr));
    std::string name;
    int depth = 0;
    for (char c : whole ? std::string_view(whole.get()) : mangled) {
      depth += c == '<' || c == '(';
      if (!depth) c == ':' || c == ' ' ? name.clear() : name.push_back(c);
      depth -= c == '>' || c == ')';
    }
    return name;
  }

  static bool is_the_toolkits(std::string_view path) {
    for (const char* part : {"/cccl/", "/site-packages/nvidia/", "/targets/", "/include/c++/", "/include/crt/"}) {
      if (path.find(part) != path.npos) return true;
    }
    return path.find("/cuda") != path.npos && path.find("/include/") != path.npos && path.find("/paddle/") == path.npos;
  }

 private:
  std::string chain(int pc) const {
    std::string lines;
    for (int at = code[pc].place; at; at = places[at].caller) lines += text(places[at].file, ":", places[at].line, " ");
    return lines;
  }
};

}  // namespace gpu
