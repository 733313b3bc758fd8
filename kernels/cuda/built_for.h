#ifndef GPUBENCH_CUDA_BUILT_FOR_H
#define GPUBENCH_CUDA_BUILT_FOR_H

#include <cuda_runtime_api.h>

/* The compute capability that the code on the device in use was written for: 75 for 7.5. */
cudaError_t built_for_read(int *capability);

#endif
