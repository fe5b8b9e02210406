// Prints the native frames of a crash, for backtrace.py to read, and then lets the earlier handler have it.
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <initializer_list>

namespace {

struct sigaction earlier[NSIG];

void print_frames(int number) {
  void* frames[64];
  const int count = backtrace(frames, 64);
  // The first two are this handler's. Each after the third is the address that a call returns to.
  for (int at = 2; at < count; ++at) {
    const char* address = static_cast<char*>(frames[at]) - (at > 2);
    Dl_info found;
    if (!dladdr(address, &found)) continue;
    char line[1024];
    const int size = std::snprintf(line, sizeof line, "\nnative frame\t%.400s\t%#tx\t%.500s\n", found.dli_fname,
                                   address - static_cast<char*>(found.dli_fbase), found.dli_sname ?: "");
    if (write(STDERR_FILENO, line, size) < 0) break;
  }
  sigaction(number, &earlier[number], nullptr);
  raise(number);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void install() {
  // The first call loads the unwinder, which a damaged heap would not allow.
  void* frame;
  backtrace(&frame, 1);
  struct sigaction handler = {};
  handler.sa_handler = print_frames, handler.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESETHAND;
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(number, &handler, &earlier[number]);
}
