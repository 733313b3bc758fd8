#include "kernels/cuda/gpu.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/base/clock.h"
#include "daemon/base/text.h"
#include "kernels/cuda/built_for.h"
#include "kernels/cuda/discover.h"
#include "kernels/cuda/enumerate.h"
#include "kernels/cuda/hold.h"
#include "kernels/cuda/support.h"

#define OK(call) cuda_ok(error, call, #call)

void gpu_confine(const char *uuids)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (!visible || (!text_equal(visible, uuids) && enumerate_mig_hides(uuids, visible)))
        setenv("CUDA_VISIBLE_DEVICES", uuids, true);
}

static bool use(struct device *device, struct error *error)
{
    return OK(cudaSetDevice(device->ordinal));
}

static bool open_gpu(struct device *device, struct error *error)
{
    if (!discover_one(device, error))
        return false;
    int64_t start_ns = clock_now_ns();
    if (!use(device, error) || !OK(cudaFree(NULL)))
        return false;
    device->context_s = (double)(clock_now_ns() - start_ns) / NS_PER_S;
    return OK(cudaStreamCreateWithFlags(&device->stream, cudaStreamNonBlocking)) &&
           OK(cudaEventCreate(&device->timer[0])) && OK(cudaEventCreate(&device->timer[1])) &&
           OK(cudaMallocHost((void **)&device->is_queued, sizeof *device->is_queued)) &&
           OK(built_for_read(&device->built_for));
}

static void close_gpu(struct device *device)
{
    cudaEventDestroy(device->timer[0]);
    cudaEventDestroy(device->timer[1]);
    cudaStreamDestroy(device->stream);
    cudaFreeHost((void *)device->is_queued);
}

static bool free_bytes(struct device *device, int64_t *bytes, struct error *error)
{
    (void)device;
    size_t available;
    size_t total;
    if (!OK(cudaMemGetInfo(&available, &total)))
        return false;
    *bytes = (int64_t)available;
    return true;
}

static bool alloc(struct device *device, int64_t bytes, void **memory, struct error *error)
{
    (void)device;
    cudaError_t status = cudaMalloc(memory, bytes);
    if (status != cudaErrorMemoryAllocation)
        return cuda_ok(error, status, "cudaMalloc");
    cudaGetLastError();
    *memory = NULL;
    return true;
}

static void release(void *memory)
{
    cudaFree(memory);
}

static bool fill(struct device *device, void *memory, int byte, int64_t bytes, struct error *error)
{
    struct cudaPointerAttributes place;
    if (!OK(cudaPointerGetAttributes(&place, memory)))
        return false;
    if (place.type == cudaMemoryTypeDevice)
        return OK(cudaMemsetAsync(memory, byte, bytes, device->stream));
    if (!OK(cudaStreamSynchronize(device->stream)))
        return false;
    memset(memory, byte, bytes);
    return true;
}

static bool copy(struct device *device, void *to, const void *from, int64_t bytes,
                 struct error *error)
{
    return cuda_ok(error, cudaGetLastError(), "a launch") &&
           OK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device->stream)) &&
           OK(cudaStreamSynchronize(device->stream));
}

static bool wait_idle(struct device *device, struct error *error)
{
    (void)device;
    bool launched = cuda_ok(error, cudaGetLastError(), "a launch");
    return OK(cudaDeviceSynchronize()) && launched;
}

static bool timer_start(struct device *device, double lead_s, struct error *error)
{
    *device->is_queued = false;
    if (lead_s > 0)
        hold_launch(device->stream, (int64_t)(lead_s * NS_PER_S), device->is_queued);
    return OK(cudaEventRecord(device->timer[0], device->stream));
}

static bool timer_stop(struct device *device, double *seconds, struct error *error)
{
    float milliseconds = 0;
    bool ok = OK(cudaEventRecord(device->timer[1], device->stream));
    *device->is_queued = true;
    ok = ok && cuda_ok(error, cudaGetLastError(), "a launch") &&
         OK(cudaEventSynchronize(device->timer[1])) &&
         OK(cudaEventElapsedTime(&milliseconds, device->timer[0], device->timer[1]));
    *seconds = milliseconds / 1e3;
    return ok;
}

const struct backend gpu_backend = {
    .describe = discover_all,
    .open = open_gpu,
    .use = use,
    .close = close_gpu,
    .free_bytes = free_bytes,
    .alloc = alloc,
    .release = release,
    .fill = fill,
    .copy = copy,
    .wait = wait_idle,
    .timer_start = timer_start,
    .timer_stop = timer_stop,
};
