#include "viewer/reloader.h"

#include "import/file_error.h"
#include "import/files.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

constexpr float kPollSeconds = 0.2F;

/// A file that is missing has a stamp too.
auto stampOf(const fs::path& file) {
  std::error_code ignored;
  return std::pair(fs::last_write_time(file, ignored), fs::file_size(file, ignored));
}

}  // namespace

Reloader::Reloader(fs::path input, std::function<Exhibit()> load) : input_(std::move(input)), load_(std::move(load)) {
  seen_[input_] = stampOf(input_);
  start();
}

void Reloader::start() {
  // Stamps from before the load are kept, so that a save during it is not missed.
  loading_ = std::async(std::launch::async, [this, before = seen_] {
    Outcome outcome;
    try {
      outcome.exhibit = blamingFile(input_, load_);
    } catch (const FileError& error) {
      outcome.problem = error.what();
    }
    std::set<fs::path> files = filesRead();
    files.insert(input_);
    // A side file that was missing may be about to arrive.
    if (!outcome.problem.empty() || !outcome.exhibit.warnings.empty()) files.insert(input_.parent_path() / ".");
    Stamps stamps;
    for (const fs::path& file : files) stamps[file] = before.count(file) != 0 ? before.at(file) : stampOf(file);
    return std::pair(std::move(outcome), std::move(stamps));
  });
}

Reloader::Outcome Reloader::wait() {
  auto [outcome, stamps] = loading_.get();
  seen_ = loaded_ = stamps;
  return std::move(outcome);
}

std::optional<Reloader::Outcome> Reloader::poll(float seconds) {
  if (isLoading()) {
    if (loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return wait();
  } else if (seconds >= polledAt_ + kPollSeconds) {
    polledAt_ = seconds;
    const Stamps before = seen_;
    for (auto& [file, stamp] : seen_) stamp = stampOf(file);
    if (seen_ != loaded_ && seen_ == before) start();  // Only once the save has settled.
  }
  return std::nullopt;
}

}  // namespace midge::host
