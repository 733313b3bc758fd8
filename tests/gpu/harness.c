/* What the harness does differently on a GPU. */
#include <cuda_runtime_api.h>
#include <math.h>
#include <string.h>

#include "daemon/base/clock.h"
#include "daemon/base/text.h"
#include "kernels/cuda/gpu.h"
#include "tests/gpu/cases.h"

static size_t free_bytes(void)
{
    size_t available;
    size_t total;
    ck_assert_int_eq(cudaMemGetInfo(&available, &total), cudaSuccess);
    return available;
}

START_TEST(a_task_gives_its_memory_back_even_when_wrong)
{
    drive_done("bandwidth", "{'size': 8}");
    size_t before = free_bytes();
    drive_planted((struct plant){.output = "copy"}, "bandwidth", "{'size': '256MiB'}");
    ck_assert_uint_eq(free_bytes(), before);
}
END_TEST

START_TEST(nothing_is_timed_while_the_driver_wipes_what_was_freed)
{
    json_int_t ended_ns = 0;
    json_int_t started_ns = 0;
    json_unpack(drive_done("memtest", "{'size': 4e9}"), "{s{sI}}", "window", "end_ns", &ended_ns);
    json_unpack(drive_done("scan", "{'elements': 1}"), "{s{sI}}", "window", "start_ns",
                &started_ns);
    ck_assert_int_gt(ended_ns, 0);
    ck_assert_int_ge(started_ns - ended_ns, 20000000);
}
END_TEST

/* The least of a few timings of nothing, in each of which the host dawdles. */
static double time_dawdling(int64_t dawdle_ns)
{
    struct device gpu = {0};
    struct error error = {0};
    TEXT_COPY(gpu.uuid, cases_gpu());
    ck_assert(gpu_backend.open(&gpu, &error));
    double least_s = INFINITY;
    for (int i = 0; i < 9; i++) {
        double seconds = 0;
        ck_assert(gpu_backend.timer_start(&gpu, 20e-6, &error));
        for (int64_t end_ns = clock_now_ns() + dawdle_ns; clock_now_ns() < end_ns;)
            continue;
        ck_assert(gpu_backend.timer_stop(&gpu, &seconds, &error));
        least_s = fmin(least_s, seconds);
    }
    gpu_backend.close(&gpu);
    return least_s;
}

START_TEST(a_slow_host_stays_out_of_the_timing_and_a_stuck_one_does_not_hold_the_card)
{
    ck_assert_double_lt(time_dawdling(NS_PER_MS / 2), 0.1e-3);
    ck_assert_double_gt(time_dawdling(20 * NS_PER_MS), 10e-3);
}
END_TEST

START_TEST(a_request_that_does_not_fit_leaves_the_card_usable)
{
    json_t *line = drive("bandwidth", "{'size': '1024GiB'}");
    ck_assert_str_eq(drive_text(line, "code"), "no_room");
    ck_assert_ptr_nonnull(strstr(drive_text(line, "message"), "is free on the device"));
    drive_done("bandwidth", "{'size': 8}");
}
END_TEST

START_TEST(a_gpu_that_is_not_there_is_a_driver_error)
{
    drive_on("GPU-00000000-0000-0000-0000-000000000000");
    ck_assert_str_eq(drive_text(drive("bandwidth", "{}"), "code"), "driver");
}
END_TEST

START_TEST(a_full_size_figure_lies_between_its_limit_and_the_peak)
{
    json_t *triad = drive_metric(drive_done("bandwidth", "{}"), "triad", 0);
    double value = json_number_value(json_object_get(triad, "value"));
    double limit = json_number_value(json_object_get(triad, "limit"));
    ck_assert_double_gt(limit, 0);
    ck_assert_double_gt(value, limit);
    ck_assert_double_lt(value, json_number_value(json_object_get(triad, "peak")));
}
END_TEST

void harness_cases(TCase *small, TCase *large)
{
    tcase_add_test(small, a_request_that_does_not_fit_leaves_the_card_usable);
    tcase_add_test(small, a_gpu_that_is_not_there_is_a_driver_error);
    tcase_add_test(large, a_task_gives_its_memory_back_even_when_wrong);
    tcase_add_test(large, nothing_is_timed_while_the_driver_wipes_what_was_freed);
    tcase_add_test(large,
                   a_slow_host_stays_out_of_the_timing_and_a_stuck_one_does_not_hold_the_card);
    tcase_add_test(large, a_full_size_figure_lies_between_its_limit_and_the_peak);
}
