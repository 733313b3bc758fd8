#ifndef GPUBENCH_CUDA_HOLD_H
#define GPUBENCH_CUDA_HOLD_H

#include <cuda_runtime_api.h>
#include <stdint.h>

/* Holds a stream back for `least_ns`, and then until `is_released`, in pinned memory, is set. That
 * wait ends after a millisecond, so a host that waits for the stream cannot deadlock. */
void hold_launch(cudaStream_t stream, int64_t least_ns, const volatile int *is_released);

#endif
