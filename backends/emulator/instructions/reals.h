// Floating-point arithmetic in every width.
#pragma once

#include <cfenv>

#include "statement.h"

namespace gpu::reals {

// What most of these instructions may be told to do with their operands and their result.
struct Modes {
  Type type;
  int rounding;
  bool flushes, saturates, rectifies;

  explicit Modes(Statement& s)
      : type(s.type()),
        rounding(s.which({"rn", "rz", "rm", "rp"})),
        flushes(s.has("ftz")),
        saturates(s.has("sat")),
        rectifies(s.has("relu")) {
    need(type.bits >= 16 && type.name != "tf32" && (rounding <= 0 || !type.half()));
  }

  bool plain() const { return !(flushes || saturates || rectifies || type.half()); }

  Word flushed(Word bits) const {
    if (!flushes) return bits;
    return type.bits < 64 ? type.format.flushed(bits) : bits >> 52 & 0x7FF ? bits : bits & Word(1) << 63;
  }

  double operand(Word bits, int at) const { return real_of(type, flushed(bits >> at * type.bits)); }

  // Rounded to nearest, if it is not yet of the type.
  Word result(double value) const {
    if (saturates) value = value > 0 ? std::min(value, 1.0) : 0.0;
    if (rectifies && value <= 0) value = 0;
    return flushed(type.bits == 64 ? word(value) : type.bits == 32 ? word(float(value)) : type.format.narrow(value));
  }

