#include "kernels/harness/measure.h"

#include <math.h>

#include "daemon/base/clock.h"

#define SAMPLE_S 1e-3
#define BATCH_MAX 100
#define TRACED_ITERATIONS 3
/* How long an idle host needs to queue a sample: its two events, and each launch. */
#define LEAD_S 20e-6
#define LEAD_PER_LAUNCH_S 8e-6

static const struct stop_rule full_rule = {.min_samples = 10, .noise = 0.002, .max_s = 0.5};
static const struct stop_rule short_rule = {.min_samples = 3, .noise = 0.005, .max_s = 0.03};

static double seconds_since(int64_t start_ns)
{
    return (double)(clock_now_ns() - start_ns) / NS_PER_S;
}

static bool launch(struct task *task, const struct measurement *measurement, int count)
{
    int index = (int)(task->device - task->devices);
    for (int i = 0; i < count; i++) {
        if (!measurement->launch(task, measurement->context))
            return false;
        /* The launches of a group may end on another device than the one that times them. */
        if (task->device != &task->devices[index] && !task_use(task, index))
            return false;
    }
    return true;
}

static bool time_on_device(struct task *task, const struct measurement *measurement, int batch,
                           bool holds, double *seconds)
{
    struct device *device = task->device;
    double lead_s = holds ? LEAD_S + LEAD_PER_LAUNCH_S * batch : 0;
    return device->backend->timer_start(device, lead_s, &task->error) &&
           launch(task, measurement, batch) &&
           device->backend->timer_stop(device, seconds, &task->error);
}

static bool time_on_host(struct task *task, const struct measurement *measurement, int batch,
                         double *seconds)
{
    if (!task_wait(task))
        return false;
    int64_t start_ns = clock_now_ns();
    bool ok = launch(task, measurement, batch) && task_wait(task);
    *seconds = seconds_since(start_ns);
    return ok;
}

static bool time_batch(struct task *task, const struct measurement *measurement, bool holds,
                       double *seconds)
{
    int batch = measurement->batch > 0 && !task->is_traced ? measurement->batch : 1;
    task_under_load(task);
    bool ok = measurement->timing == TIMING_HOST
                  ? time_on_host(task, measurement, batch, seconds)
                  : time_on_device(task, measurement, batch, holds, seconds);
    task_under_load(task);
    if (ok)
        *seconds /= batch;
    return ok;
}

bool measure_once(struct task *task, const struct measurement *measurement, double *seconds)
{
    return time_batch(task, measurement, !task->is_traced, seconds);
}

bool measure_poison(struct task *task, const struct measurement *measurement)
{
    if (!measurement->output || measurement->in_place)
        return true;
    return task_fill(task, measurement->output, POISON, measurement->output_bytes);
}

bool measure_enough(struct task *task, struct samples *samples, struct stop_rule rule,
                    int64_t start_ns)
{
    if (task->is_traced)
        return samples->count >= TRACED_ITERATIONS;
    const struct stop_rule *preset = task->is_short ? &short_rule : &full_rule;
    if (rule.min_samples == 0)
        rule.min_samples = preset->min_samples;
    if (rule.noise == 0)
        rule.noise = preset->noise;
    if (rule.max_s == 0)
        rule.max_s = preset->max_s;
    return samples_enough(samples, rule, seconds_since(start_ns));
}

bool measure_check(struct task *task, const struct measurement *measurement)
{
    if (!task_wait(task))
        return false;
    if (measurement->output)
        task_output(task, measurement->name, measurement->output, measurement->output_bytes);
    return !measurement->check || measurement->check(task, measurement->context);
}

/* Also settles the batch. A first launch loads its kernel and may seem long, so it only counts
 * once a second one agrees. If that one is long enough for a sample, it is the first. */
static bool warm_up(struct task *task, struct measurement *measurement, struct samples *samples)
{
    double seconds;
    /* Loading may wait for the device, so that is not held back. */
    if (!time_batch(task, measurement, false, &seconds))
        return false;
    if (measurement->batch > 0 || seconds > 20 * SAMPLE_S)
        return true;
    if (!measure_once(task, measurement, &seconds))
        return false;
    measurement->batch = (int)fmin(ceil(SAMPLE_S / seconds), BATCH_MAX);
    if (measurement->batch == 1)
        samples_add(samples, seconds);
    return true;
}

bool measure(struct task *task, const struct measurement *measurement, struct samples *samples)
{
    struct measurement settled = *measurement;
    *samples = (struct samples){0};
    if (!measure_poison(task, &settled))
        return false;
    if (!settled.is_warm && !task->is_traced && !warm_up(task, &settled, samples))
        return false;

    int64_t start_ns = clock_now_ns();
    do {
        double seconds;
        if (!measure_once(task, &settled, &seconds))
            return false;
        samples_add(samples, seconds);
    } while (!measure_enough(task, samples, settled.rule, start_ns));
    return measure_check(task, &settled);
}
