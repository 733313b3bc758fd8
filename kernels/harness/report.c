#include "kernels/harness/report.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/mem.h"
#include "daemon/base/text.h"
#include "kernels/cpu/team.h"

/* The host shares its memory and caches with whatever else runs, even in another virtual machine.
 */
#define HOST_MIN_CHANGE 0.5
/* Smaller arrays than usual run a few percent slower on a healthy card. */
#define CRAMPED_MIN_CHANGE 0.15

static const struct {
    const char *code;
    const char *state;
} outcomes[] = {
    {"", "done"},           {"wrong_output", "wrong"},
    {"no_room", "skipped"}, {"unsupported", "skipped"},
    {"busy", "skipped"},
};

/* The member of this name, made by `make` if it is new. */
static json_t *member(json_t *object, const char *name, json_t *(*make)(void))
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, make());
    return json_object_get(object, name);
}

struct figure *report_value(struct task *task, const char *name, double value)
{
    const struct metric_spec *spec = task->benchmark->metrics;
    while (spec->name && !text_equal(spec->name, name))
        spec++;
    assert(spec->name && "the benchmark declares this metric");
    if (!isfinite(value) && !task->is_traced)
        error_record(&task->error, "driver", "", "the timer gave no usable figure for %s", name);

    struct figure *figure = mem_alloc(1, sizeof *figure);
    *figure = (struct figure){.spec = spec, .value = value, .details = json_object()};
    *MEM_APPEND(task->figures, task->figure_count) = figure;
    return figure;
}

/* Each figure is `factor` times the seconds to the `power`, which is 1 or -1. */
static struct figure *report_samples(struct task *task, const char *name,
                                     const struct samples *samples, double factor, double power)
{
    struct figure *figure = report_value(task, name, factor * pow(samples_median(samples), power));
    json_t *raw = json_array();
    for (int i = 0; i < samples->count; i++)
        json_array_append_new(raw, json_real(factor * pow(samples->seconds[i], power)));
    json_object_set_new(figure->details, "noise", json_real(samples_noise(samples)));
    json_object_set_new(figure->details, "samples", json_integer(samples->count));
    json_object_set_new(figure->details, "converged", json_boolean(samples->converged));
    json_object_set_new(figure->details, "raw", raw);
    return figure;
}

struct figure *report_rate(struct task *task, const char *name, const struct samples *samples,
                           double work)
{
    return report_samples(task, name, samples, work, -1);
}

struct figure *report_time(struct task *task, const char *name, const struct samples *samples,
                           double scale)
{
    return report_samples(task, name, samples, scale, 1);
}

void report_at(struct figure *figure, const char *axis, json_t *value)
{
    json_object_set_new(member(figure->details, "at", json_object), axis, value);
}

void report_about(struct figure *figure, const struct device *device)
{
    json_array_append_new(member(figure->details, "devices", json_array),
                          json_string(device->uuid));
}

json_t *report_table(struct task *task, const char *name, const char *columns)
{
    json_t *names = json_array();
    while (*columns) {
        size_t length = strcspn(columns, ",");
        json_array_append_new(names, json_stringn(columns, length));
        columns += length + (columns[length] == ',');
    }
    json_t *table = json_pack("{ss so s[]}", "name", name, "columns", names, "rows");
    json_array_append_new(member(task->reply, "tables", json_array), table);
    return json_object_get(table, "rows");
}

json_t *report_reason(struct task *task, const char *code, const char *verdict, const char *format,
                      ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *reason = json_pack("{ss ss so}", "code", code, "verdict", verdict, "message",
                               json_vsprintf(format, arguments));
    va_end(arguments);
    json_array_append_new(member(task->reply, "reasons", json_array), reason);
    return reason;
}

const struct peaks *report_peaks(struct task *task)
{
    const struct device *device = task->device;
    if (device->is_gpu && !device->peaks.is_understood && !task->noted_no_limit) {
        task->noted_no_limit = true;
        report_reason(task, "no_limit", "pass",
                      "This version cannot tell what a GPU of this kind (compute capability %d.%d) "
                      "should reach, so the figures have no limit. You can set one under [limits].",
                      device->capability / 10, device->capability % 10);
    }
    return &device->peaks;
}

bool report_blame(struct task *task, const struct device *device)
{
    if (task->device_count > 1)
        json_array_append_new(member(task->reply, "devices", json_array),
                              json_string(device->uuid));
    return false;
}

void report_version(struct task *task, const char *name, const char *version)
{
    json_object_set_new(member(task->reply, "versions", json_object), name, json_string(version));
}

json_t *report_describe(const struct metric_spec *spec)
{
    return json_pack("{ss ss ss}", "name", spec->name, "unit", spec->unit, "better",
                     spec->better == BETTER_LOWER ? "lower" : "higher");
}

static json_t *figure_line(const struct figure *figure, bool is_disturbed, double least_change)
{
    const struct metric_spec *spec = figure->spec;
    json_t *line = report_describe(spec);
    json_object_set_new(line, "value", json_real(figure->value));
    if (figure->peak > 0)
        json_object_set_new(line, "peak", json_real(figure->peak));
    if (figure->informational || spec->min_change == 0 || is_disturbed) {
        json_object_set_new(line, "informational", json_true());
    } else {
        double change = fmax(spec->min_change, fmax(figure->least_change, least_change));
        json_object_set_new(line, "min_change", json_real(change));
        if (figure->limit > 0)
            json_object_set_new(line, "limit", json_real(figure->limit));
    }
    json_object_update(line, figure->details);
    return line;
}

static void add_figures(struct task *task)
{
    bool on_host = !task->devices->is_gpu;
    bool is_disturbed = on_host && team_was_disturbed(task->devices->team);
    if (is_disturbed)
        json_object_set_new(task->reply, "message",
                            json_string("other work took processor time, so no speed is judged"));
    json_t *lines = member(task->reply, "metrics", json_array);
    double least_change = on_host ? HOST_MIN_CHANGE : task->is_cramped ? CRAMPED_MIN_CHANGE : 0;
    for (size_t i = 0; i < task->figure_count; i++) {
        json_t *line = figure_line(task->figures[i], is_disturbed, least_change);
        if (on_host || task->figures[i]->spec->host_dependent)
            json_object_set_new(line, "host_dependent", json_true());
        json_array_append_new(lines, line);
    }
}

static const char *state_for(const char *code)
{
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        if (text_equal(outcomes[i].code, code))
            return outcomes[i].state;
    return "error";
}

json_t *report_finish(struct task *task)
{
    json_t *reply = task->reply;
    json_object_set_new(reply, "state", json_string(state_for(task->error.code)));
    if (error_is_set(&task->error)) {
        json_object_set_new(reply, "code", json_string(task->error.code));
        json_object_set_new(reply, "message", json_string(task->error.message));
    } else if (!task->is_traced) {
        add_figures(task);
    }
    if (task->window_ns[0])
        json_object_set_new(reply, "window",
                            json_pack("{sI sI}", "start_ns", (json_int_t)task->window_ns[0],
                                      "end_ns", (json_int_t)task->window_ns[1]));

    for (size_t i = 0; i < task->figure_count; i++) {
        json_decref(task->figures[i]->details);
        free(task->figures[i]);
    }
    free(task->figures);
    return reply;
}
