// Wraps every entry of PHI's registry, so that each launch is logged. inside.py loads this into the traced program.
#include <link.h>
#include <pthread.h>

#include <set>

#include "log.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

// Dynamic mode calls a kernel through a bare pointer, with the kernel's own signature, so each registration needs an
// address of its own. Entry N, 16 bytes long, hands N and the Frame to `dispatch`. Exceptions unwind through it.
constexpr size_t kEntries = 65536, kEntryBytes = 16;
extern "C" char entries[];
asm(R"(
  .pushsection .text
  .balign 16
  .hidden entries
entries:
  .set entry, 0
  .rept 65536
  .balign 16
  endbr64
  movl $entry, %eax
  jmp gather
  .set entry, entry + 1
  .endr
gather:
  .cfi_startproc
  subq $120, %rsp
  .cfi_adjust_cfa_offset 120
  .set at, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
  movq %\register, at(%rsp)
  .set at, at + 8
  .endr
  leaq 128(%rsp), %rdi
  movq %rdi, 112(%rsp)
  movl %eax, %edi
  movq %rsp, %rsi
  call dispatch
  addq $120, %rsp
  .cfi_adjust_cfa_offset -120
  ret
  .cfi_endproc
  .popsection
)");
static_assert(sizeof(Frame) == 120);

EXPORT void trace_hook();

namespace {

struct Hook {
  phi::Kernel original;
  // The keys of its lines that never change.
  std::string kernel;
  Decoder decoder;
  // Otherwise it is only counted.
  bool decoded;
  bool onednn;
};

// None of these is destroyed, since kernels may be launched while the process exits.
Log* log_;
auto& specified = *new std::set<std::string>;
const Hook* hooks[kEntries];
size_t hooked;
void (*stop)();
// The number of the file of --load whose kernels are being wrapped.
int loading = -1;
std::atomic<uint64_t> libraries_seen;

uint64_t libraries_loaded() {
  uint64_t count = 0;
  dl_iterate_phdr([](dl_phdr_info* info, size_t, void* to) { return *static_cast<uint64_t*>(to) = info->dlpi_adds, 1; },
                  &count);
  return count;
}

// The keys of a kind that say what oneDNN's context holds.
std::string told(const phi::DeviceContext& device) {
  Json json;
  if (told_by(device, "fuse_with_relu", false)) json.raw(",\"relu\":true");
  json.raw(",\"context\":{\"fuse_activation\":")(told_by(device, "fuse_activation", std::string()));
  json.raw(",\"fuse_alpha\":")(told_by(device, "fuse_alpha", 0.0f));
  json.raw(",\"fuse_beta\":")(told_by(device, "fuse_beta", 0.0f));
  json.raw(",\"scale\":")(told_by(device, "fused_output_scale", 1.0f) != 1);
  json.raw(",\"reshape\":")(!told_by(device, "fused_reshape2_shape", std::vector<int>()).empty());
  return json.raw("}").text;
}

template <typename Source, typename Run>
void launch(const Hook& hook, Source& source, Run run) {
  Tally& tally = *log_->tally;
  if (libraries_loaded() != libraries_seen) trace_hook();
  if (!tally.recording) return run();
  if (tally.stopped || tally.launches >= tally.most_launches || tally.kinds >= tally.most_kinds) return stop(), run();
  const auto arguments = hook.decoded ? std::optional(hook.decoder(source)) : std::nullopt;
  if (arguments && Log::size_of(arguments->outputs) > tally.largest) {
    PADDLE_THROW(common::errors::ResourceExhausted("the outputs are past --max-size"));
  }
  const std::string fused = arguments && hook.onednn ? told(*arguments->device) : "";
  const uint64_t number = ++tally.launches, kind = log_->count(hook.kernel + fused, arguments ? &*arguments : nullptr);
  auto snapshot = arguments ? log_->begin(number, kind, *arguments) : std::nullopt;
  struct Running {
    std::atomic<uint64_t>& kind;
    ~Running() { kind = 0; }
  } running{tally.running};
  running.kind = kind + 1;
  run();
  if (snapshot) log_->finish(*snapshot, *arguments);
}

void wrap(const std::string& name, const phi::KernelKey& key, phi::Kernel& kernel) {
  const bool function = kernel.GetKernelRegisteredType() == phi::KernelRegisteredType::FUNCTION;
  const Decoder decoder(kernel.args_def());
  if (decoder.words() > Frame::kSpilled || hooked == kEntries) return;
  Json json;
  json.raw("\"kernel\":")(name);
  json.raw(",\"dtype\":")(key.dtype());
  const bool onednn = key.backend() == phi::Backend::ONEDNN;
  if (onednn) json.raw(",\"onednn\":true");
  if (loading >= 0) json.raw(",\"library\":")(loading);
  const bool decoded = function && specified.count(name) && decoder.knows_all();
  auto hook = hooks[hooked] = new Hook{kernel, json.text, decoder, decoded, onednn};
  auto in_context = [hook](phi::KernelContext* context) { launch(*hook, *context, [&] { hook->original(context); }); };
  phi::Kernel wrapped(in_context, function ? entries + kEntryBytes * hooked : nullptr);
  *wrapped.mutable_args_def() = kernel.args_def();
  wrapped.get_kerneltype_forvar_fn_ = kernel.get_kerneltype_forvar_fn_;
  wrapped.check_if_onednn_kernel_support_ = kernel.check_if_onednn_kernel_support_;
  ++hooked;
  kernel = wrapped;
}

}  // namespace

extern "C" __attribute__((used)) void dispatch(uint32_t entry, const Frame* frame) {
  const Hook& hook = *hooks[entry];
  launch(hook, *frame, [&] { frame->pass_to(hook.original.GetVariadicKernelFn<void*>()); });
}

// Wraps what is not wrapped yet: a library that was loaded since may have registered kernels over Paddle's.
EXPORT void trace_hook() {
  std::lock_guard lock(log_->mutex);
  const bool first = libraries_seen.exchange(libraries_loaded()) == 0;
  for (auto& [name, kernels] : phi::KernelFactory::Instance().kernels()) {
    for (auto& [key, kernel] : kernels) {
      // An old operator has no function, and so no sign of having been wrapped.
      const auto function = kernel.GetVariadicKernelFn<char*>();
      if (function ? function < entries || function >= entries + kEntries * kEntryBytes : first)
        wrap(name, key, kernel);
    }
  }
}

// Called when a file of --load has been loaded, so that the launches of its kernels say whose they are.
EXPORT void trace_loaded(int library) {
  loading = library;
  trace_hook();
  loading = -1;
}

// `names` are the kernels whose arguments are wanted. `at_limit` is called in place of a launch that is one too many.
EXPORT void trace_open(const char* folder, const char* names, void (*at_limit)()) {
  log_ = new Log(folder);
  stop = at_limit;
  std::istringstream words(names);
  for (std::string name; words >> name;) specified.insert(name);
  auto unlock = [] { log_->mutex.unlock(); };
  pthread_atfork([] { log_->mutex.lock(); }, unlock, unlock);
  trace_hook();
}
