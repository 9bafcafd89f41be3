ropelab_test(result LIBRARIES ropelab_io)
