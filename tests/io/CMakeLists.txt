ropelab_test(description LIBRARIES ropelab_io)
