#include "kernels/cuda/support.cuh"

extern "C" {
#include "kernels/cuda/hold.h"
}

#define PATIENCE_NS 1000000

static __global__ void hold(uint64_t least_ns, const volatile int *is_released)
{
    uint64_t start_ns = global_timer_ns();
    while (global_timer_ns() - start_ns < least_ns)
        continue;
    while (!*is_released && global_timer_ns() - start_ns < least_ns + PATIENCE_NS)
        continue;
}

void hold_launch(cudaStream_t stream, int64_t least_ns, const volatile int *is_released)
{
    hold<<<1, 1, 0, stream>>>(least_ns, is_released);
}
