ropelab_room(ropelab_verify ropelab_io ropelab_oracle ropelab_blas ${CMAKE_DL_LIBS})
target_include_directories(ropelab_check PUBLIC include)
