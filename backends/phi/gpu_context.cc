// What PHI's GPU kernels need of a CUDA build of Paddle, on the CUDA runtime alone. It is linked into a user's library.

#include <dlfcn.h>

#include <optional>

#include "paddle/phi/backends/gpu/gpu_context.h"

#include "paddle/phi/api/include/tensor.h"
#include "paddle/phi/backends/context_pool.h"
#include "paddle/phi/common/memory_utils.h"
#include "paddle/phi/core/kernel_registry.h"
#include "paddle/phi/core/tensor_utils.h"
#include "site.h"
#include "twins.h"
#include "unsupported/Eigen/CXX11/Tensor"

#define EXPORT extern "C" __attribute__((visibility("default")))

// Only the emulator has these.
EXPORT __attribute__((weak)) bool emulator_admit_host(const char* name, bool computes);
EXPORT __attribute__((weak)) void emulator_host_wrote();

extern "C" void* __real_dlsym(void* library, const char* name);

namespace {

bool hosted = false;

const phi::Place kHost = phi::CPUPlace(), kDevice = phi::GPUPlace(0);

// The device's memory, which passes for the host's while a CPU twin runs.
struct Held : phi::Allocation {
  Held(void* data, size_t size) : Allocation(data, size, kDevice) {}
  const phi::Place& place() const noexcept override { return hosted ? kHost : kDevice; }
};

struct HostAllocator : phi::Allocator {
  AllocationPtr Allocate(size_t size) override {
    void* data = size ? std::aligned_alloc(64, (size + 63) / 64 * 64) : nullptr;
    if (size && !data) throw std::bad_alloc();
    return {new phi::Allocation(data, size, kHost), [](phi::Allocation* old) { std::free(old->ptr()), delete old; }};
  }
};

// For tensors without elements. The shim sets the allocator of all others, for each call.
struct NoAllocator : phi::Allocator {
  AllocationPtr Allocate(size_t) override { return {new Held(nullptr, 0), std::default_delete<phi::Allocation>()}; }
};

phi::GPUContext& gpu() {
  static auto& only = *[] {
    auto* context = new phi::GPUContext(phi::GPUPlace(0));
    auto* host = new HostAllocator;
    auto* none = new NoAllocator;
    context->SetAllocator(none), context->SetZeroAllocator(none);
    context->SetHostAllocator(host), context->SetHostZeroAllocator(host), context->SetPinnedAllocator(host);
    context->SetGenerator(new phi::Generator(std::random_device()()));
    context->SetHostGenerator(phi::DefaultCPUGenerator().get());
    return context;
  }();
  return only;
}

Site site{nullptr, [](void* data, size_t size) -> phi::Allocation* { return new Held(data, size); }, nullptr};

phi::CPUContext& cpu() { return *static_cast<phi::CPUContext*>(site.host); }

// While it lasts, the CPU's context allocates the device's memory.
class Hosting {
 public:
  explicit Hosting(bool writes) : writes_(writes) {
    cpu().SetAllocator(&gpu().GetAllocator()), cpu().SetZeroAllocator(&gpu().GetZeroAllocator());
  }

  ~Hosting() {
    hosted = before_, cpu().SetAllocator(&usual_), cpu().SetZeroAllocator(&zero_);
    if (writes_ && emulator_host_wrote) emulator_host_wrote();
  }

