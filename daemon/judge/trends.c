#include "daemon/judge/trends.h"

#include <math.h>

#include "daemon/base/clock.h"
#include "daemon/judge/faults.h"

#define MINUTE_NS (60 * NS_PER_S)
/* A stray bit is corrected now and then. A failing cell is corrected each time that it is read. */
#define MANY_CORRECTED_A_MINUTE 100
/* DCGM's limit: a link sends a damaged packet again, and that matters from 100 a second. */
#define MANY_NVLINK_ERRORS_A_MINUTE 6000
/* One counts, though its minute may have run over a little. */
#define ANY_A_MINUTE 0.5
/* Within a minute, or within one gap. A slowdown may flicker for a moment when the clocks change.
 */
#define LASTING_SLOWDOWN_S 1.0
#define TOO_COOL_TO_SLOW_C 60
/* One bad row may be read a few times before it is replaced. */
#define MANY_UNCORRECTED 10
/* An error in a cache or a register replaces no row. NVIDIA allows so many in one bank of those. */
#define FEW_IN_SRAM 2

struct moment {
    const struct reading *reading;
    int64_t time_ns;
    bool new_minute;
    bool after_gap;
    bool changed_past;
    struct reasons *faults;
};

static void remember(struct moment *now, double *member, double value)
{
    if (!isnan(value) && value != *member) {
        *member = value;
        now->changed_past = true;
    }
}

/* The seconds that a counter has gained, if they amount to a slowdown, or else 0. */
static double slowed_s(struct moment *now, double *judged_s, double count_s)
{
    /* The driver counts from 0 again when it starts. */
    bool restarted = count_s < *judged_s;
    double gained_s = restarted ? count_s : count_s - *judged_s;
    bool lasted = gained_s >= LASTING_SLOWDOWN_S;
    if (lasted || restarted || now->new_minute || isnan(*judged_s))
        remember(now, judged_s, count_s);
    return lasted ? gained_s : 0;
}

static bool idles_slowed(const struct reading *reading)
{
    const int both = CLOCK_IDLE | CLOCK_SW_THERMAL;
    return reading->clock_reasons >= 0 && (reading->clock_reasons & both) == both &&
           !(fmax(reading->temperature_c, reading->memory_temperature_c) >= TOO_COOL_TO_SLOW_C);
}

static void judge_slowdowns(struct moment *now, struct past *past)
{
    const char *when = now->after_gap ? ", while it was not watched" : "";
    if (idles_slowed(now->reading))
        remember(now, &past->idles_slowed, 1);
    double driver_s = slowed_s(now, &past->sw_thermal_s, now->reading->sw_thermal_s);
    double hardware_s = slowed_s(now, &past->hw_thermal_s, now->reading->hw_thermal_s);
    double brake_s = slowed_s(now, &past->power_brake_s, now->reading->power_brake_s);
    if (hardware_s > 0)
        faults_add(now->faults, "thermal_slowdown", VERDICT_FAIL,
                   "The hardware slowed the GPU because of heat for %.0f s%s. " ADVICE_COOLING,
                   hardware_s, when);
    else if (driver_s > 0 && past->idles_slowed != 1)
        faults_add(now->faults, "thermal_slowdown", VERDICT_WARN,
                   "The driver slowed the GPU because of heat for %.0f s%s. " ADVICE_COOLING,
                   driver_s, when);
    if (brake_s > 0)
        faults_add(now->faults, "power_brake", VERDICT_FAIL,
                   "The machine applied the power brake for %.0f s%s. " ADVICE_POWER, brake_s,
                   when);
}

/* What a counter has gained since its mark, if that is `limit` a minute or more, or else 0. */
static double gained_fast(const struct moment *now, struct trend_mark *mark, double count,
                          double limit)
{
    double minutes = fmax((double)(now->time_ns - mark->time_ns) / MINUTE_NS, 1);
    double gained = mark->time_ns ? count - mark->count : 0;
    bool fast = gained >= limit * minutes;
    if (!isnan(count) && (fast || gained < 0 || now->new_minute || !mark->time_ns))
        *mark = (struct trend_mark){count, now->time_ns};
    return fast ? gained : 0;
}

