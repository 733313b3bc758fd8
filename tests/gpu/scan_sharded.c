#include "daemon/base/mem.h"
#include "daemon/base/text.h"
#include "tests/gpu/cases.h"

static const struct {
    int elements, shards;
} splits[] = {{1, 2}, {3, 5}, {7001, 1}, {2 * 4480 + 2, 2}, {100003, 7}};

START_TEST(carries_cross_any_split)
{
    drive_done("scan_sharded", "{'elements': %d, 'shards': %d}", splits[_i].elements,
               splits[_i].shards);
}
END_TEST

START_TEST(carries_cross_devices)
{
    char group[256];
    text_format(group, sizeof group, "%s,%s,%s", cases_gpu(), cases_gpu(), cases_gpu());
    drive_on(group);
    drive_done("scan_sharded", "{'elements': 100003}");
    drive_planted((struct plant){"scan", .skip = 5, .offset = -3}, "scan_sharded",
                  "{'elements': 100003}");
}
END_TEST

static json_int_t default_elements(void)
{
    json_t *resolved = json_object_get(drive_done("scan_sharded", "{}"), "resolved");
    return json_integer_value(json_object_get(resolved, "elements"));
}

START_TEST(the_array_grows_with_the_group)
{
    json_int_t alone = default_elements();
    char group[256];
    text_format(group, sizeof group, "%s,%s", cases_gpu(), cases_gpu());
    drive_on(group);
    ck_assert_int_eq(default_elements(), 2 * alone);
}
END_TEST

START_TEST(each_shard_of_each_method_is_checked)
{
    drive_planted((struct plant){_i / 2 ? "cub_carry" : "scan", .skip = _i % 2, .offset = -3},
                  "scan_sharded", "{'elements': 10007}");
}
END_TEST

START_TEST(shards_past_4_gib_are_right)
{
    drive_done("scan_sharded", "{'elements': 1073741857}");
}
END_TEST

void scan_sharded_cases(TCase *small, TCase *large)
{
    tcase_add_loop_test(small, carries_cross_any_split, 0, COUNT_OF(splits));
    tcase_add_test(small, carries_cross_devices);
    tcase_add_loop_test(small, each_shard_of_each_method_is_checked, 0, 4);
    tcase_add_test(large, the_array_grows_with_the_group);
    tcase_add_test(large, shards_past_4_gib_are_right);
}
