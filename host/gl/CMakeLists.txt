add_library(midge_gl STATIC context.cpp image.cpp material_shader.cpp mesh_buffers.cpp program.cpp renderer.cpp)
add_library(midge::gl ALIAS midge_gl)
set_target_properties(midge_gl PROPERTIES EXPORT_NAME gl)
target_include_directories(midge_gl PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(midge_gl_libraries REQUIRED IMPORTED_TARGET egl glesv2)
target_link_libraries(midge_gl PUBLIC midge PkgConfig::midge_gl_libraries)

# An export of its own, so that only projects that ask for the component need OpenGL.
if(MIDGE_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS midge_gl EXPORT midgeGlTargets)
  install(EXPORT midgeGlTargets NAMESPACE midge:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/midge)
  install(DIRECTORY midge TYPE INCLUDE)
endif()
