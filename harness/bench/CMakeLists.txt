enable_language(CXX)
find_package(benchmark REQUIRED)

# C++ is enabled in this folder alone, so the C linker of the program has to be told its library.
ropelab_room(ropelab_check ropelab_blas ropelab_io benchmark::benchmark stdc++)
target_sources(ropelab_bench PRIVATE stopwatch.cc)
set_target_properties(ropelab_bench PROPERTIES CXX_STANDARD 11)
