/* What a task found. A task that fails keeps its tables and reasons, and publishes no figure. */
#ifndef GPUBENCH_HARNESS_REPORT_H
#define GPUBENCH_HARNESS_REPORT_H

#include "kernels/harness/samples.h"
#include "kernels/harness/task.h"

#define GIGA 1e9

/* One measured value of a metric, owned by the task. The benchmark may set the first group of
 * fields; 0 means none. */
struct figure {
    double peak;
    double limit;        /* worse than this is a fault, with no history needed */
    double least_change; /* raises the metric's min_change, for a figure that is less steady */
    bool informational;  /* for a point of a metric that is otherwise judged */

    const struct metric_spec *spec;
    double value;
    json_t *details;
};

/* Each adds a figure of a metric that the benchmark declared. */
struct figure *report_value(struct task *task, const char *name, double value);
/* `work` over the median time, where `work` is one iteration's in the unit: bytes / GIGA. */
struct figure *report_rate(struct task *task, const char *name, const struct samples *samples,
                           double work);
/* The median time, times `scale`: 1e3 for ms. */
struct figure *report_time(struct task *task, const char *name, const struct samples *samples,
                           double scale);

/* Places a figure on a curve, or with two calls on a map. Takes the reference. */
void report_at(struct figure *figure, const char *axis, json_t *value);
/* Says which device of a group it is about; call twice for a pair. */
void report_about(struct figure *figure, const struct device *device);

/* Adds a table whose columns are named by "a,b,c". Gives its rows, to which to append arrays. */
json_t *report_table(struct task *task, const char *name, const char *columns);
/* Adds a reason whose verdict is "warn", "fail", or "pass" for a note. Gives its object, in which
 * the caller may set `metric` and `devices`. */
json_t *report_reason(struct task *task, const char *code, const char *verdict, const char *format,
                      ...) __attribute__((format(printf, 4, 5)));
/* The peaks of the device in use. Adds a note if it is a GPU that has none. */
const struct peaks *report_peaks(struct task *task);
/* Names a member of a group as one that the task's failure is about; call twice for a pair. Always
 * false, like the failure. */
bool report_blame(struct task *task, const struct device *device);
/* Records the version of a library that the task used. */
void report_version(struct task *task, const char *name, const char *version);

/* For the runner. A new object with a metric's name, unit and direction. */
json_t *report_describe(const struct metric_spec *spec);
/* For the runner. Gives the task's final line of the protocol, and frees its figures. */
json_t *report_finish(struct task *task);

#endif
