# Installs the package `midge`. The tool, if it is built, adds itself to the export set midgeTargets.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/midge)

install(TARGETS midge EXPORT midgeTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/ TYPE INCLUDE FILES_MATCHING PATTERN *.h)
if(TARGET midge_threads)
  install(TARGETS midge_threads EXPORT midgeTargets)
  install(DIRECTORY host/jobs/midge TYPE INCLUDE)
endif()

install(EXPORT midgeTargets NAMESPACE midge:: DESTINATION ${package_dir})
write_basic_package_version_file(midgeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/midgeConfig.cmake cmake/midge_convert.cmake ${PROJECT_BINARY_DIR}/midgeConfigVersion.cmake
  DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

file(RELATIVE_PATH prefix_from_pc_file ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/midge.pc.in midge.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/midge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# `cpack` in the build folder makes a .deb of all that is installed.
if(PROJECT_IS_TOP_LEVEL AND MIDGE_HOST)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Midge authors")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The midge tool converts, renders and views models. The library and its headers are included.")
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
