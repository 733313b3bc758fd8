/* Matrix products for as long as asked, each one checked, with the card's own readings beside. */
#include <math.h>

#include "daemon/base/clock.h"
#include "kernels/arithmetic/burn_log.h"
#include "kernels/arithmetic/product.h"
#include "kernels/cuda/support.h"
#include "kernels/harness/report.h"
#include "kernels/monitor/nvml_gauges.h"

/* The work queued at once: enough to hide a reading, and over soon after a cancellation. */
#define STEP_S 0.1
#define MAX_PRODUCTS_IN_STEP 256
/* At the end, so that the next task finds the full clock. */
#define REST_S 0.3

static const struct metric_spec metrics[] = {
    {"sustained", "TFLOP/s", BETTER_HIGHER, "The rate in the second half, checks included",
     PRODUCT_CAPPED_MIN_CHANGE, false},
    {"sustained_own", "TFLOP/s", BETTER_HIGHER, "In place of sustained, with a kernel of our own",
     PRODUCT_CAPPED_MIN_CHANGE, false},
    {"sag", "%", BETTER_LOWER, "The rate lost from the first tenth to the last", 0, false},
    {"peak_temperature", "°C", BETTER_LOWER, "The highest temperature of the GPU", 0, false},
    {"peak_power", "W", BETTER_LOWER, "The highest power drawn", 0, false},
    {"throttled", "s", BETTER_LOWER, "Time slowed by heat or by the power brake", 0, false},
    {"power_capped", "s", BETTER_LOWER, "Time at the power limit, which is normal", 0, false},
    {0},
};

static const struct param_spec params[] = {
    {.name = "duration",
     .type = PARAM_DURATION,
     .preset = "1m",
     .min = STEP_S,
     .max = 7 * 24 * 3600,
     .extends_timeout = true,
     .help = "How long to keep the card under load"},
    PRODUCT_TYPE_PARAM(product_type_names),
    {.name = "kernel",
     .type = PARAM_ENUM,
     .choices = product_kernel_names,
     .preset = "auto",
     .help = "Whose product; auto is cublas where that is installed, and else the best of ours"},
    PRODUCT_SIZE_PARAM,
    {0},
};

struct burn {
    struct product product;
    /* The first result, once it has passed its check; and its makers, until others agree. */
    struct matrices first;
    cudaEvent_t start, end;
    struct nvml *nvml; /* NULL where it cannot be had: the burn goes on without readings */
    struct burn_log log;
};

static void close_nvml(void *nvml)
{
    nvml_close(nvml);
}

/* One kernel gives the same bits each time, so a later result is held to the first exactly. */
static bool queue_products(struct task *task, struct burn *burn, int count)
{
    struct product *product = &burn->product;
    const struct measurement *made = &product->measurement;
    for (int i = 0; i < count; i++) {
        if (!product_launch(task, product))
            return false;
        task_output(task, "repeat", made->output, made->output_bytes);
        product_launch_compare(task->device, &product->matrices, &burn->first, made->output_bytes,
                               product->log);
    }
    return true;
}

static bool keep_first(struct task *task, struct burn *burn)
{
    const struct matrices *m = &burn->product.matrices;
    int64_t result_bytes = burn->product.measurement.output_bytes;
    burn->first = *m;
    burn->first.result = task_alloc(task, result_bytes);
    burn->first.makers = m->makers ? task_alloc(task, product_makers_bytes(m)) : NULL;
    return !error_is_set(&task->error) &&
           task_copy(task, burn->first.result, m->result, result_bytes) &&
           (!m->makers || task_copy(task, burn->first.makers, m->makers, product_makers_bytes(m)));
}

/* The first check lets the lowest bits pass. So if the second product differs, either may be wrong.
 * Once they agree, a difference is the later product's. */
static bool make_first_two(struct task *task, struct burn *burn)
{
    const struct measurement *made = &burn->product.measurement;
    bool ok = measure_poison(task, made) && product_launch(task, &burn->product) &&
              measure_check(task, made) && keep_first(task, burn) && measure_poison(task, made) &&
              queue_products(task, burn, 1) &&
              product_is_right(task, &burn->product, "the first two products", "disagree on");
    burn->first.makers = NULL;
    return ok;
}