 private:
  const bool writes_, before_ = std::exchange(hosted, true);
  const phi::Allocator &usual_ = cpu().GetAllocator(), &zero_ = cpu().GetZeroAllocator();
};

const cudaDeviceProp& properties() {
  static const cudaDeviceProp all = [] {
    cudaDeviceProp found;
    PADDLE_ENFORCE_GPU_SUCCESS(cudaGetDeviceProperties(&found, 0));
    return found;
  }();
  return all;
}

// In this library or one that it is linked to.
void* symbol(const char* name) {
  static void* const self = [] {
    Dl_info found;
    dladdr(&hosted, &found);
    return dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return __real_dlsym(self, name);
}

// Without the library it is not null either, so that a kernel takes the path that it would ship with.
template <typename Handle>
Handle handle(const char* create) {
  static const Handle only = [&] {
    auto made = reinterpret_cast<Handle>(&hosted);
    if (void* function = symbol(create)) reinterpret_cast<int (*)(Handle*)>(function)(&made);
    return made;
  }();
  return only;
}

void copy_bytes(void* to, const phi::Place& to_place, const void* from, const phi::Place& from_place, size_t size) {
  const bool up = to_place.GetType() == phi::AllocationType::GPU,
             down = from_place.GetType() == phi::AllocationType::GPU;
  const auto kind = up && down ? cudaMemcpyDeviceToDevice
                    : up       ? cudaMemcpyHostToDevice
                    : down     ? cudaMemcpyDeviceToHost
                               : cudaMemcpyDefault;
  if (size && to != from) PADDLE_ENFORCE_GPU_SUCCESS(cudaMemcpy(to, from, size, kind));
}

void copy(const phi::DenseTensor& given, const phi::Place& place, phi::DenseTensor* to) {
  const phi::DenseTensor from = given;
  if (!from.meta().is_contiguous() && from.numel() > 1)
    phi_run::decline("it copies a strided tensor, which needs PHI's own GPU kernel");
  to->Resize(from.dims());
  void* data =
      place.GetType() == phi::AllocationType::GPU ? gpu().Alloc(to, from.dtype()) : gpu().HostAlloc(to, from.dtype());
  if (!from.numel()) return;
  to->set_layout(from.layout());
  copy_bytes(data, to->place(), from.data(), from.place(), from.numel() * phi::SizeOf(from.dtype()));
}

}  // namespace

EXPORT Site* phi_run_site() { return site.device = &gpu(), &site; }

// PHI finds the functions of vendors' libraries by their names.
extern "C" void* __wrap_dlsym(void* library, const char* name) {
  if (library != &hosted) return __real_dlsym(library, name);
  if (void* found = symbol(name)) return found;
  phi_run::decline(std::string("it calls ") + name +
                   (emulator_host_wrote ? ", which the emulator lacks" : ", whose library was not found"));
}

phi_run::Returned phi_run::on_host(const Twin& twin, ANY_ARGUMENTS) {
  // This library's own stub may have the same name.
  static void* const wheel = dlopen("libphi_core.so", RTLD_LAZY | RTLD_NOLOAD);
  const auto function = reinterpret_cast<Returned (*)(ANY_ARGUMENTS)>(__real_dlsym(wheel, twin.symbol));
  void** const arguments[] = {&a, &b, &c, &d, &e, &f};
  std::optional<Hosting> hosting;
  if (twin.place < 0 || *static_cast<phi::Place*>(*arguments[twin.place]) != kHost) {
    if (emulator_admit_host && !emulator_admit_host(twin.name, twin.computes))
      throw std::runtime_error("the device has stopped");
    gpu().Wait();
    hosting.emplace(twin.writes);
    for (void** each : arguments) {
      if (*each == &gpu()) *each = &cpu();
      if (*each == gpu().eigen_device()) *each = cpu().eigen_device();
      if (*each == &kDevice || (twin.place >= 0 && each == arguments[twin.place]))
        *each = const_cast<phi::Place*>(&kHost);
    }
  }
  return function(a, b, c, d, e, f, s, t, u, v, w, x, y, z, stacked);
}

namespace paddle {

gpuStream_t Tensor::stream() const { return nullptr; }

Tensor Tensor::copy_to(const phi::Place& place, bool) const {
  const auto made = std::make_shared<phi::DenseTensor>();
  copy(static_cast<const phi::DenseTensor&>(*impl()), place, made.get());
  return Tensor(made);
}

}  // namespace paddle

namespace phi {

struct GPUContext::Impl {
  Eigen::GpuStreamDevice stream;
  Eigen::GpuDevice eigen{&stream};
};

template <typename Base, typename Derived>
TypeInfoTraits<Base, Derived>::TypeInfoTraits() {
  static_cast<Derived*>(this)->type_info_ = kType;
}

template <typename Base, typename Derived>
bool TypeInfoTraits<Base, Derived>::classof(const Base* object) {
  return dynamic_cast<const Derived*>(object);
}

template <>
const TypeInfo<DeviceContext> TypeInfoTraits<DeviceContext, GPUContext>::kType = TypeInfo<DeviceContext>::kUnknownType;
template class TypeInfoTraits<DeviceContext, GPUContext>;

using BlasCall = const std::function<void(blasHandle_t)>&;

GPUContext::GPUContext(const GPUPlace&, bool, int) : impl_(new Impl) {}
GPUContext::~GPUContext() = default;
const Place& GPUContext::GetPlace() const { return kDevice; }
gpuStream_t GPUContext::stream() const { return nullptr; }
void GPUContext::Wait() const { PADDLE_ENFORCE_GPU_SUCCESS(cudaDeviceSynchronize()); }
void GPUContext::AddStreamCallback(const std::function<void()>& callback) const { Wait(), callback(); }
void GPUContext::WaitStreamCallback() const {}
Eigen::GpuDevice* GPUContext::eigen_device() const { return &impl_->eigen; }
bool GPUContext::tensor_core_available() const { return true; }
bool GPUContext::HasDnnAttr(const std::string&) const { return false; }
int GPUContext::GetComputeCapability() const { return backends::gpu::GetGPUComputeCapability(0); }
int GPUContext::GetSMCount() const { return properties().multiProcessorCount; }
int GPUContext::GetMaxPhysicalThreadCount() const { return GetSMCount() * properties().maxThreadsPerMultiProcessor; }
int GPUContext::GetMaxThreadsPerBlock() const { return properties().maxThreadsPerBlock; }
std::array<unsigned, 3> GPUContext::GetCUDAMaxGridDimSize() const { return backends::gpu::GetGpuMaxGridDimSize(0); }
blasHandle_t GPUContext::cublas_handle() const { return handle<blasHandle_t>("cublasCreate_v2"); }
blasLtHandle_t GPUContext::cublaslt_handle() const { return handle<blasLtHandle_t>("cublasLtCreate"); }
dnnHandle_t GPUContext::cudnn_handle() const { return handle<dnnHandle_t>("cudnnCreate"); }
solverHandle_t GPUContext::cusolver_dn_handle() const { return handle<solverHandle_t>("cusolverDnCreate"); }
sparseHandle_t GPUContext::cusparse_handle() const { return handle<sparseHandle_t>("cusparseCreate"); }
void GPUContext::CublasCall(BlasCall call) const { call(cublas_handle()); }
void GPUContext::TensorCoreCublasCallIfAvailable(BlasCall call) const { call(cublas_handle()); }
void GPUContext::CusparseCall(const std::function<void(sparseHandle_t)>& call) const { call(cusparse_handle()); }

DeviceContext* DeviceContextPool::Get(const Place& place) {
  return place.GetType() == AllocationType::GPU ? static_cast<DeviceContext*>(&gpu()) : &cpu();
}

std::pair<uint64_t, uint64_t> Generator::IncrementOffset(uint64_t increment) {
  static uint64_t offset = 0;
  return {GetCurrentSeed(), std::exchange(offset, offset + increment)};
}

const std::shared_ptr<Generator>& DefaultCUDAGenerator(int64_t) {
  static const std::shared_ptr<Generator> only(gpu().GetGenerator(), [](Generator*) {});
  return only;
}

bool AllowTF32Cublas() { return false; }
bool AllowTF32Cudnn() { return false; }

// The wheel's function aborts on a GPUContext, so gpu.py has a file's call of it renamed to this.
void SetGpuKernelArgsDef(const std::vector<std::type_index>& types, const KernelKey& key, KernelArgsDef* definitions);
#undef SetKernelArgsDef
void SetKernelArgsDef(const std::vector<std::type_index>& types, const KernelKey& key, KernelArgsDef* definitions);

void SetGpuKernelArgsDef(const std::vector<std::type_index>& types, const KernelKey& key, KernelArgsDef* definitions) {
  auto known = types;
  std::replace(known.begin(), known.end(), std::type_index(typeid(GPUContext)), std::type_index(typeid(CPUContext)));
  SetKernelArgsDef(known, key, definitions);
}

template <typename Context>
void Copy(const Context&, const DenseTensor& from, Place place, bool, DenseTensor* to) {
  ::copy(from, place, to);
}

template <typename Context>
void Copy(const Context&, const SparseCooTensor& from, Place place, bool, SparseCooTensor* to) {
  ::copy(from.indices(), place, to->mutable_indices()), ::copy(from.values(), place, to->mutable_values());
  to->set_meta(from.meta()), to->SetCoalesced(from.coalesced());
}

template <typename Context>
void Copy(const Context&, const SparseCsrTensor& from, Place place, bool, SparseCsrTensor* to) {
  ::copy(from.crows(), place, to->mutable_crows()), ::copy(from.cols(), place, to->mutable_cols());
  ::copy(from.values(), place, to->mutable_values()), to->set_dims(from.dims());
}

template void Copy(const DeviceContext&, const DenseTensor&, Place, bool, DenseTensor*);
template void Copy(const CPUContext&, const DenseTensor&, Place, bool, DenseTensor*);
template void Copy(const GPUContext&, const DenseTensor&, Place, bool, DenseTensor*);
template void Copy(const GPUContext&, const SparseCooTensor&, Place, bool, SparseCooTensor*);
template void Copy(const GPUContext&, const SparseCsrTensor&, Place, bool, SparseCsrTensor*);

namespace memory_utils {

Allocator::AllocationPtr Alloc(const Place& place, size_t size) {
  const bool on_device = place.GetType() == AllocationType::GPU;
  return const_cast<Allocator&>(!on_device ? gpu().GetHostAllocator()
                                : size     ? gpu().GetAllocator()
                                           : gpu().GetZeroAllocator())
      .Allocate(size);
}

Allocator::AllocationPtr Alloc(const Place& place, size_t size, const Stream&) { return Alloc(place, size); }
std::shared_ptr<Allocation> AllocShared(const Place& place, size_t size) { return Alloc(place, size); }
std::shared_ptr<Allocation> AllocShared(const Place& place, size_t size, const Stream&) { return Alloc(place, size); }
bool InSameStream(const std::shared_ptr<Allocation>&, const Stream&) { return true; }
void GpuMemoryUsage(size_t* available, size_t* total) { cudaMemGetInfo(available, total); }

void Copy(const Place& to_place, void* to, const Place& from_place, const void* from, size_t size, void*) {
  copy_bytes(to, to_place, from, from_place, size);
}

}  // namespace memory_utils

namespace backends::gpu {

int GetGPUDeviceCount() { return 1; }
int GetCurrentDeviceId() { return 0; }
void SetDeviceId(int) {}
int DnnVersion() { return CUDNN_VERSION; }
bool TensorCoreAvailable() { return true; }
int GetGPURuntimeVersion(int) { return CUDART_VERSION; }
int GetGPUDriverVersion(int) { return CUDART_VERSION; }
int GetGPUComputeCapability(int) { return 10 * properties().major + properties().minor; }
int GetGPUMultiProcessors(int) { return properties().multiProcessorCount; }
int GetGPUMaxThreadsPerMultiProcessor(int) { return properties().maxThreadsPerMultiProcessor; }
int GetGPUMaxThreadsPerBlock(int) { return properties().maxThreadsPerBlock; }
const gpuDeviceProp& GetDeviceProperties(int) { return properties(); }
gpuError_t GpuGetLastError() { return cudaGetLastError(); }
void GpuDeviceSync() { ::gpu().Wait(); }
void GpuStreamSync(gpuStream_t) { ::gpu().Wait(); }

std::array<unsigned, 3> GetGpuMaxGridDimSize(int) {
  const int* most = properties().maxGridSize;
  return {unsigned(most[0]), unsigned(most[1]), unsigned(most[2])};
}

void GpuMemcpySync(void* to, const void* from, size_t size, gpuMemcpyKind kind) {
  PADDLE_ENFORCE_GPU_SUCCESS(cudaMemcpy(to, from, size, kind));
}

void GpuMemcpyAsync(void* to, const void* from, size_t size, gpuMemcpyKind kind, gpuStream_t stream) {
  PADDLE_ENFORCE_GPU_SUCCESS(cudaMemcpyAsync(to, from, size, kind, stream));
}

void GpuMemsetAsync(void* to, int byte, size_t size, gpuStream_t stream) {
  PADDLE_ENFORCE_GPU_SUCCESS(cudaMemsetAsync(to, byte, size, stream));
}

}  // namespace backends::gpu

namespace dynload {

void* GetCublasDsoHandle() { return &hosted; }
void* GetCublasLtDsoHandle() { return &hosted; }
void* GetCUDNNDsoHandle() { return &hosted; }
void* GetCurandDsoHandle() { return &hosted; }
void* GetCusolverDsoHandle() { return &hosted; }
void* GetCusparseDsoHandle() { return &hosted; }
void* GetCUFFTDsoHandle() { return &hosted; }
bool HasCUDNN() { return true; }
void EnforceCUDNNLoaded(const char*) {}

}  // namespace dynload

namespace enforce {

template <typename Status>
std::string GetExternalErrorMsg(Status) {
  return "";
}

template std::string GetExternalErrorMsg(cudaError_t);

}  // namespace enforce
}  // namespace phi
