#include "daemon/base/mem.h"
#include "tests/gpu/cases.h"

/* A tile is 4480 elements, and one look back spans 32 tiles. */
static const int counts[] = {1, 2, 65, 4479, 4480, 4481, 33 * 4480 + 1, 1600033};

START_TEST(any_length_is_right)
{
    json_t *line = drive_done("scan", "{'elements': %d}", counts[_i]);
    ck_assert_double_gt(drive_value(line, "scan"), 0);
    ck_assert_double_gt(drive_value(line, "copy"), 0);
}
END_TEST

START_TEST(an_error_in_the_ninth_digit_is_caught)
{
    drive_planted((struct plant){"scan", .offset = -8 + 3, .flip = 1}, "scan",
                  "{'elements': 7001}");
    drive_planted((struct plant){"copy", .offset = -8, .flip = 1}, "scan", "{'elements': 7001}");
}
END_TEST

START_TEST(arrays_past_4_gib_are_right_and_cub_is_checked_too)
{
    drive_planted((struct plant){"cub", .offset = -3}, "scan", "{'elements': 536870923}");
}
END_TEST

void scan_cases(TCase *small, TCase *large)
{
    tcase_add_loop_test(small, any_length_is_right, 0, COUNT_OF(counts));
    tcase_add_test(small, an_error_in_the_ninth_digit_is_caught);
    tcase_add_test(large, arrays_past_4_gib_are_right_and_cub_is_checked_too);
}