static void judge_rates(const struct moment *now, struct trend_marks *marks)
{
    const struct reading *reading = now->reading;
    /* A reset during a gap takes links down and up again. */
    if (now->after_gap)
        marks->nvlink_recoveries = (struct trend_mark){0};
    double corrected =
        gained_fast(now, &marks->ecc_corrected, reading->ecc_corrected, MANY_CORRECTED_A_MINUTE);
    double damaged = gained_fast(now, &marks->nvlink_errors, reading->nvlink_errors,
                                 MANY_NVLINK_ERRORS_A_MINUTE);
    double recoveries =
        gained_fast(now, &marks->nvlink_recoveries, reading->nvlink_recoveries, ANY_A_MINUTE);
    if (corrected > 0)
        faults_add(
            now->faults, "ecc_corrected_rate", VERDICT_WARN,
            "The memory had %.0f new corrected ECC errors, at a rate of %d a minute or more. "
            "Results are still right, but a part of it is failing. Reset the GPU and test "
            "its memory; if they go on, send its report to the vendor.",
            corrected, MANY_CORRECTED_A_MINUTE);
    if (damaged > 0)
        faults_add(now->faults, "nvlink_errors", VERDICT_WARN,
                   "Its NVLinks received %.0f damaged packets, at a rate of %d a minute or "
                   "more. " ADVICE_NVLINK_ERRORS,
                   damaged, MANY_NVLINK_ERRORS_A_MINUTE);
    else if (recoveries > 0)
        faults_add(now->faults, "nvlink_errors", VERDICT_WARN,
                   "An NVLink failed and had to train again, %.0f time%s. " ADVICE_NVLINK_ERRORS,
                   recoveries, recoveries > 1 ? "s" : "");
}

static void judge_spares(struct moment *now, struct past *past)
{
    double banks = now->reading->banks_without_spares;
    if (banks > fmax(past->banks_without_spares, 0))
        faults_add(
            now->faults, "spares_exhausted", VERDICT_WARN,
            "No spare row is left in %.0f bank%s of its memory, so the next fault there "
            "cannot be mended. Plan to replace the card; `gpubenchctl clear` ends this until "
            "another bank runs out.",
            banks, banks > 1 ? "s" : "");
    remember(now, &past->banks_without_spares, banks);
}

bool trends_judge(struct past *past, struct trend_marks *marks, const struct reading *reading,
                  int64_t time_ns, bool after_gap, struct reasons *faults)
{
    struct moment now = {.reading = reading,
                         .time_ns = time_ns,
                         .new_minute = after_gap || time_ns - marks->minute_ns >= MINUTE_NS,
                         .after_gap = after_gap,
                         .faults = faults};
    if (now.new_minute)
        marks->minute_ns = time_ns;
    judge_slowdowns(&now, past);
    judge_rates(&now, marks);
    judge_spares(&now, past);
    return now.changed_past;
}

void trends_judge_arrival(const struct reading *reading, struct reasons *faults)
{
    double errors = reading->ecc_uncorrected;
    double repairs =
        fmax(reading->rows_remapped_uncorrected, 0) + fmax(reading->pages_retired_uncorrected, 0);
    double allowed_unrepaired = reading->sram_threshold_exceeded == 0 ? FEW_IN_SRAM : 0;
    if (errors >= MANY_UNCORRECTED || (errors > allowed_unrepaired && repairs == 0))
        faults_add(faults, "ecc_history", VERDICT_WARN,
                   "The GPU came with %.0f uncorrectable ECC error%s behind it, and %.0f rows or "
                   "pages of its memory taken out of use for them. Test its memory. Once cleared, "
                   "this does not come back.",
                   errors, errors > 1 ? "s" : "", repairs);
}
