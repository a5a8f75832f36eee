#pragma once

#include <map>
#include <string>
#include <string_view>

#include "import/text.h"

namespace midge::host {

/// Things that a file refers to by name.
template <class Thing>
class Named {
 public:
  /// False, and nothing changes, if one has this very name already.
  bool add(const std::string& name, const Thing& thing) {
    return groups_[folded(name)].try_emplace(name, thing).second;
  }

  /// The one with this very name, or else the only one whose name differs as folded() allows, or else null.
  const Thing* find(const std::string& name) const {
    const auto group = groups_.find(folded(name));
    if (group == groups_.end()) return nullptr;
    const auto& alike = group->second;
    const auto found = alike.size() == 1 ? alike.begin() : alike.find(name);
    return found != alike.end() ? &found->second : nullptr;
  }

 private:
  std::map<std::string, std::map<std::string, Thing>> groups_;
};

}  // namespace midge::host
