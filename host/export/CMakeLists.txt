find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(midge_export STATIC ${sources})
target_link_libraries(midge_export PUBLIC midge_import PRIVATE nlohmann_json::nlohmann_json)
