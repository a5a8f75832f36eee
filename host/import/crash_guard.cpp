#include "import/crash_guard.h"

#include <unistd.h>

#include <atomic>

namespace midge::host {
namespace {

constexpr size_t kStackBytes = 64 << 10;

std::mutex onlyGuard;
std::atomic<const std::string*> lastWords = nullptr;

void onCrash(int /*signal*/) {
  const std::string& message = *lastWords;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

}  // namespace

CrashGuard::CrashGuard(const std::filesystem::path& file, const char* library)
    : lock_(onlyGuard),
      message_("midge: " + file.string() + ": " + library + " crashed while reading it, so it is probably damaged\n"),
      stack_(kStackBytes) {
  lastWords = &message_;
  const stack_t stack{stack_.data(), 0, stack_.size()};
  sigaltstack(&stack, &oldStack_);
  struct sigaction action {};
  action.sa_handler = onCrash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigaction(signal, &action, &oldActions_[signal]);
}

CrashGuard::~CrashGuard() {
  for (const auto& [signal, action] : oldActions_) sigaction(signal, &action, nullptr);
  sigaltstack(&oldStack_, nullptr);
}

}  // namespace midge::host
