# shellcheck shell=bash
# The time of units' short form in a runner that has not run it, and 200 runs with no wrong result.
need_gpu
hide_toolkit

seconds_taken() {
    local start end
    start=$(date -d "$(jq -r .started_at "$RESULT")" +%s%3N)
    end=$(date -d "$(jq -r .finished_at "$RESULT")" +%s%3N)
    calculate "$((end - start)) / 1000"
}

for _ in 1 2 3; do
    start_daemon '[jobs]' 'runner_idle = 1m'
    job roundtrip '{"short": true}' # creates the context
    job units '{"short": true}'
    record first "$(seconds_taken)"
done
# A wrong result fails the row.
for _ in {1..200}; do
    job units '{"short": true}'
    keep sms_reached
done
figure 'units checked' "$(metric units_checked)"
target 'short form, loading included, s' "$(median first)" '<=' 0.05
target 'SMs reached, least of 200 right runs' "$(quantile sms_reached 0)" == "$(metric sms_reached peak)"
