file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(midge_viewer STATIC ${sources})
target_link_libraries(midge_viewer PUBLIC midge_scene midge::threads midge::window)