  // `function` takes and gives doubles, for each element of a packed type.
  template <size_t count, typename Function>
  Work each(Statement& s, Function function) const {
    return s.each<count>(type, [*this, function](auto... operands) {
      Word packed = 0;
      for (int at = 0; at < type.count; ++at) packed |= result(function(operand(operands, at)...)) << at * type.bits;
      return packed;
    });
  }
};

// An operation that IEEE 754 defines. Its half-precision forms are done in float64, where `wide` rounds to odd.
template <size_t count, typename Function, typename Wide>
Work exact(Statement& s, const Modes& modes, Function function, Wide wide) {
  Work work;
  if (modes.type.half()) return modes.each<count>(s, wide);
  if (modes.type.bits == 64) {
    need(modes.plain());
    work = s.lanewise<count>(modes.type, [=](auto... a) { return word(function(f64(a)...)); });
  } else if (modes.plain()) {
    work = s.lanewise<count>(modes.type, [=](auto... a) { return word(function(f32(a)...)); });
  } else {
    work = modes.each<count>(s, [=](auto... a) { return function(float(a)...); });
  }
  if (modes.rounding <= 0) return work;
  return [work, direction = std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[modes.rounding]](
             Warp& warp, Lanes lanes) {
    std::fesetround(direction);
    work(warp, lanes);
    std::fesetround(FE_TONEAREST);
  };
}

template <size_t count, typename Function>
Work exact(Statement& s, const Modes& modes, Function function) {
  need(!modes.type.half());
  return exact<count>(s, modes, function, function);
}

// The largest error that NVIDIA documents for an approximation in float32.
struct Error {
  double ulps = 0, relative = 0, absolute = 0;
};

// The number of the format that is furthest from `truth` within the error, on a side that follows from its bits. A
// result that the format holds stays exact, as 2^0 and 1/2 do on a GPU.
inline double approximate(double truth, const Error& error, const Format& format, double peak = INFINITY) {
  const double nearest = format.widen(format.narrow(truth));
  if (nearest == truth || !std::isfinite(nearest)) return nearest;
  const double ulp = std::ldexp(1.0, std::max(std::ilogb(truth), format.least()) - format.fraction);
  const double reach = std::max({error.ulps * ulp, error.relative * std::fabs(truth), error.absolute});
  const bool up = word(truth) * 0x9E3779B97F4A7C15u >> 63;
  const double far = format.widen(format.narrow(truth + (up ? reach : -reach), up ? Rounding::kDown : Rounding::kUp));
  const bool crosses = !error.absolute && (far * truth <= 0 || nearest == 0);
  return std::fabs(far - truth) <= reach && !crosses ? std::clamp(far, -peak, peak) : nearest;
}

struct Approximation {
  double (*function)(double);
  Error single, half, brain;
  double peak = INFINITY;
};

inline const std::map<std::string_view, Approximation> kApproximations = {
    {"rcp", {[](double a) { return 1 / a; }, {1}}},
    {"sqrt", {[](double a) { return std::sqrt(a); }, {0, 0x1p-23}}},
    {"rsqrt", {[](double a) { return 1 / std::sqrt(a); }, {0, std::exp2(-22.9)}}},
    {"sin", {[](double a) { return std::sin(a); }, {0, 0, std::exp2(-21.41)}, {}, {}, 1}},
    {"cos", {[](double a) { return std::cos(a); }, {0, 0, std::exp2(-21.19)}, {}, {}, 1}},
    {"lg2", {[](double a) { return std::log2(a); }, {2, 0, 0x1p-22}}},
    {"ex2", {[](double a) { return std::exp2(a); }, {2}, {0, std::exp2(-9.9)}, {0, 0x1p-7}}},
    {"tanh", {[](double a) { return std::tanh(a); }, {0, 0x1p-11}, {0, 0, std::exp2(-10.987)}, {0, 0, 0x1p-8}, 1}},
};

inline Work unary(Statement& s) {
  const bool approximates = s.has("approx");
  const Modes modes(s);
  if (!approximates && s.name == "rcp") return exact<1>(s, modes, [](auto a) { return 1 / a; });
  if (!approximates && s.name == "sqrt") return exact<1>(s, modes, [](auto a) { return std::sqrt(a); });
  need(approximates);
  const Approximation& how = kApproximations.at(s.name);
  if (modes.type.bits == 64) {
    // With .ftz they see and give only the upper words, as the first step of a library's iteration.
    const Word kept = modes.flushes ? ~low_bits(32) : ~Word(0);
    return modes.each<1>(s, [=](double a) { return a == a ? f64(word(how.function(f64(word(a) & kept))) & kept) : a; });
  }
  const Format format = modes.type.format;
  const Error error = modes.type.bits == 32 ? how.single : format.fraction == kF16.fraction ? how.half : how.brain;
  return modes.each<1>(s, [=](double a) { return approximate(how.function(a), error, format, how.peak); });
}

inline Work divide(Statement& s) {
  const int how = s.which({"approx", "full"});
  const Modes modes(s);
  if (how < 0) return exact<2>(s, modes, [](auto a, auto b) { return a / b; });
  need(modes.type.bits == 32);
  return modes.each<2>(s, [=](double a, double b) {
    // div.approx multiplies by a reciprocal, which is flushed.
    return how == 0 && std::fabs(b) > 0x1p126 ? a * std::copysign(0.0, b) : approximate(a / b, {2}, kF32);
  });
}

inline Work extreme(Statement& s) {
  const bool keeps_nan = s.has("NaN"), by_size = s.has("xorsign") && s.has("abs"), most = s.name == "max";
  return Modes(s).each<2>(s, [=](double a, double b) {
    const double sign = std::signbit(a) != std::signbit(b) ? -1 : 1;
    if (by_size) a = std::fabs(a), b = std::fabs(b);
    const bool less = a < b || (a == b && std::signbit(a));
    const double result = a != a || b != b ? (keeps_nan ? NAN : a == a ? a : b) : less == most ? b : a;
    return by_size ? std::copysign(result, sign) : result;
  });
}

// abs, neg and copysign only change the sign bit.
inline Work sign(Statement& s) {
  const Modes modes(s);
  const Word one = Word(1) << (modes.type.bits - 1), signs = modes.type.count == 2 ? one | one << 16 : one;
  if (s.name == "copysign")
    return s.lanewise<2>(modes.type, [=](Word a, Word b) { return (a & signs) | (b & ~signs); });
  const Word kept = s.name == "abs" ? ~signs : ~Word(0), flipped = s.name == "neg" ? signs : 0;
  if (!modes.flushes) return s.lanewise<1>(modes.type, [=](Word a) { return (a & kept) ^ flipped; });
  return modes.each<1>(s, [=](double a) { return flipped ? -a : std::fabs(a); });
}

inline Work fused(Statement& s) {
  return exact<3>(
      s, Modes(s), [](auto a, auto b, auto c) { return std::fma(a, b, c); },
      [](double a, double b, double c) { return odd_sum(a * b, c); });
}

inline Work test(Statement& s) {
  const int asked = s.which({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  need(asked >= 0);
  const Type type = s.type();
  return s.each<1>(type, [=](Word a) -> Word {
    const int kind = type.bits == 64 ? std::fpclassify(f64(a)) : std::fpclassify(f32(a));
    // The ISA counts zeros as normal numbers.
    return std::array{kind != FP_NAN && kind != FP_INFINITE, kind == FP_INFINITE, kind != FP_NAN, kind == FP_NAN,
                      kind == FP_NORMAL || kind == FP_ZERO,  kind == FP_SUBNORMAL}[asked];
  });
}

inline const Decoders kDecoders = {
    {"add",
     [](Statement& s) {
       return exact<2>(
           s, Modes(s), [](auto a, auto b) { return a + b; }, odd_sum);
     }},
    {"sub",
     [](Statement& s) {
       return exact<2>(
           s, Modes(s), [](auto a, auto b) { return a - b; }, [](double a, double b) { return odd_sum(a, -b); });
     }},
    {"mul",
     [](Statement& s) {
       return exact<2>(
           s, Modes(s), [](auto a, auto b) { return a * b; }, std::multiplies<double>());
     }},
    {"fma", fused},
    {"mad", fused},
    {"div", divide},
    {"min", extreme},
    {"max", extreme},
    {"abs", sign},
    {"neg", sign},
    {"copysign", sign},
    {"testp", test},
    {"rcp", unary},
    {"sqrt", unary},
    {"rsqrt", unary},
    {"sin", unary},
    {"cos", unary},
    {"lg2", unary},
    {"ex2", unary},
    {"tanh", unary},
};

}  // namespace gpu::reals
