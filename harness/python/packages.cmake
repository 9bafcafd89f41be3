# Run by `pip install` before anything is looked for, to name every missing package at once.
set(missing)
find_package(PkgConfig QUIET)
if(NOT PkgConfig_FOUND)
  list(APPEND missing pkg-config)
endif()

function(need_header header package)
  find_path(ROPELAB_HAS_${package} ${header} PATH_SUFFIXES openblas)
  if(NOT ROPELAB_HAS_${package})
    set(missing ${missing} ${package} PARENT_SCOPE)
  endif()
endfunction()

need_header(jansson.h libjansson-dev)
need_header(zip.h libzip-dev)
need_header(mpfr.h libmpfr-dev)
need_header(openblas_config.h libopenblas-dev)
need_header(csv.h libcsv-dev)
need_header(xxhash.h libxxhash-dev)
need_header(dlpack/dlpack.h libdlpack-dev)

find_package(Python QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  list(APPEND missing python3-dev)
endif()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "ropelab needs libraries that are not installed. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${missing}\n")
endif()
