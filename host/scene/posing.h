// An asset at one moment of a clip.
#pragma once

#include <optional>
#include <string>

#include "import/model.h"
#include "midge/animation/animator.h"

namespace midge::host {

/// Either may be left out: the default clip is the first, and the default time is its start.
struct Moment {
  std::optional<std::string> clip;
  std::optional<float> seconds;  ///< The clip loops.

  explicit operator bool() const { return clip || seconds; }
};

/// Throws BadInput for an unknown clip, listing those that there are.
void goTo(Animator& animator, const Moment& moment);

/// The exact box around what the animator shows.
Bounds posedBounds(Animator& animator);

/// What the player shows of a sound asset at that moment, as a still model. Throws BadInput.
Model posedModel(const std::vector<uint32_t>& words, const Moment& moment);

}  // namespace midge::host
