# shellcheck shell=bash
# False alarms in JOBS=200 quick jobs, and in 10 each beside busy host cores and memory (KEEP_IN).
need_gpu

# soak NAME COUNT WORST: no job may be worse than that verdict.
soak() {
    local job jobs=$T/$1.json
    for ((job = 0; job < $2; job++)); do
        api '/v1/jobs?wait=1h' -d "{\"suite\": \"quick\", \"devices\": [\"$UUID\"]}" >>"$jobs"
    done
    [[ -z ${KEEP_IN-} ]] || gzip <"$jobs" >"$KEEP_IN/soak-$1.json.gz"
    jq -r --arg worst "$3" 'select(.verdict != "pass" and .verdict != $worst) | "   job \(.id): " +
        ([., .results[] | .reasons[] | select(.verdict != "pass").message] | join(" "))' "$jobs" >"$T/alarms"
    head -n 5 "$T/alarms"
    target "$1, jobs with an alarm" "$(wc -l <"$T/alarms")" '==' 0 "of $2; $(jq -rs '
        [.[].results[].reasons[].code] | group_by(.) | map("\(length) \(.[0])") | join(", ")' "$jobs")"
}

# beside NAME PYTHON: all cores but two run that loop, which ends when its file goes.
beside() {
    local core neighbours=()
    : >"$T/stay"
    for ((core = 2; core < $(nproc); core++)); do
        python3 -c "import os
a, b = bytearray(1 << 27), bytearray(1 << 27)
while os.path.exists('$T/stay'): $2" &
        neighbours+=($!)
    done
    sleep 0.5
    soak "$1" "${BUSY_JOBS:-10}" unknown
    rm "$T/stay"
    wait "${neighbours[@]}"
}

soak idle "${JOBS:-200}" pass
beside busy-cores 'sum(range(10 ** 6))'
beside busy-memory 'a[:] = b'
target 'findings at the end' "$(api "/v1/devices/$UUID" | jq '.reasons | length')" '==' 0
