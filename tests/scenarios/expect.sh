#!/usr/bin/env bash
# Machines that arrive sick: what [expect] catches, and what is caught with nothing configured.
# shellcheck source=tests/scenarios/lib/verdicts.sh
source "${0%/*}/lib/verdicts.sh"
# shellcheck source=tests/scenarios/lib/api.sh
source "${0%/*}/lib/api.sh"

HALF_POWER='{"power_limit_w": 350, "sm_clock_mhz": 1200, "clock_reasons": ["power_cap"]}'

# start_measured GPUS
start_measured() {
    start_gpus "$1"
    measure work pass
}

# check_is VERDICT [CODE]...: of a suite's job, with its own reasons.
check_is() {
    run_job '{"suite": "check"}'
    expect ".verdict == \"$1\"" "$(codes_are "${@:2}")"
}

# start_checking GPUS [BENCHMARK]
start_checking() {
    suite check "{\"entries\": [{\"benchmark\": \"${2:-work}\"}]}"
    start_gpus "$1"
}

# expects LINE...: restarts the daemon with this section alone.
expects() {
    : >"$CONFIG"
    configure expect "$@"
    restart_daemon
    wait_for_readings
}

test_each_miss_fails_with_the_expected_and_the_found() {
    configure expect 'gpus = 2' 'model = *H200*' 'memory = 141GB' 'nvlinks = 19' 'pcie_generation = 6' \
        'pcie_width = 32' 'power_limit = 500' 'ecc = off' 'ecc_uncorrected = 1' 'driver = 59?.*' 'vbios = 97.*'
    readings all '{"ecc_uncorrected": 2}'
    start_checking 1
    exits 2 run check
    says '^FAIL' 'has 1 of the 2 GPUs that \[expect\] asks for' \
        'gpu0: Expected model = \*H200\*, and found Scripted H100\..*change model in \[expect\]' \
        'memory = 131GiB, and found 80GiB' 'nvlinks = 19, and found 18' 'pcie_generation = 6, and found 5' \
        'pcie_width = 32, and found 16' 'power_limit = 500, and found 700' 'ecc = false, and found true' \
        'ecc_uncorrected = 1, and found 2' 'driver = 59\?\.\*, and found 580\.178' 'vbios = 97\.\*, and found 96'
    lacks "$BODY" 'Still open|ecc_history'
    get /v1/health 503
    expect '.devices[0].reasons | length == 10'
    # One benchmark answers only for what it measured.
    measure work pass
}

test_a_machine_that_has_enough_passes() {
    configure expect 'gpus = 1' 'model = Scripted H[12]00' 'memory = 86GiB' 'nvlinks = 12' 'pcie_generation = 4' \
        'pcie_width = 8' 'power_limit = 700' 'ecc = true' 'ecc_uncorrected = 3' 'driver = 580.*' 'vbios = *'
    start_checking 2
    health_is unknown never_measured
    check_is pass
    health_is pass
}

test_a_bad_expectation_is_refused() {
    local line
    for line in 'memory = 80' 'ecc = maybe' 'power_limit = 0' 'nvlinks = 1.5' 'gpus = -1'; do
        : >"$CONFIG"
        configure expect "$line"
        contains "$("$DAEMON" --config "$CONFIG" --check 2>&1 || true)" "${line%% *} is .*, but must be"
    done
}

test_what_cannot_be_read_is_not_taken_as_met() {
    configure devices 'monitor = false'
    configure expect 'model = Scripted*' 'power_limit = 700' 'pcie_width = 16'
    suite check '{"entries": [{"benchmark": "work"}]}'
    start_with 1
    check_is unknown expectation_unchecked
    expect '.reasons[0].message | test("here: pcie_width, power_limit\\.")'
}

