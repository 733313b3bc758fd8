/* Each unit of each SM, checked for wrong results. Nothing is timed. */
#include "daemon/base/text.h"
#include "kernels/arithmetic/compute_sms.h"
#include "kernels/harness/report.h"
#include "kernels/units/rig.h"

#define LONG_PASSES 64
/* Launches that follow a wrong result, with the same operands. */
#define REPEATS 8
/* Launches in a pass, while some SM has not yet had the unit. */
#define TRIES_TO_REACH 32
#define MESSAGE_SIZE 768
#define ALL_PARTITIONS ((1 << UNIT_PARTITIONS) - 1)

static const struct metric_spec metrics[] = {
    {"units_checked", "units", BETTER_HIGHER, "Units that the card has, of those asked for", 0,
     false},
    {"sms_reached", "SMs", BETTER_HIGHER, "SMs that ran each of them on every partition", 0, false},
    {0},
};

static const struct param_spec params[] = {
    {.name = "units",
     .type = PARAM_ENUM,
     .list = true,
     .choices = unit_names,
     .preset = "auto",
     .help = "The units to check; auto is all that the card has"},
    {.name = "passes",
     .type = PARAM_INT,
     .preset = "auto",
     .min = 1,
     .max = 1000,
     .help = "Times that each unit is checked, with new operands; auto is 64, or 1 if short"},
    {0},
};

struct survey {
    struct rig rig;
    bool is_chosen[UNIT_COUNT];
    int chosen_count;
    uint8_t (*ran)[UNIT_COUNT]; /* by SM: the partitions that have run each unit */
    json_t *wrong_rows;         /* NULL until a result is wrong */
    char message[MESSAGE_SIZE]; /* about the wrong results */
    int wrong_units;
};

static void *zeros(struct task *task, size_t count, size_t size)
{
    void *memory = task_alloc_host(task, (int64_t)(count * size));
    return memory ? memset(memory, 0, count * size) : NULL;
}

static bool choose(struct task *task, struct survey *survey)
{
    bool is_auto = task_is_auto(task, "units");
    json_t *names = json_array();
    for (size_t i = 0; i < (is_auto ? UNIT_COUNT : task_list_count(task, "units")); i++) {
        enum unit_id unit = is_auto ? i : (size_t)task_list_int(task, "units", i);
        if (survey->is_chosen[unit] || !unit_is_on(&survey->rig.card, unit))
            continue;
        survey->is_chosen[unit] = true;
        survey->chosen_count++;
        json_array_append_new(names, json_string(unit_names[unit]));
    }
    if (is_auto)
        task_resolve(task, "units", json_incref(names));
    json_decref(names);
    return survey->chosen_count > 0 || task_unsupported(task, "the card has none of these units");
}

/* One SM's part in a wrong result. */
struct suspect {
    uint8_t partitions;
    int repeats, wrong_repeats;
};

/* Gives the number of launches in which a suspect was wrong again, or -1. */
static int repeat(struct rig *rig, struct suspect *suspects)
{
    int wrong_launches = 0;
    for (int i = 0; i < REPEATS; i++) {
        if (!rig_launch(rig))
            return -1;
        bool is_wrong = false;
        for (int sm = 0; sm < rig->card.sm_bound; sm++) {
            const struct sm_outcome *outcome = &rig->sms[sm];
            suspects[sm].repeats += outcome->ran || outcome->wrong;
            suspects[sm].wrong_repeats += outcome->wrong != 0;
            is_wrong |= suspects[sm].partitions && outcome->wrong;
        }
        wrong_launches += is_wrong;
    }
    return wrong_launches;
}

static void report_suspect(struct survey *survey, int sm, const struct suspect *suspect)
{
    char partitions[2 * UNIT_PARTITIONS] = "";
    for (int i = 0; i < UNIT_PARTITIONS; i++)
        if (suspect->partitions >> i & 1)
            text_append(partitions, sizeof partitions, "%s%d", *partitions ? " " : "", i);
    json_array_append_new(survey->wrong_rows,
                          json_pack("[sisii]", unit_names[survey->rig.unit], sm, partitions,
                                    suspect->repeats, suspect->wrong_repeats));
}

