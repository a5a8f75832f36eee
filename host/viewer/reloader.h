#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene_player.h"

namespace midge::host {

/// What the viewer shows.
struct Exhibit {
  std::unique_ptr<ScenePlayer> player;  ///< Its file has no views if it is a lone model.
  Bounds bounds;
  std::vector<std::string> warnings;
};

/// Loads an exhibit on another thread, and again whenever a file that it was made from has changed.
class Reloader {
 public:
  struct Outcome {
    Exhibit exhibit;
    std::string problem;  ///< If not empty, there is no exhibit.
  };

  /// `load` throws FileError.
  Reloader(std::filesystem::path input, std::function<Exhibit()> load);

  /// Waits for the load that is under way. The first starts with the reloader.
  Outcome wait();
  /// Call it often. It never waits, and gives each outcome once.
  std::optional<Outcome> poll(float seconds);
  bool isLoading() const { return loading_.valid(); }

 private:
  using Stamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, uintmax_t>>;

  void start();

  std::filesystem::path input_;
  std::function<Exhibit()> load_;
  Stamps loaded_;  ///< As the last load found the files.
  Stamps seen_;    ///< As the last poll did.
  float polledAt_ = 0;
  std::future<std::pair<Outcome, Stamps>> loading_;
};

}  // namespace midge::host
