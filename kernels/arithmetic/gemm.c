/* cuBLAS's matrix products in a short burst, before a power cap sets in. */
#include "daemon/base/clock.h"
#include "kernels/arithmetic/product.h"
#include "kernels/harness/report.h"

#define MIN_CHANGE 0.03

static const struct metric_spec metrics[] = {
    {"bf16", "TFLOP/s", BETTER_HIGHER, "BF16 with FP32 sums", MIN_CHANGE, false},
    {"fp16", "TFLOP/s", BETTER_HIGHER, "FP16 with FP32 sums", MIN_CHANGE, false},
    {"fp8", "TFLOP/s", BETTER_HIGHER, "FP8 (E4M3) with FP32 sums and a BF16 result", 0, false},
    {"tf32", "TFLOP/s", BETTER_HIGHER, "TF32 with FP32 sums", 0, false},
    {"fp32", "TFLOP/s", BETTER_HIGHER, "FP32, without tensor cores", 0, false},
    {"fp64", "TFLOP/s", BETTER_HIGHER, "FP64", 0, false},
    {0},
};

static const struct param_spec params[] = {
    {.name = "types",
     .type = PARAM_ENUM,
     .list = true,
     .choices = product_type_names,
     .preset = "bf16,fp16,fp8,tf32,fp32,fp64",
     .help = "The number formats; those that the card lacks are left out"},
    PRODUCT_SIZE_PARAM,
    {0},
};

/* Notes the size in `sizes` if the type could be run. */
static bool run_type(struct task *task, enum product_type type, json_t *sizes)
{
    const char *name = product_type_names[type];
    struct product product;
    if (json_object_get(sizes, name))
        return true;
    /* The start of cuBLAS and of its kernel count toward the rest. */
    int64_t rested_ns = clock_after_s(PRODUCT_REST_S);
    if (!blas_load(task) || !product_prepare_cublas(task, &product, type))
        return false;
    if (!product.is_possible)
        return true;
    struct samples samples;
    if (!product_burst(task, &product, rested_ns, &samples))
        return false;
    product_report(task, &product, &samples);
    json_object_set_new(sizes, name, json_integer(product.matrices.size));
    return true;
}

static bool run(struct task *task)
{
    json_t *sizes = json_object();
    size_t count = task_list_count(task, "types");
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t mark = task_mark(task);
        ok = run_type(task, (enum product_type)task_list_int(task, "types", i), sizes);
        task_release(task, mark);
        task_progress(task, (double)(i + 1) / (double)count);
    }
    if (ok && json_object_size(sizes) == 0)
        ok = task_unsupported(task, "cuBLAS has none of these types at this size on this card; "
                                    "fp8 needs a size that is a multiple of 16");
    if (ok && task_is_auto(task, "size"))
        task_resolve(task, "size", json_incref(sizes));
    json_decref(sizes);
    return ok;
}

const struct benchmark gemm_benchmark = {
    .name = "gemm",
    .version = 1,
    .summary = "Multiplies random matrices with cuBLAS in each number format, and checks every "
               "element.",
    .params = params,
    .metrics = metrics,
    .timeout_s = 120,
    .run = run,
};
