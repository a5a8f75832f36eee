find_package(CLI11 REQUIRED)
find_package(GIF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(midge_tool ${sources})
add_executable(midge::tool ALIAS midge_tool)
set_target_properties(midge_tool PROPERTIES
  OUTPUT_NAME midge EXPORT_NAME tool RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(midge_tool PRIVATE MIDGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(midge_tool PRIVATE midge_bake midge_viewer midge_export
  CLI11::CLI11 GIF::GIF nlohmann_json::nlohmann_json Threads::Threads)
# Parsing the command line takes no time to run, but long to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(MIDGE_INSTALL)
  install(TARGETS midge_tool EXPORT midgeTargets)
endif()