static bool set_up(struct task *task, struct burn *burn)
{
    if (task_is_auto(task, "kernel") && blas_is_there())
        task_resolve(task, "kernel", json_string(product_kernel_names[PRODUCT_CUBLAS]));
    if (!product_prepare(task, &burn->product, 1))
        return false;
    struct error ignored = {0};
    burn->nvml = nvml_open_at(task->device->uuid, task->device->pci_bus_id, &ignored);
    task_defer(task, close_nvml, burn->nvml);
    burn->start = cuda_event(task, cudaEventDefault);
    burn->end = cuda_event(task, cudaEventBlockingSync);
    return !error_is_set(&task->error) && make_first_two(task, burn);
}

static bool run_step(struct task *task, struct burn *burn, int count, struct burn_step *step)
{
    if (!CUDA_OK(task, cudaEventRecord(burn->start, task->device->stream)) ||
        !queue_products(task, burn, count) ||
        !CUDA_OK(task, cudaEventRecord(burn->end, task->device->stream)))
        return false;
    step->temperature_c = gauge_read(burn->nvml, READING_temperature_c);
    step->power_w = gauge_read(burn->nvml, READING_power_w);
    step->sm_clock_mhz = gauge_read(burn->nvml, READING_sm_clock_mhz);
    step->clock_reasons = gauge_read(burn->nvml, READING_clock_reasons);
    float ms = 0;
    if (!CUDA_OK(task, cudaEventSynchronize(burn->end)) ||
        !CUDA_OK(task, cudaEventElapsedTime(&ms, burn->start, burn->end)))
        return false;
    step->busy_s = ms / 1e3;
    step->teraflop = count * burn->product.teraflop;
    task_under_load(task);
    return product_is_right(task, &burn->product, "a repeated product", "made");
}

static bool run_steps(struct task *task, struct burn *burn)
{
    int64_t start_ns = clock_now_ns();
    task_under_load(task);
    /* The first step only tells how many products fill one. */
    struct burn_step step = {0};
    if (!run_step(task, burn, 2, &step))
        return false;
    int count = 2;
    do {
        count = (int)fmin(ceil(count * STEP_S / step.busy_s), MAX_PRODUCTS_IN_STEP);
        if (!run_step(task, burn, task->is_traced ? 1 : count, &step))
            return false;
        step.end_s = (double)(clock_now_ns() - start_ns) / NS_PER_S;
        burn_log_add(&burn->log, &step);
        task_progress(task, fmin(step.end_s / burn->log.duration_s, 1));
    } while (step.end_s < burn->log.duration_s && !task->is_traced);
    return true;
}

static void report_course(struct task *task, const struct burn_log *log)
{
    json_t *rows = report_table(task, "rate", "time_s,tflop_s,temperature_c,power_w,sm_clock_mhz");
    for (const struct burn_step *row = log->rows; row < log->rows + log->row_count; row++)
        /* NaN makes no JSON number, and "o?" puts null in its place. */
        json_array_append_new(
            rows, json_pack("[f o? o? o? o?]", row->end_s, json_real(row->teraflop / row->busy_s),
                            json_real(row->temperature_c), json_real(row->power_w),
                            json_real(row->sm_clock_mhz)));
}

static void report_if_known(struct task *task, const char *name, double value)
{
    if (!isnan(value))
        report_value(task, name, value);
}

static bool run(struct task *task)
{
    struct burn burn = {.log.duration_s = task_number(task, "duration")};
    if (!set_up(task, &burn))
        return false;
    bool ok = run_steps(task, &burn);
    /* After a wrong result, the course up to it tells whether heat had a part. */
    report_course(task, &burn.log);
    if (!ok)
        return false;
    product_rest_until(clock_after_s(REST_S));
    struct burn_summary summary = burn_log_summary(&burn.log);
    report_value(task, burn.product.kernel == PRODUCT_CUBLAS ? "sustained" : "sustained_own",
                 summary.sustained_tflop_s);
    report_value(task, "sag", summary.sag * 100);
    report_if_known(task, "peak_temperature", summary.peak_temperature_c);
    report_if_known(task, "peak_power", summary.peak_power_w);
    report_if_known(task, "throttled", summary.throttled_s);
    report_if_known(task, "power_capped", summary.power_capped_s);
    return true;
}

const struct benchmark burn_benchmark = {
    .name = "burn",
    .version = 1,
    .summary = "Keeps the card at full load with checked matrix products, to show how it holds up "
               "when hot.",
    .params = params,
    .metrics = metrics,
    .timeout_s = 120,
    .run = run,
};
