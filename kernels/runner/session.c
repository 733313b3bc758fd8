#include "kernels/runner/session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/base/clock.h"
#include "daemon/base/text.h"
#include "kernels/cpu/host.h"
#include "kernels/cpu/load.h"
#include "kernels/cpu/team.h"
#include "kernels/cuda/gpu.h"
#include "kernels/harness/params.h"
#include "kernels/harness/report.h"
#include "kernels/runner/benchmarks.h"
#include "kernels/trace/trace.h"

bool session_init(struct session *session, const char *uuids, struct error *error)
{
    *session = (struct session){0};
    do {
        int length = (int)strcspn(uuids, ",");
        struct device *device = &session->devices[session->device_count];
        if (length == 0 || length >= (int)sizeof device->uuid ||
            session->device_count++ == DEVICES_MAX)
            return error_set(error, "bad_params", "give 1 to %d UUIDs, separated by commas",
                             DEVICES_MAX);
        text_format(device->uuid, sizeof device->uuid, "%.*s", length, uuids);
        device->is_gpu = !text_equal(device->uuid, HOST_UUID);
        device->backend = device->is_gpu ? &gpu_backend : &host_backend;
        if (device->is_gpu != session->devices->is_gpu)
            return error_set(error, "bad_params", "a group cannot mix GPUs and " HOST_UUID);
        uuids += length;
    } while (*uuids++);
    return true;
}

void session_close(struct session *session)
{
    for (int i = 0; i < session->device_count; i++) {
        struct device *device = &session->devices[i];
        if (device->is_open)
            device->backend->close(device);
        device->is_open = false;
    }
}

static bool accept_request(struct task *task, json_t *request)
{
    const char *name = json_string_value(json_object_get(request, "benchmark"));
    if (!name)
        return task_bad_params(task, "a task is a JSON object that names a benchmark");
    for (const struct benchmark *const *row = benchmarks; *row; row++)
        if (text_equal((*row)->name, name))
            task->benchmark = *row;
    if (!task->benchmark)
        return task_bad_params(task, "this runner has no benchmark %s", name);

    task->params =
        params_check(task->benchmark->params, json_object_get(request, "params"), &task->error);
    if (!task->params)
        return false;
    task->is_short = task_int(task, "short");

    json_t *cap = json_object_get(request, "max_memory_bytes");
    task->max_memory_bytes = cap ? json_integer_value(cap) : INT64_MAX;
    return task->max_memory_bytes > 0 ||
           task_bad_params(task, "max_memory_bytes must be a positive whole number");
}

static bool open_devices(struct task *task)
{
    const struct benchmark *benchmark = task->benchmark;
    if (!task->devices->is_gpu && !benchmark->on_cpu)
        return task_unsupported(task, "%s runs only on GPUs", benchmark->name);
    if (task->device_count > 1 && benchmark->min_devices == 0)
        return task_bad_params(task, "%s runs on one device at a time", benchmark->name);

    for (int i = 0; i < task->device_count; i++) {
        struct device *device = &task->devices[i];
        if (!device->is_open && !device->backend->open(device, &task->error))
            return report_blame(task, device);
        device->is_open = true;
        if (device->team)
            team_watch(device->team);
        if (device->built_for / 10 < device->capability / 10) {
            char version[16];
            text_format(version, sizeof version, "%d.%d", device->built_for / 10,
                        device->built_for % 10);
            report_version(task, "ptx", version);
        }
    }
    return task_use(task, 0);
}

static void run_benchmark(struct task *task)
{
    struct load before = load_read(LOAD_FILE);
    if (!task->benchmark->run(task))
        error_record(&task->error, "driver", "", "%s failed and gave no cause",
                     task->benchmark->name);
    double busy_cores = load_busy_cores(before, load_read(LOAD_FILE));
    if (isfinite(busy_cores))
        json_object_set_new(task->reply, "host",
                            json_pack("{sf si}", "busy_cores", busy_cores, "cores",
                                      (int)sysconf(_SC_NPROCESSORS_ONLN)));
    task_release(task, 0);
}

static void run_traced(struct task *task, json_t *trace_request)
{
    const char *path;
    json_int_t max_bytes;
    if (json_unpack(trace_request, "{ss sI}", "path", &path, "max_bytes", &max_bytes) != 0) {
        error_record(&task->error, "bad_params", "", "a trace needs a path and max_bytes");
        return;
    }
    task->is_traced = true;
#ifdef HAVE_CUDA
    if (task->devices->is_gpu) {
        struct trace *trace = trace_begin(path, max_bytes, &task->error);
        if (!trace)
            return;
        run_benchmark(task);
        bool truncated = false;
        if (trace_end(trace, &truncated, &task->error))
            json_object_set_new(task->reply, "trace", json_pack("{sb}", "truncated", truncated));
        return;
    }
#endif
    error_record(&task->error, "unsupported", "", "only work on a GPU can be traced");
}

json_t *session_run(struct session *session, json_t *request, struct task_observer observer)
{
    struct task task = {
        .devices = session->devices,
        .device_count = session->device_count,
        .device = session->devices,
        .observer = observer,
        .reply = json_pack("{sn s{}}", "state", "resolved"),
        .progress_ns = clock_now_ns(),
    };
    if (accept_request(&task, request) && open_devices(&task)) {
        json_t *trace_request = json_object_get(request, "trace");
        if (trace_request)
            run_traced(&task, trace_request);
        else
            run_benchmark(&task);
    }
    json_t *reply = report_finish(&task);
    json_decref(task.params);
    free(task.resources);
    return reply;
}
