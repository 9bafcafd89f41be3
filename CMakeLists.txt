cmake_minimum_required(VERSION 3.21)
project(ropelab VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Verification and benchmarking of rotary position embeddings")

option(ROPELAB_HARNESS "Build the program and the OpenBLAS library" ${PROJECT_IS_TOP_LEVEL})
option(ROPELAB_BENCH "Build `ropelab bench`, which needs Google Benchmark" ${ROPELAB_HARNESS})
option(ROPELAB_PYTHON "Build the Python binding" OFF)
option(ROPELAB_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(ROPELAB_SANITIZE "" CACHE STRING "A value for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction would change bits between ISAs, so every FMA is written out. An including project's
# -ffast-math would undo the exact reduction.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wconversion -Wno-sign-conversion
                    -fno-fast-math -ffp-contract=off -fno-math-errno)
if(ROPELAB_SANITIZE)
  add_compile_options(-fsanitize=${ROPELAB_SANITIZE} -fno-sanitize-recover=all -g1)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    add_compile_options(-Wno-pass-failed) # the checks keep `omp simd` loops scalar
    add_link_options(-fsanitize-link-c++-runtime -lstdc++) # for the benchmark shim
  endif()
  add_link_options(-fsanitize=${ROPELAB_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(OpenMP REQUIRED COMPONENTS C)

# Adds each of the named folders that has a CMakeLists.txt.
function(ropelab_add_folders)
  foreach(folder ${ARGN})
    file(GLOB lists CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
    foreach(list ${lists})
      get_filename_component(directory ${list} DIRECTORY)
      add_subdirectory(${directory})
    endforeach()
  endforeach()
endfunction()

add_subdirectory(variants)
if(ROPELAB_HARNESS)
  find_package(PkgConfig REQUIRED)
  ropelab_add_folders(variants/blas)
  add_subdirectory(harness)
endif()
if(ROPELAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(variants/package/install.cmake)
endif()
