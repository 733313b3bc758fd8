/* Our own matrix product in a short burst. It needs no library, and a wrong tile names its SM. */
#include "daemon/base/clock.h"
#include "kernels/arithmetic/product.h"
#include "kernels/harness/report.h"

#define MIN_CHANGE 0.03
#define LIMIT_AT_SIZE 8192

static const struct metric_spec metrics[] = {
    {"bf16", "TFLOP/s", BETTER_HIGHER, "BF16 with FP32 sums", MIN_CHANGE, false},
    {"fp16", "TFLOP/s", BETTER_HIGHER, "FP16 with FP32 sums, in place of bf16", MIN_CHANGE, false},
    {0},
};

/* The first of enum product_type and of enum product_kernel. */
static const char *const types[] = {"bf16", "fp16", NULL};
static const char *const kernels[] = {"wgmma", "mma", NULL};

static const struct param_spec params[] = {
    PRODUCT_TYPE_PARAM(types),
    {.name = "kernel",
     .type = PARAM_ENUM,
     .choices = kernels,
     .preset = "auto",
     .help = "The tensor instruction; auto is wgmma on Hopper, and mma elsewhere"},
    {.name = "size",
     .type = PARAM_INT,
     .preset = "8192",
     .min = 1,
     .max = 32768,
     .help = "Rows and columns of each matrix"},
    {0},
};

static bool bound(struct task *task, const struct product *product, struct figure *rate)
{
    if (product->kernel != PRODUCT_WGMMA)
        return true;
    struct sm_tally tally;
    if (!task_copy(task, &tally, product->matrices.tally, sizeof tally))
        return false;
    double clock_hz = tally.ns > 0 ? (double)tally.cycles / (double)tally.ns * NS_PER_S : 0;
    struct rate_bounds bounds = peaks_at_clock(report_peaks(task), UNIT_WGMMA, task->device->units,
                                               clock_hz, task->device->clock_hz);
    rate->peak = bounds.peak;
    if (product->matrices.size == LIMIT_AT_SIZE)
        rate->limit = bounds.limit;
    return true;
}

static bool run(struct task *task)
{
    /* The short form is for suites, which put light work before it. */
    int64_t rested_ns = task->is_short ? 0 : clock_after_s(PRODUCT_REST_S);
    struct product product;
    struct samples samples;
    return product_prepare(task, &product, 0) &&
           product_burst(task, &product, rested_ns, &samples) &&
           bound(task, &product, product_report(task, &product, &samples));
}

const struct benchmark tensor_benchmark = {
    .name = "tensor",
    .version = 1,
    .summary = "Multiplies random matrices with a kernel of our own, checks every element, and "
               "names the SM of a wrong one.",
    .params = params,
    .metrics = metrics,
    .timeout_s = 120,
    .run = run,
};
