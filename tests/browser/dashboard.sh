#!/usr/bin/env bash
# The dashboard in Chromium, against the real daemon. Each test here sets a machine up, and hands
# over to a function in cases/.

# shellcheck source=tests/browser/lib.sh
source "${0%/*}/lib.sh"

BANDWIDTH='{"benchmark": "bandwidth"}'
export HOSTILE="'\"></a><img id=planted src=x onerror=alert(1)>"

set_up() {
    need_browser
    suite quick '{"summary": "A short check.", "entries": [{"benchmark": "bandwidth"}]}'
}

# start_measured GPUS JOBS
start_measured() {
    start_with "$1"
    run_jobs "$2" "$BANDWIDTH" >/dev/null
}

test_an_empty_database_leads_to_a_first_job_that_is_watched_to_its_end() {
    start_with 2
    browse jobs first_job
}

test_the_form_shows_errors_at_their_fields_and_its_curl_command_makes_the_same_job() {
    start_with 2
    browse jobs form
}

test_jobs_are_cancelled_paged_filtered_and_compared() {
    start_with 1
    run_job '{"benchmark": "bandwidth", "labels": {"when": "before"}}'
    script bandwidth '{"values": {"triad": 2780}}'
    run_job '{"benchmark": "bandwidth", "labels": {"when": "after"}}'
    run_jobs 25 "$(work_on gpu0)" >/dev/null
    occupy 0
    submit "$(work_on gpu0)"
    browse jobs history
}

test_a_regression_is_found_and_accepted() {
    start_measured 2 6
    script GPU-1 '{"values": {"triad": 2950}}'
    run_job "$BANDWIDTH"
    browse devices regression
}

test_a_job_says_why_it_did_not_pass_and_figures_that_fell_together_make_one_finding() {
    start_measured 2 6
    readings GPU-1 '{"identity": {"driver": "590.1"}}'
    wait_until /v1/devices/gpu1 '.identity.driver == "590.1"'
    script GPU-1 '{"factor": 0.96}'
    run_job "$BANDWIDTH"
    browse jobs why
}

test_a_large_loss_does_not_cover_its_figure() {
    start_measured 1 6
    script all '{"factor": 0.51}'
    run_job "$BANDWIDTH"
    browse devices largeLoss
}

test_a_history_zooms_and_its_address_keeps_the_zoom() {
    start_measured 1 6
    browse devices zoom
}

test_a_view_that_is_being_left_does_not_take_the_address_back() {
    start_measured 2 2
    browse devices leaving
}

test_a_straggler_is_drawn_over_time_beside_its_siblings() {
    past_telemetry 3 2h 40m
    start_with 3
    browse telemetry straggler
}

test_a_tracked_program_has_its_trend_and_its_labels() {
    local commit
    start_with 1
    for commit in 1 '<b>2'; do
        ctl track train --label "commit=$commit" --higher 'rate=rate (.)' --lower 'loss=loss (.)' -- echo rate 5 loss 2
    done
    browse programs trend
}

test_a_fault_appears_by_itself_and_its_card_is_paused_resumed_and_cleared() {
    start_with 2
    browse devices fault
}

test_a_fault_of_the_machine_is_cleared_and_a_cards_finding_stays() {
    start_measured 2 1
    script allreduce '{"state": "wrong"}'
    script GPU-1.work '{"act": "crash"}'
    run_job '{"benchmark": "allreduce"}'
    run_job "$(work_on gpu1)"
    browse devices machineFault
}

test_readings_have_the_labels_and_units_that_the_daemon_declares() {
    readings all '{"temperature_c": 50, "power_w": 300, "clock_reasons": ["power_cap"]}'
    start_measured 1 1
    wait_until /v1/devices/gpu0 '.telemetry.utilization == 0'
    browse devices readings
}

test_each_shape_of_result_has_its_picture() {
    machine '{"gpus": 3, "benchmarks": {"mine": {}}}'
    script mine "$(jq -n '{tables: [{name: "cores", columns: ["core", "time_us"],
        rows: [range(32) | [., if . == 17 then 130 else 100 end]]}]}')"
    start_daemon
    for benchmark in bandwidth stride p2p mine; do
        run_job "{\"benchmark\": \"$benchmark\"}"
    done
    browse results pictures
}

test_results_without_figures_say_what_happened() {
    suite mixed '{"entries": [{"benchmark": "gemm"}, {"benchmark": "stride"}, {"benchmark": "transfer"},
        {"benchmark": "roundtrip"}]}'
    script gemm '{"state": "skipped", "code": "unsupported", "message": "there is no cuBLAS"}'
    script stride '{"state": "wrong", "message": "element 5 differs"}'
    script transfer '{"state": "error", "code": "driver", "message": "the launch failed"}'
    start_with 1
    run_job '{"suite": "mixed"}'
    browse results outcomes
}

test_a_traced_result_has_a_timeline_and_a_download() {
    start_with 1
    run_job '{"benchmark": "bandwidth", "trace": true}'
    browse results timeline
}

test_every_view_works_under_a_path_prefix() {
    start_measured 1 2
    browse access prefix
}

test_a_lost_connection_marks_the_data_stale_until_it_returns() {
    start_measured 1 1
    browse access lost_connection
}

test_a_token_is_asked_for_to_read_and_again_to_write() {
    echo reader-0123456789abcdef >"$NODE/etc/read"
    echo writer-0123456789abcdef >"$NODE/etc/write"
    chmod 600 "$NODE"/etc/{read,write}
    configure server 'read_token_file = read' 'write_token_file = write'
    start_with 1
    browse access token
}

test_labels_device_names_and_messages_stay_text() {
    machine "$(jq -n '{gpus: 1, name: env.HOSTILE}')"
    script all "$(jq -n '{reasons: [{code: "odd", verdict: "warn", message: env.HOSTILE}],
        tables: [{name: "t", columns: [env.HOSTILE], rows: [[env.HOSTILE]]}]}')"
    start_daemon
    run_jobs 2 "$(jq -n '{benchmark: "bandwidth", labels: {note: env.HOSTILE}}')" >/dev/null
    browse access hostile_text
}

test_the_keyboard_reaches_dialogs_and_points_and_keeps_its_place() {
    start_measured 1 2
    browse access keyboard
}

test_every_view_fits_a_phone_and_the_theme_follows_the_reader() {
    start_measured 8 2
    browse access phone_and_themes
}

run_browser_tests "$@"
