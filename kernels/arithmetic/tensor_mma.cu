/* The product for any card from Turing on. A block makes one tile, and each of its eight warps a
 * square of that, from a ring of stages in shared memory. */
#include "kernels/arithmetic/mma.cuh"
#include "kernels/arithmetic/tensor_tiles.cuh"
#include "kernels/cuda/bulk_copy.cuh"

namespace
{

constexpr int SQUARE = 64;
constexpr int THREADS = TILE_ROWS / SQUARE * PATCH_COLUMNS / SQUARE * WARP;
/* A stage has a line of each of the tile's columns, and then of each of its rows. */
constexpr int LINE = 32;
constexpr int PART = 8; /* elements in 16 bytes */
constexpr int LINES_AT_ONCE = THREADS / (LINE / PART);
constexpr int COPIES = (PATCH_COLUMNS + TILE_ROWS) / LINES_AT_ONCE;
constexpr int STAGE_BYTES = (PATCH_COLUMNS + TILE_ROWS) * LINE * 2;

/* Turing has 64 KiB of shared memory, and every later card at least 99. */
constexpr __host__ __device__ int stages_for(int capability)
{
    return capability >= 80 ? 4 : 2;
}

#ifdef __CUDA_ARCH__

constexpr int STAGES = stages_for(__CUDA_ARCH__ / 10);

/* Swizzled, so that one part of eight lines in a row lies in all the banks. */
__device__ unsigned part_offset(int line, int part)
{
    return line * LINE * 2 + (part ^ line / 2 % 4) * 16;
}

/* A thread's share of the copies. Past a line's end it gives zeros. Lines past the matrix's edge
 * repeat the last, for sums that are never stored. */
struct loader {
    const uint16_t *lines[COPIES];
    unsigned to;
    int size;
#if __CUDA_ARCH__ < 800
    uint4 held[COPIES];
#endif

    __device__ loader(const matrices &m, int row, int column, unsigned memory) : size(m.size)
    {
        int first = threadIdx.x / (LINE / PART);
        to = memory + part_offset(first, threadIdx.x % (LINE / PART));
        for (int i = 0; i < COPIES; i++) {
            bool is_right = i * LINES_AT_ONCE < PATCH_COLUMNS;
            int line = first + i * LINES_AT_ONCE + (is_right ? column : row - PATCH_COLUMNS);
            lines[i] = static_cast<const uint16_t *>(is_right ? m.right : m.left) +
                       (int64_t)min(line, size - 1) * m.pitch;
        }
    }

    __device__ unsigned place(int step, int copy) const
    {
        return to + step % STAGES * STAGE_BYTES + copy * LINES_AT_ONCE * LINE * 2;
    }

    __device__ void start(int step)
    {
        int k = step * LINE + threadIdx.x % (LINE / PART) * PART;
        int count = max(0, min(size - k, PART));
        for (int i = 0; i < COPIES; i++) {
            const uint16_t *from = lines[i] + (count > 0 ? k : 0);
#if __CUDA_ARCH__ >= 800
            asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                         :
                         : "r"(place(step, i)), "l"(from), "r"(2 * count)
                         : "memory");
#else
            held[i] = *reinterpret_cast<const uint4 *>(from);
#endif
        }
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.commit_group;" : : : "memory");
#endif
    }

    /* The oldest step that was started is then in shared memory, for the whole block. */
    __device__ void finish([[maybe_unused]] int step) const
    {
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.wait_group %0;" : : "n"(STAGES - 2) : "memory");
#else
        int count = size - step * LINE - threadIdx.x % (LINE / PART) * PART;
        auto mask = [=](int first) { return count > first + 1 ? ~0U : count > first ? 0xffff : 0; };
        for (int i = 0; i < COPIES; i++)
            *static_cast<uint4 *>(__cvta_shared_to_generic(place(step, i))) = {
                held[i].x & mask(0), held[i].y & mask(2), held[i].z & mask(4), held[i].w & mask(6)};
#endif
        __syncthreads();
    }
};

/* A warp's inputs for 16 terms of each sum: four times 16 lines of either matrix. */
struct fragments {
    uint32_t right[SQUARE / 16][4], left[SQUARE / 16][4];

