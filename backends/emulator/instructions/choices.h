// Comparisons, and the instructions that select by one.
#pragma once

#include "integers.h"

namespace gpu::choices {

// A comparison is the set of these outcomes for which it holds.
enum Outcome : Word { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

inline Word comparison(Statement& s) {
  constexpr Word kHolds[] = {2, 5, 1, 3, 4, 6, 1, 3, 4, 6, 10, 13, 9, 11, 12, 14, 7, 8};
  const int found = s.which({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu", "ltu", "leu",
                             "gtu", "geu", "num", "nan"});
  need(found >= 0);
  return kHolds[found];
}

template <typename T>
Word outcome(T a, T b) {
  return Word(a < b) * kLess | Word(a == b) * kEqual | Word(a > b) * kGreater | Word(a != a || b != b) * kUnordered;
}

// Compares element `at` of two registers.
struct Comparer {
  Word holds;
  Type type;
  bool flushes;

  bool operator()(Word a, Word b, int at) const {
    if (!type.real()) return outcome(integers::Ordered(type)(a), integers::Ordered(type)(b)) & holds;
    a >>= at * type.bits, b >>= at * type.bits;
    if (flushes) a = type.format.flushed(a), b = type.format.flushed(b);
    return outcome(real_of(type, a), real_of(type, b)) & holds;
  }
};

// Joins a comparison with a further predicate, if the instruction has one.
struct Joiner {
  int how, with;
  bool negated;

  explicit Joiner(Statement& s)
      : how(s.which({"and", "or", "xor"})),
        with(how < 0 ? 0 : s.in(3, kPredicate)),
        negated(how >= 0 && s.operand(3).negated) {}

  bool operator()(bool holds, Warp& warp, int lane) const {
    const bool other = how >= 0 && (warp[with][lane] & 1) != negated;
    return how == 0 ? holds && other : how == 1 ? holds || other : holds != other;
  }
};

inline Work set_predicate(Statement& s) {
  const Comparer compare{comparison(s), s.type(), s.has("ftz")};
  const Joiner join(s);
  const Type& type = compare.type;
  if (!type.half()) integers::compares(s, type);
  if (join.how < 0 && s.operand(0).atoms.size() == 1 && !compare.flushes && !type.half()) {
    const Word holds = compare.holds;
    if (!type.real()) {
      if (holds == kEqual || holds == (kLess | kGreater)) s.instruction().equates = type.bits;
      return s.lanewise<2>(
          type, [=, x = integers::Ordered(type)](Word a, Word b) { return Word((outcome(x(a), x(b)) & holds) != 0); });
    }
    if (type.bits == 32)
      return s.lanewise<2>(type, [=](Word a, Word b) { return Word((outcome(f32(a), f32(b)) & holds) != 0); });
  }
  return [=, to = s.outs(0), a = s.in(1, type), b = s.in(2, type)](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, lanes) {
      const bool first = compare(warp[a][lane], warp[b][lane], 0);
      const bool second = compare.type.count == 2 ? compare(warp[a][lane], warp[b][lane], 1) : !first;
      const bool results[] = {join(first, warp, lane), join(second, warp, lane)};
      for (size_t at = 0; at < to.size(); ++at) warp[to[at]][lane] = results[at];
    }
  };
}

inline Work set(Statement& s) {
  const Word holds = comparison(s);
  const Type result = s.type();
  const Comparer compare{holds, s.type(), s.has("ftz")};
  const int count = compare.type.count, bits = result.bits * result.count / count;
  const Word truth = result.real() ? result.format.narrow(1) : low_bits(bits);
  return [=, join = Joiner(s), to = s.out(), a = s.in(1, compare.type), b = s.in(2, compare.type)](Warp& warp,
                                                                                                   Lanes lanes) {
    EACH_LANE(lane, lanes) {
      Word packed = 0;
      for (int at = 0; at < count; ++at)
        packed |= join(compare(warp[a][lane], warp[b][lane], at), warp, lane) * truth << at * bits;
      warp[to][lane] = packed;
    }
  };
}

inline Work select_by_sign(Statement& s) {
  const Type type = s.type();
  const Comparer compare{kEqual | kGreater, s.type(), s.has("ftz")};
  return s.each<3>(type, [=](Word a, Word b, Word c) { return compare(c, 0, 0) ? a : b; });
}

inline const Decoders kDecoders = {
    {"setp", set_predicate},
    {"set", set},
    {"slct", select_by_sign},
    {"selp",
     [](Statement& s) {
       return s.lanewise<3>(s.type(), [](Word a, Word b, Word c) { return b ^ ((a ^ b) & -(c & 1)); });
     }},
};

}  // namespace gpu::choices
