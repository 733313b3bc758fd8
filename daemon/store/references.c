#include "daemon/store/references.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/base/mem.h"
#include "daemon/model/shipped.h"
#include "daemon/model/values.h"
#include "daemon/store/db.h"
#include "daemon/store/groups.h"

#define IN_SERVICE "(retired_ms IS NULL AND replaced_ms IS NULL)"
#define GPU_COUNT                                                                                  \
    "(SELECT count(DISTINCT alias) FROM devices WHERE kind = 'gpu' AND " IN_SERVICE ")"

/* The parts of a reference's key for the group that a query calls g. */
#define MEMBERS " FROM json_each(g.uuids) member CROSS JOIN devices ON uuid = member.value"
#define MODEL "(SELECT group_concat(DISTINCT name)" MEMBERS ")"
#define ALIASES                                                                                    \
    "iif(json_array_length(g.uuids) > 1, (SELECT json_group_array(alias)" MEMBERS "), '')"
#define GPUS "iif(json_array_length(g.uuids) > 1, " GPU_COUNT ", 0)"

#define EXPORTED                                                                                   \
    " FROM series s JOIN groups g ON g.id = s.group_id WHERE tracked = 1 AND NOT informational"    \
    " AND NOT EXISTS (SELECT 1" MEMBERS " WHERE NOT " IN_SERVICE ")"

/* Slots and NUMA nodes set healthy cards of one machine far apart in what the host can slow. */
#define OF_MODEL                                                                                   \
    "CASE WHEN NOT max(host_dependent) THEN avg(baseline)"                                         \
    " WHEN max(lower_is_better) THEN max(baseline) ELSE min(baseline) END"

json_t *store_references_export(struct db *db)
{
    json_t *items = db_objects(db_prepare(
        db,
        "SELECT " MODEL " AS model, benchmark, version, metric, nullif(at, '') AS 'at:json',"
        " params AS 'params:json', " OF_MODEL " AS value,"
        " nullif(" ALIASES ", '') AS 'aliases:json', " GPUS " AS gpus" EXPORTED
        " AND baseline IS NOT NULL GROUP BY model, benchmark, version, params, metric, at, 8",
        NULL));
    size_t index;
    json_t *item;
    json_array_foreach (items, index, item) {
        if (!value_given(item, "aliases")) {
            json_object_del(item, "aliases");
            json_object_del(item, "gpus");
        }
    }
    return items;
}

json_t *store_references_conditions(struct db *db)
{
    /* Beside max(), SQLite takes the other columns from its row: the card that was allowed most. */
    return db_objects(db_prepare(
        db,
        "SELECT model, benchmark, params AS 'params:json', conditions AS 'telemetry:json' FROM"
        " (SELECT " MODEL " AS model, benchmark, params, conditions,"
        "  max(coalesce(json_extract(conditions, '$.power_limit_w'), 0))" EXPORTED
        "  AND baseline IS NOT NULL AND json_extract(conditions, '$.readings') > 0"
        "  GROUP BY model, benchmark, params)",
        NULL));
}

int64_t store_references_unlearnt(struct db *db)
{
    return db_first_int(db_prepare(db, "SELECT count(*)" EXPORTED " AND baseline IS NULL", NULL));
}

struct reference_matches store_references_match(struct db *db, const json_t *items)
{
    struct reference_matches matches = {0};
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        DB_EACH (row, db,
                 "SELECT kind = 'gpu' FROM devices WHERE " IN_SERVICE " AND iif(?2 IS NULL,"
                 " name = ?1, alias = json_extract(?2, '$[0]') AND ?3 = " GPU_COUNT
                 " AND ?1 = (SELECT group_concat(DISTINCT d.name) FROM json_each(?2) member"
                 "  CROSS JOIN devices d ON d.alias = member.value AND " IN_SERVICE "))"
                 " LIMIT 1",
                 DB_TEXT(value_get_text(item, "model")), DB_JSON(value_given(item, "aliases")),
                 DB_REAL(value_get_number(item, "gpus"))) {
            matches.all++;
            matches.of_gpus += (size_t)db_int(row, 0);
        }
    }
    return matches;
}

