add_library(stand_ins STATIC stand_ins/board.cpp stand_ins/esp_idf.cpp stand_ins/libraries.cpp)
target_include_directories(stand_ins PUBLIC stand_ins)
target_link_libraries(stand_ins PUBLIC midge::threads)

foreach(kind sketch idf)
  add_library(run_${kind} OBJECT stand_ins/run_firmware.cpp)
  target_link_libraries(run_${kind} PUBLIC stand_ins)
endforeach()
target_compile_definitions(run_idf PRIVATE ESP_IDF_MAIN)

# midge_firmware(<name> sketch|idf <source>...): builds it against the stand-ins, and runs it as a test.
function(midge_firmware name kind)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE run_${kind})
  target_compile_options(${name} PRIVATE -Wno-shadow)  # Of a sketch's globals, by the parameters of templates.
  add_test(NAME Firmware.${name} COMMAND ${name})
  set_tests_properties(Firmware.${name} PROPERTIES LABELS display)
endfunction()

file(GLOB sketches CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/arduino/*/*.ino)
foreach(sketch IN LISTS sketches)
  cmake_path(GET sketch STEM name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <Arduino.h>\n#include \"${sketch}\"\n")
  midge_firmware(sketch_${name} sketch ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()
midge_firmware(idf_teapot idf ${PROJECT_SOURCE_DIR}/examples/esp-idf/main/main.cpp)
