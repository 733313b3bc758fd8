#include "daemon/base/text.h"
#include "kernels/harness/task.h"
#include "kernels/units/table.h"
#include "tests/gpu/cases.h"

/* Flips a bit of one SM's digests in the first launches of a unit, or of every unit for NULL. */
struct fault {
    const char *unit;
    uint32_t sm;
    int thread, launches;
    int injected;
    int partition; /* where that thread ran, the first time */
};

static void inject(void *context, struct task *task, const char *name, void *memory, int64_t bytes)
{
    (void)task;
    struct fault *fault = context;
    if (text_equal(name, "words") || (fault->unit && !text_equal(name, fault->unit)))
        return;
    struct unit_record *records = memory;
    for (size_t block = 0; block < bytes / sizeof *records; block++) {
        if (records[block].sm != fault->sm || fault->injected == fault->launches)
            continue;
        records[block].sums[fault->thread] ^= 1;
        if (fault->injected++ == 0)
            fault->partition = records[block].partitions[fault->thread / 32];
    }
}

static json_t *drive_faulty(struct fault *fault, const char *units)
{
    return drive_observed((struct task_observer){.output = inject, .context = fault}, "units",
                          "{'units': '%s'}", units);
}

static void expect_wrong(const json_t *line, const char *part)
{
    ck_assert_str_eq(drive_text(line, "state"), "wrong");
    ck_assert_ptr_null(json_object_get(line, "metrics"));
    ck_assert_msg(strstr(drive_text(line, "message"), part), "%s", drive_text(line, "message"));
}

static json_t *wrong_rows(const json_t *line)
{
    return json_object_get(json_array_get(json_object_get(line, "tables"), 0), "rows");
}

static bool has_row(const json_t *line, const struct fault *fault, int wrong_repeats)
{
    char text[96];
    text_format(text, sizeof text, "['%s', %u, '%d', 8, %d]", fault->unit, fault->sm,
                fault->partition, wrong_repeats);
    json_t *expected = drive_parse(text);
    bool is_there = false;
    for (size_t i = 0; i < json_array_size(wrong_rows(line)); i++)
        is_there |= json_equal(json_array_get(wrong_rows(line), i), expected);
    json_decref(expected);
    return is_there;
}

static bool lacks_unit(const json_t *line)
{
    if (!text_equal(drive_text(line, "code"), "unsupported"))
        return false;
    cases_skip("the card lacks this unit");
    return true;
}

static void expect_every_sm(const json_t *line)
{
    ck_assert_uint_eq(json_array_size(json_object_get(line, "reasons")), 0);
    const json_t *reached = drive_metric(line, "sms_reached", 0);
    ck_assert(json_equal(json_object_get(reached, "value"), json_object_get(reached, "peak")));
}

START_TEST(units_reaches_every_sm_with_every_unit_that_it_lists)
{
    json_t *line = drive_done("units", "{}");
    expect_every_sm(line);
    size_t listed = json_array_size(json_object_get(json_object_get(line, "resolved"), "units"));
    ck_assert_uint_ge(listed, 18); /* Turing's */
    ck_assert_double_eq(drive_value(line, "units_checked"), (double)listed);
}
END_TEST

START_TEST(units_names_the_sm_the_partition_and_the_unit_of_a_planted_bit)
{
    struct fault fault = {
        .unit = unit_names[_i], .sm = _i % 8, .thread = _i * 37 % UNIT_THREADS, .launches = 1};
    json_t *line = drive_faulty(&fault, fault.unit);
    if (lacks_unit(line))
        return;
    char part[96];
    text_format(part, sizeof part, "in the unit %s. It did not repeat", fault.unit);
    expect_wrong(line, part);
    text_format(part, sizeof part, "SM %u of", fault.sm);
    expect_wrong(line, _i == UNIT_cluster ? "SMs " : part);
    ck_assert(has_row(line, &fault, 0));
    ck_assert_uint_eq(json_array_size(wrong_rows(line)), _i == UNIT_cluster ? 2 : 1);
}
END_TEST

