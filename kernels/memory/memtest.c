/* Writes patterns over nearly all free memory and reads them back, at the memory's full speed. */
#include "kernels/memory/memtest_kernels.h"

#include "daemon/base/clock.h"
#include "daemon/base/mem.h"
#include "daemon/base/units.h"
#include "kernels/harness/measure.h"
#include "kernels/memory/memory.h"

/* The share of free memory that is left to the driver. */
#define SPARED 32

static const char *const pattern_names[] = {
    [MEMTEST_ADDRESS] = "address",
    [MEMTEST_INVERSIONS] = "inversions",
    [MEMTEST_RANDOM] = "random",
    NULL,
};

/* What each pattern writes, in order. The inversions are the test known as March C-. */
static const struct stage {
    enum memtest_pattern pattern;
    bool is_inverted;
    bool is_descending;
    bool in_short_form;
} stages[] = {
    {MEMTEST_ADDRESS, .in_short_form = true},
    {MEMTEST_ADDRESS, .is_inverted = true},
    {MEMTEST_INVERSIONS, .in_short_form = true},
    {MEMTEST_INVERSIONS, .is_inverted = true, .in_short_form = true},
    {MEMTEST_INVERSIONS, .is_inverted = false},
    {MEMTEST_INVERSIONS, .is_inverted = true, .is_descending = true},
    {MEMTEST_INVERSIONS, .is_descending = true, .in_short_form = true},
    {MEMTEST_RANDOM, .in_short_form = true},
    {MEMTEST_RANDOM, .is_inverted = true},
};

static const struct param_spec params[] = {
    {"size", PARAM_SIZE, "auto", sizeof(struct memtest_pair), MEMORY_MAX_BYTES,
     .help = "How much to test. Auto is 97% of a GPU's free memory, and a modest part of the "
             "host's."},
    {"patterns", PARAM_ENUM, "address,inversions,random", .help = "The patterns to write.",
     .choices = pattern_names, .list = true},
    {"duration", PARAM_DURATION, "0", 0, 7 * 24 * 3600,
     .help = "Repeat the patterns, with new random data, until this much time has gone.",
     .extends_timeout = true},
    {"seed", PARAM_INT, "auto", 0, UINT32_MAX,
     .help = "Seeds the random pattern. Auto differs from run to run."},
    {0},
};

static const struct metric_spec metrics[] = {
    {"coverage", "fraction", .help = "The part of the device's memory that was tested."},
    {"bandwidth", "GB/s", .help = "Bytes read and written in a sweep that does both.",
     MEMORY_MIN_CHANGE},
    {"round", "ms", BETTER_LOWER, .help = "The time of all sweeps of the patterns, once."},
    {"rounds", "count", .help = "How often the patterns were written."},
    {0},
};

struct memtest {
    struct memtest_sweep sweep;
    int64_t bytes;
    struct samples both_ways; /* sweeps that read and write */
    double busy_s;
    int64_t start_ns;
    bool wants_all; /* of the memory, and no chosen part */
};

static bool has_own_memory(const struct device *device)
{
    return device->is_gpu && !device->is_integrated;
}

static int64_t default_bytes(struct task *task)
{
    int64_t room = task_room(task);
    int64_t bytes = most((room - room / SPARED) / MIB * MIB, MIB);
    if (!has_own_memory(task->device))
        return least(memory_default_bytes(task, 1, 4 * GIB), bytes);
    task->is_cramped = room < task->device->memory_bytes / 2;
    return bytes;
}

static bool set_up(struct task *task, struct memtest *work)
{
    struct memtest_sweep *sweep = &work->sweep;
    sweep->log = mismatch_log(task);
    if (!sweep->log)
        return false;
    work->wants_all = task_is_auto(task, "size") && has_own_memory(task->device);
    int64_t size = task_int_or(task, "size", task_is_auto(task, "size") ? default_bytes(task) : 0);
    sweep->count = size / (int64_t)sizeof *sweep->pairs;
    work->bytes = sweep->count * (int64_t)sizeof *sweep->pairs;
    if (!task_need(task, work->bytes))
        return false;
    sweep->pairs = task_alloc(task, work->bytes);
    sweep->new_content.pattern = MEMTEST_NOTHING;
    return sweep->pairs != NULL;
}

