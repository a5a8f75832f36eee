find_package(embree 3 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(midge_bake STATIC ${sources})
target_link_libraries(midge_bake PUBLIC midge_scene PRIVATE embree Threads::Threads)