test_a_link_is_held_to_its_expectation_under_load_only() {
    configure expect 'pcie_generation = 5' 'pcie_width = 8'
    readings all '{"pcie_generation": 1, "pcie_width": 4}'
    script work '{"delay_ms": 400}'
    start_checking 1
    health_is unknown never_measured
    show_reading '{"pcie_generation": 5, "pcie_width": 8}' '.pcie_width == 8'
    check_is pass
    show_reading '{"pcie_generation": 1, "pcie_width": 2}' '.pcie_width == 2'
    health_is pass
    show_reading '{"pcie_generation": 5, "pcie_width": 4}' '.pcie_width == 4'
    check_is fail unexpected_pcie_width
    show_reading '{"pcie_generation": 5, "pcie_width": 8}' '.pcie_width == 8'
    show_reading '{"pcie_generation": 1, "pcie_width": 2}' '.pcie_width == 2'
    health_is pass
}

test_a_power_limit_under_the_default_warns_until_it_is_accepted_or_expected() {
    readings all "$HALF_POWER"
    start_checking 2
    exits 1 run check
    says 'gpu0, gpu1: Its power limit is 350 W, and its default 700 W.*set power_limit = 350 in \[expect\]'
    exits 0 clear gpu0 --accept
    restart_daemon
    wait_until /v1/devices/gpu0 '.telemetry != null'
    health_is pass
    show_reading '{"power_limit_w": 300}' '.power_limit_w == 300'
    health_is warn lower_power_limit
    readings GPU-0
    expects 'power_limit = 350'
    check_is pass
}

test_a_lower_power_limit_than_its_siblings_warns_and_the_default_cap_does_not() {
    readings all '{"default_power_limit_w": 350, "power_limit_w": 400, "clock_reasons": ["power_cap"]}'
    start_measured 3
    show_reading '{"power_limit_w": 450}' '.power_limit_w == 450'
    get /v1/health
    expect '.verdict == "pass"'
    show_reading '{"power_limit_w": 350}' '.power_limit_w == 350'
    health_is warn lower_power_limit
    expect '.reasons[0].message | test("350 W, and gpu1.s is 400 W.*clear gpu0 --accept")'
}

test_a_limit_that_only_some_cards_have_is_not_one_to_expect() {
    readings all "$HALF_POWER"
    readings GPU-2 '{"power_limit_w": 700}'
    start_measured 3
    health_is warn lower_power_limit
    expect '.reasons[0].message | test("default 700 W.*clear gpu0 --accept")'
}

test_the_card_whose_ecc_is_off_warns_until_it_is_accepted() {
    readings GPU-0 '{"ecc_enabled": false, "ecc_corrected": null, "ecc_uncorrected": null}'
    start_measured 2
    get /v1/health
    expect '[.devices[] | [.reasons[].code]] == [["ecc_differs"], []]' '.verdict == "warn"'
    exits 0 clear gpu0 --accept
    health_is pass
}

test_cards_that_are_alike_or_of_other_models_are_not_odd() {
    machine '{"gpus": 3, "devices": {"GPU-2": {"name": "Scripted L4"}}}'
    readings all '{"ecc_enabled": false, "power_limit_w": 72, "default_power_limit_w": 72}'
    readings GPU-2 '{"ecc_enabled": true, "power_limit_w": 300, "temperature_c": 85, "identity": {"vbios": "95"}}'
    suite check '{"entries": [{"benchmark": "work"}]}'
    start_daemon
    wait_for_readings
    check_is pass
}

test_an_odd_vbios_is_a_note_that_hides_nothing() {
    readings GPU-0 '{"identity": {"vbios": "96.00.30.00.01"}}'
    start_checking 3
    health_is unknown never_measured vbios_differs
    check_is pass vbios_differs
    expect '[.reasons[].message[:5]] == ["gpu0:"]'
    expects 'vbios = 96.00.*'
    check_is pass
}

