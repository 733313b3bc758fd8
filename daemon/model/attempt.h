/* One run of a task: what the runner reported, and what the judge made of it. */
#ifndef GPUBENCH_MODEL_ATTEMPT_H
#define GPUBENCH_MODEL_ATTEMPT_H

#include "daemon/model/telemetry.h"
#include "daemon/model/verdict.h"

/* The most devices in one task: `members` has a bit for each. */
#define GROUP_MAX 64
/* More than `at` has room for. */
#define AXES_MAX 32

enum state {
    STATE_QUEUED,
    STATE_RUNNING,
    STATE_DONE,
    STATE_WRONG,
    STATE_ERROR,
    STATE_SKIPPED,
    STATE_CANCELLED,
};

const char *state_name(enum state state);
bool state_from_name(const char *name, enum state *state);

/* A number that is absent is NAN. */
struct metric {
    char name[NAME_SIZE];
    char unit[NAME_SIZE];
    char at[AT_SIZE];                   /* compact JSON with sorted keys, or empty */
    unsigned char axis_types[AXES_MAX]; /* the enum param_type of each, in that order */
    uint64_t members; /* a bit for each of the task's devices that it is about; 0 is all */
    unsigned char order[GROUP_MAX]; /* those devices, as the runner listed them: from, then to */
    char between[2 * NAME_SIZE];    /* for sentences, such as " from gpu5 to gpu6"; or empty */
    double value;
    double noise;
    double samples;
    double converged;
    double peak;
    double limit;
    double min_change;
    int64_t series_id;
    bool lower_is_better;
    bool informational;
    bool host_dependent;

    /* The judge's part. */
    bool learning; /* it would be judged by its history, had it enough */
    bool regressed;
    bool gained;   /* of software: it has been better for long enough to become the baseline */
    bool clean;    /* fit to enter a baseline */
    bool unjudged; /* too noisy, or no possible value */
    bool doubtful; /* an attempt showed a loss, whether or not that counts */
    unsigned dips; /* its history's, with this result counted in */
    enum verdict verdict;
    double baseline;
    double threshold; /* worse than this is a regression */
};

/* Owns all that it points to. Starts zeroed. */
struct host_load {
    double busy_cores; /* with work that is not ours; 0 or NAN if the runner did not say */
    double cores;
};

struct attempt {
    int number; /* from 1; 0 for a task that never started */
    enum state state;
    char code[NAME_SIZE];
    char message[MESSAGE_SIZE];
    uint64_t members; /* the devices to blame for an error or wrong output; 0 if none is named */
    int64_t started_ms;
    int64_t finished_ms;
    bool contended;
    bool software; /* these two are as its benchmark is declared */
    bool check_only;
    struct host_load host;
    struct metric *metrics;
    size_t metric_count;
    struct reasons reasons;      /* the runner's own */
    struct telemetry *telemetry; /* one for each of the task's devices */
    size_t telemetry_count;
    int64_t window_start_ns; /* when the device was under load; both 0 if the runner did not say */
    int64_t window_end_ns;
    json_t *details; /* kept and served as they came: resolved, tables, versions, stderr */
    json_t *samples; /* the same, but they expire: raw samples and readings */
};

/* A metric with every optional number absent. */
struct metric metric_blank(void);
/* Gives the axes of its `at` their types, from an object such as params_types makes. */
void metric_type_axes(struct metric *metric, const json_t *types);

/* Ends it with no figures. */
void attempt_end(struct attempt *attempt, enum state state, const char *code, const char *format,
                 ...) __attribute__((format(printf, 4, 5)));
void attempt_clear(struct attempt *attempt);

#endif
