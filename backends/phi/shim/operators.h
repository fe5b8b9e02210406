// Makes a kernel of each custom operator, with the operator's own arguments in their own order.
#pragma once

#include <sstream>

#include "paddle/phi/api/ext/op_meta_info.h"
#include "paddle/phi/core/kernel_context.h"
#include "paddle/phi/core/kernel_factory.h"

namespace operators {

using Info = paddle::OpMetaInfoHelper;
using Type = phi::AttributeType;
using Map = std::unordered_map<std::string, std::vector<paddle::OpMetaInfo>>;

inline Map& registered() { return const_cast<Map&>(paddle::OpMetaInfoMap::Instance().GetMap()); }

template <typename T>
std::pair<Type, paddle::any (*)(const phi::KernelContext&, size_t)> taken_as(Type type) {
  return {type, [](const phi::KernelContext& context, size_t at) { return paddle::any(T(context.AttrAt<T>(at))); }};
}

inline const std::map<std::string, decltype(taken_as<int>({}))> kAttributes = {
    {"bool", taken_as<bool>(Type::BOOL)},
    {"int", taken_as<int>(Type::INT32)},
    {"int64_t", taken_as<int64_t>(Type::INT64)},
    {"float", taken_as<float>(Type::FLOAT32)},
    {"double", taken_as<double>(Type::FLOAT64)},
    {"std::string", taken_as<std::string>(Type::STRING)},
    {"std::vector<int>", taken_as<std::vector<int>>(Type::INT32S)},
    {"std::vector<int64_t>", taken_as<std::vector<int64_t>>(Type::INT64S)},
    {"std::vector<float>", taken_as<std::vector<float>>(Type::FLOAT32S)},
};

inline void run(const paddle::OpMetaInfo& info, phi::KernelContext& given) {
  const auto &inputs = Info::GetInputs(info), &outputs = Info::GetOutputs(info), &attrs = Info::GetAttrs(info);
  paddle::CustomOpKernelContext context;
  for (size_t at = 0; at < inputs.size(); ++at) {
    std::vector<paddle::Tensor> tensors;
    const auto [first, end] = given.InputRangeAt(at);
    for (const phi::DenseTensor* each : given.InputsBetween<phi::DenseTensor>(first, end)) {
      tensors.push_back(each ? paddle::Tensor(std::make_shared<phi::DenseTensor>(*each)) : paddle::Tensor());
    }
    context.EmplaceBackInputs(tensors);
  }
  for (size_t at = 0; at < attrs.size(); ++at) {
    context.EmplaceBackAttr(kAttributes.at(paddle::ParseAttrStr(attrs[at])[1]).second(given, at));
  }
  for (size_t at = 0; at < outputs.size(); ++at)
    context.EmplaceBackOutput(paddle::Tensor(std::make_shared<phi::DenseTensor>()));
  context.ConstructInplaceIndex(inputs, outputs, Info::GetInplaceMap(info));
  context.UpdatePlainOutputs(inputs, outputs, Info::GetInplaceMap(info));
  Info::GetKernelFn(info)(&context);
  context.AssignInplaceOutputs();
  for (size_t at = 0; at < outputs.size(); ++at) {
    const auto* made = dynamic_cast<const phi::DenseTensor*>(context.MutableOutputAt(at)->impl().get());
    if (auto* out = given.MutableOutputAt<phi::DenseTensor>(at); out && made) *out = *made;
  }
}

// A line for each: its name, its kernel's address, and its inputs, outputs, attributes and pairs in place.
inline std::string described(const Map& all) {
  std::ostringstream text;
  for (const auto& [_, orders] : all) {
    for (const paddle::OpMetaInfo& info : orders) {
      auto* kernel = new phi::Kernel([&info](phi::KernelContext* context) { run(info, *context); }, nullptr);
      auto& arguments = *kernel->mutable_args_def();
      std::ostringstream names;
      for (const auto& name : Info::GetInputs(info)) {
        names << name << '|';
        arguments.AppendInput(phi::Backend::ALL_BACKEND, {}, {}, typeid(phi::DenseTensor));
      }
      names << '\t';
      for (const auto& name : Info::GetOutputs(info)) {
        names << name << '|';
        arguments.AppendOutput(phi::Backend::ALL_BACKEND, {}, {}, typeid(phi::DenseTensor));
      }
      names << '\t';
      for (const auto& attr : Info::GetAttrs(info)) {
        const auto parts = paddle::ParseAttrStr(attr);
        names << parts[0] << '|';
        arguments.AppendAttribute(kAttributes.count(parts[1]) ? kAttributes.at(parts[1]).first : Type::STRINGS);
      }
      names << '\t';
      for (const auto& [input, output] : Info::GetInplaceMap(info)) names << input << '=' << output << '|';
      text << Info::GetOpName(info) << '\t' << kernel << '\t' << names.str() << '\n';
    }
  }
  return text.str();
}

}  // namespace operators
