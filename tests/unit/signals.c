/* The rules that need a GPU's earlier readings, at times that a scenario cannot arrange. */
#include <string.h>

#include "daemon/base/clock.h"
#include "daemon/base/mem.h"
#include "daemon/base/text.h"
#include "daemon/base/units.h"
#include "daemon/devices/hidden_work.h"
#include "daemon/judge/judge.h"
#include "daemon/judge/trends.h"
#include "daemon/model/values.h"
#include "tests/unit/unit.h"

/* Takes JSON with single quotes. */
static json_t *parse(const char *text)
{
    char quoted[512];
    TEXT_COPY(quoted, text);
    for (char *quote; (quote = strchr(quoted, '\''));)
        *quote = '"';
    json_t *json = value_parse(quoted);
    ck_assert_ptr_nonnull(json);
    return json;
}

static int64_t time_of(const json_t *step)
{
    return (int64_t)((1000 + json_number_value(json_object_get(step, "at"))) * NS_PER_S);
}

/* Readings of a new card, `at` so many seconds, and the faults that they raise in all. */
static const char *const lives[][2] = {
    {"[{'ecc_corrected': 5e10}, {'at': 9, 'ecc_corrected': 50000001000}]", "ecc_corrected_rate "},
    {"[{'ecc_corrected': 0}, {'at': 20, 'ecc_corrected': 60}, {'at': 40, 'ecc_corrected': 120},"
     " {'at': 41, 'ecc_corrected': 120}]",
     "ecc_corrected_rate "},
    {"[{'ecc_corrected': 5e10}, {'at': 9, 'ecc_corrected': 50000000006}]", ""},
    {"[{'ecc_corrected': 0}, {'at': 86400, 'gap': true, 'ecc_corrected': 900}]", ""},
    {"[{'ecc_corrected': 0}, {'at': 61, 'ecc_corrected': 60}, {'at': 99, 'ecc_corrected': 120}]",
     ""},
    {"[{}, {'at': 1, 'ecc_corrected': 900}]", ""},
    {"[{'nvlink_errors': 0}, {'at': 10, 'nvlink_errors': 7000}]", "nvlink_errors "},
    {"[{'nvlink_errors': 9e6}, {'at': 10, 'nvlink_errors': 9000040}]", ""},
    {"[{'nvlink_recoveries': 2}, {'at': 70, 'nvlink_recoveries': 3}]", "nvlink_errors "},
    {"[{'nvlink_recoveries': 2}, {'at': 10, 'gap': true, 'nvlink_recoveries': 3}]", ""},
    {"[{'power_brake_s': 50}, {'at': 9e5, 'gap': true, 'power_brake_s': 52}]", "power_brake "},
    {"[{'hw_thermal_s': 50}, {'at': 9, 'gap': true, 'hw_thermal_s': 4}]", "thermal_slowdown "},
    {"[{'hw_thermal_s': 50}, {'at': 9, 'gap': true, 'hw_thermal_s': 0}]", ""},
    {"[{'sw_thermal_s': 0}, {'at': 1, 'sw_thermal_s': 0.6}, {'at': 2, 'sw_thermal_s': 1.2}]",
     "thermal_slowdown "},
    {"[{'sw_thermal_s': 0}, {'at': 61, 'sw_thermal_s': 0.6}, {'at': 122, 'sw_thermal_s': 1.2}]",
     ""},
    {"[{'sw_thermal_s': 0, 'temperature_c': 35, 'clock_reasons': ['idle', 'sw_thermal']},"
     " {'at': 99, 'gap': true, 'sw_thermal_s': 90}]",
     ""},
    {"[{'power_cap_s': 0}, {'at': 99, 'gap': true, 'power_cap_s': 90}]", ""},
    {"[{'banks_without_spares': 1}, {'banks_without_spares': 1}, {'banks_without_spares': 2}]",
     "spares_exhausted spares_exhausted "},
    {"[{'banks_without_spares': 0, 'banks_low_on_spares': 3}]", ""},
    {"[{'ecc_uncorrected': 60, 'pages_retired_uncorrected': 9}]", "ecc_history "},
    {"[{'ecc_uncorrected': 1, 'rows_remapped_uncorrected': 0}]", "ecc_history "},
    /* The first is a real H100, which passed 220 tests of its memory and of every unit. */
    {"[{'ecc_uncorrected': 1, 'rows_remapped_uncorrected': 0, 'sram_threshold_exceeded': false}]",
     ""},
    {"[{'ecc_uncorrected': 2, 'rows_remapped_uncorrected': 0, 'sram_threshold_exceeded': false}]",
     ""},
    {"[{'ecc_uncorrected': 3, 'rows_remapped_uncorrected': 0, 'sram_threshold_exceeded': false}]",
     "ecc_history "},
    {"[{'ecc_uncorrected': 2, 'pages_retired_uncorrected': 1}]", ""},
    {"[{'pages_retired_corrected': 50, 'pages_retired_uncorrected': 10}]", "pages_retired "},
    {"[{'pages_retired_corrected': 5, 'pages_retired_uncorrected': 1}]", ""},
    {"[{'retirement_pending': true, 'repair_pending': true}]",
     "retirement_pending repair_pending "},
    {"[{'sram_threshold_exceeded': true, 'inforom_corrupt': true}]",
     "sram_threshold inforom_corrupt "},
    {"[{'recovery_action': 1}, {'recovery_action': 2}]", "reset_required reboot_required "},
    {"[{'recovery_action': 4}]", "reset_required "},
    {"[{'recovery_action': 0, 'retirement_pending': false, 'repair_pending': false,"
     " 'sram_threshold_exceeded': false, 'inforom_corrupt': false}]",
     ""},
};

