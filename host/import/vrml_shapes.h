// VRML's Shape nodes as surfaces with materials and textures.
#pragma once

#include <vector>

#include "import/model.h"
#include "import/vrml_files.h"

namespace midge::host::vrml {

struct ShapeSource {
  std::string_view name;
  const Node* geometry;    ///< One that has a triangle count.
  const Node* appearance;  ///< Or null.
};

/// Gives the model a shape for each, in order. Throws BadInput.
void buildShapes(const std::vector<ShapeSource>& sources, Files& files, Model& model);

}  // namespace midge::host::vrml
