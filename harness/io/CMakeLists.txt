ropelab_room(PkgConfig::JANSSON)
