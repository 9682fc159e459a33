#!/usr/bin/env bash
# Checks the cost of awkward traces: scale [EVENTS] [SHAPE.FORMAT|ranks|limits...]
source tools/tasks/common.sh

events=500000
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    events=$1
    shift
fi
checks=("$@")
# In easy_profiler's format, reversed or overlapping spans nest, and so are past a limit.
(($#)) || checks=({plain,shuffled,instant,unique,outlier}.{json,prof,hpctrace}
    reversed.{json,hpctrace} {deep,colliding,tracks}.{json,prof} open.json
    {open,instant,unique}.async ranks limits)

memory_mib=${MEMORY_MIB:-256}
# Ten times the events may take this many times as long: a sort's logarithm and the step from memory
# to disk fit below it, and a square does not. Times below the floor are noise.
most_growth=30 floor_ms=50

# measure COMMAND [ARGUMENT...]: sets `ms` of processor time and `mib` of resident memory.
measure() {
    local user system kib result=0
    command time -f '%U %S %M' -q -o "$folder/cost" timeout 600 "$build/traceseek" "$@" \
        -q --index-dir "$folder" --memory "${memory_mib}M" >"${output:-/dev/null}" || result=$?
    read -r user system kib <"$folder/cost"
    ms=$((10 * (10#${user/./} + 10#${system/./}))) mib=$((kib / 1024))
    return "$result"
}

# report TRACE QUESTION MS_BEFORE VERDICT
report() {
    local verdict=$4
    ((mib <= memory_mib)) || verdict+=' TOO LARGE'
    [[ -z $verdict ]] || status=1
    printf '%-18s %-8s %9s %9d %9d%s\n' "$1" "$2" "$3" "$ms" "$mib" "$verdict"
}

# cost QUESTION EVENTS
cost() {
    case $1 in
    index) measure index "$trace" ;;
    window) measure query "$trace" --from "end-$(($2 / 2))us" --for 1ms --format jsonl ;;
    listing) measure query "$trace" --format jsonl ;;
    top) measure top "$trace" ;;
    esac
}

# check_growth SHAPE.FORMAT
check_growth() {
    local -A before=()
    local usual=$events question verdict
    # Ten times as many must still be within the limit on tracks.
    [[ $1 == tracks.* ]] && ((usual > 100000)) && usual=100000
    "$build/traceseek-awkward" "${1%.*}" "${1#*.}" "$usual" >"$trace"
    for question in index window listing top; do
        cost "$question" "$usual"
        before[$question]=$ms
    done
    "$build/traceseek-awkward" "${1%.*}" "${1#*.}" $((10 * usual)) >"$trace"
    for question in index window listing top; do
        verdict=
        cost "$question" $((10 * usual)) || verdict=' FAILED'
        local was=${before[$question]}
        ((ms <= most_growth * (was > floor_ms ? was : floor_ms))) || verdict+=' TOO SLOW'
        report "$1" "$question" "$was" "$verdict"
    done
}

# Unindexed at first, and more of them than may be open.
check_ranks() {
    local rank verdict='' output=$folder/answer limit
    for rank in {1..1000}; do
        "$build/traceseek-generate" kineto "$folder/rank$rank.json" --events 2k --seed "$rank"
    done
    limit=$(ulimit -Sn)
    ulimit -Sn 256
    measure top "$folder"/rank*.json --by trace --limit 0 --format jsonl || verdict=' FAILED'
    ulimit -Sn "$limit"
    (($(wc -l <"$output") == 1000)) || verdict+=' WRONG'
    report '1,000 ranks' top - "$verdict"
    rm "$folder"/rank*
}

# refused WHAT MESSAGE ARGUMENT...
refused() {
    local verdict=' NOT REFUSED'
    if ! measure index "${@:3}" 2>"$folder/message" && grep -q "$2" "$folder/message"; then
        verdict=
    fi
    report "$1" refusal - "$verdict"
}

# The limits that take too large a file for the tests.
check_limits() {
    "$build/traceseek-generate" symbian "$folder/phone" --events 9
    "$build/traceseek-generate" symbian_symbols "$trace" --names 4000001
    local phone=("$folder/phone" --opt "symbols=$trace")
    memory_mib=256 refused 'call paths' 'do not fit the memory limit' "${phone[@]}"
    memory_mib=1024 refused functions 'more than 4000000 functions' "${phone[@]}"
    seq -f '{"ph":"M","name":"a","pid":%.0f}' 4000001 >"$trace"
    refused metadata 'more than 4000000 metadata' "$trace"
}

# BUILD may name a folder that has the programs already.
build=${BUILD:-build-release}
need_to_test time
if [[ -z ${BUILD:-} ]]; then
    heading "Building"
    configure_release
    cmake --build "$build" --parallel "$(nproc)" --target traceseek traceseek-{awkward,generate}
fi
folder=$(mktemp -d "$build/scale-XXXXXX")
trace=$folder/trace
trap 'rm -rf "$folder"' EXIT

heading "$events events, and ten times as many, with --memory ${memory_mib}M"
printf '%-18s %-8s %9s %9s %9s\n' trace question ms 'ms at 10x' MiB
status=0
for check in "${checks[@]}"; do
    case $check in
    ranks) check_ranks ;;
    limits) check_limits ;;
    *) check_growth "$check" ;;
    esac
done
exit "$status"
