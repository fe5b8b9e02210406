// For a scout: which lines have run, and what they compared. backends/scouting/emulated.py reads it.
#pragma once

#include <iomanip>
#include <sstream>

#include "warp.h"

namespace gpu {

inline void watch(const Instruction& instruction, Warp& warp, Lanes lanes) {
  instruction.ran = true;
  EACH_LANE(lane, instruction.number ? lanes : 0) {
    const auto [a, b] = instruction.compared;
    instruction.closest.note(instruction.number(warp[a][lane]), instruction.number(warp[b][lane]));
  }
}

// A row for each line and comparison: 0 or the comparison's number, its outcomes and operands, the line and the file.
inline void take_sight(const Program& program, std::ostream& out) {
  std::set<std::pair<Word, Word>> lines;
  const size_t first = std::hash<std::string_view>()(program.entry->name) >> 24 << 20;
  for (const Instruction& each : program.code) {
    if (!std::exchange(each.ran, false)) continue;
    Closest closest = std::exchange(each.closest, {});
    for (int at = each.place; at; at = program.places[at].caller) {
      const Place& place = program.places[at];
      const auto file = program.module->files.find(place.file);
      if (file == program.module->files.end() || !place.line) continue;
      const bool foreign = Program::is_the_toolkits(file->second);
      if (!foreign && lines.emplace(place.file, place.line).second)
        out << "0 0 0 0 " << place.line << " " << file->second << "\n";
      // The toolkit's min and max are calls of their own in such a build.
      if (!closest.outcomes || (foreign && !each.chooses)) continue;
      out << first + (&each - program.code.data()) + 1 << " " << closest.outcomes << " " << std::setprecision(17)
          << closest.a << " " << closest.b << " " << place.line << " " << file->second << "\n";
      closest = {};
    }
  }
}

}  // namespace gpu
