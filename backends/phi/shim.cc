// Calls any kernel in PHI's registry, through a C interface that shim.py declares to ctypes.
#include <cxxabi.h>
#include <dlfcn.h>

#include <complex>
#include <cstring>
#include <map>
#include <sstream>

#include "paddle/phi/backends/context_pool.h"
#include "paddle/phi/core/custom_kernel.h"
#include "paddle/phi/core/kernel_context.h"
#include "paddle/phi/core/meta_tensor.h"
#include "paddle/phi/core/sparse_coo_tensor.h"
#include "paddle/phi/core/sparse_csr_tensor.h"
#include "paddle/phi/core/tensor_utils.h"
#include "shim/memory.h"
#include "shim/onednn.h"
#include "shim/operators.h"
#include "site.h"

using Dense = phi::DenseTensor;
using Coo = phi::SparseCooTensor;
using Csr = phi::SparseCsrTensor;
using Tensor = phi::TensorBase;
using Allocate = void* (*)(size_t);
// Told when PHI lets go of what `Allocate` gave. For a kernel's workspace that may be many calls later.
static void (*release)(void*);

// One element of an attribute. `kind` is the first letter of bool, int, float or complex.
struct Number {
  char kind;
  int64_t whole;
  double real, imag;
};

// One dense array of an output. `room` is how many bytes its holder has from `data` on.
struct Array {
  const void* data;
  int64_t room;
  char dtype[32];
  bool on_host;
  int rank;
  int64_t dims[phi::DDim::kMaxRank], strides[phi::DDim::kMaxRank];
};

namespace {

// Hands out the harness's memory, which the harness also frees.
struct Borrower : phi::Allocator {
  ::Allocate allocate = nullptr;
  std::function<phi::Allocation*(void*, size_t)> hold;

  AllocationPtr Allocate(size_t size) override {
    void* data = allocate(size);
    if (!data) throw std::bad_alloc();
    const auto end = [data](phi::Allocation* old) {
      delete old;
      if (release) release(data);
    };
    return {hold(data, size), end};
  }
};

std::string name_of(phi::DataType dtype) {
  std::ostringstream text;
  text << dtype;
  return text.str();
}

phi::DataType dtype_named(const std::string& name) {
  static const auto known = [] {
    std::map<std::string, phi::DataType> all{{"", phi::DataType::UNDEFINED}};
    for (int code = 1; code < static_cast<int>(phi::DataType::NUM_DATA_TYPES); ++code) {
      attempt([&] { all[name_of(phi::DataType(code))] = phi::DataType(code); });
    }
    return all;
  }();
  return known.at(name);
}

std::string name_of(std::type_index type) {
  std::unique_ptr<char, decltype(&free)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), free);
  return name ? name.get() : type.name();
}

phi::Scalar scalar(const Number& number) {
  switch (number.kind) {
    case 'b': return phi::Scalar(number.whole != 0);
    case 'i': return phi::Scalar(number.whole);
    case 'f': return phi::Scalar(number.real);
    default: return phi::Scalar(std::complex<double>(number.real, number.imag));
  }
}

template <typename T>
std::vector<T> each(const Number* numbers, int count) {
  std::vector<T> all;
  for (int at = 0; at < count; ++at) {
    if constexpr (std::is_same_v<T, phi::Scalar>) {
      all.push_back(scalar(numbers[at]));
    } else {
      all.push_back(scalar(numbers[at]).to<T>());
    }
  }
  return all;
}

// Each ends in a null.
std::vector<std::string> strings(const char* text, int count) {
  std::vector<std::string> all;
  for (int at = 0; at < count; ++at) text += all.emplace_back(text).size() + 1;
  return all;
}

