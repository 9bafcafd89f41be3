# Targets: ropelab::ropelab, ropelab::ropelab_shared, and the same for ropelab_blas if it was built.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/ropelab-targets.cmake")
