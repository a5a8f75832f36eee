add_library(midge_window STATIC window.cpp sdl_screen.cpp)
add_library(midge::window ALIAS midge_window)
set_target_properties(midge_window PROPERTIES EXPORT_NAME window)
target_include_directories(midge_window PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(midge_window PUBLIC midge)

find_package(SDL2 REQUIRED)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(midge_window SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(midge_window PRIVATE SDL2::SDL2)

# An export of its own, so that only projects that ask for the component need SDL2.
if(MIDGE_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS midge_window EXPORT midgeWindowTargets)
  install(EXPORT midgeWindowTargets NAMESPACE midge:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/midge)
  install(DIRECTORY midge TYPE INCLUDE)
endif()
