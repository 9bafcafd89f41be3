ropelab_test(angles LIBRARIES ropelab_oracle)
ropelab_test(ladder LIBRARIES ropelab_oracle)
