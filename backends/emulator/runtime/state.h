// The one emulated device of a process: its modules, its kernels, and the first thing that went wrong.
#pragma once

#include <mutex>
#include <optional>

#include "../instructions/table.h"
#include "../machine/grid.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace gpu {

// Why the last module that could not be read was refused.
inline std::string unreadable;

// Decoded when it is first needed.
struct Kernel {
  Module* module;
  std::string name;
  std::unique_ptr<Program> decoded;

  Program& program() {
    if (decoded) return *decoded;
    if (!module) refuse(unreadable);
    const Function* entry = module->function(name);
    if (!entry)
      refuse(text("the build has no PTX of ", Program::plain_name(name), "; give -arch in NVCCFLAGS, not -code"));
    return *(decoded = std::make_unique<Program>(std::move(Linker(*module, *entry).program)));
  }
};

struct Runtime : Machine {
  std::deque<Module> modules;
  // By the address that the host knows each by.
  std::map<const void*, Kernel> kernels;
  std::map<const void*, std::pair<Module*, std::string>> symbols;
  // A library's host code may end the process over an error, so none is returned. Later work is dropped instead.
  std::optional<Stop> stop;
  std::recursive_mutex mutex;
  Word all_thread_steps = 0;
  // An asynchronous copy to pinned memory, which the host must wait for.
  void* awaited_at = nullptr;
  std::vector<char> awaited;

  void deliver() {
    if (awaited_at) std::memcpy(std::exchange(awaited_at, nullptr), awaited.data(), awaited.size());
  }

  int target() const {
    int newest = 80;
    for (const Module& each : modules) newest = std::max(newest, each.target);
    return newest;
  }

  // Does `work`, unless something has gone wrong before. `caller` is in the host code that asks for it.
  template <typename Work>
  void attempt(const void* caller, Work work) {
    const std::lock_guard lock(mutex);
    try {
      deliver();
      if (!stop) work();
    } catch (const Stop& thrown) {
      stop = thrown;
      if (thrown.caller) stop->caller = caller;
    }
  }

  [[noreturn]] void host_fault(const std::string& kind, const std::string& words) const {
    throw Stop{kind, words, this};
  }

  void launch(Kernel& kernel, Dim grid, Dim shape, size_t shared, void* const* arguments) {
    Launch launch(*this, kernel.program(), grid, shape, shared);
    if (const std::string flaw = launch.flaw(); !flaw.empty()) {
      const Program& program = kernel.program();
      const auto first =
          std::find_if(program.code.begin(), program.code.end(), [](const auto& each) { return each.place; });
      const std::string where =
          first == program.code.end() ? "" : " (" + program.where(first - program.code.begin()) + ")";
      host_fault("launch", text("the launch of ", program.name(), where, " ", flaw));
    }
    launch.run(arguments);
  }

  // The device's memory that the host names, or none if it is the host's own.
  std::optional<Spot> spot(const void* pointer, size_t size, bool writes, bool must) {
    const Word address = Word(pointer);
    Region* region = memory.holding(address) ?: must ? memory.near(address) : nullptr;
    const std::string access = text(writes ? "a write of " : "a read of ", size, " bytes by the host ");
    if (!region && must) host_fault("out of bounds", access + "is " + memory.nowhere(address));
    if (!region) return std::nullopt;
    if (!region->holds(address, size))
      host_fault("out of bounds", access + "is out of bounds, from " + region->locate(address));
    if (writes && region->read_only) host_fault("input written", access + "changes the input " + region->name);
    if (memory.sampling) region->reached = std::max(region->reached, address + size);
    return Spot{region, address - region->start};
  }

  void copy(void* to, const void* from, size_t size, bool to_device, bool from_device) {
    if (!size) return;
    const auto target = spot(to, size, true, to_device), source = spot(from, size, false, from_device);
    if (memory.sampling && size > Memory::kVast)
      return target && source ? void() : refuse("the host copies a vast tensor");
    if (target && source) return memory.copy(*target->region, target->at, *source->region, source->at, size);
    std::memmove(to, from, size);
    if (target) target->region->mark(target->at, size, kWritten);
  }

  void fill(void* to, int byte, size_t size) {
    const auto target = size ? spot(to, size, true, true) : std::nullopt;
    if (!target || (memory.sampling && size > Memory::kVast)) return;
    std::memset(to, byte, size);
    target->region->mark(target->at, size, kWritten);
  }
};

// Never destroyed, since libraries call it while the process exits.
inline Runtime& runtime() {
  static Runtime& only = *new Runtime;
  return only;
}

}  // namespace gpu
