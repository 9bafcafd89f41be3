# Each commands/NAME.c defines NAME_command, and the table of commands is made from their names.
file(GLOB sources CONFIGURE_DEPENDS commands/*.c)
list(TRANSFORM sources REPLACE ".*/([a-z_]+)\\.c$" "COMMAND(\\1)" OUTPUT_VARIABLE command_list)
list(JOIN command_list " " command_list)
if(NOT ROPELAB_BENCH)
  list(TRANSFORM sources REPLACE "/commands/bench\\.c$" "/no_bench.c")
endif()

add_executable(ropelab_cli main.c arguments.c help.c signals.c ${sources})
set_source_files_properties(main.c PROPERTIES COMPILE_DEFINITIONS "COMMAND_LIST=${command_list}")
set_target_properties(ropelab_cli PROPERTIES OUTPUT_NAME ropelab
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
foreach(room check verify bench report blas io)
  if(TARGET ropelab_${room})
    target_link_libraries(ropelab_cli PRIVATE ropelab_${room})
  endif()
endforeach()
