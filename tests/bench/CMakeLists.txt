if(NOT ROPELAB_BENCH)
  return()
endif()

foreach(fault SOUND WRITES_NOTHING WRONG_WHEN_LARGE CRASHES CRASHES_ON_LOAD)
  string(TOLOWER bench_${fault} target)
  add_library(${target} MODULE faulty_plugin.c)
  target_compile_definitions(${target} PRIVATE FAULT=${fault})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/harness/check/include)
  target_link_libraries(${target} PRIVATE m)
endforeach()

ropelab_test(targets LIBRARIES ropelab_bench)
ropelab_test(timing LIBRARIES ropelab_bench)
