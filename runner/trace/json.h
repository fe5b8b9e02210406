// Attributes and tensors as JSON, which log.py reads.
#pragma once

#include <sstream>

#include "arguments.h"

class Json {
 public:
  std::string text;

  Json& raw(const std::string_view& more) { return text += more, *this; }

  // `write` is called on each item.
  template <typename Items, typename Write>
  Json& list(const Items& items, Write write) {
    raw("[");
    const char* separator = "";
    for (auto&& item : items) raw(std::exchange(separator, ",")), write(item);
    return raw("]");
  }

  template <typename T>
  void operator()(const std::vector<T>& items) {
    list(items, [&](const T& item) { (*this)(item); });
  }

  void operator()(bool value) { raw(value ? "true" : "false"); }
  void operator()(int value) { raw(std::to_string(value)); }
  void operator()(int64_t value) { raw(std::to_string(value)); }
  void operator()(float value) { (*this)(double{value}); }

  // As its bits, which no locale changes.
  void operator()(double value) {
    uint64_t bits;
    std::memcpy(&bits, &value, sizeof bits);
    raw("{\"bits\":").raw(std::to_string(bits)).raw("}");
  }

  void operator()(const std::string& value) {
    raw("\"");
    for (unsigned char each : value) {
      const char escaped[] = {'\\', 'u', '0', '0', "0123456789abcdef"[each / 16], "0123456789abcdef"[each % 16], 0};
      if (each < ' ' || each > '~' || each == '"' || each == '\\') raw(escaped); else text += each;
    }
    raw("\"");
  }

  void operator()(const phi::Scalar& value) {
    using Type = phi::DataType;
    const Type type = value.dtype();
    if (type == Type::COMPLEX64 || type == Type::COMPLEX128) {
      const auto number = value.to<phi::dtype::complex<double>>();
      if (number.imag == 0) return (*this)(number.real);
      raw("{\"real\":")(number.real);
      raw(",\"imag\":")(number.imag);
      raw("}");
    } else if (type == Type::FLOAT64 || type == Type::FLOAT32 || type == Type::FLOAT16 || type == Type::BFLOAT16) {
      (*this)(value.to<double>());
    } else {
      (*this)(value.to<int64_t>());
    }
  }

  void operator()(phi::DataType dtype) {
    thread_local std::map<phi::DataType, std::string> names{{phi::DataType::UNDEFINED, "null"}};
    std::string& name = names[dtype];
    if (name.empty()) {
      std::ostringstream stream;
      stream << '"' << dtype << '"';
      name = stream.str();
    }
    raw(name);
  }

  void operator()(const phi::IntArray& value) { (*this)(value.GetData()); }
  void operator()(const phi::DDim& dims) { dims.size() < 0 ? lost() : (*this)(common::vectorize(dims)); }
  void operator()(phi::DataLayout layout) { (*this)(common::DataLayoutToString(layout)); }
  void operator()(const phi::Place&) { lost(); }
  void operator()(const phi::TensorRef&) { lost(); }
  void lost() { raw("{}"); }

  // `more` may add keys to each dense array.
  template <typename More>
  void slots(const std::vector<Slot>& all, More more) {
    list(all, [&](const Slot& each) { slot(each, more); });
  }

  template <typename More>
  void slot(const Slot& all, More more) {
    list(all, [&](const Tensor* each) { tensor(each, more); });
  }

 private:
  template <typename More>
  void tensor(const Tensor* tensor, More more) {
    if (!tensor) return void(raw("null"));
    raw("{\"shape\":")(tensor->dims());
    std::vector<const Dense*> parts;
    if (Dense::classof(tensor)) {
      raw(",\"dtype\":")(tensor->dtype());
      more(*static_cast<const Dense*>(tensor));
    } else if (auto coo = static_cast<const Coo*>(tensor); Coo::classof(tensor)) {
      parts = {&coo->indices(), &coo->values()};
    } else if (auto csr = static_cast<const Csr*>(tensor); Csr::classof(tensor)) {
      parts = {&csr->crows(), &csr->cols(), &csr->values()};
    }
    raw(",\"parts\":").list(parts, [&](const Dense* part) { this->tensor(part, more); }).raw("}");
  }
};
