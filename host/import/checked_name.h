#pragma once

#include <string>
#include <string_view>

#include "import/limits.h"

namespace midge::host {

/// For a name that every copy of a part repeats. Throws BadInput.
inline std::string checkedName(std::string_view name) {
  limits::check(name.size(), 1024, "bytes in a name");
  return std::string(name);
}

}  // namespace midge::host
