# OpenCASCADE's own CMake package demands every one of its toolkits, so only those in use are looked up.
find_path(OCCT_INCLUDE_DIR STEPCAFControl_Reader.hxx PATH_SUFFIXES opencascade REQUIRED)
function(midge_link_opencascade target scope)
  foreach(toolkit IN LISTS ARGN)
    find_library(OCCT_${toolkit} ${toolkit} REQUIRED)
    target_link_libraries(${target} ${scope} ${OCCT_${toolkit}})
  endforeach()
endfunction()

# The STEP module links it too, for tessellation.cpp.
add_library(midge_cad STATIC cad.cpp tessellation.cpp)
add_library(midge::cad ALIAS midge_cad)
set_target_properties(midge_cad PROPERTIES EXPORT_NAME cad POSITION_INDEPENDENT_CODE ON)
target_include_directories(midge_cad PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(midge_cad SYSTEM PUBLIC ${OCCT_INCLUDE_DIR})
target_link_libraries(midge_cad PUBLIC midge)
midge_link_opencascade(midge_cad PUBLIC TKRWMesh TKXCAF TKLCAF TKMesh TKTopAlgo TKBRep TKG3d TKMath TKernel)

if(MIDGE_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS midge_cad EXPORT midgeCadTargets)
  install(EXPORT midgeCadTargets NAMESPACE midge:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/midge)
  install(DIRECTORY midge TYPE INCLUDE)
endif()
