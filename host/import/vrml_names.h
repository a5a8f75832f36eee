// VRML's own spelling of a name that may be in another letter case, for the nodes that are read and their fields.
#pragma once

#include <optional>
#include <string_view>

namespace midge::host::vrml {

std::optional<std::string_view> standardType(std::string_view name);
std::optional<std::string_view> standardField(std::string_view name);

}  // namespace midge::host::vrml
