# The page: static files, and one script for each program, with its WebAssembly inside so that no server is needed.
set(site ${PROJECT_BINARY_DIR}/site)

# Most of the compiler's time would go on parsing the same headers.
target_precompile_headers(midge PRIVATE <algorithm> <memory> <string_view>)
target_precompile_headers(game_core PRIVATE <midge.h> <algorithm> <vector>)

function(add_to_site program)
  target_precompile_headers(${program} REUSE_FROM game_core)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site})
  # Above -O1 the link runs an optimiser that takes longer than all the compiling.
  target_link_options(${program} PRIVATE -O1 -sASSERTIONS=0 -sENVIRONMENT=web -sFILESYSTEM=0 -sSINGLE_FILE -sMODULARIZE
    -sEXPORT_NAME=midge_${program} -sALLOW_MEMORY_GROWTH -sEXPORTED_RUNTIME_METHODS=callMain,UTF8ToString)
endfunction()

add_executable(viewer file_viewer.cpp ../viewer/orbit.cpp ../scene/framing.cpp)
target_include_directories(viewer PRIVATE ..)
target_link_libraries(viewer PRIVATE midge::window)
add_to_site(viewer)

# An example is described by the comment that its first source opens with.
get_property(examples GLOBAL PROPERTY midge_examples)
set(entries "")
foreach(example IN LISTS examples)
  add_to_site(${example})
  get_target_property(sources ${example} SOURCES)
  list(GET sources 0 source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${source})
  file(READ ${PROJECT_SOURCE_DIR}/examples/${source} text)
  string(REGEX MATCH "^(//[^\n]*\n)+" about "${text}")
  string(REGEX REPLACE "(^// |\r?\n(//)?)" "" about "${about}")
  string(REGEX REPLACE "([\"\\])" "\\\\\\1" about "${about}")
  string(APPEND entries "  \"${example}\": \"${about}\",\n")
endforeach()
file(WRITE ${site}/examples.js "const EXAMPLES = {\n${entries}};\n")
foreach(file index.html page.js)
  configure_file(${file} ${site}/${file} COPYONLY)
endforeach()
