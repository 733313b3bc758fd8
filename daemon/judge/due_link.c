#include "daemon/judge/due_link.h"

#include <math.h>

#include "daemon/base/text.h"

/* A link that saves power drops to Gen1 or Gen2, and may then drop lanes too. */
#define AWAKE_GENERATION 3

/* Of one of a link's two measures. */
struct due {
    double value;
    const char *by;
};

static struct due due_of(double expected, bool accepted, double past, double slot, double siblings)
{
    if (!isnan(expected))
        return (struct due){expected, DUE_BY_EXPECTED};
    if (accepted && !isnan(past))
        return (struct due){past, DUE_BY_ACCEPTED};
    double best = fmax(past, fmax(slot, siblings));
    if (isnan(best))
        return (struct due){NAN, ""};
    return (struct due){best, slot == best   ? DUE_BY_SLOT
                              : past == best ? DUE_BY_PAST
                                             : DUE_BY_SIBLINGS};
}

struct pcie_link due_link_allowed(const struct telemetry *telemetry)
{
    return (struct pcie_link){telemetry->pcie_max_generation,
                              fmin(telemetry->pcie_max_width, telemetry->pcie_slot_width)};
}

static double own_due_gb_s(const struct telemetry *telemetry)
{
    struct pcie_link allowed = due_link_allowed(telemetry);
    return pcie_gb_s((struct pcie_link){fmin(telemetry->pcie_due_generation, allowed.generation),
                                        fmin(telemetry->pcie_due_width, allowed.width)});
}

/* An expectation is of the whole path, so an uplink need be no faster than that. */
static double due_uplink_gb_s(const struct telemetry *telemetry,
                              const struct link_standards *standards)
{
    double best = telemetry->pcie_max_uplink_gb_s;
    if (isnan(best))
        return NAN;
    if (!isnan(standards->expected.generation) || !isnan(standards->expected.width))
        best = fmin(best, own_due_gb_s(telemetry));
    return standards->accepted ? fmin(best, standards->past_uplink_gb_s) : best;
}

void due_link_set(struct telemetry *telemetry, const struct link_standards *standards)
{
    if (telemetry->c2c == 1 || !(telemetry->readings > 0))
        return;
    struct pcie_link allowed = due_link_allowed(telemetry);
    struct due generation =
        due_of(standards->expected.generation, standards->accepted, standards->past.generation,
               allowed.generation, standards->siblings.generation);
    struct due width =
        due_of(standards->expected.width, standards->accepted, standards->past.width,
               isnan(telemetry->pcie_slot_width) ? NAN : allowed.width, standards->siblings.width);
    telemetry->pcie_due_generation = generation.value;
    telemetry->pcie_due_width = width.value;
    telemetry->pcie_due_uplink_gb_s = due_uplink_gb_s(telemetry, standards);
    bool only_slower =
        telemetry->pcie_generation < generation.value && !(telemetry->pcie_width < width.value);
    TEXT_COPY(telemetry->pcie_due_by, only_slower ? generation.by : width.by);
}

double due_link_gb_s(const struct telemetry *telemetry)
{
    return fmin(own_due_gb_s(telemetry), telemetry->pcie_due_uplink_gb_s);
}

static double running_gb_s(const struct telemetry *telemetry)
{
    return pcie_gb_s((struct pcie_link){telemetry->pcie_generation, telemetry->pcie_width});
}

bool due_link_may_lag(const struct telemetry *own, const struct telemetry *other)
{
    return due_link_gb_s(own) < due_link_gb_s(other) ||
           (running_gb_s(own) >= own_due_gb_s(own) && running_gb_s(own) < running_gb_s(other));
}

double due_link_meant_share(const struct telemetry *own, const struct telemetry *other,
                            struct pcie_link expected)
{
    /* An export from 0.1.0 tells of no link. */
    if (!(other->readings > 0))
        other = own;
    struct pcie_link theirs = {other->pcie_max_generation,
                               other == own ? own->pcie_max_width : other->pcie_width};
    double meant_gb_s =
        text_equal(own->pcie_due_by, DUE_BY_ACCEPTED)
            ? due_link_gb_s(own)
            : pcie_gb_s((struct pcie_link){fmin(expected.generation, theirs.generation),
                                           fmin(expected.width, theirs.width)});
    return fmin(1, meant_gb_s / fmin(pcie_gb_s(theirs), other->pcie_uplink_gb_s));
}

bool due_link_is_awake(const struct telemetry *telemetry)
{
    return telemetry->loaded_readings > 0 ||
           telemetry->pcie_generation >= fmin(AWAKE_GENERATION, telemetry->pcie_max_generation);
}

bool due_link_is_stated(const struct telemetry *telemetry)
{
    return text_equal(telemetry->pcie_due_by, DUE_BY_EXPECTED);
}