static void add_reference(struct db *db, const json_t *item)
{
    const json_t *point = json_object_get(item, "at");
    char *params = value_key(json_object_get(item, "params"));
    char *at = json_object_size(point) ? value_key(point) : mem_strdup("");
    db_run(db,
           "REPLACE INTO model_references (model, benchmark, version, params, metric, at, aliases,"
           " gpus, value) VALUES (?, ?, ?, ?, ?, ?, coalesce(?, ''), ?, ?)",
           DB_TEXT(value_get_text(item, "model")), DB_TEXT(value_get_text(item, "benchmark")),
           DB_REAL(value_get_number(item, "version")), DB_TEXT(params),
           DB_TEXT(value_get_text(item, "metric")), DB_TEXT(at),
           DB_JSON(value_given(item, "aliases")),
           DB_INT(json_integer_value(json_object_get(item, "gpus"))),
           DB_REAL(value_get_number(item, "value")));
    free(params);
    free(at);
}

static void add_conditions(struct db *db, const json_t *item)
{
    char *params = value_key(json_object_get(item, "params"));
    db_run(db, "REPLACE INTO reference_conditions VALUES (?, ?, ?, ?)",
           DB_TEXT(value_get_text(item, "model")), DB_TEXT(value_get_text(item, "benchmark")),
           DB_TEXT(params), DB_JSON(json_object_get(item, "telemetry")));
    free(params);
}

void store_references_add(struct db *db, const json_t *items, const json_t *conditions)
{
    for (size_t i = 0; i < json_array_size(items); i++)
        add_reference(db, json_array_get(items, i));
    for (size_t i = 0; i < json_array_size(conditions); i++)
        add_conditions(db, json_array_get(conditions, i));
}

int64_t store_references_count(struct db *db)
{
    return db_first_int(db_prepare(db, "SELECT count(*) FROM model_references", NULL));
}

void store_references_remove(struct db *db)
{
    db_script(db, "DELETE FROM model_references; DELETE FROM reference_conditions");
}

static void load_shipped(struct db *db, int64_t series_id, struct history *history)
{
    DB_EACH (
        row, db,
        "SELECT d.name, d.identity, benchmark, version, params, metric, at FROM series s"
        " CROSS JOIN groups g ON g.id = s.group_id CROSS JOIN devices d ON d.uuid = " ONLY_MEMBER
        " WHERE s.id = ?1 AND d.kind = 'gpu'",
        DB_INT(series_id)) {
        json_t *identity = db_json(row, 1);
        struct shipped_key key = {.name = db_text(row, 0),
                                  .identity = identity,
                                  .benchmark = db_text(row, 2),
                                  .version = (int)db_int(row, 3),
                                  .params = db_text(row, 4),
                                  .metric = db_text(row, 5),
                                  .at = db_text(row, 6)};
        history->reference = shipped_reference(&key, &history->shipped_at_w);
        json_decref(identity);
    }
}

void store_reference_load(struct db *db, int64_t series_id, struct history *history)
{
    json_t *conditions = NULL;
    history->reference = NAN;
    DB_EACH (row, db,
             "SELECT r.value, (SELECT telemetry FROM reference_conditions c"
             "  WHERE (c.model, c.benchmark, c.params) = (r.model, r.benchmark, r.params))"
             " FROM series s CROSS JOIN model_references r"
             " USING (benchmark, version, params, metric, at)"
             " CROSS JOIN groups g ON g.id = s.group_id"
             " WHERE s.id = ?1 AND r.model = " MODEL " AND r.aliases = " ALIASES
             " AND r.gpus = " GPUS,
             DB_INT(series_id)) {
        history->reference = db_real(row, 0);
        conditions = db_json(row, 1);
    }
    telemetry_from_json(&history->reference_then, conditions);
    json_decref(conditions);
    if (isnan(history->reference))
        load_shipped(db, series_id, history);
}
