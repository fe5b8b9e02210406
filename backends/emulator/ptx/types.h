// PTX's types, and conversions between its floating-point formats.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include "../machine/stop.h"

namespace gpu {

template <typename To, typename From>
To bits_as(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

inline float f32(Word word) { return bits_as<float>(uint32_t(word)); }
inline double f64(Word word) { return bits_as<double>(word); }
// The NaN that a GPU's float32 arithmetic makes.
inline Word word(float value) { return value == value ? bits_as<uint32_t>(value) : 0x7FFFFFFFu; }
inline Word word(double value) { return bits_as<Word>(value); }
inline Word low_bits(Word count) { return count >= 64 ? ~Word(0) : (Word(1) << count) - 1; }

enum class Rounding { kNearest, kZero, kDown, kUp, kAway };

inline double whole(double value, Rounding mode) {
  switch (mode) {
    case Rounding::kNearest: return __builtin_rint(value);
    case Rounding::kZero: return __builtin_trunc(value);
    case Rounding::kDown: return __builtin_floor(value);
    case Rounding::kUp: return __builtin_ceil(value);
    default: return std::round(value);
  }
}

// A format that is narrower than float64.
struct Format {
  int exponent = 0, fraction = 0;
  bool infinities = true;

  Word sign() const { return Word(1) << (exponent + fraction); }
  Word nan() const { return sign() - 1; }
  Word infinity() const { return low_bits(exponent) << fraction; }
  Word largest() const { return infinities ? infinity() - 1 : nan() - 1; }
  int least() const { return 2 - (1 << (exponent - 1)); }
  static double power(int of_two) { return f64(Word(1023 + of_two) << 52); }

  double widen(Word bits) const {
    const Word size = bits & nan();
    const int field = size >> fraction;
    double value = double((size & low_bits(fraction)) | Word(field > 0) << fraction);
    value *= power(std::max(field, 1) - 1 + least() - fraction);
    if (size > largest()) value = infinities && size == infinity() ? INFINITY : NAN;
    return bits & sign() ? -value : value;
  }

  Word narrow(double value, Rounding mode = Rounding::kNearest, bool saturate = false) const {
    if (value != value) return nan();
    const Word signed_bit = std::signbit(value) ? sign() : 0;
    if (std::isinf(value)) return signed_bit | (saturate ? largest() : infinity());
    const int binade = std::clamp(int(word(value) >> 52 & 0x7FF) - 1023, least(), 200);
    const double steps = std::min(std::fabs(whole(value * power(fraction - binade), mode)), 0x1p32);
    const Word size = (Word(binade - least()) << fraction) + Word(steps);
    const bool inward = mode == Rounding::kZero || mode == (signed_bit ? Rounding::kUp : Rounding::kDown);
    return signed_bit | (size <= largest() ? size : saturate || inward ? largest() : infinity());
  }

  Word flushed(Word bits) const { return bits & infinity() ? bits : bits & sign(); }
};

constexpr Format kF16{5, 10}, kBf16{8, 7}, kTf32{8, 10}, kF32{8, 23}, kE4m3{4, 3, false}, kE5m2{5, 2};

// `rounded` with its last bit set if `lost` is not 0, so that rounding it again gives what one rounding would.
inline double to_odd(double rounded, double lost) {
  if (!(lost > 0 || lost < 0) || word(rounded) & 1 || std::isinf(rounded)) return rounded;
  return std::nextafter(rounded, lost > 0 ? INFINITY : -INFINITY);
}

inline double odd_sum(double a, double b) {
  const double sum = a + b, share = sum - a;
  return to_odd(sum, (a - (sum - share)) + (b - share));
}

// The bits of a register above its type's are never read, so most integer instructions need not clear them.
struct Type {
  std::string_view name;
  // Of one element: f16x2 has two of 16 bits.
  int bits = 0;
  // Bits, signed, unsigned, float or predicate.
  char kind = 'b';
  Format format = {};
  int count = 1;

  int bytes() const { return bits * count / 8; }
  bool real() const { return kind == 'f'; }
  bool half() const { return real() && bits == 16; }
};

// Gives the 64 bits of a number of some type, without a branch.
struct Extend {
  Word mask, sign;
  Extend(const Type& type) : mask(low_bits(type.bits * type.count)), sign(Word(type.kind == 's') << (type.bits - 1)) {}
  Word operator()(Word bits) const { return ((bits & mask) ^ sign) - sign; }
};

constexpr Type kTypes[] = {
    {"pred", 1, 'p'},
    {"b8", 8},
    {"b16", 16},
    {"b32", 32},
    {"b64", 64},
    {"s8", 8, 's'},
    {"s16", 16, 's'},
    {"s32", 32, 's'},
    {"s64", 64, 's'},
    {"u8", 8, 'u'},
    {"u16", 16, 'u'},
    {"u32", 32, 'u'},
    {"u64", 64, 'u'},
    {"f16", 16, 'f', kF16},
    {"f16x2", 16, 'f', kF16, 2},
    {"bf16", 16, 'f', kBf16},
    {"bf16x2", 16, 'f', kBf16, 2},
    {"e4m3", 8, 'f', kE4m3},
    {"e4m3x2", 8, 'f', kE4m3, 2},
    {"e5m2", 8, 'f', kE5m2},
    {"e5m2x2", 8, 'f', kE5m2, 2},
    {"tf32", 32, 'f', kF32},
    {"f32", 32, 'f', kF32},
    {"f64", 64, 'f'},
};

inline const Type* type_named(std::string_view name) {
  for (const Type& type : kTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

// Element `at` of a register of a floating-point type.
inline double real_of(const Type& type, Word bits, int at = 0) {
  if (type.bits == 64) return f64(bits);
  return type.bits == 32 ? f32(bits) : type.format.widen(bits >> at * type.bits);
}

}  // namespace gpu
