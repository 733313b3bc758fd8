# shellcheck shell=bash
# burn with only the driver, against burn with cuBLAS, for BURN_S seconds each (120).
need_gpu
params="{\"duration\": ${BURN_S:-120}}"

job burn "$params"
record cublas "$(metric sustained)"

hide_toolkit
start_daemon
job burn "$params"
record ours "$(metric sustained_own)"
ratio 'sustained, ours / cuBLAS' ours cublas TFLOP/s '>=' 0.97
if [[ $(jq -r .name "$T/device.json") == *H100*HBM3 ]]; then
    record usual 591
    ratio "sustained, ours / an H100's usual" ours usual TFLOP/s '>=' 0.97
fi

# The second half, as for the rate.
for watts in $(api "/v1/results/$(jq .id "$RESULT")" |
    jq '.tables[] | select(.name == "rate").rows | .[length / 2 | floor:][][3]'); do
    record power "$watts"
done
record limit "$(api "/v1/devices/$UUID" | jq .telemetry.power_limit_w)"
ratio 'power / its limit' power limit W '>=' 0.97
