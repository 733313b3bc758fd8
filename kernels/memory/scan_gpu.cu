#include "kernels/memory/scan_pass.cuh"

extern "C" {
#include "kernels/memory/scan_cub.h"
}

/* The scratch holds the ticket, on a cache line of its own; each tile's status; and CUB's. */
#define TICKET_BYTES 256

static int64_t cub_offset(const scan_part *part)
{
    return TICKET_BYTES + divide_up(part->count, TILE) * sizeof(tile_status);
}

static __global__ void fill(scan_part part)
{
    for (int64_t i = thread_index(); i < part.count; i += thread_count())
        part.x[i] = sin((double)(part.first + i));
}

static __global__ void check(scan_method method, scan_part part)
{
    for (int64_t i = thread_index(); i < part.count; i += thread_count())
        scan_check_at(method, &part, i);
}

static void plan(const device *, scan_part *part)
{
    part->scratch_bytes = cub_offset(part) + scan_cub_scratch_bytes(part->count);
}

static void launch_fill(const device *gpu, const scan_part *part)
{
    launch_loop(fill, part->count, gpu->stream, *part);
}

static void launch_run(const device *gpu, scan_method method, scan_part *part)
{
    char *scratch = (char *)part->scratch;
    if (method == SCAN_COPY) {
        cudaMemcpyAsync(part->y, part->x, part->count * sizeof(double), cudaMemcpyDeviceToDevice,
                        part->stream);
    } else if (method == SCAN_OWN && gpu->built_for >= 90) {
        scan_pass<<<blocks_for(part->count, TILE), PASS_THREADS, TILE_BYTES, part->stream>>>(
            {part->x, part->y, part->count, part->carry, (unsigned *)scratch,
             (tile_status *)(scratch + TICKET_BYTES), 2 * ++part->launches});
    } else {
        scan_cub(part, method == SCAN_OWN ? part->carry : nullptr, scratch + cub_offset(part));
    }
}

static void launch_check(const device *gpu, scan_method method, const scan_part *part)
{
    launch_loop(check, part->count, gpu->stream, method, *part);
}

const scan_kernels scan_on_gpu = {plan, launch_fill, launch_run, launch_check};
