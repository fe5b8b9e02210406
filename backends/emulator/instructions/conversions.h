// mov, and conversions of numbers and of addresses.
#pragma once

#include "statement.h"

namespace gpu::conversions {

inline Work move(Statement& s) {
  const Type type = s.type();
  if (s.operand(0).atoms.size() == 1 && s.operand(1).atoms.size() == 1) {
    return [to = s.out(), from = s.ins(1, type)[0], offset = s.operand(1).offset](Warp& warp, Lanes lanes) {
      if (lanes == warp.live && !offset) return void(std::memmove(warp[to], warp[from], sizeof(Word) * kWarp));
      EACH_LANE(lane, lanes) warp[to][lane] = warp[from][lane] + offset;
    };
  }
  const std::vector<int> to = s.outs(0), from = s.ins(1, type);
  const int bits = type.bits * type.count;
  return [=, taken = int(bits / from.size()), given = int(bits / to.size())](Warp& warp, Lanes lanes) {
    EACH_LANE(lane, lanes) {
      Word whole = 0;
      for (size_t at = 0; at < from.size(); ++at) whole |= (warp[from[at]][lane] & low_bits(taken)) << at * taken;
      for (size_t at = 0; at < to.size(); ++at) warp[to[at]][lane] = whole >> at * given;
    }
  };
}

// A long double holds any 64-bit integer.
static_assert(std::numeric_limits<long double>::digits >= 64);

inline long double whole_of(const Type& type, Word bits) {
  return type.kind == 's' ? (long double)int64_t(Extend(type)(bits)) : Extend(type)(bits);
}

inline Word clamped(const Type& type, long double value) {
  const Word largest = low_bits(type.bits - (type.kind == 's'));
  if (value >= largest) return largest;
  if (type.kind != 's') return value > 0 ? Word(value) : 0;
  return value <= -1.0L - largest ? ~largest : int64_t(value);
}

struct Conversion {
  // To a whole number, and to a format.
  int integral, rounding;
  bool flushes, saturates, finite, rectifies;
  Type to, from;

  explicit Conversion(Statement& s)
      : integral(s.which({"rni", "rzi", "rmi", "rpi"})),
        rounding(s.which({"rn", "rz", "rm", "rp", "rna"})),
        flushes(s.has("ftz")),
        saturates(s.has("sat")),
        finite(s.has("satfinite")),
        rectifies(s.has("relu")),
        to(s.type()),
        from(s.type()) {}

  Rounding mode() const { return Rounding(std::max(rounding, 0)); }

  double real(Word bits, int at = 0) const {
    const double value = real_of(from, flushes && from.bits == 32 ? kF32.flushed(bits) : bits, at);
    return integral < 0 ? value : whole(value, Rounding(integral));
  }

  Word result(double value) const {
    if (saturates) value = value > 0 ? std::min(value, 1.0) : 0.0;
    if (rectifies && value <= 0) value = 0;
    if (to.bits == 64) return word(value);
    if (to.name == "tf32") return value == value ? kTf32.narrow(value, mode(), finite) << 13 : kF32.nan();
    const Word bits = to.bits == 32 && rounding <= 0 ? word(float(value)) : to.format.narrow(value, mode(), finite);
    return flushes && to.bits == 32 ? kF32.flushed(bits) : bits;
  }

  Word from_whole(Word bits) const {
    if (from.bits < 64) return result(double(int64_t(Extend(from)(bits))));
    const long double value = whole_of(from, bits);
    const double near = value, lost = value - near;
    if (to.bits < 64) return result(to_odd(near, lost));
    const bool up = mode() == Rounding::kUp || (mode() == Rounding::kZero && value < 0);
    const bool steps = mode() != Rounding::kNearest && (up ? lost > 0 : lost < 0);
    return result(steps ? std::nextafter(near, up ? INFINITY : -INFINITY) : near);
  }

  Word to_whole(Word bits) const {
    const double value = real(bits);
    if (value == value) return clamped(to, value);
    // As the ISA has it for NaN.
    return from.bits == 64 || to.bits == 64 ? Word(1) << (to.bits - 1) : 0;
  }
};

inline Work convert(Statement& s) {
  const Conversion c(s);
  if (!c.to.real() && !c.from.real()) {
    if (c.saturates) return s.each<1>(c.from, [=](Word a) { return clamped(c.to, whole_of(c.from, a)); });
    return s.lanewise<1>(c.from, [x = Extend(c.from), y = Extend(c.to)](Word a) { return y(x(a)); });
  }
  if (!c.from.real()) return s.each<1>(c.from, [=](Word a) { return c.from_whole(a); });
  if (!c.to.real()) return s.each<1>(c.from, [=](Word a) { return Extend(c.to)(c.to_whole(a)); });
  need(c.to.bits > 8 || c.finite);
  if (c.to.count == 1) return s.each<1>(c.from, [=](Word a) { return c.result(c.real(a)); });
  if (c.from.count == 2) {
    return s.each<1>(c.from, [=](Word a) { return c.result(c.real(a, 1)) << c.to.bits | c.result(c.real(a, 0)); });
  }
  return s.each<2>(c.from, [=](Word a, Word b) { return c.result(c.real(a)) << c.to.bits | c.result(c.real(b)); });
}

// Only shared memory has addresses of its own.
inline Work convert_address(Statement& s) {
  const bool from_generic = s.has("to"), shared = s.space() == Space::kShared;
  return s.lanewise<1>(s.type(), [kept = shared ? low_bits(32) : ~Word(0),
                                  base = shared && !from_generic ? kShared : 0](Word a) { return (a & kept) | base; });
}

inline Work is_in_space(Statement& s) {
  const int space = s.which({"global", "shared", "local", "param"});
  need(space >= 0);
  return s.each<1>(kB64, [=](Word a) { return Word(a >> 56 == Word(space)); });
}

inline const Decoders kDecoders = {
    {"mov", move}, {"cvt", convert}, {"cvta", convert_address}, {"isspacep", is_in_space}};

}  // namespace gpu::conversions