START_TEST(a_cards_readings_raise_their_faults_and_no_others)
{
    struct past past;
    struct trend_marks marks = {0};
    struct reasons faults = {0};
    past_from_json(&past, NULL);
    json_t *steps = parse(lives[_i][0]);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        struct reading reading;
        reading_from_json(&reading, step);
        if (i == 0)
            trends_judge_arrival(&reading, &faults);
        judge_reading(&reading, &reading, &faults);
        trends_judge(&past, &marks, &reading, time_of(step), i == 0 || json_object_get(step, "gap"),
                     &faults);
    }
    char codes[256] = "";
    for (size_t i = 0; i < faults.count; i++) {
        ck_assert_int_eq(faults.items[i].scope, SCOPE_FAULT);
        text_append(codes, sizeof codes, "%s ", faults.items[i].code);
    }
    ck_assert_str_eq(codes, lives[_i][1]);
    reasons_clear(&faults);
    json_decref(steps);
}
END_TEST

#define OURS "'processes': [{'own': true, 'memory_bytes': 547e6}]"

/* Readings in a container, and whether each shows hidden work. `runner` starts or ends ours. */
static const char *const containers[][2] = {
    {"[{'memory_used_bytes': 6e10}, {'memory_used_bytes': 4e6}]", "yn"},
    {"[{'utilization': 0.9}, {'utilization': 0.02}]", "yn"},
    {"[{'runner': -1, 'memory_used_bytes': 557e6, 'utilization': 1, " OURS "},"
     " {'at': 9, 'memory_used_bytes': 557e6, " OURS "}]",
     "nn"},
    {"[{'runner': -1, 'memory_used_bytes': 1575e6, " OURS "},"
     " {'at': 0.3, 'memory_used_bytes': 1575e6, " OURS "},"
     " {'at': 0.4, 'runner': 0, 'memory_used_bytes': 1018e6}]",
     "nyy"},
    /* Ours freed its memory between the two calls. */
    {"[{'runner': -1, 'memory_used_bytes': 8e10, " OURS "},"
     " {'at': 0.04, 'memory_used_bytes': 557e6, " OURS "},"
     " {'at': 0.5, 'memory_used_bytes': 8e10, " OURS "}]",
     "nnn"},
    /* The driver does not list ours, or gives no figure for it. */
    {"[{'runner': -1, 'memory_used_bytes': 8e10}, {'at': 9, 'memory_used_bytes': 8e10},"
     " {'at': 10, 'memory_used_bytes': 8e10, 'processes': [{'own': true}]}]",
     "nnn"},
    {"[{'runner': -1}, {'at': 1, 'runner': 0, 'utilization': 1}, {'at': 2, 'utilization': 1},"
     " {'at': 4, 'utilization': 1}]",
     "nnny"},
    {"[{'utilization': 0.3, 'memory_used_bytes': 4e8,"
     " 'processes': [{'kind': 'graphics', 'memory_bytes': 39e7}]}]",
     "n"},
    {"[{'c2c': true, 'memory_used_bytes': 6e10}]", "n"},
};

START_TEST(hidden_work_is_what_our_runners_do_not_explain)
{
    struct hidden_work work = {0};
    struct own_runners runners = {0};
    char found[8] = "";
    json_t *steps = parse(containers[_i][0]);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const json_t *runner = json_object_get(step, "runner");
        if (runner)
            occupants_set_runner(&runners, (pid_t)json_integer_value(runner), time_of(step));
        struct reading reading;
        reading_from_json(&reading, step);
        json_t *hidden = hidden_work_take(
            &work, &(struct hidden_evidence){.reading = &reading,
                                             .processes = json_object_get(step, "processes"),
                                             .runners = &runners,
                                             .contained = true,
                                             .time_ns = time_of(step),
                                             .allowed_bytes = 64 * MIB});
        found[i] = hidden ? 'y' : 'n';
        json_decref(hidden);
    }
    ck_assert_str_eq(found, containers[_i][1]);
    json_decref(steps);
}
END_TEST

void unit_cases(TCase *cases)
{
    tcase_add_loop_test(cases, a_cards_readings_raise_their_faults_and_no_others, 0,
                        COUNT_OF(lives));
    tcase_add_loop_test(cases, hidden_work_is_what_our_runners_do_not_explain, 0,
                        COUNT_OF(containers));
}
