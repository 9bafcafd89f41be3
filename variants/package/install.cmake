# What `cmake --install` and CPack deliver.
set(libraries ropelab ropelab_shared)
install(FILES variants/include/ropelab.h TYPE INCLUDE)
if(ROPELAB_HARNESS)
  list(APPEND libraries ropelab_blas ropelab_blas_shared)
  install(TARGETS ropelab_cli)
  install(FILES harness/check/include/ropelab_plugin.h TYPE INCLUDE)
endif()
install(TARGETS ${libraries} EXPORT ropelab-targets)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ropelab)
write_basic_package_version_file(ropelab-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ropelab-targets NAMESPACE ropelab:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/ropelab-config.cmake
              ${PROJECT_BINARY_DIR}/ropelab-config-version.cmake DESTINATION ${package_folder})

# The prefix is relative to the file, so that an installed tree can be moved.
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(${CMAKE_CURRENT_LIST_DIR}/ropelab.pc.in ropelab.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ropelab.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "ropelab maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0) # loaded on first use, so shlibdeps cannot see it
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gnuplot-nox)
include(CPack)
