// One launch's arguments, read from either way in which Paddle calls a kernel.
#pragma once

#include <cstring>
#include <optional>

#include "paddle/phi/core/kernel_context.h"
#include "paddle/phi/core/kernel_factory.h"
#include "paddle/phi/core/sparse_coo_tensor.h"
#include "paddle/phi/core/sparse_csr_tensor.h"

using Dense = phi::DenseTensor;
using Coo = phi::SparseCooTensor;
using Csr = phi::SparseCsrTensor;
using Tensor = phi::TensorBase;
// One argument's tensors. An absent tensor is null.
using Slot = std::vector<const Tensor*>;

struct Arguments {
  const phi::DeviceContext* device;
  std::vector<Slot> inputs, outputs;
  // Nothing, where an attribute could not be read.
  std::vector<std::optional<phi::Attribute>> attrs;
};

// A call by the System V convention of x86-64: integers and pointers in 6 registers, floating point in 8, and
// whatever is left of either on the stack, in order. Each argument of a kernel takes one word.
struct Frame {
  // A kernel with more arguments than this is not hooked. Paddle 3.3's longest has about 50.
  static constexpr size_t kSpilled = 80;
  struct Spill {
    uint64_t words[kSpilled];
  };

  uint64_t whole[6];
  double real[8];
  const Spill* spill;

  // The words past the real arguments belong to the callers' frames, and the callee never looks at them.
  void pass_to(void* function) const {
    using W = uint64_t;
    using D = double;
    auto &w = whole;
    auto &r = real;
    reinterpret_cast<void (*)(W, W, W, W, W, W, D, D, D, D, D, D, D, D, Spill)>(function)(
        w[0], w[1], w[2], w[3], w[4], w[5], r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], *spill);
  }
};

class Cursor {
 public:
  explicit Cursor(const Frame& frame) : frame_(frame) {}

  template <typename T>
  T value() {
    const void* word = nullptr;
    if (std::is_floating_point_v<T> ? real_ < 8 : whole_ < 6) {
      word = std::is_floating_point_v<T> ? static_cast<const void*>(&frame_.real[real_++]) : &frame_.whole[whole_++];
    } else {
      word = &frame_.spill->words[spilled_++];
    }
    T result;
    std::memcpy(&result, word, sizeof result);
    return result;
  }

  // A reference. A vector that is passed by value arrives as one too.
  template <typename T>
  const T& object() {
    return *value<const T*>();
  }

 private:
  const Frame& frame_;
  int whole_ = 0, real_ = 0, spilled_ = 0;
};

using Reader = Slot (*)(Cursor&);

template <typename T>
Slot one(Cursor& cursor) {
  return {cursor.value<const T*>()};
}

template <typename T>
Slot maybe(Cursor& cursor) {
  return {cursor.object<paddle::optional<T>>().get_ptr()};
}

template <typename T>
Slot many(Cursor& cursor) {
  auto& all = cursor.object<std::vector<T*>>();
  return {all.begin(), all.end()};
}

inline Slot maybe_many(Cursor& cursor) {
  auto& all = cursor.object<paddle::optional<std::vector<const Dense*>>>();
  return all ? Slot(all->begin(), all->end()) : Slot{};
}

// Null for a type that no specification has, such as SelectedRows.
inline Reader reader_of(std::type_index type) {
  static const std::map<std::type_index, Reader> known{
      {typeid(Dense), one<Dense>},
      {typeid(Dense*), one<Dense>},
      {typeid(Coo), one<Coo>},
      {typeid(Coo*), one<Coo>},
      {typeid(Csr), one<Csr>},
      {typeid(Csr*), one<Csr>},
      {typeid(paddle::optional<Dense>), maybe<Dense>},
      {typeid(paddle::optional<Coo>), maybe<Coo>},
      {typeid(paddle::optional<Csr>), maybe<Csr>},
      {typeid(std::vector<const Dense*>), many<const Dense>},
      {typeid(std::vector<const Tensor*>), many<const Tensor>},
      {typeid(std::vector<Dense*>), many<Dense>},
      {typeid(paddle::optional<std::vector<const Dense*>>), maybe_many},
  };
  auto found = known.find(type);
  return found == known.end() ? nullptr : found->second;
}

