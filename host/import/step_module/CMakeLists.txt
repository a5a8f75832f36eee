include(GNUInstallDirs)

add_library(midge_step MODULE step_module.cpp)
set_target_properties(midge_step PROPERTIES PREFIX "")
target_include_directories(midge_step PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(midge_step PRIVATE midge_cad)
midge_link_opencascade(midge_step PRIVATE TKXDESTEP TKSTEP TKSTEPBase TKXSBase)
install(TARGETS midge_step LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/midge)

file(RELATIVE_PATH from_tool ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/midge)
add_dependencies(midge_import midge_step)
target_link_libraries(midge_import PRIVATE ${CMAKE_DL_LIBS})
set_property(SOURCE ../step.cpp TARGET_DIRECTORY midge_import PROPERTY COMPILE_DEFINITIONS
             MIDGE_STEP_BUILT="$<TARGET_FILE:midge_step>"
             MIDGE_STEP_INSTALLED="${from_tool}/$<TARGET_FILE_NAME:midge_step>")
