#!/usr/bin/env bash
# Holding a machine to a known-good one: what an export carries, and what an import says.
# shellcheck source=tests/scenarios/lib/api.sh
source "${0%/*}/lib/api.sh"

# export_golden GPUS BENCHMARK...: a machine learns these, and leaves golden.json.
export_golden() {
    start_with "$1"
    wait_for_readings
    local name
    for name in "${@:2}"; do
        learn_baseline "{\"benchmark\": \"$name\"}"
    done
    exits 0 export "$T/golden.json"
    same "$BODY" ""
}

# start_other MACHINE: another machine, with other UUIDs.
start_other() {
    use_node other
    machine "{\"prefix\": \"NEW-\", $1}"
    start_daemon
    wait_for_readings
}

# gives BENCHMARK FACTOR VERDICT
gives() {
    script all "{\"factor\": $2}"
    run_job "{\"benchmark\": \"$1\"}"
    expect ".verdict == \"$3\""
}

test_group_figures_judge_a_machine_of_the_same_shape() {
    export_golden 3 p2p allreduce
    start_other '"gpus": 3'
    exits 0 import "$T/golden.json" --json
    expect '[.imported, .matched, .warning] == [7, 7, null]'
    local name
    for name in p2p allreduce; do
        gives $name 0.5 warn
        expect '[.results[0].reasons[].code] | unique == ["behind_reference"]'
        gives $name 0.98 pass
    done
}

test_group_figures_leave_a_machine_of_another_shape_alone() {
    export_golden 3 p2p gemm
    start_other '"gpus": 2'
    exits 0 import "$T/golden.json"
    same "$BODY" "Imported 7 references, of which 1 can apply to this machine."
    gives p2p 0.5 pass
}

test_each_route_has_a_reference_of_its_own() {
    export_golden 3 p2p
    jq '(.items[] | select(.aliases != ["gpu0", "gpu1"]).value) /= 5' "$T/golden.json" >"$T/bridged.json"
    start_other '"gpus": 3'
    exits 0 import "$T/bridged.json"
    gives p2p 0.2 warn
    expect '[.results[0].reasons[].devices | sort] == [["NEW-0", "NEW-1"]]'
}

test_a_reference_names_a_lower_power_limit() {
    export_golden 1 gemm
    start_other '"gpus": 2'
    exits 0 import "$T/golden.json"
    readings NEW-0 '{"power_limit_w": 500}'
    wait_until /v1/devices/gpu0 '.telemetry.power_limit_w == 500'
    gives gemm 0.85 fail
    expect '.results[0].reasons[0].message | test("power limit was 500 W, and 700 W on the known-good machine")' \
        '.results[1].reasons[0].message | test("power limit was") | not'
}

# wire UUID READINGS FACTOR: a card's link, and what its copies reach.
wire() {
    readings "$1" "$2"
    script "$1.transfer" "{\"factor\": $3}"
}

# other_copies VERDICT...: those of the second machine's GPUs, in one job.
other_copies() {
    run_job '{"benchmark": "transfer"}'
    expect "[.results[].verdict] | join(\" \") == \"$*\""
}

test_a_reference_follows_only_the_part_of_a_link_that_is_expected() {
    export_golden 1 transfer
    local line x8='"pcie_width": 8, "pcie_max_width": 8' gen4='"pcie_generation": 4, "pcie_max_generation": 4'
    local -A meant=(['pcie_width = 8']=$x8 ['pcie_generation = 4']=$gen4)
    for line in "${!meant[@]}"; do
        use_node "${line%% *}"
        machine '{"prefix": "NEW-", "gpus": 2, "cpu": false}'
        configure expect "$line"
        wire NEW-0 "{${meant[$line]}}" 0.5
        wire NEW-1 "{$x8, $gen4}" 0.25
        start_daemon
        wait_for_readings
        exits 0 import "$T/golden.json"
        run_job '{"benchmark": "transfer"}'
        expect '.results[0].reasons == []' \
            'any(.results[1].reasons[]; .code == "behind_reference")'
    done
}

