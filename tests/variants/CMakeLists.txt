ropelab_test(refusals)
ropelab_test(walk)
