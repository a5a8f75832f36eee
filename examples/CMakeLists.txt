add_executable(minimal minimal.cpp)
target_link_libraries(minimal PRIVATE midge::midge)

add_library(island_scene STATIC island/island.cpp island/kit.cpp island/landscape.cpp)
target_include_directories(island_scene INTERFACE .)
target_link_libraries(island_scene PUBLIC midge::midge)

if(TARGET midge::gl)
  add_executable(opengl gl/opengl.cpp)
  target_link_libraries(opengl PRIVATE midge::gl)
  add_test(NAME Examples.opengl COMMAND opengl)
  set_tests_properties(Examples.opengl PROPERTIES LABELS streams)
endif()

if(NOT TARGET midge::window)
  return()
endif()

# Each is also a test: it must play for a moment without an error. Its picture is left as NAME.png.
function(midge_example name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE midge::window)
  add_test(NAME Examples.${name} COMMAND ${name})
  set_tests_properties(Examples.${name} PROPERTIES LABELS display ENVIRONMENT "MIDGE_PICTURE=${name}.png;MIDGE_SECONDS=0.2")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/minimal\\.cpp$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  midge_example(${name} ${source})
endforeach()

if(TARGET midge::cad)
  midge_example(drilled_block cad/drilled_block.cpp)
  target_link_libraries(drilled_block PRIVATE midge::cad)
  midge_link_opencascade(drilled_block PRIVATE TKBO TKFillet TKPrim)
endif()

midge_example(island island/main.cpp)
target_link_libraries(island PRIVATE island_scene)
