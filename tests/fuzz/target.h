// A fuzz target feeds any bytes to one reader. It returns whether they were accepted, and must never crash or hang.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace midge::fuzz {

using Target = bool (*)(std::string_view bytes);

/// By name, which is also that of its folder in cases/.
inline std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

/// A file in targets/ defines one of these for each of its targets.
struct Registration {
  Registration(const char* name, Target target) noexcept { targets()[name] = target; }
};

}  // namespace midge::fuzz
