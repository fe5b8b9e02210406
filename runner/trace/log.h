// Writes launches into a folder as they happen, so that a crash loses none. log.py describes its files.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <set>
#include <unordered_map>

#include "bytes.h"
#include "json.h"

// As in tally.py: why a launch's values were not kept.
enum class Drop { kSize, kCount, kUnreadable, kDiskFull };
constexpr size_t kMostKinds = 100000;

// The file `tally`, which the program's processes share. The parent sets the limits.
struct Tally {
  uint64_t most_launches, most_kinds, most_saved, most_bytes, largest;
  std::atomic<uint64_t> recording, steps, stopped, launches, kinds, saved, bytes, first_saved, first_bytes, running;
  std::atomic<uint64_t> counts[kMostKinds], dropped[kMostKinds][4];
};

// A launch whose values are being kept.
struct Snapshot {
  uint64_t launch, kind;
  // None of its kind has been kept yet.
  bool first;
  std::string inputs;
  // Of the values that it added.
  uint64_t bytes = 0;
  // The arrays that the kernel may only read: the number of the input, and what it held.
  std::vector<std::tuple<size_t, const Dense*, Bytes::Key>> read_only;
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
      json.raw(",\"shapes\":").list(arguments->outputs, [&](const Slot& slot) {
        json.list(slot, [&](auto each) { each && Dense::classof(each) ? json(each->dims()) : json.lost(); });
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

  // Stores the inputs before the call, which may update them in place. Firsts have limits of their own, so that no
  // repeat takes their room. saving.py brings the two together under one limit.
  std::optional<Snapshot> begin(uint64_t launch, uint64_t kind, const Arguments& arguments) {
    if (!tally->most_bytes || kind >= tally->most_kinds) return std::nullopt;
    Snapshot snapshot{launch, kind, !kept_[kind]};
    const bool stored = attempt(snapshot, [&] {
      if ((snapshot.first ? tally->first_saved : tally->saved) >= tally->most_saved) throw Drop::kCount;
      // Only hashing tells which tensors are new, and that is spared once some did not fit.
      if (full_[snapshot.first]) need(snapshot, size_of(arguments.inputs) + size_of(arguments.outputs));
      std::set<const void*> updated;
      Json().slots(arguments.outputs, [&](const Dense& array) { updated.insert(memory_of(array)); });
      arguments.device->Wait();
      Json json;
      size_t input = 0;
      json.list(arguments.inputs, [&](const Slot& slot) {
        json.slot(slot, [&](const Dense& array) {
          const auto key = store(array, snapshot, json);
          if (key && !updated.count(memory_of(array))) snapshot.read_only.emplace_back(input, &array, *key);
        });
        ++input;
      });
      snapshot.inputs = json.text;
    });
    return stored ? std::optional(snapshot) : std::nullopt;
  }

  void finish(Snapshot& snapshot, const Arguments& arguments) {
    attempt(snapshot, [&] {
      arguments.device->Wait();
      Json json{"{\"kind\":" + std::to_string(snapshot.kind) + ",\"launch\":" + std::to_string(snapshot.launch)};
      json.raw(",\"inputs\":").raw(snapshot.inputs).raw(",\"outputs\":");
      json.slots(arguments.outputs, [&](const Dense& array) { store(array, snapshot, json); });
      std::vector<int> modified;
      for (auto& [input, array, key] : snapshot.read_only) {
        if (Bytes(*array).key() != key) modified.push_back(input);
      }
      json.raw(",\"modified\":")(modified);
      if (!append(json.raw("}\n").text)) throw Drop::kDiskFull;
      ++tally->saved, tally->first_saved += snapshot.first, kept_[snapshot.kind] = true;
    });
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
  bool append(const std::string& line) {
    const bool whole = write(lines_, line.data(), line.size()) == static_cast<ssize_t>(line.size());
    if (!whole) tally->stopped = kDiskFull;
    return whole;
  }

  static const void* memory_of(const Dense& array) { return array.Holder() ? array.Holder()->ptr() : nullptr; }

  // If the step fails, the launch is counted under the reason.
  template <typename Step>
  bool attempt(const Snapshot& snapshot, Step step) {
    Drop why = Drop::kUnreadable;
    try {
      return step(), true;
    } catch (Drop thrown) {
      why = thrown;
    } catch (const std::exception&) {
    }
    ++tally->dropped[snapshot.kind][static_cast<int>(why)];
    if (snapshot.first) tally->first_bytes -= snapshot.bytes;
    return false;
  }

  void need(const Snapshot& snapshot, uint64_t bytes) {
    if ((snapshot.first ? tally->first_bytes : tally->bytes) + bytes <= tally->most_bytes) return;
    full_[snapshot.first] = true;
    throw Drop::kSize;
  }

  // Adds the place of the array's values to `json`. One launch's output is the next one's input, so equal bytes are
  // stored once.
  std::optional<Bytes::Key> store(const Dense& array, Snapshot& snapshot, Json& json) {
    const Bytes bytes(array);
    if (bytes.all.empty()) return std::nullopt;
    const auto key = bytes.key();
    std::lock_guard lock(mutex);
    if (!places_.count(key)) places_.emplace(key, written(bytes.all, snapshot));
    json.raw(",\"at\":")(static_cast<int64_t>(places_[key] + bytes.first));
    if (bytes.strided) json.raw(",\"strides\":")(array.strides());
    return key;
  }

  uint64_t written(std::string_view bytes, Snapshot& snapshot) {
    need(snapshot, bytes.size());
    const uint64_t place = tally->bytes.fetch_add(bytes.size());
    snapshot.bytes += bytes.size();
    if (snapshot.first) tally->first_bytes += bytes.size();
    for (size_t done = 0; done < bytes.size();) {
      const ssize_t count = pwrite(values_, bytes.data() + done, bytes.size() - done, place + done);
      if (count <= 0) tally->stopped = kDiskFull, throw Drop::kDiskFull;
      done += count;
    }
    return place;
  }

  // As `Stop` in tally.py.
  static constexpr uint64_t kDiskFull = 4;
  const int lines_, values_;
  std::unordered_map<std::string, uint64_t> kinds_;
  std::map<Bytes::Key, uint64_t> places_;
  // By kind, whether a launch has been kept. Whether a repeat, and a first, has lacked room.
  std::atomic<bool> kept_[kMostKinds] = {}, full_[2] = {};
};
