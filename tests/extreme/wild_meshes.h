// Every builder, with extreme arguments. A result may have no geometry, and then its status says why.
#pragma once

#include "extreme/dice.h"
#include "midge/mesh/mesh.h"

namespace midge::test {

MeshPtr wildPackedMesh(Dice& dice);
/// Its indices, ranges and updates may be out of bounds too.
MeshPtr wildStreamMesh(Dice& dice);

}  // namespace midge::test
