pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET GLOBAL mpfr)
ropelab_room(ropelab_io PkgConfig::MPFR)
