#include "daemon/jobs/finish.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/base/mem.h"
#include "daemon/devices/finding_update.h"
#include "daemon/jobs/baselines.h"
#include "daemon/jobs/software.h"
#include "daemon/judge/faults.h"
#include "daemon/judge/judge.h"
#include "daemon/judge/limits.h"
#include "daemon/judge/naming.h"
#include "daemon/judge/software.h"
#include "daemon/model/values.h"
#include "daemon/store/attachments.h"
#include "daemon/store/devices.h"
#include "daemon/store/learning.h"
#include "daemon/store/results.h"
#include "daemon/store/series.h"
#include "daemon/store/software.h"

static void update_findings(struct db *db, const struct task_spec *task,
                            const struct attempt *attempt, const struct reasons *reasons,
                            bool undisturbed, struct finish_effects *effects)
{
    if (task->software)
        return;
    struct finding_event event = {.cause = FINDINGS_RESULT,
                                  .result = {task, attempt, reasons, undisturbed}};
    effects->findings_changed |= finding_update(db, event, &effects->opened) > 0;
}

static void use_aliases(struct db *db, const struct task_spec *task, struct attempt *attempt)
{
    struct text_list aliases = store_devices_aliases(db, &task->uuids);
    naming_apply(attempt, &task->uuids, &aliases);
    text_list_clear(&aliases);
}

static void type_axes(const struct queued_task *task, struct attempt *attempt)
{
    json_t *types = params_types(&task->offer.benchmark.params);
    for (size_t i = 0; i < attempt->metric_count; i++)
        metric_type_axes(&attempt->metrics[i], types);
    json_decref(types);
}

/* A shipped reference is of a card with all of its power, clocks and memory, and its own code. */
static bool is_held_back(const struct config *config, const struct attempt *attempt,
                         const struct history *history)
{
    double limit_w = attempt->telemetry_count ? attempt->telemetry[0].power_limit_w : NAN;
    double top_mhz = attempt->telemetry_count ? attempt->telemetry[0].max_sm_clock_mhz : NAN;
    double floor_mhz = config_for_metric(&config->limits, "compute", "sm_clock", INFINITY);
    bool runs_older_code = json_object_get(json_object_get(attempt->details, "versions"), "ptx");
    return history->shipped_at_w > 0 &&
           (config->shared || runs_older_code ||
            (!isinf(floor_mhz) && limits_allow_low_clock(floor_mhz, top_mhz)) ||
            (isnan(limit_w) ? config->expect.power_limit_w : limit_w) <
                LOWER_POWER_LIMIT * history->shipped_at_w);
}

static struct history *load_histories(struct db *db, const struct config *config,
                                      const struct queued_task *queued, struct attempt *attempt)
{
    const struct task_spec *task = queued->spec;
    struct pcie_link expected = {config->expect.pcie_generation, config->expect.pcie_width};
    struct history *histories = mem_alloc(attempt->metric_count, sizeof *histories);
    (task->software ? store_software_assign : store_series_assign)(db, task, attempt);
    for (size_t i = 0; i < attempt->metric_count; i++) {
        struct metric *metric = &attempt->metrics[i];
        metric->limit =
            config_for_metric(&config->limits, task->benchmark, metric->name, metric->limit);
        metric->min_change = config_for_metric(&config->min_changes, task->benchmark, metric->name,
                                               metric->min_change);
        histories[i].reference = NAN;
        if (metric->informational)
            continue;
        store_series_history(db, metric->series_id, &histories[i]);
        if (is_held_back(config, attempt, &histories[i]))
            histories[i].reference = NAN;
        /* Each group has a reference of its own, from a group that is wired alike. */
        if (queued->link_bound && metric->host_dependent && attempt->telemetry_count == 1)
            limits_fit_reference(metric, attempt->telemetry, expected, &histories[i]);
        store_learning_load(db, metric->series_id, &histories[i]);
        histories[i].recent = store_learning_recent(db, metric, task->id);
    }
    return histories;
}

