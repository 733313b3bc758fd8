/* Our own matrix products, in BF16 or FP16 with FP32 sums. Each notes the makers of its result.
 * The bits of a result depend on the size and the card alone. `turn` changes which SM gets which
 * tile, so that two products with different turns hold each SM to another. */
#ifndef GPUBENCH_ARITHMETIC_TENSOR_KERNELS_H
#define GPUBENCH_ARITHMETIC_TENSOR_KERNELS_H

#include <cuda_runtime_api.h>

#include "kernels/arithmetic/product_kernels.h"

/* Gives how many clusters the card runs at once: 0 unless it is a Hopper with code of its own. */
cudaError_t tensor_wgmma_prepare(enum product_type type, int *clusters);
cudaError_t tensor_wgmma_launch(const struct device *device, const struct matrices *matrices,
                                int clusters, unsigned turn);

/* For every card. BF16 needs code built for capability 8.0 or later. */
cudaError_t tensor_mma_prepare(const struct device *device, enum product_type type);
void tensor_mma_launch(const struct device *device, const struct matrices *matrices, unsigned turn);

#endif
