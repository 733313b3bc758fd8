#include <string.h>

#include "daemon/base/mem.h"
#include "tests/gpu/cases.h"

#define SWEEPS_THAT_CHECK 9

static const int sizes[] = {16, 47, 4096, 4112, 1600048, 2200048};

START_TEST(any_size_is_right)
{
    json_t *line = drive_done("memtest", "{'size': %d, 'short': false}", sizes[_i]);
    ck_assert_double_gt(drive_value(line, "coverage"), 0);
}
END_TEST

START_TEST(each_sweep_names_the_offset_and_the_bit)
{
    json_t *line = drive_planted((struct plant){.skip = _i, .offset = 4105, .flip = 0x04},
                                 "memtest", "{'size': 4112, 'short': false}");
    json_int_t offset;
    const char *flipped;
    const char *bits;
    ck_assert_int_eq(
        json_unpack(line, "{s[{s[[Isss]!]}]}", "tables", "rows", &offset, &bits, &bits, &flipped),
        0);
    ck_assert_int_eq(offset, 4104);
    ck_assert_str_eq(flipped, "0x0000000000000400");
}
END_TEST

START_TEST(the_short_form_has_every_pattern)
{
    const char *const patterns[] = {"address", "inversions", "random"};
    drive_planted((struct plant){.output = patterns[_i]}, "memtest", "{'size': 4096}");
}
END_TEST

START_TEST(a_duration_repeats_the_patterns)
{
    drive_planted((struct plant){.output = "random", .skip = 3}, "memtest",
                  "{'size': 4096, 'duration': '1m'}");
}
END_TEST

START_TEST(the_default_covers_the_card_to_its_last_byte)
{
    ck_assert_double_ge(drive_value(drive_done("memtest", "{}"), "coverage"), 0.9);
    json_t *line = drive_planted((struct plant){.offset = -1}, "memtest", "{}");
    ck_assert_ptr_nonnull(strstr(drive_text(line, "message"), "1 wrong value"));
}
END_TEST

START_TEST(the_default_keeps_within_a_cap)
{
    json_t *line = drive_request("{'benchmark': 'memtest', 'max_memory_bytes': 1000000000}");
    json_int_t size =
        json_integer_value(json_object_get(json_object_get(line, "resolved"), "size"));
    ck_assert_str_eq(drive_text(line, "state"), "done");
    ck_assert(size > 900000000 && size <= 1000000000);
}
END_TEST

void memtest_cases(TCase *small, TCase *large)
{
    tcase_add_loop_test(small, any_size_is_right, 0, COUNT_OF(sizes));
    tcase_add_loop_test(small, each_sweep_names_the_offset_and_the_bit, 0, SWEEPS_THAT_CHECK);
    tcase_add_loop_test(small, the_short_form_has_every_pattern, 0, 3);
    tcase_add_test(small, a_duration_repeats_the_patterns);
    tcase_add_test(large, the_default_covers_the_card_to_its_last_byte);
    tcase_add_test(large, the_default_keeps_within_a_cap);
}
