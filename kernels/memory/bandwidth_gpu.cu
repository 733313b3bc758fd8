#include "kernels/cuda/support.cuh"

extern "C" {
#include "kernels/memory/bandwidth_kernels.h"
}

#define THREADS 256
/* On Hopper, add and triad gain if a large block stores all at once, when all its loads are in. */
#define IN_STEP_THREADS 1024
/* Each block of a sum ends in an atomic on one address. With less to read, that sets the pace. */
#define SUM_THREADS 512
#define SUM_LOADS(is_dot) ((is_dot) ? 4 : 8)

static __global__ void fill(bandwidth_arrays arrays)
{
    long long sum = 0;
    long long dot = 0;
    for (int64_t i = thread_index(); i < arrays.count; i += thread_count()) {
        bandwidth_inputs inputs = bandwidth_inputs_at(i);
        arrays.a[i] = inputs.a;
        arrays.b[i] = inputs.b;
        sum += inputs.a;
        dot += inputs.a * inputs.b;
    }
    sum = block_sum(sum);
    __syncthreads();
    dot = block_sum(dot);
    if (threadIdx.x == 0) {
        atomicAdd((unsigned long long *)&arrays.totals->sum, sum);
        atomicAdd((unsigned long long *)&arrays.totals->dot, dot);
    }
}

/* One 16-byte access a thread, on a grid that covers the array, keeps the memory busiest. */
template <bandwidth_operation operation, bool in_step = false>
static __global__ void stream(bandwidth_arrays arrays)
{
    int64_t i = 2 * thread_index();
    if (i + 1 < arrays.count) {
        double2 a = *(const double2 *)&arrays.a[i];
        double2 b = *(const double2 *)&arrays.b[i];
        double2 c = {BANDWIDTH_APPLY(operation, (double)(i + 1), a.x, b.x),
                     BANDWIDTH_APPLY(operation, (double)(i + 2), a.y, b.y)};
        if (in_step && 2 * (blockIdx.x + INT64_C(1)) * blockDim.x <= arrays.count) {
            /* A plain barrier would not wait for the loads. */
            __syncthreads_or(c.x > 0);
            __stcs((double2 *)&arrays.c[i], c);
        } else {
            *(double2 *)&arrays.c[i] = c;
        }
    } else if (i < arrays.count) {
        arrays.c[i] = BANDWIDTH_APPLY(operation, (double)(i + 1), arrays.a[i], arrays.b[i]);
    }
}

template <bool is_dot> static __global__ void reduce(bandwidth_arrays arrays)
{
    const int loads = SUM_LOADS(is_dot);
    int64_t first = 2 * ((int64_t)blockIdx.x * SUM_THREADS * loads + threadIdx.x);
    double sum = 0;
    if (first + 2 * SUM_THREADS * loads <= arrays.count) {
#pragma unroll
        for (int load = 0; load < loads; load++) {
            double2 a = *(const double2 *)&arrays.a[first + 2 * SUM_THREADS * load];
            double2 b = *(const double2 *)&arrays.b[first + 2 * SUM_THREADS * load];
            sum += is_dot ? a.x * b.x + a.y * b.y : a.x + a.y;
        }
    } else {
        for (int item = 0; item < 2 * loads; item++) {
            int64_t i = first + 2 * SUM_THREADS * (item / 2) + item % 2;
            if (i < arrays.count)
                sum += is_dot ? arrays.a[i] * arrays.b[i] : arrays.a[i];
        }
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(&arrays.totals->found, sum);
}

static __global__ void check(bandwidth_operation operation, bandwidth_arrays arrays)
{
#pragma unroll 4
    for (int64_t i = thread_index(); i < arrays.count; i += thread_count())
        bandwidth_check_at(operation, &arrays, i);
}

static void launch_fill(const device *gpu, const bandwidth_arrays *arrays)
{
    launch_loop(fill, arrays->count, gpu->stream, *arrays);
}

static void launch_run(const device *gpu, bandwidth_operation operation,
                       const bandwidth_arrays *arrays)
{
    static void (*const kernels[])(bandwidth_arrays) = {
        reduce<false>,          stream<BANDWIDTH_WRITE>,
        stream<BANDWIDTH_COPY>, stream<BANDWIDTH_SCALE>,
        stream<BANDWIDTH_ADD>,  stream<BANDWIDTH_TRIAD>,
        reduce<true>,
    };
    /* A block of `write` moves the least, and the GPU can start only so many in a second. */
    int threads = operation == BANDWIDTH_WRITE ? 2 * THREADS : THREADS;
    int per_thread = 2;
    auto kernel = kernels[operation];
    if (gpu->capability == 90 && (operation == BANDWIDTH_ADD || operation == BANDWIDTH_TRIAD)) {
        kernel = operation == BANDWIDTH_ADD ? stream<BANDWIDTH_ADD, true>
                                            : stream<BANDWIDTH_TRIAD, true>;
        threads = IN_STEP_THREADS;
    }
    if (bandwidth_is_sum(operation)) {
        cudaMemsetAsync(&arrays->totals->found, 0, sizeof(double), gpu->stream);
        threads = SUM_THREADS;
        per_thread *= SUM_LOADS(operation == BANDWIDTH_DOT);
    }
    kernel<<<blocks_for(arrays->count, threads * per_thread), threads, 0, gpu->stream>>>(*arrays);
}

static void launch_check(const device *gpu, bandwidth_operation operation,
                         const bandwidth_arrays *arrays)
{
    launch_loop(check, arrays->count, gpu->stream, operation, *arrays);
}

const bandwidth_kernels bandwidth_on_gpu = {launch_fill, launch_run, launch_check};
