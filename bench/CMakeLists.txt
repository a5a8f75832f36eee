add_executable(emit_scene emit_scene.cpp)
target_link_libraries(emit_scene PRIVATE midge_scene)

if(MIDGE_LLVMPIPE)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(llvmpipe_libraries REQUIRED IMPORTED_TARGET stb)
  find_package(meshoptimizer REQUIRED)
  add_executable(beside_llvmpipe llvmpipe/geometry.cpp llvmpipe/gl_scene.cpp llvmpipe/main.cpp)
  target_link_libraries(beside_llvmpipe PRIVATE
    midge_scene midge::gl midge::threads meshoptimizer::meshoptimizer PkgConfig::llvmpipe_libraries)
endif()

add_executable(animation_on_desktop EXCLUDE_FROM_ALL animation/desktop.cpp)
target_link_libraries(animation_on_desktop PRIVATE midge::midge)

file(GLOB survey_cases CONFIGURE_DEPENDS cases/*.cpp)
add_executable(survey_on_desktop EXCLUDE_FROM_ALL ${survey_cases} firmware/desktop.cpp)
target_include_directories(survey_on_desktop PRIVATE firmware)
target_link_libraries(survey_on_desktop PRIVATE midge::midge)

add_executable(terrain_scaling terrain_scaling.cpp)
target_link_libraries(terrain_scaling PRIVATE midge::midge)

find_package(meshoptimizer REQUIRED)
add_executable(polygon_models_speed EXCLUDE_FROM_ALL polygon_models.cpp)
target_compile_options(polygon_models_speed PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
target_link_libraries(polygon_models_speed PRIVATE midge::midge meshoptimizer::meshoptimizer)
