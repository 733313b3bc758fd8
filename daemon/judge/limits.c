#include "daemon/judge/limits.h"

#include <math.h>

#include "daemon/base/text.h"
#include "daemon/judge/due_link.h"
#include "daemon/judge/explain.h"
#include "daemon/judge/faults.h"

/* Of the card's own link. Healthy cloud machines put a Gen5 x16 card behind a Gen4 x8 uplink. */
#define HIDDEN_UPLINK_SHARE 0.25
/* Of the top clock. Healthy cards stay within a tenth of it unless they reach their power limit. */
#define CLOCK_SHARE 0.85
#define COVERAGE_SHARE 0.5
/* Healthy direct copies can be a little slower than those through the host. */
#define LEAST_DIRECT_GAIN 0.7
/* Of the host link's raw rate: about the least that a copy through the host reaches. */
#define DETOUR_SHARE 0.25

#define ADVICE_PEERS                                                                               \
    "Check that PCIe access control (ACS) is off on the switches, and that the IOMMU is off or "   \
    "in pass-through mode."

static bool is_figure(const struct metric *metric, const char *name, const char *unit)
{
    return metric->informational && text_equal(metric->name, name) &&
           text_equal(metric->unit, unit);
}

static bool is_clock(const struct metric *metric)
{
    return is_figure(metric, "sm_clock", "MHz");
}

static bool is_coverage(const struct metric *metric)
{
    return is_figure(metric, "coverage", "fraction");
}

static bool is_direct_gain(const struct metric *metric)
{
    return is_figure(metric, "direct_gain", "ratio");
}

static double best_gb_s(const struct telemetry *telemetry)
{
    return pcie_gb_s((struct pcie_link){telemetry->pcie_max_generation, telemetry->pcie_max_width});
}

static bool has_vgpu(const struct attempt *attempt)
{
    bool found = false;
    for (size_t i = 0; i < attempt->telemetry_count; i++)
        found = found || attempt->telemetry[i].vgpu == 1;
    return found;
}

static void slow_down(const struct metric *metric, double *bound, double share)
{
    *bound = metric->lower_is_better ? *bound / share : *bound * share;
}

/* A runner goes by the best link that each card reports. */
static void fit_to_link(struct metric *metric, const struct attempt *attempt)
{
    double of_peak = 1;
    double of_limit = 1;
    for (size_t i = 0; i < attempt->telemetry_count; i++) {
        const struct telemetry *telemetry = &attempt->telemetry[i];
        if (!members_include(metric->members, i))
            continue;
        if (telemetry->c2c == 1)
            metric->peak = metric->limit = NAN;
        double share = due_link_gb_s(telemetry) / best_gb_s(telemetry);
        of_peak = fmin(of_peak, share);
        /* To expect the card's own best link, as `gpubenchctl expect` does, says nothing of what
         * is hidden above it. */
        if (telemetry->guest == 1 && !(due_link_is_stated(telemetry) && share < 1) &&
            !faults_show_undue_link(telemetry, &(struct link_words){0}))
            of_limit = HIDDEN_UPLINK_SHARE;
    }
    slow_down(metric, &metric->limit, fmin(of_limit, of_peak));
    /* A link that does better than it has to keeps the card's own peak. */
    double peak = metric->peak;
    slow_down(metric, &peak, of_peak);
    if (metric->lower_is_better ? metric->value >= peak : metric->value <= peak)
        metric->peak = peak;
}

void limits_fit(struct attempt *attempt, bool link_bound, bool shared)
{
    bool is_share = has_vgpu(attempt);
    for (size_t i = 0; i < attempt->metric_count; i++) {
        struct metric *metric = &attempt->metrics[i];
        if (is_coverage(metric)) {
            if (!shared && !metric->host_dependent)
                metric->limit = COVERAGE_SHARE * fmin(metric->peak, 1);
        } else if (is_share) {
            metric->limit = NAN;
            metric->host_dependent = true;
        } else if (is_clock(metric)) {
            metric->limit = CLOCK_SHARE * metric->peak;
        } else if (is_direct_gain(metric)) {
            metric->limit = LEAST_DIRECT_GAIN;
        } else if (link_bound && metric->host_dependent) {
            fit_to_link(metric, attempt);
        }
    }
}

void limits_fit_reference(const struct metric *metric, const struct telemetry *telemetry,
                          struct pcie_link expected, struct history *history)
{
    struct telemetry *then = &history->reference_then;
    double share = due_link_meant_share(telemetry, then, expected);
    if (share == 1)
        return;
    slow_down(metric, &history->reference, share);
    /* That link is no longer a cause to name. */
    then->pcie_generation = then->pcie_width = NAN;
}

bool limits_allow_low_clock(double floor_mhz, double top_mhz)
{
    return !(floor_mhz >= CLOCK_SHARE * top_mhz);
}

