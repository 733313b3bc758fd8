/* Our own matrix products: tensor, and burn without cuBLAS. */
#include "daemon/base/text.h"
#include "kernels/arithmetic/product.h"
#include "tests/gpu/cases.h"

#define OWN_KERNELS 2

/* Whether the card has this kernel and type; if not, the test is skipped. */
static bool has(const char *kernel, const char *type)
{
    json_t *line = drive("tensor", "{'kernel': '%s', 'type': '%s', 'size': 16}", kernel, type);
    bool is_missing = text_equal(drive_text(line, "code"), "unsupported");
    if (is_missing)
        cases_skip(drive_text(line, "message"));
    return !is_missing;
}

static const json_t *wrong_sms(const json_t *line)
{
    size_t index;
    json_t *table;
    json_array_foreach (json_object_get(line, "tables"), index, table)
        if (text_equal(drive_text(table, "name"), "wrong_sms"))
            return json_object_get(table, "rows");
    ck_abort_msg("no SM is named: %s", drive_text(line, "message"));
}

static void expect_one_sm(const json_t *line)
{
    int sm = 0;
    int values = 0;
    ck_assert_int_eq(json_unpack((json_t *)wrong_sms(line), "[[ii]!]", &sm, &values), 0);
    ck_assert_int_eq(values, 1);
    char words[64];
    text_format(words, sizeof words, "in tiles that SM %d made", sm);
    ck_assert_ptr_nonnull(strstr(drive_text(line, "message"), words));
}

/* Around a line, a short tile and a tall one, and the periods of the data. */
START_TEST(tensor_is_right_at_awkward_sizes)
{
    static const int sizes[] = {1, 17, 65, 240, 241, 256, LEFT_PERIOD, 497, 1001};
    const char *kernel = product_kernel_names[_i % OWN_KERNELS];
    const char *type = product_type_names[_i / OWN_KERNELS];
    if (!has(kernel, type))
        return;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        json_t *line = drive_done("tensor", "{'kernel': '%s', 'type': '%s', 'size': %d}", kernel,
                                  type, sizes[i]);
        ck_assert_double_gt(drive_value(line, type), 0);
        ck_assert_ptr_null(json_object_get(drive_metric(line, type, 0), "limit"));
    }
}
END_TEST

/* The first element, one in the middle and the last. The bit is in the exponent. */
START_TEST(tensor_names_the_sm_of_a_planted_wrong_element)
{
    static const int64_t offsets[] = {1, 2 * (300 * 528 + 250) + 1, -1};
    const char *kernel = product_kernel_names[_i % OWN_KERNELS];
    if (has(kernel, "fp16"))
        expect_one_sm(
            drive_planted((struct plant){.offset = offsets[_i / OWN_KERNELS], .flip = 0x40},
                          "tensor", "{'kernel': '%s', 'size': 528}", kernel));
}
END_TEST

/* Here each SM makes several tiles, of both heights. */
START_TEST(tensor_is_right_at_full_size)
{
    const char *kernel = product_kernel_names[_i];
    if (!has(kernel, "fp16"))
        return;
    json_t *line = drive_done("tensor", "{'kernel': '%s'}", kernel);
    const json_t *rate = json_array_get(json_object_get(line, "metrics"), 0);
    const json_t *limit = json_object_get(rate, "limit");
    ck_assert(_i == PRODUCT_WGMMA || !limit);
    if (limit)
        ck_assert_double_lt(json_number_value(limit),
                            json_number_value(json_object_get(rate, "peak")));
    drive_done("tensor", "{'kernel': '%s', 'type': 'fp16', 'size': 4099}", kernel);
    expect_one_sm(drive_planted((struct plant){.offset = 123456789, .flip = 0x40}, "tensor",
                                "{'kernel': '%s'}", kernel));
}
END_TEST

/* In a build with only Turing's PTX, that is FP16 on any card. */
START_TEST(tensor_chooses_a_type_that_the_build_has_for_the_card)
{
    json_t *line = drive("tensor", "{'type': 'bf16', 'size': 16}");
    bool has_bf16 = text_equal(drive_text(line, "state"), "done");
    ck_assert(has_bf16 || text_equal(drive_text(line, "code"), "unsupported"));
    line = drive_done("tensor", "{'size': 16}");
    ck_assert_double_gt(drive_value(line, has_bf16 ? "bf16" : "fp16"), 0);
}
END_TEST

