#include "fuzz/scratch_file.h"
#include "fuzz/target.h"

namespace midge::fuzz {
namespace {

const Registration kStl("stl", [](std::string_view bytes) { return imports("model.stl", bytes); });

}  // namespace
}  // namespace midge::fuzz
