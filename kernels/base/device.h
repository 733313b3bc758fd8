/* A GPU or the host, and the few operations that differ between them. Also read by nvcc. */
#ifndef GPUBENCH_KERNELS_BASE_DEVICE_H
#define GPUBENCH_KERNELS_BASE_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

#include "kernels/base/peaks.h"

#define DEVICES_MAX 64

struct error;
struct json_t;

struct device {
    const struct backend *backend;
    char uuid[64];
    bool is_gpu;
    bool is_open;
    int units; /* SMs, or the host's threads */
    int64_t memory_bytes;
    int64_t cache_bytes; /* the last level */

    /* A GPU's alone. */
    int ordinal;         /* CUDA's number for it in this process */
    int capability;      /* 90 for compute capability 9.0 */
    int built_for;       /* the capability of the code that it runs, which may be an older one */
    char pci_bus_id[16]; /* as in sysfs: "0000:3b:00.0" */
    double clock_hz;     /* the SMs' highest */
    struct peaks peaks;
    double context_s;           /* how long its context took to create */
    int64_t scrubbed_ns;        /* when the driver will have wiped the memory that we freed */
    int64_t rested_ns;          /* when it will have rested from the last burst of products */
    bool is_integrated;         /* its memory is the host's */
    struct CUstream_st *stream; /* a cudaStream_t, non-blocking; it lasts as long as the process */
    struct CUevent_st *timer[2];
    volatile int *is_queued; /* pinned: whether the host has queued all that is being timed */

    /* The host's alone. */
    struct team *team;
    int64_t timer_ns;
};

/* Benchmarks call these through task.h and measure.h. All but the first three need `use` first. */
struct backend {
    /* Adds to `devices`, `errors` and `versions` of a reply to describe. */
    void (*describe)(struct json_t *reply);
    bool (*open)(struct device *device, struct error *error);
    bool (*use)(struct device *device, struct error *error);
    void (*close)(struct device *device);
    bool (*free_bytes)(struct device *device, int64_t *bytes, struct error *error);
    /* True with *memory NULL if there is no room. */
    bool (*alloc)(struct device *device, int64_t bytes, void **memory, struct error *error);
    void (*release)(void *memory);
    bool (*fill)(struct device *device, void *memory, int byte, int64_t bytes, struct error *error);
    bool (*copy)(struct device *device, void *to, const void *from, int64_t bytes,
                 struct error *error);
    bool (*wait)(struct device *device, struct error *error);
    /* With a `lead_s`, the device holds back for that long, and then until `timer_stop`, so that
     * the host can queue what is to be timed. */
    bool (*timer_start)(struct device *device, double lead_s, struct error *error);
    bool (*timer_stop)(struct device *device, double *seconds, struct error *error);
};

#endif
