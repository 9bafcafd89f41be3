# ropelab_test(NAME [SOURCES ...] [LIBRARIES ...]) makes a cmocka program from test_NAME.c.
function(ropelab_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  find_library(CMOCKA_LIBRARY cmocka REQUIRED)
  get_filename_component(area ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target test_${area}_${name})
  add_executable(${target} test_${name}.c ${TEST_SOURCES})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE
                             TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ropelab ropelab_private ${TEST_LIBRARIES}
                        ${CMOCKA_LIBRARY})
  add_test(NAME ${area}/${name} COMMAND ${target})
endfunction()

if(ROPELAB_HARNESS)
  ropelab_add_folders(*)
else()
  ropelab_add_folders(cross trusted)
endif()
