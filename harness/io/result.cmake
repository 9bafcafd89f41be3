# Records the build in result files. Included, this adds a step that runs this same file as a script
# on every build. The script rewrites result_build.h only when its text changes.
if(CMAKE_SCRIPT_MODE_FILE)
  if(GIT AND EXISTS "${SOURCE}/.git")
    execute_process(COMMAND "${GIT}" describe --always --dirty --abbrev=12 --exclude=*
                    WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE commit
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" FLAGS "${FLAGS}")
  file(CONFIGURE OUTPUT "${HEADER}" @ONLY CONTENT [[
#define BUILD_COMMIT "@commit@"
#define BUILD_COMPILER "@COMPILER@"
#define BUILD_FLAGS "@FLAGS@"
]])
  return()
endif()

find_package(Git QUIET)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Warnings, conditional ones too, do not change the code, and paths are nobody else's business.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
get_directory_property(options COMPILE_OPTIONS)
list(APPEND flags ${options})
list(FILTER flags EXCLUDE REGEX "(^|:)-W|/")
list(JOIN flags " " flags)

set(header ${CMAKE_CURRENT_BINARY_DIR}/result_build.h)
add_custom_target(ropelab_result_build BYPRODUCTS ${header} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DHEADER=${header} -DSOURCE=${PROJECT_SOURCE_DIR} -DGIT=${GIT_EXECUTABLE}
          "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" "-DFLAGS=${flags}"
          -P ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Recording the commit")
add_dependencies(ropelab_io ropelab_result_build)
target_include_directories(ropelab_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(ropelab_io SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
