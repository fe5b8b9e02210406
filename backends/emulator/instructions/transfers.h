// Loads, stores, atomics, asynchronous copies and fences.
#pragma once

#include "integers.h"

namespace gpu::transfers {

// How an access is ordered with those of other threads.
struct Semantics {
  Order order = kPlain;
  bool releases = false, grid = true;

  explicit Semantics(Statement& s) {
    const int found = s.which({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
    order = found == 1 ? kVolatile : found > 1 ? kAtomic : kPlain, releases = found >= 4;
    grid = s.which({"cta", "gpu", "sys", "gl"}) != 0;
  }
};

inline size_t vector_size(Statement& s) { return size_t(1) << (s.which({"v2", "v4"}) + 1); }

inline Work load_registers(Statement& s) {
  const Semantics semantics(s);
  s.ignore({"nc", "ca", "cg", "cs", "lu", "cv"});
  const size_t count = vector_size(s);
  const Address address = s.address(1, s.space());
  const Type type = s.type();
  const std::vector<int> to = s.outs(0);
  need(to.size() == count);
  const Slot* named = s.linker.variable(s.operand(1).atoms[0]);
  const bool uniform = named && named->at >> 56 == kParameters >> 56;
  return s.effect([=, size = type.bytes(), extend = Extend(type)](Warp& warp, Lanes lanes) {
    Bytes bytes;
    EACH_LANE(lane, uniform ? lanes & -lanes : lanes) {
      const bool misled = warp.doubts_lane(address.base, lane);
      load(warp, lane, address(warp, lane), size * count, semantics.order, bytes);
      if (misled) {
        // Another address would have given other bytes.
        for (size_t at = 0; at < size * count; ++at) bytes.other[at] = ~bytes.first[at];
        bytes.doubtful = true, bytes.origin = warp.origins[address.base];
      }
      for (size_t at = 0; at < count; ++at) bytes.give(warp, lane, to[at], at * size, size, extend);
    }
    for (size_t at = 0; uniform && at < count; ++at) {
      Word* target = warp[to[at]];
      const Word value = target[__builtin_ctz(lanes)];
      for (int lane = 0; lane < kWarp; ++lane) target[lane] = lanes >> lane & 1 ? value : target[lane];
      warp.trust(to[at], lanes);
    }
  });
}

inline Work store_registers(Statement& s) {
  const Semantics semantics(s);
  s.ignore({"wb", "cg", "cs", "wt"});
  const size_t count = vector_size(s);
  const Address address = s.address(0, s.space());
  const Type type = s.type();
  const std::vector<int> from = s.ins(1, type);
  need(from.size() == count);
  return s.effect([=, size = type.bytes()](Warp& warp, Lanes lanes) {
    if (semantics.releases) fence(warp, lanes, semantics.grid);
    EACH_LANE(lane, lanes) {
      if (warp.doubts_lane(address.base, lane)) steer(warp, address.base);
      Bytes bytes;
      for (size_t at = 0; at < count; ++at) bytes.take(warp, lane, from[at], at * size, size);
      store(warp, lane, address(warp, lane), size * count, semantics.order, bytes);
    }
  });
}

enum Operation { kAdd, kMin, kMax, kAnd, kOr, kXor, kExchange, kIncrement, kDecrement, kCompareAndSwap };

// In global memory, float32 is added with subnormals flushed.
inline Word combined(Operation operation, const Type& type, bool global, Word old, Word b, Word c) {
  const Word mask = low_bits(8 * type.bytes());
  old &= mask, b &= mask;
  if (type.real()) {
    if (type.bits == 64) return word(f64(old) + f64(b));
    if (type.bits == 32)
      return global ? kF32.flushed(word(f32(kF32.flushed(old)) + f32(kF32.flushed(b)))) : word(f32(old) + f32(b));
    Word packed = 0;
    for (int at = 0; at < type.count; ++at)
      packed |= type.format.narrow(odd_sum(real_of(type, old, at), real_of(type, b, at))) << 16 * at;
    return packed;
  }
  const integers::Ordered x(type);
  switch (operation) {
    case kAdd: return old + b;
    case kMin: return x(b) < x(old) ? b : old;
    case kMax: return x(b) > x(old) ? b : old;
    case kAnd: return old & b;
    case kOr: return old | b;
    case kXor: return old ^ b;
    case kExchange: return b;
    case kIncrement: return old >= b ? 0 : old + 1;
    case kDecrement: return !old || old > b ? b : old - 1;
    default: return old == b ? c : old;
  }
}

inline Work atomic(Statement& s) {
  const Semantics semantics(s);
  s.ignore({"noftz"});
  const int found = s.which({"add", "min", "max", "and", "or", "xor", "exch", "inc", "dec", "cas"}),
            returns = s.name == "atom";
  const auto operation = Operation(found);
  const size_t count = vector_size(s);
  const Address address = s.address(returns, s.space());
  const Type type = s.type();
  need(found >= 0 && (!type.real() || operation == kAdd));
  const bool swaps = operation == kCompareAndSwap;
  const std::vector<int> b = s.ins(returns + 1, type), c = swaps ? s.ins(returns + 2, type) : b;
  const std::vector<int> to = returns ? s.outs(0) : std::vector<int>();
  need(b.size() == count);
  return s.effect([=, size = type.bytes()](Warp& warp, Lanes lanes) {
    if (semantics.releases) fence(warp, lanes, semantics.grid);
    EACH_LANE(lane, lanes) {
      if (warp.doubts_lane(address.base, lane)) steer(warp, address.base);
      const Word where = address(warp, lane);
      const Spot spot = find(warp, lane, where, size * count, true, swaps);
      if (warp.block->trying) continue;
      if (is_watched(warp, *spot.region))
        watch_write(warp, lane, spot, size * count, swaps ? kSwap : semantics.grid ? kAtomic : kNear, false);
      Bytes old, next;
      peek(warp, lane, spot, size * count, old);
      next.origin = old.origin;
      for (size_t at = 0; at < count; ++at) {
        const Word was = Bytes::element(old.first + at * size, size);
        const Word first = combined(operation, type, where < kShared, was, warp[b[at]][lane], warp[c[at]][lane]);
        Word other = old.doubtful ? Bytes::element(old.other + at * size, size) : was;
        other = combined(operation, type, where < kShared, other, warp.guess(b[at], lane), warp.guess(c[at], lane));
        std::memcpy(next.first + at * size, &first, 8), std::memcpy(next.other + at * size, &other, 8);
        next.doubtful |= first != other;
        for (int index : {b[at], c[at]})
          next.origin = warp.doubts_lane(index, lane) ? warp.origins[index] : next.origin;
      }
      poke(warp, spot, size * count, next);
      for (size_t at = 0; at < to.size(); ++at) old.give(warp, lane, to[at], at * size, size, type);
    }
  });
}

// The bytes arrive when they are waited for, which is the latest that they may.
inline void arrive(Warp& warp, Lanes lanes, int pending) {
  const int pc = warp.pc;
  const auto arrives = [&](const Arriving& each) {
    if (!(lanes >> each.lane & 1) || each.group >= warp.committed[each.lane] - pending) return false;
    warp.pc = each.pc;
    Bytes bytes{};
    if (each.copied) peek(warp, each.lane, each.from, each.copied, bytes);
    if (is_watched(warp, *each.to.region)) watch_write(warp, each.lane, each.to, each.size, kPlain, false);
    poke(warp, each.to, each.size, bytes);
    return true;
  };
  warp.arriving.erase(std::remove_if(warp.arriving.begin(), warp.arriving.end(), arrives), warp.arriving.end());
  warp.pc = pc;
}

inline Work copy_async(Statement& s) {
  need(s.has("async"));
  if (const int how = s.which({"commit_group", "wait_all", "wait_group"}); how >= 0) {
    return s.effect([=, pending = how == 2 ? int(number(s.operand(0).atoms[0])) : 0](Warp& warp, Lanes lanes) {
      if (warp.block->trying) return;
      EACH_LANE(lane, how < 2 ? lanes : 0)++ warp.committed[lane];
      if (how) arrive(warp, lanes, pending);
    });
  }
  const bool hinted = s.has("L2::cache_hint");
  s.ignore({"ca", "cg"});
  const Address to = s.address(0, s.space()), from = s.address(1, s.space());
  const int size = number(s.operand(2).atoms[0]), limit = s.in(s.operands.size() - hinted > 3 ? 3 : 2);
  const bool ignores = s.linker.program.widths[limit] < 8;
  return s.effect([=](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, warp.block->trying ? 0 : lanes) {
      const int copied = ignores ? (warp[limit][lane] & 1 ? 0 : size) : std::min<uint32_t>(warp[limit][lane], size);
      const Spot target = find(warp, lane, to(warp, lane), size, true);
      const Spot source = copied ? find(warp, lane, from(warp, lane), copied == size ? size : 1, false) : Spot{};
      if (copied) find(warp, lane, from(warp, lane) + copied - 1, 1, false);
      if (copied == size && is_watched(warp, *source.region)) watch_read(warp, lane, source, size, kPlain);
      if (is_watched(warp, *target.region)) watch_write(warp, lane, target, size, kPlain, false);
      target.region->mark(target.at, size, kArriving);
      warp.arriving.push_back({warp.committed[lane], int(lane), warp.pc, target, source, size, copied});
    }
  });
}

inline Work memory_fence(Statement& s) {
  return s.effect([grid = Semantics(s).grid](Warp& warp, Lanes lanes) { fence(warp, lanes, grid); });
}

// What only a cache or a scheduler would notice.
inline Work hint(Statement& s) {
  s.modifiers.clear();
  return s.effect([](Warp&, Lanes) {});
}

inline const Decoders kDecoders = {
    {"ld", load_registers}, {"ldu", load_registers},  {"st", store_registers},  {"atom", atomic},   {"red", atomic},
    {"cp", copy_async},     {"membar", memory_fence}, {"fence", memory_fence},  {"prefetch", hint}, {"prefetchu", hint},
    {"createpolicy", hint}, {"nanosleep", hint},      {"griddepcontrol", hint},
};

}  // namespace gpu::transfers