static void grow_baselines(struct db *db, const struct task_spec *task,
                           const struct attempt *attempt, const struct history *histories)
{
    for (size_t i = 0; i < attempt->metric_count; i++) {
        const struct metric *metric = &attempt->metrics[i];
        size_t member = metric->members ? metric->order[0] : 0;
        if (metric->dips != histories[i].dips)
            store_learning_save_dips(db, metric);
        if (metric->clean && histories[i].count < BASELINE_SIZE) {
            store_baseline_add(db, metric, task->id,
                               member < attempt->telemetry_count ? &attempt->telemetry[member]
                                                                 : NULL);
            baselines_place(db, metric->series_id);
        } else if (!metric->informational) {
            store_baseline_place(db, metric);
        }
    }
}

static void keep_samples(struct db *db, const struct task_spec *task, const json_t *samples)
{
    if (json_array_size(json_object_get(samples, "metrics")) +
            json_array_size(json_object_get(samples, "readings")) ==
        0)
        return;
    char *text = value_dump(samples);
    store_attachment_add(db, task->id, ATTACHMENT_SAMPLES, text);
    free(text);
}

static void end_result(struct db *db, const struct queued_task *task, const struct attempt *attempt,
                       const struct judgement *judgement, struct finish_effects *effects)
{
    const struct task_spec *spec = task->spec;
    bool undisturbed = attempt->number > 0 && !attempt->contended &&
                       attempt->state != STATE_CANCELLED &&
                       !(task->job->timeout_s < task->usual_timeout_s);
    bool tracked = spec->standard && undisturbed;
    effects->measured = tracked && attempt->metric_count > 0;
    store_result_end(db, spec, attempt, judgement->verdict, &judgement->reasons, tracked);
    store_series_advance(db, spec, attempt, tracked);
    update_findings(db, spec, attempt, &judgement->reasons, undisturbed, effects);
    keep_samples(db, spec, attempt->samples);
    if (effects->measured)
        store_devices_measured(db, &spec->uuids, attempt->finished_ms);
}

void finish_attempt(struct db *db, const struct config *config, const struct queued_task *task,
                    struct attempt *attempt, const struct attempt *suspect,
                    struct finish_effects *effects)
{
    if (task->spec->software)
        software_admit(db, config, task->spec, attempt);
    limits_fit(attempt, task->link_bound, config->shared);
    struct history *histories = load_histories(db, config, task, attempt);
    struct judgement judgement = {0};
    use_aliases(db, task->spec, attempt);
    type_axes(task, attempt);
    judge_attempt(
        &(struct judge_case){.attempt = attempt,
                             .suspect = suspect,
                             .benchmark = task->spec->benchmark,
                             .histories = histories,
                             .required = task->spec->required,
                             .link_bound = task->link_bound,
                             .fail_change = config->fail_change,
                             .in_group = task->spec->uuids.count > 1,
                             .lacks_siblings = task->job->uuids.count < JUDGE_MIN_SIBLINGS},
        &judgement);
    effects->measure_again = judgement.measure_again;
    /* A site's `quick` may hold software too, and must not check itself for ever. */
    if (task->spec->software && !judgement.measure_again)
        effects->wants_check =
            software_review(db, task->spec, attempt, &judgement.reasons) && !task->job->checks;
    if (attempt->number > 0)
        store_attempt_end(db, task->spec, attempt, !judgement.measure_again);
    if (!judgement.measure_again) {
        end_result(db, task, attempt, &judgement, effects);
        grow_baselines(db, task->spec, attempt, histories);
        software_take_gains(db, task->spec, attempt);
    }
    reasons_clear(&judgement.reasons);
    free(histories);
}

void finish_wrong_trace(struct db *db, const struct queued_task *task, struct attempt *attempt,
                        struct finish_effects *effects)
{
    struct judgement judgement = {0};
    use_aliases(db, task->spec, attempt);
    judge_attempt(&(struct judge_case){.attempt = attempt, .in_group = task->spec->uuids.count > 1},
                  &judgement);
    if (task->spec->software)
        software_reword_ending(attempt, &judgement.reasons);
    store_result_add_reasons(db, task->spec->id, &judgement.reasons, &task->spec->uuids);
    update_findings(db, task->spec, attempt, &judgement.reasons, false, effects);
    reasons_clear(&judgement.reasons);
}
