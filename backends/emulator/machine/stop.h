// Why a launch ends early.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <utility>

namespace gpu {

using Word = uint64_t;
// A bit for each thread of a warp.
using Lanes = uint32_t;
constexpr int kWarp = 32;
constexpr Lanes kAllLanes = ~0u;

#define EACH_LANE(lane, lanes) \
  for (Lanes left_ = (lanes), lane = 0; left_ && (lane = __builtin_ctz(left_), true); left_ &= left_ - 1)

template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream all;
  (all << ... << parts);
  return all.str();
}

struct Stop {
  // What kind of fault it is. With none, the kernel may be right, and the emulator cannot run it.
  std::string kind;
  std::string words;
  // Where there is no device code to point at, the host's.
  const void* caller = nullptr;
};

[[noreturn]] inline void refuse(const std::string& words) { throw Stop{"", words}; }

}  // namespace gpu
