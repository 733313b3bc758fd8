/* A task's parameters, devices and progress. Its resources are in resources.c. */
#include "kernels/harness/task.h"

#include <assert.h>
#include <poll.h>

#include "daemon/base/clock.h"
#include "daemon/base/text.h"
#include "kernels/harness/params.h"

#define PROGRESS_EVERY_NS (100 * NS_PER_MS)

static json_t *param(const struct task *task, const char *name)
{
    json_t *value = json_object_get(task->params, name);
    assert(value && "the benchmark declares this parameter");
    return value;
}

static int64_t int_of(const struct task *task, const char *name, const json_t *value)
{
    if (!json_is_string(value))
        return json_is_true(value) ? 1 : json_integer_value(value);
    const char *const *choices = params_find(task->benchmark->params, name)->choices;
    assert(choices && "an auto parameter is resolved before it is read");
    int64_t place = 0;
    while (choices[place] && !text_equal(choices[place], json_string_value(value)))
        place++;
    return place;
}

int64_t task_int(const struct task *task, const char *name)
{
    return int_of(task, name, param(task, name));
}

double task_number(const struct task *task, const char *name)
{
    return json_number_value(param(task, name));
}

bool task_is_auto(const struct task *task, const char *name)
{
    return text_equal(json_string_value(param(task, name)), "auto");
}

void task_resolve(struct task *task, const char *name, json_t *value)
{
    json_object_set(task->params, name, value);
    json_object_set_new(json_object_get(task->reply, "resolved"), name, value);
}

int64_t task_int_or(struct task *task, const char *name, int64_t choice)
{
    if (task_is_auto(task, name))
        task_resolve(task, name, json_integer(choice));
    return task_int(task, name);
}

size_t task_list_count(const struct task *task, const char *name)
{
    return json_array_size(param(task, name));
}

int64_t task_list_int(const struct task *task, const char *name, size_t index)
{
    return int_of(task, name, json_array_get(param(task, name), index));
}

bool task_use(struct task *task, int index)
{
    task->device = &task->devices[index];
    return task->device->backend->use(task->device, &task->error);
}

bool task_wait(struct task *task)
{
    int in_use = (int)(task->device - task->devices);
    bool ok = true;
    for (int i = 1; i <= task->device_count; i++) {
        if (task->device_count > 1 && !task_use(task, (in_use + i) % task->device_count))
            ok = false;
        else
            ok = task->device->backend->wait(task->device, &task->error) && ok;
    }
    return ok;
}

bool task_fill(struct task *task, void *memory, int byte, int64_t bytes)
{
    return task->device->backend->fill(task->device, memory, byte, bytes, &task->error);
}

bool task_copy(struct task *task, void *to, const void *from, int64_t bytes)
{
    return task->device->backend->copy(task->device, to, from, bytes, &task->error);
}

void task_output(struct task *task, const char *name, void *memory, int64_t bytes)
{
    if (task->observer.output)
        task->observer.output(task->observer.context, task, name, memory, bytes);
}

void task_progress(struct task *task, double fraction)
{
    int64_t now_ns = clock_now_ns();
    if (!task->observer.progress || now_ns - task->progress_ns < PROGRESS_EVERY_NS)
        return;
    task->progress_ns = now_ns;
    task->observer.progress(task->observer.context, fraction);
}

void task_under_load(struct task *task)
{
    for (int i = 0; i < task->device_count; i++)
        while (task->devices[i].scrubbed_ns > clock_now_ns())
            poll(NULL, 0, clock_ms_until(task->devices[i].scrubbed_ns));
    task_extend_window(task);
}

void task_extend_window(struct task *task)
{
    task->window_ns[1] = clock_now_ns();
    if (task->window_ns[0] == 0)
        task->window_ns[0] = task->window_ns[1];
}
