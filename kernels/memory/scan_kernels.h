/* What the scan benchmarks share with their kernels for the GPU and for the host. */
#ifndef GPUBENCH_MEMORY_SCAN_KERNELS_H
#define GPUBENCH_MEMORY_SCAN_KERNELS_H

#include <math.h>

#include "kernels/base/device.h"
#include "kernels/harness/mismatch.h"

/* CUB, as CUDA 12.0 has it, counts in an int. */
#define SCAN_MAX_ELEMENTS INT32_MAX
/* One element read and one written. */
#define SCAN_ELEMENT_BYTES (2 * sizeof(double))

enum scan_method {
    SCAN_OWN,
    SCAN_COPY,
    SCAN_CUB,
};

/* A whole array or one shard of it, in one device's memory. No method changes x. */
struct scan_part {
    double *x, *y;
    int64_t first; /* the index of x[0] in the whole array */
    int64_t count;
    const double *carry; /* for SCAN_OWN: the sum of all that comes before, or NULL */
    void *scratch;       /* zeroed once */
    int64_t scratch_bytes;
    uint64_t launches;
    struct CUstream_st *stream;
    struct mismatches *log;
};

struct scan_kernels {
    /* Sets scratch_bytes. */
    void (*plan)(const struct device *device, struct scan_part *part);
    void (*fill)(const struct device *device, const struct scan_part *part);
    void (*run)(const struct device *device, enum scan_method method, struct scan_part *part);
    void (*check)(const struct device *device, enum scan_method method,
                  const struct scan_part *part);
};

extern const struct scan_kernels scan_on_gpu, scan_on_cpu;

/* The sums of sin(i) have a closed form, so the check adds nothing up. Rounding, in whatever order,
 * wanders from it as the square root of the count; the bound is several times that. */
PORTABLE void scan_check_at(enum scan_method method, const struct scan_part *part, int64_t index)
{
    double place = (double)(part->first + index);
    double expected =
        method == SCAN_COPY ? sin(place) : (cos(0.5) - cos(place + 0.5)) / (2 * sin(0.5));
    double tolerance = method == SCAN_COPY ? 0 : 4e-15 * (sqrt(place) + 8);
    double found = part->y[index];
    if (!(fabs(found - expected) <= tolerance))
        mismatch_note(part->log, (part->first + index) * sizeof(double), bits_of_double(expected),
                      bits_of_double(found));
}

#endif
