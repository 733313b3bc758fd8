/* A prefix sum in one pass, by decoupled look-back (Merrill and Garland, 2016). A block's workers
 * scan one tile in shared memory, and publish its sum at once. Meanwhile one more warp adds up the
 * predecessors' sums, back to one that knows its whole prefix. Then the block publishes its own. */
#ifndef GPUBENCH_MEMORY_SCAN_PASS_CUH
#define GPUBENCH_MEMORY_SCAN_PASS_CUH

#include "kernels/cuda/bulk_copy.cuh"
#include "kernels/cuda/support.cuh"

#define PASS_WORKERS 128
#define PASS_THREADS (PASS_WORKERS + WARP)
/* An odd count spreads the threads over the banks of shared memory. With fewer, an element takes
 * more additions, which set the pace on a card with slow FP64. */
#define PASS_ITEMS 35
/* How many tiles ahead a block asks the L2 to fetch. */
#define PASS_PREFETCH 112
#define TILE (PASS_WORKERS * PASS_ITEMS)
#define TILE_BYTES (TILE * sizeof(double))
/* Seconds' worth. A wait that long gives up, and the output then fails its check. */
#define PASS_POLLS (1 << 22)

/* Read and written whole. A stamp is twice the launch's number for a sum, and one more for a
 * prefix, so nothing has to be cleared between launches. Each has a cache line to itself, or
 * the many readers of one line would queue for it. */
struct __align__(128) tile_status
{
    double value;
    uint64_t stamp;
};

struct pass_arguments {
    const double *x;
    double *y;
    int64_t count;
    const double *carry;
    unsigned *ticket;
    tile_status *statuses;
    uint64_t sum_stamp;
};

#if __CUDA_ARCH__ >= 900

static __device__ void sync_workers()
{
    asm volatile("bar.sync 1, %0;" : : "n"(PASS_WORKERS) : "memory");
}

static __device__ void publish(tile_status *status, double value, uint64_t stamp)
{
    asm volatile("st.relaxed.gpu.global.v2.b64 [%0], {%1, %2};"
                 :
                 : "l"(status), "l"(__double_as_longlong(value)), "l"(stamp)
                 : "memory");
}

static __device__ tile_status status_of(const pass_arguments &pass, int tile)
{
    if (tile < 0)
        return {tile == -1 && pass.carry ? *pass.carry : 0, pass.sum_stamp + 1};
    long long value;
    uint64_t stamp;
    asm volatile("ld.relaxed.gpu.global.v2.b64 {%0, %1}, [%2];"
                 : "=l"(value), "=l"(stamp)
                 : "l"(&pass.statuses[tile])
                 : "memory");
    return {__longlong_as_double(value), stamp};
}

/* The sum of all before `tile`. One warp calls, and each lane watches one predecessor. */
static __device__ double look_back(const pass_arguments &pass, int tile)
{
    int lane = threadIdx.x % WARP;
    double sum = 0;
    for (int nearest = tile - 1, polls = 0; polls < PASS_POLLS; polls++) {
        tile_status status = status_of(pass, nearest - lane);
        unsigned prefixes = __ballot_sync(ALL_LANES, status.stamp == pass.sum_stamp + 1);
        unsigned pending = __ballot_sync(ALL_LANES, status.stamp < pass.sum_stamp);
        /* The lanes up to the nearest prefix, or all of them. */
        unsigned needed = prefixes ^ (prefixes - 1);
        if (pending & needed)
            continue;
        if (needed >> lane & 1)
            sum += status.value;
        if (prefixes)
            return warp_sum(sum);
        nearest -= WARP;
    }
    return nan("");
}

/* The sum of the values of the workers before this one, and of all. */
static __device__ double block_prefix(double value, double *total)
{
    __shared__ double warp_totals[PASS_WORKERS / WARP];
    int lane = threadIdx.x % WARP;
    double inclusive = value;
    for (int distance = 1; distance < WARP; distance *= 2) {
        double before = __shfl_up_sync(ALL_LANES, inclusive, distance);
        if (lane >= distance)
            inclusive += before;
    }
    if (lane == WARP - 1)
        warp_totals[threadIdx.x / WARP] = inclusive;
    sync_workers();

    double prefix = inclusive - value;
    *total = 0;
    for (int warp = 0; warp < PASS_WORKERS / WARP; warp++) {
        if (warp == threadIdx.x / WARP)
            prefix += *total;
        *total += warp_totals[warp];
    }
    return prefix;
}

