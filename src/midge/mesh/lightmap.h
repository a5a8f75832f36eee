#pragma once

namespace midge {

namespace detail {
struct Dresser;
}

/// Baked light for one object.
struct Lightmap {
  const detail::Dresser* dresser = nullptr;
};

}  // namespace midge
