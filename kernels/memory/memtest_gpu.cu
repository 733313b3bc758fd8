#include "kernels/cuda/bulk_copy.cuh"
#include "kernels/cuda/support.cuh"

extern "C" {
#include "kernels/memory/memtest_kernels.h"
}

#define THREADS 256
/* Hopper's memory does more in a sweep that reads and writes if the reads come in long runs. So
 * there a block is large, and asks the L2 in one piece for the pairs of a later one. */
#define FETCHING_THREADS 1024
#define BLOCKS_AHEAD 128

static __device__ void fetch_ahead([[maybe_unused]] const memtest_sweep &sweep)
{
#if __CUDA_ARCH__ >= 900
    int64_t first = (int64_t)(blockIdx.x + BLOCKS_AHEAD) * FETCHING_THREADS;
    int64_t after = sweep.count - first - FETCHING_THREADS;
    if (threadIdx.x == 0 && after >= 0)
        bulk_prefetch(&sweep.pairs[sweep.is_descending ? after : first],
                      FETCHING_THREADS * sizeof *sweep.pairs);
#endif
}

/* Blocks start roughly in order, which gives a sweep its direction. No result depends on that. */
static __global__ void sweep_pairs(memtest_sweep sweep)
{
    if (blockDim.x == FETCHING_THREADS)
        fetch_ahead(sweep);
    if (thread_index() < sweep.count)
        memtest_step(&sweep, thread_index());
}

static void launch_sweep(const device *gpu, const memtest_sweep *sweep)
{
    bool does_both = sweep->old_content.pattern != MEMTEST_NOTHING &&
                     sweep->new_content.pattern != MEMTEST_NOTHING;
    int threads = does_both && gpu->capability == 90 ? FETCHING_THREADS : THREADS;
    sweep_pairs<<<blocks_for(sweep->count, threads), threads, 0, gpu->stream>>>(*sweep);
}

const memtest_kernels memtest_on_gpu = {launch_sweep};
