// The device's memory: which bytes a kernel may touch, and which of them hold a value.
#pragma once

#include <sys/mman.h>

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "../ptx/types.h"

namespace gpu {

// Generic addresses of the other spaces. No memory of the host lies there.
constexpr Word kShared = Word(1) << 56, kLocal = Word(2) << 56, kParameters = Word(3) << 56, kCode = Word(4) << 56;

enum State : uint8_t {
  kWritten,
  kUnwritten,
  // It was computed from bytes that hold no value.
  kDoubtful,
  // The target of a cp.async that has not been waited for.
  kArriving,
};

// Who did something. The time also tells the block.
struct Access {
  uint32_t time;
  uint32_t thread : 10, order : 3, pc : 19;
};

// What is remembered of a few bytes, to find races: the last write, the last plain store even if it changed nothing or
// atomics have followed it, and two reads that nothing orders.
struct Cell {
  Access write, store, read[2];
};

struct Freeing {
  void operator()(void* memory) const { std::free(memory); }
};

struct Region {
  std::string name;
  uint8_t* data = nullptr;
  // The address of `data`, and the range that may be touched: a tensor may be only a part of an allocation.
  Word start = 0, low = 0, high = 0;
  size_t size = 0;
  bool read_only = false;
  // A State for each byte. With none, all are written.
  std::vector<uint8_t> states;
  // A Cell for each 2^grain bytes, once a kernel has touched it.
  std::unique_ptr<Cell[], Freeing> cells;
  int grain = 2;
  // While blocks are sampled: the end of the furthest access, and where it was made.
  Word reached = 0;
  std::string reached_by;

  void place(uint8_t* bytes, Word address, size_t count) {
    data = bytes, start = low = address, high = address + count, size = count;
  }
  bool holds(Word address, size_t count) const { return address >= low && address <= high && count <= high - address; }

  void mark(size_t at, size_t count, State state) {
    if (states.empty() && state != kWritten) states.assign(size, kWritten);
    if (!states.empty()) std::memset(states.data() + at, state, count);
  }

  bool written(size_t at, size_t count) const {
    if (states.empty()) return true;
    uint8_t any = 0;
    for (size_t each = 0; each < count; ++each) any |= states[at + each];
    return !any;
  }

  // Such as "4 bytes past the end of x".
  std::string locate(Word address) const {
    if (address < low) return text(low - address, " bytes before the start of ", name);
    if (address >= high) return text(address - high, " bytes past the end of ", name, ", which has ", high - low);
    return text("byte ", address - low, " of ", name, ", which has ", high - low);
  }
};

// A byte that holds no value is followed with two guesses at it. Where they give different results, so might a GPU.
struct Doubt {
  uint8_t other;
  uint32_t origin;
};

// The second guess. The first is the poison, a NaN or an ordinary number, so this is huge, and of either sign.
inline uint8_t other_guess(size_t at) { return (at / 8 * 0x9E3779B1u >> 13) & 1 ? 0x7B : 0xFB; }

class Memory {
 public:
  // Allocations are vast and stay untouched, and nothing is known of their bytes.
  bool sampling = false;
  // By the host's address of each doubtful byte.
  std::unordered_map<const uint8_t*, Doubt> doubts;

  Region* allocate(size_t size, const std::string& name) {
    // A stray access must not land in a neighbour: by a few rows, or while sampling, by 2^32 elements of 16 bytes.
    const size_t gap = sampling && size > kVast ? size_t(1) << 36 : 1 << 16, whole = size + 2 * gap;
    void* mapped = mmap(nullptr, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    auto* data = static_cast<uint8_t*>(mapped) + gap;
    Region& region = regions_[Word(data)];
    region.place(data, Word(data), size);
    region.name = name;
    gaps_[region.start] = gap;
    if (!sampling) std::memset(data, 0xFF, size), region.mark(0, size, kUnwritten);
    return &region;
  }

  bool release(Word address) {
    const auto found = regions_.find(address);
    if (found == regions_.end()) return false;
    // The latest stay mapped, so that a stale pointer is not taken for one into a new allocation.
    freed_.emplace_back(address - gaps_[address], found->second.size + 2 * gaps_[address]);
    madvise(reinterpret_cast<void*>(freed_.back().first), freed_.back().second, MADV_DONTNEED);
    for (; freed_.size() > kQuarantined; freed_.pop_front())
      munmap(reinterpret_cast<void*>(freed_[0].first), freed_[0].second);
    gaps_.erase(address), regions_.erase(found);
    return true;
  }

  // Of an address that is in no region.
  const char* nowhere(Word address) const {
    const auto holds = [&](const auto& each) { return address - each.first < each.second; };
    return std::any_of(freed_.begin(), freed_.end(), holds) ? "in memory that has been freed"
                                                            : "in no memory of the device";
  }

  // The region that holds an address, or else the nearest, unless that is far.
  Region* near(Word address) {
    const auto after = regions_.upper_bound(address);
    Region *best = nullptr, *sides[] = {after == regions_.begin() ? nullptr : &std::prev(after)->second,
                                        after == regions_.end() ? nullptr : &after->second};
    for (Region* side : sides) {
      if (side && address + gaps_[side->start] - side->start <= side->size + 2 * gaps_[side->start])
        best = best ?: side;
    }
    return best;
  }

  Region* holding(Word address) {
    const auto after = regions_.upper_bound(address);
    Region* region = after == regions_.begin() ? nullptr : &std::prev(after)->second;
    return region && address <= region->start + region->size ? region : nullptr;
  }

  // Bytes with their states and their second guesses.
  void copy(Region& to, size_t at, const Region& from, size_t source, size_t count) {
    std::memmove(to.data + at, from.data + source, count);
    if (from.written(source, count)) return to.mark(at, count, kWritten);
    to.mark(at, 0, kUnwritten);
    std::memmove(&to.states[at], &from.states[source], count);
    for (size_t each = 0; each < count; ++each) {
      if (to.states[at + each] == kDoubtful) doubts[to.data + at + each] = Doubt(doubts[from.data + source + each]);
    }
  }

  std::map<Word, Region>& regions() { return regions_; }

  static constexpr size_t kVast = 64 << 20;

 private:
  std::map<Word, Region> regions_;
  std::map<Word, size_t> gaps_;
  static constexpr size_t kQuarantined = 32;
  std::deque<std::pair<Word, size_t>> freed_;
};

}  // namespace gpu
