pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
ropelab_room(PkgConfig::JANSSON PkgConfig::LIBZIP)
include(result.cmake)
