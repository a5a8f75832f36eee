#pragma once

#include <csignal>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace midge::host {

/// Some damaged files make a library crash. While this lives, a crash ends the program as any other bad input does:
/// with one line that names the file, and exit code 1.
class CrashGuard {
 public:
  CrashGuard(const std::filesystem::path& file, const char* library);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

 private:
  std::lock_guard<std::mutex> lock_;
  std::string message_;
  std::vector<char> stack_;  ///< For the handler, since the crash may be an overflow of the thread's own.
  stack_t oldStack_{};
  std::map<int, struct sigaction> oldActions_;
};

}  // namespace midge::host