static void describe_wrong(struct task *task, struct survey *survey, const unsigned *counts,
                           int wrong_repeats)
{
    const struct rig *rig = &survey->rig;
    struct sm_set sms = sms_counted(counts, rig->card.sm_bound);
    const char *name = unit_names[rig->unit];
    if (survey->wrong_units++ > 0) {
        text_append(survey->message, sizeof survey->message, "%s %s on %s",
                    survey->wrong_units > 2 ? ";" : ". Also wrong:", name, sms.names);
        return;
    }
    text_format(survey->message, sizeof survey->message,
                "%s of %d gave wrong results in the unit %s. It %s: %d of %d more launches were "
                "wrong there%s%s",
                sms.names, task->device->units, name,
                wrong_repeats > 0 ? "repeats" : "did not repeat", wrong_repeats, REPEATS,
                *rig->fault ? ". The host saw that " : "", rig->fault);
}

/* Follows up the last launch, in which an SM was wrong. */
static bool investigate(struct task *task, struct survey *survey)
{
    struct rig *rig = &survey->rig;
    struct suspect *suspects = zeros(task, rig->card.sm_bound, sizeof *suspects);
    unsigned *counts = zeros(task, rig->card.sm_bound, sizeof *counts);
    if (!suspects || !counts)
        return false;
    for (int sm = 0; sm < rig->card.sm_bound; sm++)
        counts[sm] = suspects[sm].partitions = rig->sms[sm].wrong;
    int wrong_repeats = repeat(rig, suspects);
    if (!survey->wrong_rows)
        survey->wrong_rows =
            report_table(task, "wrong", "unit,sm,partitions,repeats,wrong_repeats");
    for (int sm = 0; sm < rig->card.sm_bound; sm++)
        if (suspects[sm].partitions || suspects[sm].wrong_repeats > 0)
            report_suspect(survey, sm, &suspects[sm]);
    describe_wrong(task, survey, counts, wrong_repeats);
    return wrong_repeats >= 0;
}

static bool check_unit(struct task *task, struct survey *survey, enum unit_id unit, int64_t pass)
{
    struct rig *rig = &survey->rig;
    if (!rig_load(rig, unit, random_bits(pass, unit)))
        return false;
    int reached = 0;
    for (int tries = 0; tries < TRIES_TO_REACH && reached < task->device->units; tries++) {
        if (!rig_launch(rig))
            return false;
        reached = 0;
        for (int sm = 0; sm < rig->card.sm_bound; sm++) {
            if (rig->sms[sm].wrong)
                return investigate(task, survey);
            survey->ran[sm][unit] |= rig->sms[sm].ran;
            reached += survey->ran[sm][unit] == ALL_PARTITIONS;
        }
    }
    return true;
}

static void report_coverage(struct task *task, const struct survey *survey)
{
    int reached = 0;
    for (int sm = 0; sm < survey->rig.card.sm_bound; sm++) {
        int units = 0;
        for (int unit = 0; unit < UNIT_COUNT; unit++)
            units += survey->ran[sm][unit] == ALL_PARTITIONS;
        reached += units == survey->chosen_count;
    }
    report_value(task, "units_checked", survey->chosen_count);
    report_value(task, "sms_reached", reached)->peak = task->device->units;
    if (reached < task->device->units)
        report_reason(task, "sms_missed", "warn",
                      "Only %d of %d SMs ran every unit, so the others were not fully checked. "
                      "Look for an MPS limit, or another process that holds them.",
                      reached, task->device->units);
}

static bool run(struct task *task)
{
    struct survey survey = {0};
    int64_t passes = task_int_or(task, "passes", task->is_short ? 1 : LONG_PASSES);
    if (task->is_traced)
        passes = 1;
    if (!rig_open(&survey.rig, task) || !choose(task, &survey))
        return false;
    survey.ran = zeros(task, survey.rig.card.sm_bound, sizeof *survey.ran);
    bool ok = survey.ran != NULL;
    task_extend_window(task);
    /* A pass with a wrong result is finished, to show which other units are wrong. */
    for (int64_t pass = 0; pass < passes && ok && !survey.wrong_rows; pass++) {
        for (int unit = 0; unit < UNIT_COUNT && ok; unit++)
            ok = !survey.is_chosen[unit] || check_unit(task, &survey, unit, pass);
        task_progress(task, (double)(pass + 1) / (double)passes);
    }
    task_extend_window(task);
    if (survey.wrong_rows)
        return task_wrong(task, "%s", survey.message);
    if (ok)
        report_coverage(task, &survey);
    return ok;
}

const struct benchmark units_benchmark = {
    .name = "units",
    .version = 1,
    .summary = "Checks each unit of each SM for wrong results, and names the SM and the unit.",
    .params = params,
    .metrics = metrics,
    .timeout_s = 300,
    .run = run,
};
