/* The limits that depend on more than a runner knows: docs/limits.md. */
#ifndef GPUBENCH_JUDGE_LIMITS_H
#define GPUBENCH_JUDGE_LIMITS_H

#include "daemon/judge/judge.h"
#include "daemon/model/pcie.h"

/* Fits the runner's peaks and limits to the machine that the telemetry shows, and gives a floor to
 * the informational figures that have one. A site's own limits are set after this. */
void limits_fit(struct attempt *attempt, bool link_bound, bool shared);
/* Lowers the reference of a figure of the host link, where the site means the card to have less
 * of a link than the known-good one. */
void limits_fit_reference(const struct metric *metric, const struct telemetry *telemetry,
                          struct pcie_link expected, struct history *history);
/* Whether a site's floor for the SM clock, which is NAN if it is off, allows clocks that would
 * count as held down. */
bool limits_allow_low_clock(double floor_mhz, double top_mhz);
/* For an attempt whose figures are judged: adds a reason for each floor that it misses, and a note
 * for what its limits take on trust. */
void limits_judge(const struct judge_case *subject, struct reasons *reasons);

#endif
