/* One run of one benchmark, as the benchmark sees it: its devices, parameters and resources.
 * Whatever is false or NULL here has put its cause in task->error. For one thread. */
#ifndef GPUBENCH_HARNESS_TASK_H
#define GPUBENCH_HARNESS_TASK_H

#include <jansson.h>

#include "daemon/base/error.h"
#include "kernels/base/device.h"
#include "kernels/harness/benchmark.h"

/* Whoever runs a task may watch it. Both functions are optional. */
struct task_observer {
    void (*progress)(void *context, double fraction);
    void (*output)(void *context, struct task *task, const char *name, void *memory, int64_t bytes);
    void *context;
};

struct task {
    const struct benchmark *benchmark;
    struct device *devices; /* one, or a group */
    int device_count;
    struct device *device; /* the one in use, on which everything below acts; at first, the first */
    bool is_short;         /* take fewer samples, and pick smaller `auto` values */
    bool is_traced;        /* no figure is kept: run a few iterations only */
    bool is_cramped;       /* set it if an `auto` shrank for lack of room: see report.c */
    struct error error;

    /* The harness's own. */
    struct task_observer observer;
    json_t *params;
    json_t *reply;
    struct figure **figures;
    size_t figure_count;
    struct task_resource *resources;
    size_t resource_count;
    int64_t max_memory_bytes;
    int64_t window_ns[2];
    int64_t progress_ns;
    bool noted_no_limit;
};

/* Each sets the task's error and is false, for `return task_wrong(task, "…")`. */
#define task_wrong(task, ...) error_set(&(task)->error, "wrong_output", __VA_ARGS__)
#define task_unsupported(task, ...) error_set(&(task)->error, "unsupported", __VA_ARGS__)
#define task_bad_params(task, ...) error_set(&(task)->error, "bad_params", __VA_ARGS__)
#define task_driver_error(task, ...) error_set(&(task)->error, "driver", __VA_ARGS__)

/* Parameters, already checked. A size is an int; a duration is a number of seconds; an enum is the
 * place of its choice; a bool is 0 or 1. */
int64_t task_int(const struct task *task, const char *name);
double task_number(const struct task *task, const char *name);
bool task_is_auto(const struct task *task, const char *name);
/* The given value, or for `auto` the caller's choice, which is reported as resolved. */
int64_t task_int_or(struct task *task, const char *name, int64_t choice);
/* Reports what an `auto` became, and makes it the parameter's value. Takes the reference. */
void task_resolve(struct task *task, const char *name, json_t *value);
size_t task_list_count(const struct task *task, const char *name);
int64_t task_list_int(const struct task *task, const char *name, size_t index);

/* Makes the group's device of this index the one in use. */
bool task_use(struct task *task, int index);
/* Waits for all that was launched on every device of the task, and reports a failed launch. */
bool task_wait(struct task *task);

/* How much more device memory the task may take: what is free, within max_memory_bytes. */
int64_t task_room(struct task *task);
/* Skips with no_room unless `bytes` more fit. Call it with the total before allocating the parts,
 * so that the message tells the whole need. */
bool task_need(struct task *task, int64_t bytes);
/* Device memory, and pageable host memory that is page-aligned and still untouched. */
void *task_alloc(struct task *task, int64_t bytes);
void *task_alloc_host(struct task *task, int64_t bytes);
/* Skips with no_room unless the host has `bytes` to spare. */
bool task_need_host(struct task *task, int64_t bytes);
/* Has `release` called when the task ends, last in first out, with this device in use and idle. */
void task_defer(struct task *task, void (*release)(void *resource), void *resource);
/* Releases early whatever was allocated or deferred since the mark. */
size_t task_mark(const struct task *task);
void task_release(struct task *task, size_t mark);

/* A byte that marks memory as not yet written: it reads as NaN, or -1. */
#define POISON 0xff
/* Queues a memset on the device's stream. */
bool task_fill(struct task *task, void *memory, int byte, int64_t bytes);
/* Copies between any two kinds of memory, on the device's stream, and waits for the copy. */
bool task_copy(struct task *task, void *to, const void *from, int64_t bytes);

/* Names an output, in device or host memory, that is about to be checked. This is where a test
 * plants a wrong value. `measure` calls it; call it yourself before a check of your own. */
void task_output(struct task *task, const char *name, void *memory, int64_t bytes);
/* Reports the share of the task that is done, from 0 to 1. Cheap enough to call in a loop. */
void task_progress(struct task *task, double fraction);
/* Call it before and after whatever is timed; the functions of measure.h do so themselves. It waits
 * until the driver has wiped what was freed before, and extends the result's window of load. */
void task_under_load(struct task *task);
/* The same without the wait, around work that is not timed. */
void task_extend_window(struct task *task);

#endif
