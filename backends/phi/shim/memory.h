// The memory of one of Paddle's devices, through that device's own allocator and copies.
#pragma once

#include <dlfcn.h>

#include "paddle/phi/backends/context_pool.h"
#include "paddle/phi/core/tensor_utils.h"
#include "texts.h"

inline phi::Place place_of(const std::string& kind, int index) {
  if (kind == "cpu") return phi::CPUPlace();
  if (kind == "gpu") return phi::GPUPlace(index);
  if (kind == "xpu") return phi::XPUPlace(index);
  return phi::CustomPlace(kind, index);
}

struct Memory {
  phi::DeviceContext* device;
  // The context's own, which a call sets aside.
  phi::Allocator* allocator;
};

// By its symbol, since only a Paddle that takes plugins has DeviceManager.
template <typename Result, typename... Arguments>
Result of_plugins(const char* symbol, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, symbol))(arguments...);
}

EXPORT const char* memory_open(const char* kind, int index, size_t* padding, Memory** memory) {
  return attempt([&] {
    const phi::Place place = place_of(kind, index);
    auto* device = phi::DeviceContextPool::Instance().Get(place);
    *memory = new Memory{device, const_cast<phi::Allocator*>(&device->GetAllocator())};
    if (place.GetType() != phi::AllocationType::CUSTOM) return;
    *padding = of_plugins<size_t>("_ZN3phi13DeviceManager19GetExtraPaddingSizeERKNS_5PlaceE", &place);
  });
}

// An `exact` one comes from the plugin itself, and not from a chunk of Paddle's, so a sanitizer knows where it ends.
EXPORT const char* memory_allocate(Memory* memory, size_t size, bool exact, void** data,
                                   std::shared_ptr<void>** owner) {
  return attempt([&] {
    if (!exact) {
      const std::shared_ptr<phi::Allocation> allocation = memory->allocator->Allocate(size);
      *data = allocation->ptr(), *owner = new std::shared_ptr<void>(allocation);
      return;
    }
    const phi::Place& place = memory->device->GetPlace();
    void* device = of_plugins<void*>("_ZN3phi13DeviceManager18GetDeviceWithPlaceERKNS_5PlaceE", &place);
    if (!(*data = of_plugins<void*>("_ZN3phi6Device14MemoryAllocateEm", device, size))) throw std::bad_alloc();
    const auto release = [=](void* old) {
      of_plugins<void>("_ZN3phi6Device16MemoryDeallocateEPvm", device, old, size);
    };
    *owner = new std::shared_ptr<void>(*data, release);
  });
}

EXPORT const char* memory_free(std::shared_ptr<void>* owner) {
  return attempt([&] { delete owner; });
}

// `way` is 1 to the device, 2 from it, and 3 within it. A blocking phi::Copy is the only form that every place has.
EXPORT const char* memory_copy(Memory* memory, void* to, void* from, int64_t size, int way) {
  return attempt([&] {
    const auto bytes = [&](void* data, bool on_host) {
      const phi::Place place = on_host ? phi::CPUPlace() : memory->device->GetPlace();
      return phi::DenseTensor(std::make_shared<phi::Allocation>(data, size, place), {phi::DataType::UINT8, {size}});
    };
    phi::DenseTensor target = bytes(to, way == 2);
    memory->device->Wait();
    phi::Copy(*memory->device, bytes(from, way == 1), target.place(), true, &target);
    if (target.data() != to) throw std::runtime_error("phi::Copy did not use the memory that it was given");
  });
}

EXPORT const char* memory_wait(Memory* memory) {
  return attempt([&] { memory->device->Wait(); });
}
