// Files that are written but not yet in place.
#pragma once

#include <csignal>
#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

namespace midge::host {

/// What has not been put in place goes when this does, with the folders made for it. Meanwhile an interrupt waits for
/// the next piece to be written, and then ends the program after that cleaning. Failures throw FileError.
class Drafts {
 public:
  Drafts();
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts();

  void write(const std::filesystem::path& file, std::string_view bytes);
  void putInPlace();

 private:
  struct Draft {
    std::filesystem::path shownAs;
    std::filesystem::path name;
    std::filesystem::path target;
    int descriptor = -1;
    bool isNamed = false;
  };

  void makeFolder(const std::filesystem::path& folder);
  static void finish(Draft& draft);

  std::vector<Draft> drafts_;
  std::vector<std::filesystem::path> folders_;
  std::map<int, struct sigaction> oldActions_;
};

}  // namespace midge::host
