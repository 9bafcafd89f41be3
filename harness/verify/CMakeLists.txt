ropelab_room(ropelab_oracle OpenMP::OpenMP_C)
# Nothing reads the floating-point flags, and with this the selects in the hot loops vectorise.
target_compile_options(ropelab_verify PRIVATE -fno-trapping-math)