phi::Attribute attribute(phi::AttributeType type, const Number* numbers, int count, const char* text) {
  using Type = phi::AttributeType;
  switch (type) {
    case Type::BOOL: return static_cast<bool>(each<bool>(numbers, count).at(0));
    case Type::INT32: return each<int>(numbers, count).at(0);
    case Type::INT64: return each<int64_t>(numbers, count).at(0);
    case Type::FLOAT32: return each<float>(numbers, count).at(0);
    case Type::FLOAT64: return each<double>(numbers, count).at(0);
    case Type::SCALAR: return each<phi::Scalar>(numbers, count).at(0);
    case Type::BOOLS: return each<bool>(numbers, count);
    case Type::INT32S: return each<int>(numbers, count);
    case Type::INT64S: return each<int64_t>(numbers, count);
    case Type::FLOAT32S: return each<float>(numbers, count);
    case Type::FLOAT64S: return each<double>(numbers, count);
    case Type::SCALARS: return each<phi::Scalar>(numbers, count);
    case Type::INT_ARRAY: return phi::IntArray(each<int64_t>(numbers, count));
    case Type::STRING: return std::string(text);
    case Type::STRINGS: return strings(text, count);
    case Type::DATA_TYPE: return dtype_named(text);
    case Type::DATA_LAYOUT: return common::StringToDataLayout(text);
    default: throw std::invalid_argument("phi-run cannot pass an attribute of this type");
  }
}

// A tensor's arrays, in the order of its constructor.
std::vector<const Dense*> parts(const Tensor* tensor) {
  if (auto coo = dynamic_cast<const Coo*>(tensor)) return {&coo->indices(), &coo->values()};
  if (auto csr = dynamic_cast<const Csr*>(tensor)) return {&csr->crows(), &csr->cols(), &csr->values()};
  return {static_cast<const Dense*>(tensor)};
}

}  // namespace

// The arguments of one kernel, which may be run many times.
struct Call {
  const phi::Kernel* kernel;
  phi::DeviceContext* device;
  // Null for a device of Paddle's.
  Site* site;
  phi::KernelContext context;
  std::vector<std::unique_ptr<Tensor>> tensors;
  // Each puts an output back as InferMeta would leave it.
  std::vector<std::function<void()>> resets;

  template <typename T>
  T* own(const T& tensor) {
    return static_cast<T*>(tensors.emplace_back(std::make_unique<T>(tensor)).get());
  }

  phi::Allocation* hold(void* data, size_t size) const {
    return site ? site->hold(data, size) : new phi::Allocation(data, size, device->GetPlace());
  }

  template <typename T>
  T* output(T blank, const char* dtype, const int64_t* dims, int rank) {
    phi::MetaTensor meta(&blank);
    if (rank >= 0) meta.set_dims(phi::DDim(dims, rank));
    meta.set_dtype(dtype_named(dtype));
    T* tensor = own(blank);
    resets.push_back([=] { *tensor = blank; });
    return tensor;
  }
};

EXPORT phi::KernelNameMap* stock_table() { return &phi::KernelFactory::Instance().kernels(); }

// Loads a library while the registry is set aside, so that the table is its own and the stock kernels stay as they are.
// `described` gets the lines of its custom operators.
EXPORT const char* load_table(const char* path, int flags, const char** described, phi::KernelNameMap** table) {
  auto& own = *new operators::Map;
  operators::registered().swap(own);
  auto& plugins = phi::CustomKernelMap::Instance().Kernels();
  phi::KernelNameMap for_plugins;
  *table = new phi::KernelNameMap;
  stock_table()->swap(**table);
  plugins.swap(for_plugins);
  const bool loaded = dlopen(path, flags);
  stock_table()->swap(**table);
  plugins.swap(for_plugins);
  operators::registered().swap(own);
  *described = strdup(operators::described(own).c_str());
  for (auto& [name, kernels] : for_plugins) (**table)[name].insert(kernels.begin(), kernels.end());
  return loaded ? nullptr : dlerror();
}

EXPORT const char* table_names(const phi::KernelNameMap* table) {
  std::string names;
  for (auto& entry : *table) names += entry.first + "\n";
  return keep(names);
}

