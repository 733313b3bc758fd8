#include "kernels/arithmetic/product.h"

#include <math.h>
#include <poll.h>

#include "daemon/base/clock.h"
#include "daemon/base/text.h"
#include "kernels/arithmetic/compute_sms.h"
#include "kernels/arithmetic/tensor_kernels.h"
#include "kernels/cuda/support.h"
#include "kernels/harness/report.h"

#define DOTS_BYTES (LEFT_PERIOD * RIGHT_PERIOD * (int64_t)sizeof(double))
/* A smaller product cannot fill a card, and gets no rest. */
#define REST_FROM_SIZE 1024
/* A longer burst, as on a slow card, runs mostly at the power limit. */
#define CAPPED_FROM_S 0.1

const char *const product_type_names[] = {"bf16", "fp16", "fp8", "tf32", "fp32", "fp64", NULL};
const char *const product_kernel_names[] = {"wgmma", "mma", "cublas", NULL};

static const struct type_facts {
    int capability; /* the first with hardware for it */
    int input_bytes, result_bytes;
    int size; /* long enough to reach the full rate, and a few milliseconds on a fast card */
    double result_error; /* of rounding to the result's type, relative */
    double step_error;   /* of one addition, relative to a typical element */
    double extra_error;  /* of FP8 units, which keep fewer bits in each run of additions */
} types[PRODUCT_TYPES] = {
    [PRODUCT_BF16] = {80, 2, 2, 8192, 0x1p-8, 0x1p-23, 0},
    [PRODUCT_FP16] = {70, 2, 2, 8192, 0x1p-11, 0x1p-23, 0},
    [PRODUCT_FP8] = {89, 1, 2, 8192, 0x1p-8, 0x1p-23, 0x1p-6},
    [PRODUCT_TF32] = {80, 4, 4, 8192, 0x1p-24, 0x1p-23, 0},
    [PRODUCT_FP32] = {0, 4, 4, 4096, 0x1p-24, 0x1p-23, 0},
    [PRODUCT_FP64] = {0, 8, 8, 4096, 0x1p-53, 0x1p-52, 0},
};

static bool is_native(const struct device *device, enum product_type type)
{
    return device->capability >= types[type].capability;
}

/* A card with no machine code of its own runs Turing's PTX, whatever its hardware has. */
static bool is_built(const struct device *device, enum product_type type)
{
    return device->built_for >= types[type].capability;
}

/* Inputs have a deviation of 1, so a typical element is the root of the size. Tensor cores cut
 * their sums short and do not round them, so errors add up in step with the size. */
static struct tolerance tolerance_for(const struct matrices *m)
{
    const struct type_facts *facts = &types[m->type];
    double accumulated = facts->step_error * (m->size + 64) + facts->extra_error;
    return (struct tolerance){facts->result_error, accumulated * sqrt(m->size)};
}

bool product_launch(struct task *task, struct product *product)
{
    const struct matrices *m = &product->matrices;
    unsigned turn = product->launches++;
    if (product->kernel == PRODUCT_CUBLAS)
        return blas_launch(task, product->plan);
    if (product->kernel == PRODUCT_WGMMA)
        return CUDA_OK(task, tensor_wgmma_launch(task->device, m, product->clusters, turn));
    tensor_mma_launch(task->device, m, turn);
    return true;
}

static bool launch(struct task *task, void *product)
{
    return product_launch(task, product);
}

bool product_is_right(struct task *task, const struct product *product, const char *what,
                      const char *did)
{
    if (product->kernel == PRODUCT_CUBLAS)
        return mismatch_none(task, product->log, what);
    struct sm_tally tally;
    if (!task_copy(task, &tally, product->matrices.tally, sizeof tally))
        return false;
    struct sm_set starved = sms_counted(tally.gave_up, SM_NUMBERS);
    if (starved.count > 0)
        return task_wrong(task, "%s: %s gave up waiting for inputs", what, starved.names);
    struct sm_set wrong = sms_counted(tally.wrong, SM_NUMBERS);
    if (wrong.count == 0)
        return mismatch_none(task, product->log, what);

    json_t *rows = report_table(task, "wrong_sms", "sm,values");
    for (int sm = 0; sm < SM_NUMBERS; sm++)
        if (tally.wrong[sm] > 0)
            json_array_append_new(rows, json_pack("[iI]", sm, (json_int_t)tally.wrong[sm]));
    char named[2 * SM_NAMES_SIZE];
    text_format(named, sizeof named, "%s, in tiles that %s %s", what, wrong.names, did);
    return mismatch_none(task, product->log, named);
}

static bool check(struct task *task, void *context)
{
    const struct product *product = context;
    const struct matrices *m = &product->matrices;
    product_launch_check(task->device, m, tolerance_for(m), product->log);
    return product_is_right(task, product, product_type_names[m->type], "made");
}

int64_t product_makers_bytes(const struct matrices *m)
{
    return (product_patch(m->size, m->size - 1, m->size - 1) + 1) * (int64_t)sizeof *m->makers;
}

static bool choose_size(struct task *task, enum product_type type, int *size)
{
    int fp64_ratio = 0;
    if (!CUDA_OK(task,
                 cudaDeviceGetAttribute(&fp64_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                        task->device->ordinal)))
        return false;
    /* With a token FP64 unit, the full size would take half a second a product. */
    int usual = type == PRODUCT_FP64 && fp64_ratio > 4 ? types[type].size / 2 : types[type].size;
    *size = task_is_auto(task, "size") ? usual : (int)task_int(task, "size");
    return true;
}

