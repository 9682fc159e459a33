#!/usr/bin/env bash
# Checks that awkward traces cost what their size does: scale [EVENTS] [SHAPE.FORMAT...]
source tools/tasks/common.sh

events=500000
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    events=$1
    shift
fi
traces=("$@")
# In easy_profiler's format, reversed or overlapping spans nest, and so are past a limit.
(($#)) || traces=({plain,shuffled,instant,unique,outlier}.{json,prof,hpctrace} reversed.{json,hpctrace}
    open.json {deep,colliding,tracks}.{json,prof} {open,instant,unique}.async)

memory_mib=${MEMORY_MIB:-256}
# Ten times the events may take this many times as long: a sort's logarithm and the step from memory
# to disk fit below it, and a square does not. Times below the floor are noise.
most_growth=30 floor_ms=50

# measure COMMAND [OPTION...]: sets `ms` of processor time and `mib` of resident memory.
measure() {
    local user system kib
    command time -f '%U %S %M' -q -o "$folder/cost" timeout 600 "$build/traceseek" "$@" \
        "$folder/trace" -q --index-dir "$folder" --memory "${memory_mib}M" >/dev/null || status=1
    read -r user system kib <"$folder/cost"
    ms=$((10 * (10#${user/./} + 10#${system/./}))) mib=$((kib / 1024))
}

# cost QUESTION EVENTS
cost() {
    case $1 in
    index) measure index ;;
    window) measure query --from "end-$(($2 / 2))us" --for 1ms --format jsonl ;;
    listing) measure query --format jsonl ;;
    top) measure top ;;
    esac
}

# check SHAPE.FORMAT
check() {
    local -A before=()
    local usual=$events size question verdict
    # Ten times as many must still be within the limit on tracks.
    [[ $1 == tracks.* ]] && ((usual > 100000)) && usual=100000
    for size in "$usual" $((10 * usual)); do
        "$build/traceseek-awkward" "${1%.*}" "${1#*.}" "$size" >"$folder/trace"
        for question in index window listing top; do
            cost "$question" "$size"
            if ((size == usual)); then
                before[$question]=$ms
                continue
            fi
            local was=${before[$question]}
            verdict=
            ((ms <= most_growth * (was > floor_ms ? was : floor_ms))) || verdict+=' TOO SLOW'
            ((mib <= memory_mib)) || verdict+=' TOO LARGE'
            [[ -z $verdict ]] || status=1
            printf '%-18s %-8s %9d %9d %9d%s\n' "$1" "$question" "$was" "$ms" "$mib" "$verdict"
        done
    done
}

build=${BUILD:-build-release}
need_to_test time
if [[ -z ${BUILD:-} ]]; then
    heading "Building"
    configure_release
    cmake --build "$build" --parallel "$(nproc)" --target traceseek traceseek-awkward
fi
folder=$(mktemp -d "$build/scale-XXXXXX")
trap 'rm -rf "$folder"' EXIT

heading "$events events, and ten times as many, with --memory ${memory_mib}M"
printf '%-18s %-8s %9s %9s %9s\n' trace question ms 'ms at 10x' MiB
status=0
for trace in "${traces[@]}"; do
    check "$trace"
done
exit "$status"