// A line for each registration: its address, backend, layout and dtype.
EXPORT const char* table_keys(const phi::KernelNameMap* table, const char* name) {
  std::ostringstream text;
  if (auto found = table->find(name); found != table->end()) {
    for (auto& [key, kernel] : found->second) {
      if (kernel.GetKernelRegisteredType() != phi::KernelRegisteredType::FUNCTION) continue;
      text << &kernel << '\t' << key.backend() << '\t' << key.layout() << '\t' << key.dtype() << '\n';
    }
  }
  return keep(text.str());
}

// A line for each argument: its role and its C++ type. After each input comes one for the place that it is wanted in.
EXPORT const char* kernel_arguments(const phi::Kernel* kernel) {
  std::ostringstream text;
  auto& arguments = kernel->args_def();
  for (auto& input : arguments.input_defs()) {
    const bool host = input.backend == phi::Backend::CPU, either = input.backend == phi::Backend::ALL_BACKEND;
    text << "input\t" << name_of(input.type_index) << '\n';
    text << "place\t" << (host ? "host" : either ? "either" : "device") << '\n';
  }
  for (auto& attr : arguments.attribute_defs()) text << "attr\t" << attr.type_index << '\n';
  for (auto& output : arguments.output_defs()) text << "output\t" << name_of(output.type_index) << '\n';
  return keep(text.str());
}

// The file that holds the code which the kernel runs.
EXPORT const char* kernel_file(const phi::Kernel* kernel) {
  Dl_info found;
  return dladdr(kernel->GetVariadicKernelFn<void*>(), &found) ? found.dli_fname : "";
}

EXPORT const char* call_open(const phi::Kernel* kernel, const char* kind, int index, Site* site, Call** call) {
  return attempt([&] {
    if (site) site->host = phi::DeviceContextPool::Instance().Get(phi::CPUPlace());
    auto device = site ? site->device : phi::DeviceContextPool::Instance().Get(place_of(kind, index));
    *call = new Call{kernel, device, site, phi::KernelContext(device), {}, {}};
  });
}

EXPORT void call_close(Call* call) { delete call; }

// Wraps `size` bytes of the call's device, or of the host. As in Paddle, an array with no elements has a null address.
EXPORT const char* make_dense(Call* call, void* data, size_t size, bool on_host, const char* dtype,
                              const int64_t* strides, const int64_t* dims, int rank, Tensor** made) {
  return attempt([&] {
    phi::DenseTensorMeta meta(dtype_named(dtype), phi::DDim(dims, rank));
    if (strides) meta.strides = phi::DDim(strides, rank);
    auto* holder = on_host ? new phi::Allocation(data, size, phi::CPUPlace()) : call->hold(data, size);
    *made = call->own(Dense(std::shared_ptr<phi::Allocation>(holder), meta));
  });
}

EXPORT const char* make_sparse(Call* call, Dense** part, int count, const int64_t* dims, int rank, Tensor** made) {
  return attempt([&] {
    const phi::DDim shape(dims, rank);
    if (count == 2) {
      *made = call->own(Coo(*part[0], *part[1], shape));
    } else {
      *made = call->own(Csr(*part[0], *part[1], *part[2], shape));
    }
  });
}

// An output of `count` arrays, with no memory yet. A rank of -1 leaves its shape unset.
EXPORT const char* make_output(Call* call, int count, const char* dtype, const int64_t* dims, int rank, Tensor** made) {
  return attempt([&] {
    const Dense none;
    if (count == 1) {
      *made = call->output(none, dtype, dims, rank);
    } else if (count == 2) {
      *made = call->output(Coo(none, none, {-1}), dtype, dims, rank);
    } else {
      *made = call->output(Csr(none, none, none, {-1, -1}), dtype, dims, rank);
    }
  });
}

