ropelab_test(form LIBRARIES ropelab_blas)
ropelab_test(attention LIBRARIES ropelab_blas)
