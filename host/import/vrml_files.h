// A VRML file and those that it refers to, each read and parsed once.
#pragma once

#include <optional>

#include "import/vrml_syntax.h"

namespace midge::host::vrml {

class Files {
 public:
  struct Place {
    std::filesystem::path file;
    std::string fragment;  ///< What follows the URL's #.
  };

  explicit Files(std::vector<std::string>& warnings) : warnings_(warnings) {}

  /// Plain or gzipped. Throws FileError.
  const File& load(const std::filesystem::path& path);

  /// A list of URLs names one thing in several places. Gives the first that is a local file, or warns of a missing
  /// `kind`.
  std::optional<Place> locate(const Value& urls, const std::filesystem::path& from, std::string_view kind);

  LeftOut& leftOut() { return store_.leftOut; }

 private:
  const Prototype* external(const Value& urls, const std::filesystem::path& from);

  std::vector<std::string>& warnings_;
  Store store_;
  std::map<std::filesystem::path, File> files_;
  std::map<std::pair<const Value*, const std::filesystem::path*>, std::optional<Place>> places_;
};

}  // namespace midge::host::vrml