inline phi::Attribute attribute_at(Cursor& cursor, phi::AttributeType type) {
  using Type = phi::AttributeType;
  switch (type) {
    case Type::BOOL: return cursor.value<bool>();
    case Type::INT32: return cursor.value<int>();
    case Type::INT64: return cursor.value<int64_t>();
    case Type::FLOAT32: return cursor.value<float>();
    case Type::FLOAT64: return cursor.value<double>();
    case Type::DATA_TYPE: return cursor.value<phi::DataType>();
    case Type::DATA_LAYOUT: return cursor.value<phi::DataLayout>();
    case Type::STRING: return cursor.object<std::string>();
    case Type::BOOLS: return cursor.object<std::vector<bool>>();
    case Type::INT32S: return cursor.object<std::vector<int>>();
    case Type::INT64S: return cursor.object<std::vector<int64_t>>();
    case Type::FLOAT32S: return cursor.object<std::vector<float>>();
    case Type::FLOAT64S: return cursor.object<std::vector<double>>();
    case Type::STRINGS: return cursor.object<std::vector<std::string>>();
    case Type::SCALAR: return cursor.object<phi::Scalar>();
    case Type::SCALARS: return cursor.object<std::vector<phi::Scalar>>();
    default: return cursor.object<phi::IntArray>();
  }
}

// How to read the launches of one registration.
class Decoder {
 public:
  explicit Decoder(const phi::KernelArgsDef& definition) {
    for (auto& each : definition.input_defs()) inputs_.push_back(reader_of(each.type_index));
    for (auto& each : definition.attribute_defs()) attrs_.push_back(each.type_index);
    for (auto& each : definition.output_defs()) outputs_.push_back(reader_of(each.type_index));
  }

  size_t words() const { return 1 + inputs_.size() + attrs_.size() + outputs_.size(); }

  bool knows_all() const {
    auto lacks = [](auto& all, auto unknown) { return std::count(all.begin(), all.end(), unknown) == 0; };
    return lacks(inputs_, nullptr) && lacks(outputs_, nullptr) && lacks(attrs_, phi::AttributeType::UNDEFINED) &&
           lacks(attrs_, phi::AttributeType::PLACE);
  }

  // Dynamic mode calls the kernel's function.
  Arguments operator()(const Frame& frame) const {
    Cursor cursor(frame);
    Arguments read{cursor.value<const phi::DeviceContext*>(), {}, {}, {}};
    for (auto reader : inputs_) read.inputs.push_back(reader(cursor));
    for (auto type : attrs_) read.attrs.push_back(attribute_at(cursor, type));
    for (auto reader : outputs_) read.outputs.push_back(reader(cursor));
    return read;
  }

  // A static program fills a context, in which a Scalar or an IntArray may still be in a tensor.
  Arguments operator()(phi::KernelContext& context) const {
    Arguments read{&context.GetDeviceContext<phi::DeviceContext>(), {}, {}, {}};
    for (size_t at = 0; at < inputs_.size(); ++at) {
      auto [first, end] = context.InputRangeAt(at);
      const auto tensors = context.InputsBetween<phi::TensorBase>(first, end);
      read.inputs.emplace_back(tensors.begin(), tensors.end());
    }
    for (size_t at = 0; at < attrs_.size(); ++at) read.attrs.push_back(fetched(context.AttrAt(at), attrs_[at]));
    for (size_t at = 0; at < outputs_.size(); ++at) {
      auto [first, end] = context.OutputRangeAt(at);
      for (read.outputs.emplace_back(); first < end; ++first) read.outputs[at].push_back(context.MutableOutputAt(first));
    }
    return read;
  }

 private:
  static std::optional<phi::Attribute> fetched(const phi::Attribute& attr, phi::AttributeType type) try {
    if (auto several = paddle::get_if<std::vector<phi::TensorRef>>(&attr)) return phi::IntArray(*several);
    auto single = paddle::get_if<phi::TensorRef>(&attr);
    if (!single) return attr;
    if (type == phi::AttributeType::SCALAR) return phi::Attribute(phi::Scalar(*single->Get()));
    return phi::Attribute(phi::IntArray(*single->Get()));
  } catch (const std::exception&) {
    return std::nullopt;
  }

  std::vector<Reader> inputs_, outputs_;
  std::vector<phi::AttributeType> attrs_;
};
