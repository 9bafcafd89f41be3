# ggml's CPU backend, compiled for this CPU, inside a ropelab plug-in. build.sh runs this project.
cmake_minimum_required(VERSION 3.21)
project(ggml_plugin C CXX)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(GGML_NATIVE ON CACHE BOOL "")
set(GIT_EXE OFF CACHE STRING "") # or it would take our commit for its own
add_subdirectory(${GGML_SOURCE} ggml EXCLUDE_FROM_ALL)

add_library(ggml_plugin MODULE plugin.c)
target_include_directories(ggml_plugin PRIVATE ${PROJECT_SOURCE_DIR}/../../../harness/check/include)
target_link_libraries(ggml_plugin PRIVATE ggml-cpu ggml-base)