static void make_finding(struct reason *reason)
{
    reason->scope = SCOPE_CHECK;
}

/* Heat, the brake and a lowered power limit have reasons of their own. */
static void judge_clock(const struct metric *clock, const struct attempt *attempt,
                        struct reasons *reasons)
{
    int causes = attempt->telemetry_count == 1 ? attempt->telemetry->clock_reasons : -1;
    if (causes < 0) {
        explain_figure(reasons, "clocks_held_down", VERDICT_PASS, clock,
                       "was %.0f MHz of a possible %.0f, and no reading tells whether the power "
                       "cap did that.",
                       clock->value, clock->peak);
    } else if (!(causes & (CLOCK_POWER_CAP | CLOCK_SLOWDOWNS))) {
        make_finding(explain_figure(
            reasons, "clocks_held_down", VERDICT_WARN, clock,
            "was %.0f MHz of a possible %.0f, and neither heat nor power held it down. Undo locked "
            "or application clocks with nvidia-smi -rgc and -rac. If this is meant, set "
            "`compute.sm_clock = %.0f` under [limits].",
            clock->value, clock->peak, floor(0.95 * clock->value)));
    }
}

static void judge_floor(const struct metric *metric, const struct attempt *attempt,
                        struct reasons *reasons)
{
    if (!(metric->value < metric->limit))
        return;
    if (is_clock(metric))
        judge_clock(metric, attempt, reasons);
    else if (is_coverage(metric))
        explain_figure(reasons, "low_coverage", VERDICT_UNKNOWN, metric,
                       "was only %.2g%% of the memory, so the rest is untested. Free it and "
                       "measure again. If others are meant to hold it, set `shared = true` under "
                       "[devices].",
                       100 * metric->value);
    else if (is_direct_gain(metric))
        make_finding(explain_figure(
            reasons, "slow_peer_copies", VERDICT_WARN, metric,
            "is %.2f: even the best direct copies between GPUs are slower than those through the "
            "host. " ADVICE_PEERS " If this is meant, set `p2p.direct_gain = off` under [limits].",
            metric->value));
}

/* An NVSwitch joins every pair, so there even the best being slow needs no detour to compare with.
 */
static void judge_fabric(const struct attempt *attempt, struct reasons *reasons)
{
    double detour_gb_s = NAN;
    for (size_t i = 0; i < attempt->telemetry_count; i++) {
        const struct telemetry *telemetry = &attempt->telemetry[i];
        if (telemetry->fabric_ready != 1 || !(telemetry->nvlinks_active > 0))
            return;
        detour_gb_s = fmin(detour_gb_s, DETOUR_SHARE * due_link_gb_s(telemetry));
    }
    const struct metric *best = NULL;
    for (size_t i = 0; i < attempt->metric_count; i++) {
        const struct metric *metric = &attempt->metrics[i];
        /* Copies that are too small to fill a link have no limit. */
        if (members_count(metric->members) == 2 && metric->limit > 0 &&
            text_equal(metric->unit, "GB/s") && (!best || metric->value > best->value))
            best = metric;
    }
    if (best && best->value < detour_gb_s)
        make_finding(reasons_add(
            reasons, "slow_peer_copies", VERDICT_WARN,
            "Direct copies between GPUs reach %.1f GB/s at best, which is slower than through the "
            "host, though their NVLinks are up. " ADVICE_PEERS
            " If this is meant, set `p2p.%s = off` under [limits].",
            best->value, best->name));
}

static void note_unseen_slot(const struct telemetry *telemetry, struct reasons *reasons)
{
    if (text_equal(telemetry->pcie_due_by, DUE_BY_PAST) && due_link_is_awake(telemetry) &&
        telemetry->pcie_width == telemetry->pcie_due_width &&
        telemetry->pcie_width < due_link_allowed(telemetry).width)
        reasons_add(reasons, "link_as_found", VERDICT_PASS,
                    "The link has x%.0f of the card's x%.0f, and never had more. Its slot cannot "
                    "be seen from here, so it counts as wired so. Say what it should have with "
                    "`pcie_width` under [expect].",
                    telemetry->pcie_width, telemetry->pcie_max_width);
}

void limits_judge(const struct judge_case *subject, struct reasons *reasons)
{
    const struct attempt *attempt = subject->attempt;
    for (size_t i = 0; i < attempt->metric_count; i++)
        judge_floor(&attempt->metrics[i], attempt, reasons);
    if (has_vgpu(attempt))
        reasons_add(reasons, "no_limit", VERDICT_PASS,
                    "A vGPU has a share of a card that cannot be seen from here, so the figures "
                    "have no limit, and other guests can slow them.");
    else if (subject->link_bound && attempt->telemetry_count == 1)
        note_unseen_slot(attempt->telemetry, reasons);
    else if (subject->link_bound)
        judge_fabric(attempt, reasons);
}