static bool launch(struct task *task, void *sweep)
{
    KERNELS_FOR(task, memtest)->sweep(task->device, sweep);
    return true;
}

/* Checks what the last sweep wrote while it writes `content`. */
static bool sweep_to(struct task *task, struct memtest *work, struct memtest_content content,
                     bool is_descending)
{
    struct memtest_sweep *sweep = &work->sweep;
    sweep->old_content = sweep->new_content;
    sweep->new_content = content;
    sweep->is_descending = is_descending;
    const char *checked = pattern_names[sweep->old_content.pattern];
    if (checked)
        task_output(task, checked, sweep->pairs, work->bytes);

    double seconds;
    if (!measure_once(task, &(struct measurement){.context = sweep, .launch = launch}, &seconds))
        return false;
    work->busy_s += seconds;
    if (checked && content.pattern != MEMTEST_NOTHING)
        samples_add(&work->both_ways, seconds);
    return !checked || mismatch_none(task, sweep->log, checked);
}

static bool is_wanted(struct task *task, const struct stage *stage)
{
    for (size_t i = 0; i < task_list_count(task, "patterns"); i++)
        if (task_list_int(task, "patterns", i) == stage->pattern)
            return stage->in_short_form || !task->is_short;
    return false;
}

static double elapsed_s(const struct memtest *work)
{
    return (double)(clock_now_ns() - work->start_ns) / NS_PER_S;
}

static bool run_round(struct task *task, struct memtest *work, uint64_t seed)
{
    double duration_s = task_number(task, "duration");
    size_t count = COUNT_OF(stages);
    for (size_t i = 0; i < count; i++) {
        const struct stage *stage = &stages[i];
        struct memtest_content content = {stage->pattern, stage->is_inverted ? UINT64_MAX : 0,
                                          seed};
        task_progress(task,
                      duration_s > 0 ? elapsed_s(work) / duration_s : (double)i / (double)count);
        if (is_wanted(task, stage) && !sweep_to(task, work, content, stage->is_descending))
            return false;
    }
    return sweep_to(task, work, (struct memtest_content){.pattern = MEMTEST_NOTHING}, false);
}

static void report(struct task *task, struct memtest *work, int rounds)
{
    double coverage = (double)work->bytes / (double)task->device->memory_bytes;
    /* The daemon holds it to its peak, which is what the test was meant to cover. */
    report_value(task, "coverage", coverage)->peak = work->wants_all ? 1 : coverage;
    if (work->both_ways.count > 0) {
        measure_enough(task, &work->both_ways, (struct stop_rule){.min_samples = 1},
                       work->start_ns);
        memory_bound(
            task, report_rate(task, "bandwidth", &work->both_ways, 2 * (double)work->bytes / GIGA),
            work->bytes, MEMORY_TEST);
    }
    report_value(task, "round", 1e3 * work->busy_s / rounds);
    report_value(task, "rounds", rounds);
}

static bool run(struct task *task)
{
    struct memtest work = {0};
    uint64_t seed = task_int_or(task, "seed", (uint32_t)random_bits(0, clock_wall_ms()));
    if (!set_up(task, &work))
        return false;
    /* An empty sweep loads the kernel outside the timing. */
    launch(task, &(struct memtest_sweep){0});

    work.start_ns = clock_now_ns();
    int rounds = 0;
    do {
        if (!run_round(task, &work, seed + rounds++))
            return false;
    } while (!task->is_traced && elapsed_s(&work) < task_number(task, "duration"));
    report(task, &work, rounds);
    return true;
}

const struct benchmark memtest_benchmark = {
    .name = "memtest",
    .version = 2,
    .summary = "Finds bad memory with address, moving-inversion and random patterns.",
    .params = params,
    .metrics = metrics,
    .timeout_s = 300,
    .on_cpu = true,
    .run = run,
};