test_a_far_hotter_card_warns_unless_it_has_worked_harder() {
    readings GPU-1 '{"temperature_c": 86, "power_w": 690}'
    start_measured 3
    show_reading '{"temperature_c": 86}' '.temperature_c == 86'
    health_is warn hotter
    # It has just ended its work.
    readings GPU-1 '{"temperature_c": 85}'
    wait_until /v1/devices/gpu1 '.telemetry.temperature_c == 85'
    expect '.verdict == "pass"'
    show_reading '{"temperature_c": 70}' '.temperature_c == 70'
    health_is pass
}

test_a_hot_place_in_the_chassis_can_be_accepted() {
    readings GPU-0 '{"temperature_c": 81}'
    start_measured 2
    health_is warn hotter
    show_reading '{"temperature_c": 82}' '.temperature_c == 82'
    # Its work ends before the operator comes.
    show_reading '{}' '.temperature_c < 80'
    exits 0 clear gpu0 --accept
    show_reading '{"temperature_c": 81}' '.temperature_c == 81'
    health_is pass
    show_reading '{"temperature_c": 88}' '.temperature_c == 88'
    health_is warn hotter
}

test_a_large_gap_between_two_cards_warns_until_it_closes() {
    script GPU-0 '{"factor": 0.95}'
    start_gpus 2
    measure bandwidth pass
    script GPU-0 '{"factor": 0.85}'
    measure bandwidth warn '[.results[].verdict] == ["warn", "pass"]' \
        'any(.results[0].reasons[]; .code == "behind_siblings" and (.message | test("--stop siblings")))'
    health_is warn behind_siblings
    script GPU-0
    measure bandwidth pass
    health_is pass
}

# do_as_it_says: runs the `accept` commands that the latest job's reasons give.
do_as_it_says() {
    local command
    while read -ra command; do
        exits 0 "${command[@]}"
    done < <(field '.results[].reasons[].message | match("accept --series [a-z0-9 -]*").string')
}

test_a_loss_ends_for_good_with_the_command_that_it_gives() {
    script GPU-0 '{"factor": 0.9}'
    start_gpus 2
    measure bandwidth warn
    do_as_it_says
    learn bandwidth
    measure bandwidth pass
    script GPU-1 '{"factor": 0.95}'
    measure bandwidth warn ".results[1] | $(codes_are regression)"
    do_as_it_says
    measure bandwidth pass
    script GPU-1 '{"factor": 0.5}'
    measure bandwidth fail 'any(.results[1].reasons[].message; test("set .bandwidth.read = off. under"))' \
        'all(.results[1].reasons[].message; test("accept") | not)'
}

test_links_that_never_were_up_fail_only_where_they_are_expected() {
    readings all '{"nvlinks_active": 0}'
    start_checking 2
    check_is pass
    expects 'nvlinks = 18'
    check_is fail unexpected_nvlinks
    expect '.reasons[0].message | startswith("gpu0, gpu1: Expected nvlinks = 18, and found 0.")'
}

test_an_expectation_that_is_met_ends_other_findings_about_links() {
    start_measured 3
    show_reading '{"nvlinks_active": 12}' '.nvlinks_active == 12'
    health_becomes fail nvlink_down
    expects 'nvlinks = 12'
    health_is pass
}

test_old_ecc_errors_warn_unless_so_many_are_expected_and_a_new_one_still_fails() {
    readings all '{"ecc_uncorrected": 60, "rows_remapped_uncorrected": null}'
    start_checking 1
    check_is warn ecc_history
    expects 'ecc_uncorrected = 100'
    check_is pass
    show_reading '{"ecc_uncorrected": 61}' '.ecc_uncorrected == 61'
    health_becomes fail ecc_uncorrected
}

test_a_card_that_the_driver_does_not_show_fails_unless_the_rest_are_expected() {
    machine '{"gpus": 2, "errors": [{"code": "card_not_shown", "message": "0000:15:00.0 is on the bus."}]}'
    suite check '{"entries": [{"benchmark": "work"}]}'
    start_daemon
    check_is fail card_not_shown
    expects 'gpus = 2'
    check_is pass
    get /v1/health 200
}

