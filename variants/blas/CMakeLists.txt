# Only OpenBLAS's header is needed to build: gemm.c loads the library on first use.
pkg_check_modules(OPENBLAS REQUIRED openblas)
find_package(Threads REQUIRED)

add_library(ropelab_blas_portable OBJECT attention.c form.c gemm.c)
target_compile_definitions(ropelab_blas_portable PRIVATE _GNU_SOURCE)
target_include_directories(ropelab_blas_portable SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIRS})
target_link_libraries(ropelab_blas_portable PRIVATE ropelab ropelab_private)
set(objects $<TARGET_OBJECTS:ropelab_blas_portable>)

set(isas baseline)
if(avx2 IN_LIST ROPELAB_ISAS)
  list(APPEND isas avx2 avx512)
endif()
set(avx2_flags -mavx2 -mfma)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)

# Attention's bits depend on OpenBLAS's kernels anyway, so its softmax may contract.
foreach(isa ${isas})
  foreach(bits 32 64)
    set(name attend_${bits}_${isa})
    add_library(ropelab_${name} OBJECT attend.c)
    target_compile_definitions(ropelab_${name} PRIVATE _GNU_SOURCE ATTEND=ropelab_${name}
                               REAL_BITS=${bits})
    target_compile_options(ropelab_${name} PRIVATE ${${isa}_flags} -ffp-contract=fast
                           -fno-trapping-math)
    target_link_libraries(ropelab_${name} PRIVATE ropelab ropelab_private)
    list(APPEND objects $<TARGET_OBJECTS:ropelab_${name}>)
  endforeach()
endforeach()

set(system_libraries m OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})
add_library(ropelab_blas STATIC ${objects})
target_link_libraries(ropelab_blas PUBLIC ropelab PRIVATE ${system_libraries})

# libropelab.so hides its validation and angles, so this library holds an unexported copy.
add_library(ropelab_blas_shared SHARED ${objects})
target_link_libraries(ropelab_blas_shared PRIVATE $<BUILD_INTERFACE:ropelab> ${system_libraries}
                      INTERFACE ropelab_shared)
target_link_options(ropelab_blas_shared PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(ropelab_blas_shared PROPERTIES OUTPUT_NAME ropelab_blas
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_library(ropelab::ropelab_blas ALIAS ropelab_blas)
add_library(ropelab::ropelab_blas_shared ALIAS ropelab_blas_shared)
