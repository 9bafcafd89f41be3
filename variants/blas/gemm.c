#include "gemm.h"

#include <cblas.h>
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <sys/mman.h>

static __typeof__(cblas_sgemm) *sgemm;
static __typeof__(cblas_dgemm) *dgemm;

/* OpenBLAS's serial build does not lock its buffers, so there products must take turns. */
static bool takes_turns;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* OpenBLAS maps up to 128 MiB for each of its own threads and for each caller. When a cap on the
 * address space refuses one, it retries for ever. */
static bool its_buffers_fit(void) {
    const size_t bytes = (size_t)(2 * omp_get_num_procs() + 1) << 27;
    void *trial = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

static ropelab_status open_library(void) {
    if (!its_buffers_fit())
        return status_of(ROPELAB_NO_MEMORY,
                         "OpenBLAS needs 256 MiB of address space per core (ulimit -v)");
    void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
    __typeof__(openblas_get_parallel) *threading = NULL;
    if (library) {
        *(void **)&threading = dlsym(library, "openblas_get_parallel");
        *(void **)&sgemm = dlsym(library, "cblas_sgemm");
        *(void **)&dgemm = dlsym(library, "cblas_dgemm");
    }
    if (!threading || !sgemm || !dgemm)
        return status_of(ROPELAB_UNSUPPORTED,
                         "cannot load libopenblas.so.0 (Debian: libopenblas0)");
    takes_turns = threading() == OPENBLAS_SEQUENTIAL;
    return status_ok();
}

ropelab_status ropelab_gemm_load(void) {
    static ropelab_status status = {ROPELAB_UNSUPPORTED, "not loaded"};
    pthread_mutex_lock(&lock);
    if (status.code != ROPELAB_OK)
        status = open_library();
    const ropelab_status result = status;
    pthread_mutex_unlock(&lock);
    return result;
}

void ropelab_gemm(const gemm_product *p) {
    const enum CBLAS_TRANSPOSE op = p->transpose_a ? CblasTrans : CblasNoTrans;
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
    const int lda = (int)p->a_stride, ldb = (int)p->b_stride, ldc = (int)p->c_stride;
    if (takes_turns)
        pthread_mutex_lock(&lock);
    if (p->dtype == ROPELAB_F64)
        dgemm(CblasRowMajor, op, CblasNoTrans, m, n, k, 1, p->a, lda, p->b, ldb, p->beta, p->c,
              ldc);
    else
        sgemm(CblasRowMajor, op, CblasNoTrans, m, n, k, 1, p->a, lda, p->b, ldb, (float)p->beta,
              p->c, ldc);
    if (takes_turns)
        pthread_mutex_unlock(&lock);
}

int ropelab_gemm_threads(int requested, int64_t tasks) {
    return requested > 1 && tasks > 1 ? (int)lesser(lesser(requested, omp_get_num_procs()), tasks)
                                      : 1;
}
