ropelab_test(wrong_kernels LIBRARIES ropelab_check)
ropelab_test(callable LIBRARIES ropelab_check)
ropelab_test(call LIBRARIES ropelab_check)

# test_plugins.py loads these from the build folder.
function(test_plugin name source)
  add_library(plugin_${name} MODULE ${source})
  set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
  target_include_directories(plugin_${name} PRIVATE ${PROJECT_SOURCE_DIR}/harness/check/include
                             ${PROJECT_SOURCE_DIR}/variants/include)
  target_compile_definitions(plugin_${name} PRIVATE ${ARGN})
  target_link_libraries(plugin_${name} PRIVATE ropelab_private m OpenMP::OpenMP_C)
endfunction()

test_plugin(example ${PROJECT_SOURCE_DIR}/docs/examples/plugin.c)
test_plugin(faulty faulty_plugin.c)
test_plugin(later_version faulty_plugin.c VERSION=2)
test_plugin(no_dtypes faulty_plugin.c DTYPES=0)
test_plugin(other_symbol faulty_plugin.c ropelab_plugin=something_else)

add_dependencies(test_check_call plugin_faulty)
target_compile_definitions(test_check_call PRIVATE SOUND_PLUGIN="$<TARGET_FILE:plugin_faulty>")
