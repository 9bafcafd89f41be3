# The sources that are compiled once per ISA and dtype; see kernel/instance.h.
set(instance_sources
    angles/exact.c angles/fill.c
    fused/fused.c
    kernel/channels.c kernel/documents.c kernel/heads.c kernel/walk.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(isas scalar neon)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64")
  set(isas scalar avx2 avx512)
else()
  message(FATAL_ERROR "ropelab runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# The kernels are optimised in any build type, since an including project often sets none. gcc 12's
# SLP vectoriser fuses adjacent pairs into vfmaddsub despite -ffp-contract=off.
set(instance_flags -O3 -fno-tree-slp-vectorize -fno-trapping-math)
if(ROPELAB_SANITIZE)
  list(APPEND instance_flags -O1 -DROPELAB_SANITIZED)
endif()
# Without -fopenmp-simd, `omp simd` is ignored.
set(scalar_flags -fno-tree-vectorize -Wno-unknown-pragmas
                 $<$<C_COMPILER_ID:Clang>:-Wno-source-uses-openmp>)
set(neon_flags -fopenmp-simd)
set(avx2_flags -fopenmp-simd -mavx2 -mfma -mf16c)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)

add_library(ropelab_portable OBJECT
    names.c
    angles/f32_exp.c angles/f32_power.c angles/f64_power.c
    call/apply.c call/caches.c call/dispatch.c call/overlap.c call/prepare.c call/tensor.c
    call/validate.c call/validate_angles.c
    spec/double_double.c spec/plan.c spec/problems.c spec/schedules.c)
target_compile_definitions(ropelab_portable PRIVATE ROPELAB_VERSION="${PROJECT_VERSION}")
target_include_directories(ropelab_portable PRIVATE . include)
target_link_libraries(ropelab_portable PRIVATE OpenMP::OpenMP_C)
set(objects $<TARGET_OBJECTS:ropelab_portable>)

# ropelab_instance_<isa>_<dtype> holds the flags of one instance, for its sources and their tests.
foreach(isa ${isas})
  foreach(dtype f32 f64 f16 bf16)
    set(instance ropelab_instance_${isa}_${dtype})
    string(TOUPPER ${dtype} DTYPE)
    add_library(${instance} INTERFACE)
    target_include_directories(${instance} INTERFACE . include)
    target_compile_options(${instance} INTERFACE ${instance_flags} ${${isa}_flags})
    target_compile_definitions(${instance} INTERFACE INSTANCE_SUFFIX=${isa}_${dtype} DTYPE_${DTYPE}
                               ROPELAB_VEC_HEADER="fused/vec_${isa}.h")
    add_library(ropelab_${isa}_${dtype} OBJECT ${instance_sources})
    target_link_libraries(ropelab_${isa}_${dtype} PRIVATE ${instance})
    list(APPEND objects $<TARGET_OBJECTS:ropelab_${isa}_${dtype}>)
  endforeach()
endforeach()
set(ROPELAB_ISAS ${isas} PARENT_SCOPE)

add_library(ropelab STATIC ${objects})
add_library(ropelab_shared SHARED ${objects})
set_target_properties(ropelab_shared PROPERTIES OUTPUT_NAME ropelab VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library ropelab ropelab_shared)
  add_library(ropelab::${library} ALIAS ${library})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE m OpenMP::OpenMP_C)
endforeach()

# The headers and libraries that the rest of this project may use beside the public ones.
add_library(ropelab_private INTERFACE)
target_include_directories(ropelab_private INTERFACE .)
target_link_libraries(ropelab_private INTERFACE m OpenMP::OpenMP_C)