test_a_reference_follows_a_link_once_it_is_accepted_and_still_holds_it() {
    export_golden 1 transfer
    use_node other
    wire NEW-0 '{"pcie_width": 8}' 0.5
    start_other '"gpus": 1, "cpu": false'
    exits 0 import "$T/golden.json"
    # Long enough to be read under load.
    script all '{"delay_ms": 1000}'
    other_copies fail
    expect 'any(.results[0].reasons[].message; test("at x8, and at x16 on the known-good machine"))'
    exits 0 clear gpu0 --accept
    other_copies pass
    # The width that was accepted is no cause of a further loss, which must therefore last.
    wire NEW-0 '{"pcie_width": 8}' 0.3
    other_copies pass
    other_copies pass
    other_copies warn
    expect 'any(.results[0].reasons[]; .code == "behind_reference")'
}

test_the_twin_of_a_machine_whose_links_differ_passes() {
    wire GPU-1 '{}' 0.5
    export_golden 2 transfer
    use_node other
    wire NEW-1 '{}' 0.5
    start_other '"gpus": 2, "cpu": false'
    exits 0 import "$T/golden.json"
    other_copies pass pass
    expect '[.results[].reasons[]] == []'
    wire NEW-1 '{}' 0.3
    run_jobs 3 '{"benchmark": "transfer"}' >/dev/null
    other_copies pass warn
    expect 'any(.results[1].reasons[]; .code == "behind_reference")'
}

test_an_export_says_what_is_still_learning() {
    start_with 1
    exits 0 export "$T/empty.json"
    says 'Nothing was exported: this machine has no baselines'
    run_job '{"benchmark": "gemm"}'
    get /v1/baselines/export 200
    expect '.items == []' '.warning | test("^Nothing was exported: 1 series is still learning")'
    learn_baseline '{"benchmark": "work"}'
    exits 0 export "$T/part.json"
    says 'incomplete: 1 series is still learning'
    exits 0 import "$T/part.json"
}

test_a_figure_of_zero_is_a_reference_like_any_other() {
    local errors='{"metrics": [{"name": "errors", "unit": "", "better": "lower", "min_change": 0.05, "value": %d}]}'
    machine '{"gpus": 1, "benchmarks": {"site": {}}}'
    script site "${errors/\%d/0}"
    start_daemon
    learn_baseline '{"benchmark": "site"}'
    exits 0 export "$T/golden.json"
    use_node new
    machine '{"gpus": 2, "benchmarks": {"site": {}}}'
    script GPU-0 "${errors/\%d/0}"
    script GPU-1 "${errors/\%d/3}"
    start_daemon
    exits 0 import "$T/golden.json"
    run_job '{"benchmark": "site"}'
    expect '[.results[] | [.reasons[].code]] == [[], ["behind_reference"]]'
}

test_an_import_with_nothing_for_this_machine_says_so_and_removes_nothing() {
    export_golden 1 gemm
    start_other '"gpus": 1'
    exits 0 export "$T/empty.json"
    jq '.items[].model = "Another model"' "$T/golden.json" >"$T/foreign.json"
    exits 0 import "$T/golden.json" --quiet
    same "$BODY" ""
    exits 0 import "$T/empty.json" --quiet
    says 'import is empty. Earlier references kept: 1'
    exits 0 import "$T/foreign.json"
    says 'matches no GPU of this machine. Earlier references kept: 1'
    gives gemm 0.8 fail
    post /v1/baselines/import '{"items": []}' 200
    expect '.removed == 2' '.warning | test("removed: 2")'
    gives gemm 0.8 pass
}

test_a_released_export_imports_and_a_damaged_one_changes_nothing() {
    local item='"model": "Scripted H100", "benchmark": "gemm", "version": 1, "metric": "bf16",
        "at": null, "params": {}, "value": 778'
    start_with 1
    post /v1/baselines/import "{\"host\": \"old\", \"created_at\": \"2026-12-01T00:00:00Z\", \"items\": [{$item}]}"
    expect '[.imported, .matched, .warning] == [1, 1, null]'
    post /v1/baselines/import "{\"items\": [{$item, \"aliases\": [\"gpu0\", \"gpu1\"]}]}" 422
    post /v1/baselines/import "{\"items\": [{$item, \"aliases\": [0, 1], \"gpus\": 2}]}" 422
    post /v1/baselines/import "{\"items\": [{$item}], \"conditions\": [{}]}" 422
    post /v1/baselines/import "{\"items\": [{$item}], \"conditions\": 7}" 422
    gives gemm 0.8 fail
}

run_tests "$@"
