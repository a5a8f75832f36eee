#include "cli/drafts.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <random>
#include <utility>

#include "import/file_error.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

/// A draft with no name leaves nothing behind even when the program is killed, but it has to stay open.
constexpr size_t kMostOpen = 512;
constexpr size_t kPieceBytes = 1 << 20;

std::atomic<int> pendingSignal = 0;

[[noreturn]] void fail(const fs::path& file, const std::string& cause) {
  throw FileError(file, "cannot be written: " + cause);
}

void stopIfInterrupted(const fs::path& file) {
  if (pendingSignal != 0) fail(file, "interrupted");
}

void require(bool succeeded, const fs::path& file) {
  if (!succeeded) fail(file, std::generic_category().message(errno));
}

}  // namespace

Drafts::Drafts() {
  struct sigaction postpone {};
  postpone.sa_handler = [](int signal) { pendingSignal = signal; };
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    sigaction(signal, nullptr, &oldActions_[signal]);
    if (oldActions_[signal].sa_handler != SIG_IGN) sigaction(signal, &postpone, nullptr);
  }
}

Drafts::~Drafts() {
  for (const Draft& draft : drafts_) {
    if (draft.descriptor >= 0) close(draft.descriptor);
    if (draft.isNamed) unlink(draft.name.c_str());
  }
  std::for_each(folders_.rbegin(), folders_.rend(), [](const fs::path& folder) { rmdir(folder.c_str()); });
  for (const auto& [signal, action] : oldActions_) sigaction(signal, &action, nullptr);
  if (pendingSignal != 0) std::raise(pendingSignal.exchange(0));
}

void Drafts::makeFolder(const fs::path& folder) {
  if (fs::exists(folder)) return;
  makeFolder(folder.parent_path());
  require(mkdir(folder.c_str(), 0777) == 0 || errno == EEXIST, folder);  // A parallel build may have just made it.
  folders_.push_back(folder);
}

void Drafts::write(const fs::path& file, std::string_view bytes) {
  std::error_code error;
  // Resolving links makes the output go through one instead of replacing it.
  const fs::path target = fs::weakly_canonical(fs::absolute(file), error);
  fs::path folder = target.parent_path();
  while (!error && !fs::exists(folder, error)) folder = folder.parent_path();
  if (error) fail(file, error.message());
  struct stat old {};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) fail(file, "it is not a regular file");
  if (std::any_of(drafts_.begin(), drafts_.end(), [&](const Draft& d) { return d.target.native() == target.native(); }))
    fail(file, "two of the outputs have this name");

  static const std::string kPrefix = ".midge-" + std::to_string(std::random_device()()) + "-";
  Draft& draft = drafts_.emplace_back(Draft{file, folder / (kPrefix + std::to_string(drafts_.size())), target});
  draft.descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY, 0666);
  if (draft.descriptor < 0) {  // FAT, as on an SD card, has no files without names.
    draft.descriptor = open(draft.name.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0666);
    draft.isNamed = draft.descriptor >= 0;
  }
  require(draft.descriptor >= 0, file);
  if (replaces) fchmod(draft.descriptor, old.st_mode & 0777);  // Nor has it permissions, so this may fail.
  while (!bytes.empty()) {
    const ssize_t written = ::write(draft.descriptor, bytes.data(), std::min(bytes.size(), kPieceBytes));
    require(written > 0, file);
    stopIfInterrupted(file);
    bytes.remove_prefix(written);
  }
  if (draft.isNamed || drafts_.size() > kMostOpen) finish(draft);
}

/// Names and closes it, which are the last steps that can run out of room.
void Drafts::finish(Draft& draft) {
  if (draft.descriptor < 0) return;
  const std::string opened = "/proc/self/fd/" + std::to_string(draft.descriptor);
  draft.isNamed =
      draft.isNamed || linkat(AT_FDCWD, opened.c_str(), AT_FDCWD, draft.name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  require(draft.isNamed && close(std::exchange(draft.descriptor, -1)) == 0, draft.shownAs);
}

void Drafts::putInPlace() {
  for (Draft& draft : drafts_) {
    finish(draft);
    makeFolder(draft.target.parent_path());
    stopIfInterrupted(draft.shownAs);
  }
  // From here an interrupt waits for the end, so that the files are all old or all new.
  for (Draft& draft : drafts_) {
    std::error_code error;
    fs::rename(draft.name, draft.target, error);
    if (error) fail(draft.shownAs, error.message());
    draft.isNamed = false;
  }
  folders_.clear();
}

}  // namespace midge::host