/* Takes the next tile, and starts to load it if it is whole. Tiles go out by ticket, so a block
 * only ever waits for blocks that are running already, in whatever order they started. */
static __device__ int take_tile(const pass_arguments &pass, double *items, uint64_t *arrival)
{
    __shared__ int ticket;
    if (threadIdx.x == 0) {
        int64_t whole_tiles = pass.count / TILE;
        ticket = atomicInc(pass.ticket, gridDim.x - 1);
        const double *x = pass.x + (int64_t)ticket * TILE;
        if (ticket < whole_tiles)
            bulk_load(items, x, TILE_BYTES, arrival);
        if (ticket + PASS_PREFETCH < whole_tiles)
            bulk_prefetch(x + PASS_PREFETCH * TILE, TILE_BYTES);
        if (ticket + 3 * PASS_PREFETCH < whole_tiles)
            asm volatile(
                "prefetch.global.L2 [%0];" ::"l"(&pass.statuses[ticket + 3 * PASS_PREFETCH]));
    }
    __syncthreads();
    return ticket;
}

static __device__ void await_tile(const pass_arguments &pass, int tile, double *items,
                                  uint64_t *arrival)
{
    int64_t first = (int64_t)tile * TILE;
    if (first + TILE <= pass.count) {
        for (int polls = 0; polls < PASS_POLLS && !bulk_has_arrived(arrival); polls++)
            continue;
    } else {
        for (int i = threadIdx.x; i < TILE; i += PASS_WORKERS)
            items[i] = first + i < pass.count ? pass.x[first + i] : 0;
        sync_workers();
    }
}

static __device__ void store_tile(const pass_arguments &pass, int tile, const double *items)
{
    int64_t first = (int64_t)tile * TILE;
    bulk_fence();
    sync_workers();
    if (first + TILE > pass.count) {
        for (int i = threadIdx.x; first + i < pass.count; i += PASS_WORKERS)
            pass.y[first + i] = items[i];
    } else if (threadIdx.x == 0) {
        bulk_store(pass.y + first, items, TILE_BYTES);
    }
}

#endif

static __global__ void __launch_bounds__(PASS_THREADS) scan_pass(pass_arguments pass)
{
#if __CUDA_ARCH__ >= 900
    extern __shared__ __align__(128) double items[];
    __shared__ uint64_t arrival;
    __shared__ double tile_prefix;
    int tile = take_tile(pass, items, &arrival);

    bool is_worker = threadIdx.x < PASS_WORKERS;
    double *own = &items[is_worker ? threadIdx.x * PASS_ITEMS : 0];
    double running = 0;
    double total = 0;
    if (is_worker) {
        await_tile(pass, tile, items, &arrival);
        /* Three sums, so that an addition does not wait for the one before. */
        double sums[3] = {};
#pragma unroll
        for (int i = 0; i < PASS_ITEMS; i++)
            sums[i % 3] += own[i];
        running = block_prefix(sums[0] + sums[1] + sums[2], &total);
        if (threadIdx.x == 0)
            publish(&pass.statuses[tile], total, pass.sum_stamp);
    } else {
        double before = look_back(pass, tile);
        if (threadIdx.x == PASS_WORKERS)
            tile_prefix = before;
    }
    __syncthreads();
    if (!is_worker)
        return;

    if (threadIdx.x == 0)
        publish(&pass.statuses[tile], tile_prefix + total, pass.sum_stamp + 1);
    running += tile_prefix;
#pragma unroll
    for (int i = 0; i < PASS_ITEMS; i++)
        own[i] = running += own[i];
    store_tile(pass, tile, items);
#else
    (void)pass;
#endif
}

#endif
