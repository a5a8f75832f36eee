#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace midge::host {

/// A scene file's JSON, which may have comments. Throws BadInput, before it has built anything, if that is malformed,
/// has a key twice or is over the limits.
nlohmann::json readSceneJson(const std::filesystem::path& path);

}  // namespace midge::host