test_the_printed_section_is_met_by_cards_that_differ() {
    readings GPU-1 '{"power_limit_w": 750, "nvlinks_active": 12, "identity": {"vbios": "96.00.[7] #2"}}'
    readings all '{"pcie_width": 8}'
    script work '{"delay_ms": 400}'
    start_gpus 2
    exits 0 expect
    says 'run quick first' '# pcie_width: '
    measure work pass
    "$CTL" --url "$URL" expect >"$CONFIG" 2>/dev/null
    same "$(grep -v '^#' "$CONFIG" | paste -sd '|')" "[expect]|gpus = 2|model = Scripted H100|memory = 80GiB|\
nvlinks = 12|pcie_generation = 5|pcie_width = 8|ecc = true|ecc_uncorrected = 0|driver = 580.178|vbios = 96.00.*"
    restart_daemon
    wait_until /v1/devices/gpu1 '.telemetry != null and .verdict == "pass"'
}

# start_h100 [FIELDS]: a lone card that has a shipped reference.
start_h100() {
    machine "{\"gpus\": 1, \"name\": \"NVIDIA H100 80GB HBM3\", \"devices\": {\"GPU-0\": {\"sms\": 132,
        \"compute_capability\": \"9.0\", \"memory_bytes\": 85017493504, \"peak_memory_gb_s\": 3352.32${1:+, $1}}},
        \"benchmarks\": {\"bandwidth\": {\"params\": []}, \"compute\": {\"only_full\": false, \"figures\":
        [{\"name\": \"sm_clock\", \"unit\": \"MHz\", \"better\": \"higher\", \"value\": 1994}]}}}"
    script all '{"factor": 0.92}'
    start_daemon
    wait_until /v1/devices/gpu0 '.telemetry != null'
}

test_a_lone_slow_h100_warns_on_its_first_job_unless_an_import_says_otherwise() {
    start_h100
    measure bandwidth warn 'any(.results[0].reasons[]; .code == "behind_reference" and .metric == "triad")'
    script all '{"factor": 0.976}'
    learn bandwidth
    health_is pass
    get /v1/baselines/export
    jq '.items[].value *= 1.06' <<<"$BODY" >"$T/faster.json"
    exits 0 import "$T/faster.json"
    measure bandwidth warn
}

test_a_slow_h100_can_be_accepted() {
    start_h100
    measure bandwidth warn
    exits 0 accept --device gpu0 --stop reference
    measure bandwidth pass
    health_is pass
}

test_no_shipped_reference_judges_a_card_at_a_declared_power_limit() {
    configure expect 'power_limit = 500'
    readings all '{"power_limit_w": 500}'
    start_h100
    measure bandwidth pass
    health_is pass
}

test_no_shipped_reference_judges_a_card_that_runs_an_older_cards_code() {
    start_h100
    script all '{"factor": 0.92, "versions": {"ptx": "8.0"}}'
    measure bandwidth pass '.results[0].versions.ptx == "8.0"'
    script all '{"factor": 0.92, "versions": {"cublas": "13.1.0"}}'
    measure bandwidth warn 'any(.results[0].reasons[]; .code == "behind_reference")'
}

test_no_shipped_reference_judges_a_card_whose_clocks_are_meant_to_be_low() {
    configure limits 'compute.sm_clock = 1900'
    start_h100
    measure bandwidth warn 'any(.results[0].reasons[].message; test("accept --series [0-9]+ --stop reference"))'
    : >"$CONFIG"
    configure limits 'compute.sm_clock = 1330'
    restart_daemon
    measure bandwidth pass
    health_is pass
}

test_no_shipped_reference_judges_other_hardware_of_the_same_name() {
    start_h100 '"sms": 114'
    measure bandwidth pass
}

run_tests "$@"
