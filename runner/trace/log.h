// Writes launches into a folder as they happen, so that a crash loses none. log.py describes its files.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "json.h"
#include "paddle/phi/common/memory_utils.h"

// The file `tally`, which forked processes share. The parent sets the limits.
struct Tally {
  uint64_t most_launches, most_kinds, most_saved, most_bytes, largest;
  std::atomic<uint64_t> recording, steps, stopped, launches, kinds, saved, bytes, running, counts[1];
};

class Log {
 public:
  Tally* tally;
  std::mutex mutex;

  explicit Log(const std::string& folder)
      : lines_(opened(folder + "/lines", O_WRONLY | O_APPEND)), values_(opened(folder + "/values", O_WRONLY)) {
    const int file = opened(folder + "/tally", O_RDWR);
    tally = static_cast<Tally*>(mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    close(file);
  }

  // Equal launches are one kind, whose number this returns. Without `arguments`, only the kernel counts.
  uint64_t count(const std::string& kernel, const Arguments* arguments) {
    Json json{kernel};
    if (arguments) {
      json.raw(",\"inputs\":").slots(arguments->inputs, [](auto&) {});
      json.raw(",\"attrs\":").list(arguments->attrs, [&](auto& attr) { attr ? paddle::visit(json, *attr) : json.lost(); });
      json.raw(",\"wanted\":").list(arguments->outputs, [&](const Slot& slot) {
        json(std::any_of(slot.begin(), slot.end(), [](auto each) { return each != nullptr; }));
      });
    }
    std::lock_guard lock(mutex);
    auto [known, fresh] = kinds_.try_emplace(json.text);
    if (fresh) {
      known->second = tally->kinds++;
      append("{\"kind\":" + std::to_string(known->second) + "," + json.text + "}\n");
    }
    if (known->second < tally->most_kinds) ++tally->counts[known->second];
    return known->second;
  }

  bool has_room(const Arguments& arguments) const {
    return tally->most_bytes && tally->saved < tally->most_saved &&
           tally->bytes + size_of(arguments.inputs) + size_of(arguments.outputs) <= tally->most_bytes;
  }

  // These tensors with the places of their values, or nothing if some could not be stored.
  std::optional<std::string> stored(const std::vector<Slot>& slots, const phi::DeviceContext& device) {
    Json json;
    bool whole = true;
    device.Wait();
    json.slots(slots, [&](const Dense& array) { whole &= store(array, json); });
    return whole ? std::optional(json.text) : std::nullopt;
  }

  void save(uint64_t launch, uint64_t kind, const std::string& inputs, const std::string& outputs) {
    ++tally->saved;
    append("{\"kind\":" + std::to_string(kind) + ",\"launch\":" + std::to_string(launch) + ",\"inputs\":" + inputs +
           ",\"outputs\":" + outputs + "}\n");
  }

  // The bytes of the dense tensors among these. InferMeta has given outputs their shapes.
  static uint64_t size_of(const std::vector<Slot>& slots) {
    uint64_t size = 0;
    for (auto& slot : slots) {
      for (auto each : slot) {
        if (each && Dense::classof(each)) size += std::max<int64_t>(each->numel(), 0) * phi::SizeOf(each->dtype());
      }
    }
    return size;
  }

 private:
  static int opened(const std::string& path, int flags) { return open(path.c_str(), flags | O_CLOEXEC); }

  // On a full disk, what has been written stays whole: the reader drops a last line that is cut.
  void append(const std::string& line) {
    if (write(lines_, line.data(), line.size()) != static_cast<ssize_t>(line.size())) tally->stopped = kDiskFull;
  }

  // A gradient gets some inputs without their memory, for their shapes alone. Those are left as they are.
  bool store(const Dense& array, Json& json) {
    if (!array.initialized() || array.numel() <= 0) return true;
    if (array.layout() == phi::DataLayout::ONEDNN) return false;
    // A kernel may resize a tensor and leave its strides as they were.
    const bool strided = array.strides().size() == array.dims().size() && !array.meta().is_contiguous();
    const int64_t width = phi::SizeOf(array.dtype());
    int64_t low = 0, high = strided ? 1 : array.numel();
    for (int axis = 0; strided && axis < array.dims().size(); ++axis) {
      (array.strides()[axis] < 0 ? low : high) += array.strides()[axis] * (array.dims()[axis] - 1);
    }
    const int64_t start = array.meta().offset + low * width, size = (high - low) * width;
    if (start < 0 || static_cast<size_t>(start + size) > array.Holder()->size()) return true;
    std::string_view bytes(static_cast<const char*>(array.Holder()->ptr()) + start, size);
    std::string copy;
    if (array.place() != phi::CPUPlace()) {
      copy.resize(size);
      phi::memory_utils::Copy(phi::CPUPlace(), copy.data(), array.place(), bytes.data(), size);
      bytes = copy;
    }
    const auto place = place_of(bytes);
    if (!place) return false;
    json.raw(",\"at\":")(static_cast<int64_t>(*place - low * width));
    if (strided) json.raw(",\"strides\":")(array.strides());
    return true;
  }

  // One launch's output is the next one's input, so equal bytes are stored once.
  std::optional<uint64_t> place_of(std::string_view bytes) {
    const std::pair key(std::hash<std::string_view>{}(bytes), bytes.size());
    std::lock_guard lock(mutex);
    if (auto found = places_.find(key); found != places_.end()) return found->second;
    if (tally->bytes + bytes.size() > tally->most_bytes) return std::nullopt;
    const uint64_t place = tally->bytes.fetch_add(bytes.size());
    for (size_t done = 0; done < bytes.size();) {
      const ssize_t written = pwrite(values_, bytes.data() + done, bytes.size() - done, place + done);
      if (written <= 0) return tally->stopped = kDiskFull, std::nullopt;
      done += written;
    }
    return places_[key] = place;
  }

  // As `Stop` in tally.py.
  static constexpr uint64_t kDiskFull = 4;
  const int lines_, values_;
  std::unordered_map<std::string, uint64_t> kinds_;
  std::map<std::pair<size_t, size_t>, uint64_t> places_;
};