/* The second word is an exact result in every unit but `special`, whose highest bits are known. */
START_TEST(units_holds_each_units_words_to_the_hosts_answer)
{
    if (lacks_unit(drive("units", "{'units': '%s'}", unit_names[_i])))
        return;
    struct plant plant = {.output = "words", .offset = (UNIT_THREADS + 12) * 4 + 3, .flip = 0x20};
    expect_wrong(drive_planted(plant, "units", "{'units': '%s'}", unit_names[_i]), "The host saw");
}
END_TEST

START_TEST(units_counts_how_often_a_fault_repeats)
{
    struct fault fault = {.unit = "fp32", .sm = 5, .thread = 200, .launches = 4};
    json_t *line = drive_faulty(&fault, "fp32,integer");
    expect_wrong(line, "It repeats: 3 of 8");
    ck_assert(has_row(line, &fault, 3));
    ck_assert_uint_eq(json_array_size(wrong_rows(line)), 1);
}
END_TEST

START_TEST(units_lists_every_unit_that_is_wrong)
{
    struct fault fault = {.sm = 3, .launches = 1000};
    expect_wrong(drive_faulty(&fault, "fp16,warp,l1"), "Also wrong: warp on SM 3; l1 on SM 3");
}
END_TEST

START_TEST(units_notices_a_block_that_left_no_record)
{
    struct plant plant = {.output = "warp", .offset = offsetof(struct unit_record, last_sm) + 3};
    expect_wrong(drive_planted(plant, "units", "{'units': 'warp'}"), "left no record");
}
END_TEST

/* As if another process had it moved from SM 2 to SM 3, in so many launches. */
static void move_block(void *context, struct task *task, const char *name, void *memory,
                       int64_t bytes)
{
    (void)task;
    int *launches = context;
    if (!text_equal(name, "warp") || (*launches)-- <= 0)
        return;
    struct unit_record *records = memory;
    for (size_t block = 0; block < bytes / sizeof *records; block++)
        if (records[block].sm == 2)
            records[block].last_sm = 3;
}

static json_t *drive_moving(int launches)
{
    json_t *line =
        drive_observed((struct task_observer){.output = move_block, .context = &launches}, "units",
                       "{'units': 'fp16,warp'}");
    ck_assert_str_eq(drive_text(line, "state"), "done");
    return line;
}

START_TEST(units_keeps_trying_for_an_sm_that_it_has_missed)
{
    expect_every_sm(drive_moving(20));
}
END_TEST

START_TEST(units_warns_of_an_sm_that_never_ran_a_whole_block)
{
    json_t *line = drive_moving(1000);
    const json_t *reason = json_array_get(json_object_get(line, "reasons"), 0);
    ck_assert_str_eq(drive_text(reason, "code"), "sms_missed");
}
END_TEST

START_TEST(units_finds_nothing_wrong_with_many_operands)
{
    expect_every_sm(drive_done("units", "{'short': false}"));
}
END_TEST

void units_cases(TCase *small, TCase *large)
{
    tcase_add_test(small, units_reaches_every_sm_with_every_unit_that_it_lists);
    tcase_add_loop_test(small, units_names_the_sm_the_partition_and_the_unit_of_a_planted_bit, 0,
                        UNIT_COUNT);
    tcase_add_loop_test(large, units_holds_each_units_words_to_the_hosts_answer, 0, UNIT_COUNT);
    tcase_add_test(small, units_counts_how_often_a_fault_repeats);
    tcase_add_test(small, units_lists_every_unit_that_is_wrong);
    tcase_add_test(small, units_notices_a_block_that_left_no_record);
    tcase_add_test(small, units_keeps_trying_for_an_sm_that_it_has_missed);
    tcase_add_test(small, units_warns_of_an_sm_that_never_ran_a_whole_block);
    tcase_add_test(large, units_finds_nothing_wrong_with_many_operands);
}
