ropelab_test(result LIBRARIES ropelab_io)

# For trying the speed gate by hand; no test depends on a timing.
add_library(slowed_plugin MODULE slowed_plugin.c)
target_link_libraries(slowed_plugin PRIVATE m)
target_include_directories(slowed_plugin PRIVATE ${PROJECT_SOURCE_DIR}/harness/check/include)
