// The words of PTX, its numbers, and its declarations of variables.
#pragma once

#include <cctype>
#include <optional>
#include <vector>

#include "types.h"

namespace gpu {

class Tokens {
 public:
  explicit Tokens(std::string_view source) : rest_(source) { next(); }

  // Empty at the end.
  std::string_view peek() const { return token_; }

  std::string_view next() {
    const std::string_view taken = token_;
    skip_blanks();
    size_t size = 0;
    if (!rest_.empty() && rest_[0] == '"') size = rest_.find('"', 1) + 1;
    while (size < rest_.size() && rest_[0] != '"' && (is_letter(rest_[size]) || rest_.substr(size, 2) == "::")) {
      size += rest_[size] == ':' ? 2 : 1;
    }
    token_ = rest_.substr(0, std::max<size_t>(size, 1));
    rest_.remove_prefix(token_.size());
    return taken;
  }

  bool take(std::string_view word) { return token_ == word && (next(), true); }

  // The text from the present token up to `end`, which is then passed.
  std::string_view until(char end) {
    const char* start = token_.data();
    rest_ = {start, token_.size() + rest_.size()};
    const size_t size = std::min(rest_.find(end), rest_.size());
    rest_.remove_prefix(std::min(size + 1, rest_.size()));
    next();
    return {start, size};
  }

  // What lies between the brace that is the present token and its partner. Most of a module is skipped so.
  std::string_view braced() {
    const char* start = rest_.data();
    for (int depth = 1; depth && !rest_.empty(); rest_.remove_prefix(!rest_.empty())) {
      if (rest_[0] == '/') skip_blanks();
      if (!rest_.empty()) depth += (rest_[0] == '{') - (rest_[0] == '}');
    }
    const std::string_view inside(start, rest_.data() - start - 1);
    next();
    return inside;
  }

 private:
  static bool is_letter(char c) { return std::isalnum(uint8_t(c)) || c == '_' || c == '$' || c == '%' || c == '.'; }

  void skip_blanks() {
    while (!rest_.empty()) {
      const std::string_view two = rest_.substr(0, 2);
      size_t size = std::isspace(uint8_t(rest_[0])) ? 1 : two == "//" ? rest_.find('\n') : 0;
      if (two == "/*") size = rest_.find("*/") + 2;
      if (!size) return;
      rest_.remove_prefix(std::min(size, rest_.size()));
    }
  }

  std::string_view rest_, token_;
};

// "ld.global.f32" or ".reg.b32", without the dots.
inline std::vector<std::string_view> dotted(std::string_view word) {
  std::vector<std::string_view> parts;
  for (size_t size; !word.empty(); word.remove_prefix(std::min(size + 1, word.size()))) {
    if ((size = std::min(word.find('.'), word.size()))) parts.push_back(word.substr(0, size));
  }
  return parts;
}

inline bool is_number(std::string_view word) { return !word.empty() && std::isdigit(uint8_t(word[0])); }

// The bits of a literal that is used as this type.
inline Word number(std::string_view literal, bool negative = false, const Type& type = {"b64", 64}) {
  const std::string digits(literal);
  const char mark = digits.size() > 2 && digits[0] == '0' ? std::tolower(digits[1]) : 0;
  const Word bits = std::strtoull(digits.c_str() + (mark == 'f' || mark == 'd' || mark == 'b' ? 2 : 0), nullptr,
                                  mark == 'f' || mark == 'd' ? 16
                                  : mark == 'b'              ? 2
                                                             : 0);
  const bool decimal = digits.find('.') != digits.npos;
  if (!decimal && (type.bits == 32 ? mark != 'd' : mark != 'f') && (mark == 'f' || mark == 'd' || !type.real())) {
    return negative ? (mark == 'f' || mark == 'd' ? bits ^ Word(1) << (type.bits - 1) : -bits) : bits;
  }
  double value = decimal ? std::stod(digits) : mark == 'f' ? f32(bits) : mark == 'd' ? f64(bits) : double(bits);
  value = negative ? -value : value;
  return type.bits == 64 ? word(value) : (type.real() ? type.format : kF32).narrow(value);
}

// What the variables of one statement share, such as `.shared .align 4 .b8`.
struct Storage {
  std::string_view space;
  const Type* type = nullptr;
  size_t alignment = 0, count = 1;
  bool external = false;

  explicit Storage(Tokens& tokens) {
    bool pointer = false;
    while (tokens.peek().substr(0, 1) == ".") {
      for (std::string_view part : dotted(tokens.next())) {
        pointer |= part == "ptr";
        external |= part == "extern";
        if (part == "attribute") tokens.until(')');
        if (part == "align") {
          // After .ptr it is the pointee's.
          const size_t given = number(tokens.next());
          if (!pointer) alignment = given;
        }
        if (part == "v2" || part == "v4") count = part[1] - '0';
        if (type_named(part)) type = type_named(part);
        for (std::string_view each : {"reg", "param", "local", "shared", "const", "global"}) {
          if (part == each && !pointer) space = each;
        }
      }
    }
  }
};

struct Variable {
  std::string_view name;
  Storage storage;
  size_t size = 0;
  std::string_view initial;

  // From its name on.
  Variable(const Storage& shared, Tokens& tokens) : name(tokens.next()), storage(shared) {
    if (!storage.type) refuse(text("the emulator lacks the type of ", name));
    size = storage.count * storage.type->bytes();
    storage.alignment = std::max({storage.alignment, size, size_t(1)});
    while (tokens.take("[")) {
      size *= tokens.peek() == "]" ? 0 : number(tokens.next());
      tokens.next();
    }
  }
};

}  // namespace gpu
