find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
Python_add_library(ropelab_python MODULE WITH_SOABI ${sources})
target_include_directories(ropelab_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(ropelab_python PRIVATE ropelab_check ropelab_verify ropelab_io ropelab_blas)
target_link_options(ropelab_python PRIVATE LINKER:--exclude-libs,ALL)

# With build/python on sys.path, the package imports without being installed.
set(package ${PROJECT_BINARY_DIR}/python/ropelab)
set_target_properties(ropelab_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ropelab/*.py ropelab/*.pyi ropelab/py.typed)
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  configure_file(${module} ${package}/${name} COPYONLY)
endforeach()

if(SKBUILD)
  install(FILES ${modules} DESTINATION ropelab COMPONENT python)
  install(TARGETS ropelab_python DESTINATION ropelab COMPONENT python)
  install(TARGETS ropelab_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()