/* A burst of the first size is over in a moment on any card, and one of the second on none. */
START_TEST(tensor_has_burns_margin_only_in_a_burst_that_meets_the_power_cap)
{
    json_t *line = drive_done("tensor", "{'type': 'fp16', 'size': %d}", _i ? 28672 : 2048);
    ck_assert_double_eq(
        json_number_value(json_object_get(drive_metric(line, "fp16", 0), "min_change")),
        _i ? 0.05 : 0.03);
}
END_TEST

START_TEST(tensor_keeps_within_a_memory_cap)
{
    json_t *line = drive_request("{'benchmark': 'tensor', 'max_memory_bytes': 100000000}");
    ck_assert_str_eq(drive_text(line, "code"), "no_room");
}
END_TEST

START_TEST(burn_with_our_kernel_has_a_series_of_its_own)
{
    const char *kernel = product_kernel_names[_i];
    if (!has(kernel, "fp16"))
        return;
    json_t *line = drive_done("burn", "{'kernel': '%s', 'duration': 0.1, 'size': 301}", kernel);
    ck_assert_double_gt(drive_value(line, "sustained_own"), 0);
    ck_assert_ptr_null(json_object_get(json_object_get(line, "versions"), "cublas"));
    size_t index;
    json_t *metric;
    json_array_foreach (json_object_get(line, "metrics"), index, metric)
        ck_assert_str_ne(drive_text(metric, "name"), "sustained");
}
END_TEST

START_TEST(burn_names_the_sm_of_the_lowest_bit_of_a_later_product)
{
    const char *kernel = product_kernel_names[_i];
    if (has(kernel, "fp16"))
        expect_one_sm(
            drive_planted((struct plant){.output = "repeat", .skip = 2, .offset = -2, .flip = 1},
                          "burn", "{'kernel': '%s', 'duration': 0.1, 'size': 528}", kernel));
}
END_TEST

/* They are two, since the second product gives each tile to another SM. */
START_TEST(burn_names_both_makers_if_the_first_two_products_differ)
{
    const char *kernel = product_kernel_names[_i];
    if (!has(kernel, "fp16"))
        return;
    json_t *line = drive_planted((struct plant){.output = "repeat", .offset = -2, .flip = 1},
                                 "burn", "{'kernel': '%s', 'duration': 0.1, 'size': 528}", kernel);
    ck_assert_uint_eq(json_array_size(wrong_sms(line)), 2);
    ck_assert_ptr_nonnull(strstr(drive_text(line, "message"), "disagree"));
}
END_TEST

START_TEST(burn_runs_whether_or_not_there_is_cublas)
{
    json_t *line = drive_done("burn", "{'duration': 0.1, 'size': 272}");
    bool has_cublas = text_equal(drive_text(json_object_get(line, "resolved"), "kernel"), "cublas");
    ck_assert_double_gt(drive_value(line, has_cublas ? "sustained" : "sustained_own"), 0);
    line = drive("gemm", "{'types': ['fp16'], 'size': 16}");
    ck_assert_str_eq(drive_text(line, "state"), has_cublas ? "done" : "skipped");
}
END_TEST

START_TEST(burn_with_our_kernel_says_which_types_need_cublas)
{
    json_t *line = drive("burn", "{'kernel': 'mma', 'type': 'fp32'}");
    ck_assert_str_eq(drive_text(line, "code"), "unsupported");
    ck_assert_ptr_nonnull(strstr(drive_text(line, "message"), "cuBLAS"));
}
END_TEST

void tensor_cases(TCase *small, TCase *large)
{
    tcase_add_loop_test(small, tensor_is_right_at_awkward_sizes, 0, 2 * OWN_KERNELS);
    tcase_add_loop_test(small, tensor_names_the_sm_of_a_planted_wrong_element, 0, 3 * OWN_KERNELS);
    tcase_add_loop_test(large, tensor_is_right_at_full_size, 0, OWN_KERNELS);
    tcase_add_test(small, tensor_chooses_a_type_that_the_build_has_for_the_card);
    tcase_add_loop_test(large, tensor_has_burns_margin_only_in_a_burst_that_meets_the_power_cap, 0,
                        2);
    tcase_add_test(small, tensor_keeps_within_a_memory_cap);
    tcase_add_loop_test(small, burn_with_our_kernel_has_a_series_of_its_own, 0, OWN_KERNELS);
    tcase_add_loop_test(small, burn_names_the_sm_of_the_lowest_bit_of_a_later_product, 0,
                        OWN_KERNELS);
    tcase_add_loop_test(small, burn_names_both_makers_if_the_first_two_products_differ, 0,
                        OWN_KERNELS);
    tcase_add_test(small, burn_runs_whether_or_not_there_is_cublas);
    tcase_add_test(small, burn_with_our_kernel_says_which_types_need_cublas);
}
