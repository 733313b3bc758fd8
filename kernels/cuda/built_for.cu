#include <cuda_runtime.h>

extern "C" {
#include "kernels/cuda/built_for.h"
}

/* Every kernel is built for the same targets, so the driver's choice for one holds for all. */
static __global__ void any_kernel()
{
}

cudaError_t built_for_read(int *capability)
{
    cudaFuncAttributes built = {};
    cudaError_t status = cudaFuncGetAttributes(&built, any_kernel);
    *capability = built.ptxVersion;
    return status;
}
