pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# A room of the harness: the library ropelab_<folder>, made of the folder's C files. It can call
# only what it lists here, which keeps the dependencies running one way.
function(ropelab_room)
  get_filename_component(room ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_library(ropelab_${room} STATIC ${sources})
  target_compile_definitions(ropelab_${room} PUBLIC _GNU_SOURCE)
  target_include_directories(ropelab_${room} PUBLIC ${PROJECT_SOURCE_DIR}/harness)
  target_link_libraries(ropelab_${room} PUBLIC ropelab ropelab_private ${ARGN})
endfunction()

ropelab_add_folders(io oracle verify check report)
if(ROPELAB_BENCH)
  ropelab_add_folders(bench)
endif()
ropelab_add_folders(cli)
if(ROPELAB_PYTHON)
  ropelab_add_folders(python)
endif()
