/* The shipped references, against every healthy card that has been recorded. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/base/mem.h"
#include "daemon/base/text.h"
#include "daemon/model/shipped.h"
#include "tests/unit/judge_series.h"

#define SHORT "{\"short\":true}"
#define STRIDES "{\"short\":true,\"strides\":[1,32]}"

static const struct card {
    const char *name;
    const char *capability;
    int sms;
    double memory_bytes, peak_gb_s;
} cards[] = {
    {"NVIDIA H100 80GB HBM3", "9.0", 132, 85017493504, 3352.32},
    {"NVIDIA H200", "9.0", 132, 150.1e9, 4814.3},
    /* From here on, each differs from one of those in one way. */
    {"NVIDIA H800", "9.0", 132, 85017493504, 3352.32},
    {"NVIDIA H200 NVL", "9.0", 132, 150.1e9, 4814.3},
    {"NVIDIA H200", "10.0", 132, 150.1e9, 4814.3},
    {"NVIDIA H200", "9.0", 114, 150.1e9, 4814.3},
    {"NVIDIA H200", "9.0", 132, 75e9, 4814.3},
    {"NVIDIA H200", "9.0", 132, 150.1e9, 4917},
};
#define MODELS 2

struct figure {
    const char *benchmark, *metric, *at;
    double values[MODELS];
};

static double reference_of(const struct card *card, const struct figure *figure, int version)
{
    json_t *identity =
        json_pack("{ss si sf sf}", "compute_capability", card->capability, "sms", card->sms,
                  "memory_bytes", card->memory_bytes, "peak_memory_gb_s", card->peak_gb_s);
    double power_limit_w = 0;
    double reference = shipped_reference(
        &(struct shipped_key){card->name, identity, figure->benchmark, version,
                              *figure->at ? STRIDES : SHORT, figure->metric, figure->at},
        &power_limit_w);
    json_decref(identity);
    return reference;
}

static enum verdict first_job(const struct figure *figure, double reference, double value)
{
    struct series *series = series_new();
    series->history.reference = reference;
    series->declared.min_change = text_equal(figure->benchmark, "compute") ? 0.035
                                  : text_equal(figure->benchmark, "scan")  ? 0.02
                                                                           : 0.01;
    return series_run(series, value);
}

/* False if it has no reference. */
static bool check_figure(int model, const struct figure *figure, int version)
{
    double reference = reference_of(&cards[model], figure, version);
    double value = figure->values[model];
    if (isnan(reference))
        return false;
    ck_assert_msg(first_job(figure, reference, 0.976 * value) == VERDICT_PASS,
                  "2.4%% under %s.%s of %g warns", figure->benchmark, figure->metric, value);
    ck_assert_msg(first_job(figure, reference, 0.92 * value) >= VERDICT_WARN,
                  "8%% under %s.%s of %g passes", figure->benchmark, figure->metric, value);
    return true;
}

START_TEST(a_recorded_job_passes_on_a_slightly_slower_card_and_warns_on_a_slow_one)
{
    char line[4096];
    const char *source = getenv("srcdir"); /* set by `make check` */
    text_format(line, sizeof line, "%s/tests/data/quick-h%d00.csv", source ? source : ".", _i + 1);
    FILE *file = fopen(line, "re");
    ck_assert_ptr_nonnull(file);
    int checked = 0;
    while (fgets(line, sizeof line, file)) {
        char *fields[7], *rest = line;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            fields[i] = strsep(&rest, ",");
        ck_assert_ptr_nonnull(rest);
        struct figure figure = {fields[3], fields[4], "", {0}};
        if (text_equal(figure.benchmark, "stride"))
            figure.at = strstr(fields[5], ":32") ? "{\"stride\":32}" : "{\"stride\":1}";
        figure.values[_i] = strtod(rest, NULL);
        checked += check_figure(_i, &figure, 1);
    }
    ck_assert_int_eq(fclose(file), 0);
    /* Their memtest is of version 1, which has no reference. */
    ck_assert_int_eq(checked, 11 * (_i ? 218 : 68));
}
END_TEST

/* The slowest and the fastest of other cards, which were not recorded job by job. */
static const struct figure others[] = {
    {"bandwidth", "read", "", {3181, 4614}},
    {"bandwidth", "read", "", {3239, 4699}},
    {"bandwidth", "copy", "", {3009, 4221}},
    {"bandwidth", "copy", "", {3050, 4290}},
    {"bandwidth", "triad", "", {3075, 4395}},
    {"bandwidth", "triad", "", {3121, 4439}},
    {"stride", "bandwidth", "{\"stride\":1}", {3058, 4380}},
    {"stride", "bandwidth", "{\"stride\":32}", {140, 179}},
    {"scan", "scan", "", {2972, 4100}},
    {"memtest", "bandwidth", "", {3059, 4330}},
    {"memtest", "bandwidth", "", {3072, 4347}},
};

START_TEST(so_does_every_other_card_that_was_measured)
{
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert(check_figure(_i, &others[i], text_equal(others[i].benchmark, "memtest") ? 2 : 1));
}
END_TEST

START_TEST(other_hardware_has_no_reference)
{
    ck_assert_double_nan(reference_of(&cards[_i], &others[0], 1));
}
END_TEST

START_TEST(nor_has_another_version_or_a_figure_that_is_not_ours_alone)
{
    ck_assert_double_nan(reference_of(cards, &others[0], 2));
    ck_assert_double_nan(reference_of(cards, &(struct figure){"gemm", "bf16", "", {0}}, 1));
    ck_assert_double_nan(reference_of(cards, &(struct figure){"transfer", "h2d", "", {0}}, 1));
}
END_TEST

void unit_cases(TCase *cases)
{
    tcase_add_loop_test(
        cases, a_recorded_job_passes_on_a_slightly_slower_card_and_warns_on_a_slow_one, 0, MODELS);
    tcase_add_loop_test(cases, so_does_every_other_card_that_was_measured, 0, MODELS);
    tcase_add_loop_test(cases, other_hardware_has_no_reference, MODELS, COUNT_OF(cards));
    tcase_add_test(cases, nor_has_another_version_or_a_figure_that_is_not_ours_alone);
}
