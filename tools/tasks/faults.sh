#!/usr/bin/env bash
# Tries every case of the fault tests, not a sample: faults [--sanitize] [CRITERION_OPTION...]
source tools/tasks/common.sh

# shellcheck disable=SC2119 # no further packages
need_to_test
if [[ ${1:-} == --sanitize ]]; then
    shift
    folder=build-sanitize
    configure_sanitized
else
    folder=build-release
    configure_release
fi
cmake --build "$folder" --parallel "$(nproc)" --target test_faults

TRACESEEK_FAULTS=all "$folder/test_faults" "$@" |
    awk '$1 == "cases" { cases[$3] += $2; all += $2 }
         END { for (suite in cases) printf "%9d %s\n", cases[suite], suite
               printf "%9d cases in all\n", all }'