EXPORT const char* add_input(Call* call, Tensor** tensors, int count) {
  return attempt([&] { call->context.EmplaceBackInputs({tensors, tensors + count}); });
}

EXPORT const char* add_attr(Call* call, const Number* numbers, int count, const char* text) {
  return attempt([&] {
    auto type = call->kernel->args_def().attribute_defs().at(call->context.AttrsSize()).type_index;
    call->context.EmplaceBackAttr(attribute(type, numbers, count, text));
  });
}

EXPORT const char* add_output(Call* call, Tensor** tensors, int count) {
  return attempt([&] { call->context.EmplaceBackOutputs({tensors, tensors + count}); });
}

// Labels a row-major tensor.
EXPORT const char* set_layout(Call* call, Dense* tensor, int number) {
  return attempt([&] {
    const auto layout = static_cast<phi::DataLayout>(number);
    if (layout != phi::DataLayout::ONEDNN) return tensor->set_layout(layout);
    *tensor = described(*call->device, *tensor);
  });
}

// oneDNN's kernels keep primitives and reordered weights under the names of a graph's variables. No call here may
// find another's.
EXPORT const char* onednn_begin(Call* call, const char* activation, float alpha, float beta) {
  return attempt([&] {
    auto& context = reinterpret_cast<phi::OneDNNContext&>(*call->device);
    context.ResetBlobMap(nullptr);
    context.SetInputsName({{"Input", {"input"}}, {"Filter", {"filter"}}});
    context.SetDnnAttr("fuse_activation", std::string(activation));
    context.SetDnnAttr("fuse_alpha", alpha);
    context.SetDnnAttr("fuse_beta", beta);
  });
}

// Makes an output row-major, if it is in a layout of oneDNN's.
EXPORT const char* onednn_end(Call* call, Dense* output) {
  return attempt([&] {
    reinterpret_cast<phi::OneDNNContext&>(*call->device).ClearDnnAttr();
    if (is_onednn(*output)) *output = row_major(*output);
  });
}

EXPORT const char* set_release(void (*given)(void*)) { return release = given, nullptr; }

// With `allocate`, it gives the memory of each Alloc, and on the host of each HostAlloc.
EXPORT const char* call_run(Call* call, Allocate allocate) {
  auto& device = *call->device;
  const phi::Allocator &usual = device.GetAllocator(), &usual_host = device.GetHostAllocator();
  Borrower borrower;
  if ((borrower.allocate = allocate)) {
    borrower.hold = [=](void* data, size_t size) { return call->hold(data, size); };
    device.SetAllocator(&borrower);
    if (device.GetPlace() == phi::CPUPlace()) device.SetHostAllocator(&borrower);
  }
  const char* error = attempt([&] {
    for (auto& reset : call->resets) reset();
    (*call->kernel)(&call->context);
  });
  device.SetAllocator(&usual);
  device.SetHostAllocator(&usual_host);
  return error;
}

// Part -1 is the tensor as a whole, of which only the shape counts.
EXPORT const char* read_array(const Tensor* tensor, int part, Array* array) {
  return attempt([&] {
    const Dense* dense = part < 0 ? nullptr : parts(tensor).at(part);
    const phi::DDim& dims = dense ? dense->dims() : tensor->dims();
    array->rank = dims.size();
    std::copy_n(dims.Get(), std::max(dims.size(), 0), array->dims);
    if (!dense) return;
    std::copy_n(dense->strides().Get(), std::max(dense->strides().size(), 0), array->strides);
    name_of(dense->dtype()).copy(array->dtype, sizeof array->dtype - 1);
    if (!dense->initialized()) return;
    array->data = static_cast<const char*>(dense->Holder()->ptr()) + dense->meta().offset;
    const auto kind = dense->place().GetType();
    array->on_host = kind == phi::AllocationType::CPU || kind == phi::AllocationType::GPUPINNED;
    array->room = dense->Holder()->size() - dense->meta().offset;
  });
}
