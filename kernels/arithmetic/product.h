/* One product of random square matrices, ready to launch and to check: what gemm, tensor and burn
 * share. */
#ifndef GPUBENCH_ARITHMETIC_PRODUCT_H
#define GPUBENCH_ARITHMETIC_PRODUCT_H

#include "kernels/arithmetic/blas.h"
#include "kernels/harness/measure.h"

enum product_kernel {
    PRODUCT_WGMMA,
    PRODUCT_MMA,
    PRODUCT_CUBLAS,
};

/* Indexed by enum product_type and enum product_kernel, and ending with NULL. */
extern const char *const product_type_names[];
extern const char *const product_kernel_names[];

#define PRODUCT_SIZE_PARAM                                                                         \
    {                                                                                              \
        .name = "size", .type = PARAM_INT, .preset = "auto", .min = 1, .max = 32768,               \
        .help = "Rows and columns of each matrix; auto is 8192, and less for FP32 and FP64"        \
    }
#define PRODUCT_TYPE_PARAM(names)                                                                  \
    {                                                                                              \
        .name = "type", .type = PARAM_ENUM, .choices = (names), .preset = "auto",                  \
        .help = "The number format; auto is bf16, or fp16 where there is none"                     \
    }

struct product {
    struct matrices matrices;
    enum product_kernel kernel;
    bool is_possible; /* false where the card or cuBLAS cannot do this type at this size */
    struct blas_plan *plan;
    int clusters; /* of wgmma */
    unsigned launches;
    struct mismatches *log;
    double teraflop;
    struct measurement measurement; /* its output is the result */
};

/* Allocates and fills the matrices, and has cuBLAS choose a kernel.
 * Takes its size from the parameter. Needs blas_load first.
 * All memory belongs to the task, and `product` must stay where it is. */
bool product_prepare_cublas(struct task *task, struct product *product, enum product_type type);
/* The same by the parameters `type` and `kernel`, where auto is the best kernel of our own. Skips
 * the task as unsupported unless the product is possible.
 * Makes sure of room for `spare_results` more results, with their makers. */
bool product_prepare(struct task *task, struct product *product, int spare_results);
bool product_launch(struct task *task, struct product *product);
/* The size of matrices.makers. */
int64_t product_makers_bytes(const struct matrices *matrices);
/* Waits, and makes the task wrong if a check has found anything. With a kernel of our own, the
 * message and the table `wrong_sms` name the SMs that `did` it: "made". */
bool product_is_right(struct task *task, const struct product *product, const char *what,
                      const char *did);

/* Some 25 ms of products can bring on the power cap, whose lower clock outlasts them by this. */
#define PRODUCT_REST_S 0.15
/* Measures and checks a few products. They start no sooner than `rested_ns` on the monotonic clock,
 * and only once the card has rested from the last burst. */
bool product_burst(struct task *task, struct product *product, int64_t rested_ns,
                   struct samples *samples);
/* A rate at the power limit follows the air's temperature, through the power that the chip leaks.
 */
#define PRODUCT_CAPPED_MIN_CHANGE 0.05
/* Adds a burst's figure, named after its type. */
struct figure *product_report(struct task *task, const struct product *product,
                              const struct samples *samples);
/* Leaves the card idle up to a time on the monotonic clock, so that the next figure is its own. */
void product_rest_until(int64_t time_ns);

#endif