    static __device__ void load_matrices(uint32_t (&to)[4], unsigned line)
    {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                     : "r"(line)
                     : "memory");
    }

    __device__ void load(unsigned stage, int row, int column, int half)
    {
        int lane = threadIdx.x % WARP;
        unsigned columns = stage + part_offset(column + lane % 16, 2 * half + lane / 16);
        unsigned rows = stage + part_offset(PATCH_COLUMNS + row + lane / 16 * 8 + lane % 8,
                                            2 * half + lane / 8 % 2);
        for (int i = 0; i < SQUARE / 16; i++) {
            load_matrices(right[i], columns + i * 16 * LINE * 2);
            load_matrices(left[i], rows + i * 16 * LINE * 2);
        }
    }

    template <product_type TYPE>
    __device__ void add_to(float (&sums)[SQUARE / 16][SQUARE / 8][4]) const
    {
        for (int i = 0; i < SQUARE / 16; i++)
            for (int j = 0; j < SQUARE / 8; j++)
                mma_16x8x16<TYPE == PRODUCT_BF16>(sums[i][j], right[i], &left[j / 2][j % 2 * 2]);
    }
};

template <product_type TYPE>
__device__ void store_square(const matrices &m, int first_row, int first_column,
                             const float (&sums)[SQUARE / 16][SQUARE / 8][4])
{
    int lane = threadIdx.x % WARP;
#pragma unroll
    for (int i = 0; i < SQUARE / 8; i++) {
        int column = first_column + 8 * i + lane / 4;
        uint16_t *line = static_cast<uint16_t *>(m.result) + (int64_t)column * m.pitch;
#pragma unroll
        for (int j = 0; j < SQUARE / 8; j++) {
            int row = first_row + 8 * j + lane % 4 * 2;
            const float *pair = &sums[i / 2][j][i % 2 * 2];
            if (column < m.size && row < m.size)
                *reinterpret_cast<uint32_t *>(line + row) = round_pair<TYPE>(pair[0], pair[1]);
        }
    }
}

#endif

template <product_type TYPE>
__global__ void __launch_bounds__(THREADS, 1)
    tensor_mma(matrices m, int down, int across, unsigned turn)
{
#ifdef __CUDA_ARCH__
    extern __shared__ __align__(128) char stages[];
    unsigned memory = shared_address(stages);
    tile_place place((blockIdx.x + turn) % gridDim.x, down, across);
    int row = place.down * TILE_ROWS;
    int column = place.across * PATCH_COLUMNS;
    int own_row = threadIdx.x / WARP / 2 * SQUARE;
    int own_column = threadIdx.x / WARP % 2 * SQUARE;
    sign_tile(m, row, column, TILE_ROWS, threadIdx.x);

    loader copies(m, row, column, memory);
    for (int step = 0; step < STAGES - 1; step++)
        copies.start(step);
    copies.finish(0);
    /* One half of a step is read from shared memory while the other is multiplied. */
    float sums[SQUARE / 16][SQUARE / 8][4] = {};
    fragments first, second;
    first.load(memory, own_row, own_column, 0);
    for (int step = 0; step * LINE < m.size; step++) {
        second.load(memory + step % STAGES * STAGE_BYTES, own_row, own_column, 1);
        copies.start(step + STAGES - 1);
        first.add_to<TYPE>(sums);
        copies.finish(step + 1);
        first.load(memory + (step + 1) % STAGES * STAGE_BYTES, own_row, own_column, 0);
        second.add_to<TYPE>(sums);
    }
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
    store_square<TYPE>(m, row + own_row, column + own_column, sums);
#endif
}

auto kernel_for(product_type type)
{
    return type == PRODUCT_BF16 ? tensor_mma<PRODUCT_BF16> : tensor_mma<PRODUCT_FP16>;
}

int shared_bytes(const struct device *device)
{
    return stages_for(device->built_for) * STAGE_BYTES;
}

} // namespace

cudaError_t tensor_mma_prepare(const struct device *device, enum product_type type)
{
    return cudaFuncSetAttribute(kernel_for(type), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                shared_bytes(device));
}

void tensor_mma_launch(const struct device *device, const struct matrices *matrices, unsigned turn)
{
    int down = divide_up(matrices->size, TILE_ROWS);
    int across = divide_up(matrices->size, PATCH_COLUMNS);
    kernel_for(matrices->type)<<<down * across, THREADS, shared_bytes(device), device->stream>>>(
        *matrices, down, across, turn % (down * across));
}
