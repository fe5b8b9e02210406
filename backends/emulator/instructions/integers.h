// Integer arithmetic, logic and the instructions on bits.
#pragma once

#include "statement.h"

namespace gpu::integers {

inline int64_t s32(Word a) { return int32_t(a); }
inline Word saturated(int64_t a) { return std::clamp<int64_t>(a, INT32_MIN, INT32_MAX); }

inline Word high_half(const Type& type, Word a, Word b) {
  const Extend x(type);
  if (type.kind == 's') return __int128(int64_t(x(a))) * int64_t(x(b)) >> type.bits;
  return (unsigned __int128)(x(a)) * x(b) >> type.bits;
}

// add, sub and mad with a carry in or out. `half` is -1, or 0 and 1 for the halves of a product.
inline Work carrying(Statement& s, const Type& type, bool carries_in, bool subtracts, int half) {
  const int carry_in = carries_in ? s.read(s.linker.carry()) : s.linker.constant(0), to = s.out();
  const int carry_out = s.has("cc") ? s.write(s.linker.carry()) : s.linker.new_register(1);
  const int a = s.in(1, type), b = s.in(2, type), c = half < 0 ? b : s.in(3, type);
  return [=](Warp& warp, Lanes lanes) {
    const Word mask = low_bits(type.bits);
    EACH_LANE(lane, lanes) {
      const Word x = warp[a][lane], y = warp[b][lane], first = half < 0 ? x : half ? high_half(type, x, y) : x * y;
      const __int128 second = __int128(warp[c][lane] & mask) + (warp[carry_in][lane] & 1);
      const __int128 sum = subtracts ? (first & mask) - second : (first & mask) + second;
      warp[to][lane] = sum, warp[carry_out][lane] = sum >> type.bits & 1;
    }
  };
}

inline bool sets_carry(const Statement& s) { return std::count(s.modifiers.begin(), s.modifiers.end(), "cc"); }

inline Work add(Statement& s) {
  const Type type = s.type();
  const bool subtracts = s.name.substr(0, 3) == "sub";
  if (s.name.size() > 3 || sets_carry(s)) return carrying(s, type, s.name.size() > 3, subtracts, -1);
  if (s.has("sat"))
    return s.each<2>(type, [=](Word a, Word b) { return saturated(s32(a) + (subtracts ? -s32(b) : s32(b))); });
  if (subtracts) return s.lanewise<2>(type, [](Word a, Word b) { return a - b; });
  return s.lanewise<2>(type, [](Word a, Word b) { return a + b; });
}

inline Work mul(Statement& s) {
  const Type type = s.type();
  const int half = s.which({"lo", "hi", "wide"});
  need(half >= 0);
  if (half == 1) return s.each<2>(type, [=](Word a, Word b) { return high_half(type, a, b); });
  return s.lanewise<2>(type, [x = Extend(type)](Word a, Word b) { return x(a) * x(b); });
}

inline Work mad(Statement& s) {
  const Type type = s.type();
  const int half = s.which({"lo", "hi", "wide"});
  need(half >= 0);
  if (s.name == "madc" || sets_carry(s)) return carrying(s, type, s.name == "madc", false, half);
  if (half == 1) return s.each<3>(type, [=](Word a, Word b, Word c) { return high_half(type, a, b) + c; });
  return s.lanewise<3>(type, [x = Extend(type)](Word a, Word b, Word c) { return x(a) * x(b) + c; });
}

inline Work mul24(Statement& s) {
  const Extend x(Type{"", 24, s.type().kind});
  const int shift = 16 * s.which({"lo", "hi"});
  need(shift >= 0);
  if (s.name == "mul24") return s.each<2>(kB32, [=](Word a, Word b) { return x(a) * x(b) >> shift; });
  return s.each<3>(kB32, [=](Word a, Word b, Word c) { return (x(a) * x(b) >> shift) + c; });
}

// The ISA leaves a division by 0 to the machine. Here it gives all ones.
inline Work divide(Statement& s) {
  const Type type = s.type();
  return s.each<2>(type,
                   [x = Extend(type), is_signed = type.kind == 's', rest = s.name == "rem"](Word a, Word b) -> Word {
                     a = x(a), b = x(b);
                     if (!b) return ~Word(0);
                     if (!((a | b) >> 31)) return rest ? uint32_t(a) % uint32_t(b) : uint32_t(a) / uint32_t(b);
                     if (!is_signed) return rest ? a % b : a / b;
                     if (int64_t(b) == -1) return rest ? 0 : -a;
                     return rest ? int64_t(a) % int64_t(b) : int64_t(a) / int64_t(b);
                   });
}

// Maps the numbers of a type to int64 in their order.
struct Ordered {
  Extend extend;
  Word flip;
  Ordered(const Type& type) : extend(type), flip(Word(type.kind != 's') << 63) {}
  int64_t operator()(Word bits) const { return extend(bits) ^ flip; }
};

// Tells a scout where the operands are.
inline void compares(Statement& s, const Type& type) {
  const std::pair<int, int> registers{s.in(1, type), s.in(2, type)};
  s.instruction().compared = registers;
  s.instruction().number = [type, x = Extend(type)](Word a) -> double {
    return type.real() ? real_of(type, a) : int64_t(x(a));
  };
}

inline Work extreme(Statement& s) {
  const Type type = s.type();
  compares(s, type), s.instruction().chooses = true;
  return s.lanewise<2>(
      type, [x = Ordered(type), most = s.name == "max"](Word a, Word b) { return (x(a) < x(b)) == most ? b : a; });
}

inline Work shift_right(Statement& s) {
  const Type type = s.type();
  return s.lanewise<2>(type, [x = Extend(type), is_signed = Word(type.kind == 's')](Word a, Word b) {
    const Word fill = -(x(a) >> 63 & is_signed), count = uint32_t(b);
    return (count < 64 ? (x(a) ^ fill) >> (count & 63) : 0) ^ fill;
  });
}

inline Work funnel(Statement& s) {
  const int right = s.which({"l", "r"}), wraps = s.which({"clamp", "wrap"});
  need(right >= 0 && wraps >= 0);
  return s.each<3>(s.type(), [=](Word a, Word b, Word c) {
    const Word both = b << 32 | uint32_t(a), count = wraps ? c & 31 : std::min<Word>(uint32_t(c), 32);
    return right ? both >> count : both << count >> 32;
  });
}

inline Work find_bit(Statement& s) {
  const bool amount = s.has("shiftamt");
  const Type type = s.type();
  return s.each<1>(type, [=](Word a) -> Word {
    a = Extend(type)(a);
    if (type.kind == 's' && a >> 63) a = ~a;
    if (!a) return ~Word(0);
    return amount ? type.bits - 64 + __builtin_clzll(a) : 63 - __builtin_clzll(a);
  });
}

inline Work extract(Statement& s) {
  const Type type = s.type();
  return s.each<3>(type, [=](Word a, Word at, Word count) -> Word {
    at &= 255, count &= 255;
    const Word top = type.bits - 1, kept = at > top ? 0 : std::min(count, top + 1 - at);
    const bool negative = type.kind == 's' && count && a >> std::min(at + count - 1, top) & 1;
    return (kept ? a >> at & low_bits(kept) : 0) | (negative ? ~low_bits(kept) : 0);
  });
}

inline Work insert(Statement& s) {
  return s.each<4>(s.type(), [](Word a, Word b, Word at, Word count) {
    if ((at &= 255) > 63) return b;
    const Word field = low_bits(count & 255) << at;
    return (b & ~field) | (a << at & field);
  });
}

inline Work mask(Statement& s) {
  const int wraps = s.which({"clamp", "wrap"});
  need(wraps >= 0);
  const Type type = s.type();
  const auto limited = [=](Word a) { return wraps ? a & 31 : std::min<Word>(uint32_t(a), 32); };
  if (s.name == "bmsk")
    return s.each<2>(type, [=](Word at, Word count) { return low_bits(limited(count)) << limited(at); });
  return s.each<2>(type, [=](Word a, Word count) {
    return limited(count) ? Extend(Type{"", int(limited(count)), type.kind})(a) : 0;
  });
}

inline Work permute(Statement& s) {
  return s.each<3>(s.type(), [](Word a, Word b, Word selectors) {
    Word result = 0;
    for (int at = 0; at < 4; ++at, selectors >>= 4) {
      const uint8_t byte = (b << 32 | uint32_t(a)) >> 8 * (selectors & 7);
      result |= Word(selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * at;
    }
    return result;
  });
}

inline Work lookup(Statement& s) {
  return s.each<4>(s.type(), [](Word a, Word b, Word c, Word table) {
    Word result = 0;
    for (int row = 0; row < 8; ++row)
      result |= table >> row & 1 ? (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) : 0;
    return result;
  });
}

inline Work dot(Statement& s) {
  const int count = s.name == "dp4a" ? 4 : 2, skipped = s.which({"lo", "hi"}) == 1 ? 16 : 0;
  const Extend x(Type{"", 32 / count, s.type().kind}), y(Type{"", 8, s.type().kind});
  return s.each<3>(kB32, [=](Word a, Word b, Word c) {
    for (int at = 0; at < count; ++at) c += x(a >> at * 32 / count) * y(b >> (skipped + 8 * at));
    return c;
  });
}

// In `formula`, x(a) is the 64-bit value of an operand, and `bits` its width.
#define INSTRUCTION(name, how, count, operands, formula)                                                    \
  {                                                                                                         \
    name, [](Statement& s) {                                                                                \
      const Type type = s.type();                                                                           \
      return s.how<count>(type, [x = Extend(type), bits = type.bits] operands -> Word { return formula; }); \
    }                                                                                                       \
  }

inline Word reversed(Word a) {
  Word result = 0;
  for (int at = 0; at < 64; ++at) result |= (a >> at & 1) << (63 - at);
  return result;
}

inline const Decoders kDecoders = {
    {"add", add},
    {"addc", add},
    {"sub", add},
    {"subc", add},
    {"mul", mul},
    {"mad", mad},
    {"madc", mad},
    {"mul24", mul24},
    {"mad24", mul24},
    {"div", divide},
    {"rem", divide},
    {"min", extreme},
    {"max", extreme},
    {"shr", shift_right},
    {"shf", funnel},
    {"bfind", find_bit},
    {"bfe", extract},
    {"bfi", insert},
    {"bmsk", mask},
    {"szext", mask},
    {"prmt", permute},
    {"lop3", lookup},
    {"dp4a", dot},
    {"dp2a", dot},
    INSTRUCTION("and", lanewise, 2, (Word a, Word b), a& b),
    INSTRUCTION("or", lanewise, 2, (Word a, Word b), a | b),
    INSTRUCTION("xor", lanewise, 2, (Word a, Word b), a ^ b),
    INSTRUCTION("not", lanewise, 1, (Word a), ~a),
    INSTRUCTION("neg", lanewise, 1, (Word a), -a),
    INSTRUCTION("shl", lanewise, 2, (Word a, Word b), uint32_t(b) < 64 ? a << (b & 63) : 0),
    INSTRUCTION("cnot", each, 1, (Word a), !x(a)),
    INSTRUCTION("abs", each, 1, (Word a), x(a) >> 63 ? -a : a),
    INSTRUCTION("popc", each, 1, (Word a), __builtin_popcountll(x(a))),
    INSTRUCTION("clz", each, 1, (Word a), x(a) ? __builtin_clzll(x(a)) - 64 + bits : bits),
    INSTRUCTION("brev", each, 1, (Word a), reversed(x(a)) >> (64 - bits)),
    {"sad",
     [](Statement& s) {
       const Type type = s.type();
       return s.each<3>(type,
                        [x = Ordered(type)](Word a, Word b, Word c) { return c + (x(a) < x(b) ? b - a : a - b); });
     }},
};

#undef INSTRUCTION

}  // namespace gpu::integers
