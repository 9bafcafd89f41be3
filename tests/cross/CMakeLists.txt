add_executable(digest digest.c)
target_include_directories(digest PRIVATE ..)
target_link_libraries(digest PRIVATE ropelab ropelab_private)
set_target_properties(digest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
