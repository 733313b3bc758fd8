/* The PCIe link that a GPU should have. A card reports its own best width whatever it is wired to,
 * so that alone is no measure. */
#ifndef GPUBENCH_JUDGE_DUE_LINK_H
#define GPUBENCH_JUDGE_DUE_LINK_H

#include "daemon/model/pcie.h"
#include "daemon/model/telemetry.h"

/* The values of `pcie_due_by`. */
#define DUE_BY_EXPECTED "expected"
#define DUE_BY_ACCEPTED "accepted"
#define DUE_BY_SLOT "slot"
#define DUE_BY_PAST "past"
#define DUE_BY_SIBLINGS "siblings"

/* What is not known is NAN. */
struct link_standards {
    struct pcie_link expected;
    struct pcie_link past; /* the best that it has had, since any was accepted */
    struct pcie_link siblings;
    double past_uplink_gb_s;
    bool accepted; /* it is held to its past alone */
};

/* Fills in the telemetry's `pcie_due_` members. */
void due_link_set(struct telemetry *telemetry, const struct link_standards *standards);
/* The best that card and slot allow, as far as that can be seen. */
struct pcie_link due_link_allowed(const struct telemetry *telemetry);
/* What the whole path should carry, or NAN. */
double due_link_gb_s(const struct telemetry *telemetry);
/* Whether a link is the lesser of two with no fault of its own: by its slot, or as the site means.
 */
bool due_link_may_lag(const struct telemetry *own, const struct telemetry *other);
/* The share of another card's link that is left once what the site has expected or accepted for
 * this one takes its place: 1 if that is no less, or cannot be known. */
double due_link_meant_share(const struct telemetry *own, const struct telemetry *other,
                            struct pcie_link expected);
/* Whether the link was read when it was not saving power, so that it can be judged. */
bool due_link_is_awake(const struct telemetry *telemetry);
/* Whether the site has said what the link should be. */
bool due_link_is_stated(const struct telemetry *telemetry);

#endif