static bool allocate(struct task *task, struct product *product, int spare_results)
{
    struct matrices *m = &product->matrices;
    int64_t elements = (int64_t)m->size * m->pitch;
    int64_t input_bytes = elements * types[m->type].input_bytes;
    int64_t result_bytes = elements * types[m->type].result_bytes;
    int64_t kernel_bytes =
        product->kernel == PRODUCT_CUBLAS
            ? BLAS_WORKSPACE_BYTES
            : (1 + spare_results) * product_makers_bytes(m) + (int64_t)sizeof *m->tally;
    if (!task_need(task, 2 * input_bytes + (1 + spare_results) * result_bytes + DOTS_BYTES +
                             kernel_bytes))
        return false;
    m->left = task_alloc(task, input_bytes);
    m->right = task_alloc(task, input_bytes);
    m->result = task_alloc(task, result_bytes);
    m->dots = task_alloc(task, DOTS_BYTES);
    product->log = mismatch_log(task);
    product->measurement.output = m->result;
    product->measurement.output_bytes = result_bytes;
    return !error_is_set(&task->error);
}

static bool prepare_own(struct task *task, struct product *product)
{
    struct matrices *m = &product->matrices;
    m->makers = task_alloc(task, product_makers_bytes(m));
    m->tally = task_alloc(task, sizeof *m->tally);
    product->is_possible = true;
    return !error_is_set(&task->error) &&
           task_fill(task, m->makers, POISON, product_makers_bytes(m)) &&
           task_fill(task, m->tally, 0, sizeof *m->tally);
}

/* Once the type and the kernel are set. */
static bool prepare(struct task *task, struct product *product, int spare_results)
{
    struct matrices *m = &product->matrices;
    product->measurement = (struct measurement){
        .name = product_type_names[m->type], .context = product, .launch = launch, .check = check};
    if (!choose_size(task, m->type, &m->size))
        return false;
    m->pitch = (int)divide_up(m->size, 16) * 16;
    product->teraflop = 2 * pow(m->size, 3) / 1e12;
    if (!allocate(task, product, spare_results))
        return false;
    product_launch_fill(task->device, m);
    if (product->kernel != PRODUCT_CUBLAS)
        return prepare_own(task, product);
    bool ok = blas_prepare(task, m, &product->plan);
    product->is_possible = product->plan != NULL;
    return ok;
}

bool product_prepare_cublas(struct task *task, struct product *product, enum product_type type)
{
    *product = (struct product){.matrices.type = type, .kernel = PRODUCT_CUBLAS};
    return !is_native(task->device, type) || prepare(task, product, 0);
}

static bool choose_own_kernel(struct task *task, struct product *product)
{
    enum product_type type = product->matrices.type;
    if (type != PRODUCT_BF16 && type != PRODUCT_FP16)
        return task_unsupported(task, "%s needs cuBLAS: our own kernels do bf16 and fp16",
                                product_type_names[type]);
    if (!is_built(task->device, type))
        return task_unsupported(task, "this card runs code for Turing, which has no bf16; build "
                                      "gpubench with --with-cuda-arch for it");
    if (!CUDA_OK(task, tensor_wgmma_prepare(type, &product->clusters)))
        return false;
    if (task_is_auto(task, "kernel"))
        task_resolve(
            task, "kernel",
            json_string(product_kernel_names[product->clusters > 0 ? PRODUCT_WGMMA : PRODUCT_MMA]));
    product->kernel = (enum product_kernel)task_int(task, "kernel");
    if (product->kernel == PRODUCT_MMA)
        return CUDA_OK(task, tensor_mma_prepare(task->device, type));
    return product->clusters > 0 ||
           task_unsupported(
               task, "wgmma needs compute capability 9.0, and a runner built for it with CUDA 13");
}

bool product_prepare(struct task *task, struct product *product, int spare_results)
{
    bool is_own = task_is_auto(task, "kernel") || task_int(task, "kernel") != PRODUCT_CUBLAS;
    bool has_bf16 = (is_own ? is_built : is_native)(task->device, PRODUCT_BF16);
    if (task_is_auto(task, "type"))
        task_resolve(task, "type",
                     json_string(product_type_names[has_bf16 ? PRODUCT_BF16 : PRODUCT_FP16]));
    enum product_type type = (enum product_type)task_int(task, "type");
    if (!is_native(task->device, type))
        return task_unsupported(task, "this card has no %s", product_type_names[type]);
    *product = (struct product){.matrices.type = type, .kernel = PRODUCT_CUBLAS};
    if (!(is_own ? choose_own_kernel(task, product) : blas_load(task)) ||
        !prepare(task, product, spare_results))
        return false;
    if (!product->is_possible)
        return task_unsupported(task, "cuBLAS has no %s product of this size on this card",
                                product_type_names[type]);
    task_int_or(task, "size", product->matrices.size);
    return true;
}

/* It has no long warm-up: on an H200, 25 ms of products already bring on the power cap. */
bool product_burst(struct task *task, struct product *product, int64_t rested_ns,
                   struct samples *samples)
{
    product->measurement.rule =
        (struct stop_rule){.min_samples = 7, .noise = 0.005, .max_s = 0.025};
    if (task->is_traced || product->matrices.size < REST_FROM_SIZE)
        return measure(task, &product->measurement, samples);
    product_rest_until(most(rested_ns, task->device->rested_ns));
    bool ok = measure(task, &product->measurement, samples);
    task->device->rested_ns = clock_after_s(PRODUCT_REST_S);
    return ok;
}

struct figure *product_report(struct task *task, const struct product *product,
                              const struct samples *samples)
{
    struct figure *rate = report_rate(task, product->measurement.name, samples, product->teraflop);
    if (samples->count * samples_median(samples) > CAPPED_FROM_S)
        rate->least_change = PRODUCT_CAPPED_MIN_CHANGE;
    return rate;
}

void product_rest_until(int64_t time_ns)
{
    poll(NULL, 0, clock_ms_until(time_ns));
}
