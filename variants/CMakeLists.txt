add_library(ropelab STATIC names.c)
target_compile_definitions(ropelab PRIVATE ROPELAB_VERSION="${PROJECT_VERSION}")
target_include_directories(ropelab PUBLIC include)
target_link_libraries(ropelab PUBLIC m OpenMP::OpenMP_C)

# The headers that the rest of this project may use beside the public one.
add_library(ropelab_private INTERFACE)
target_include_directories(ropelab_private INTERFACE .)
