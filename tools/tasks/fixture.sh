#!/usr/bin/env bash
# Remakes this version's stored indexes in tests/compat, or with --commands its recorded output.
source tools/tasks/common.sh

action=store
[[ ${1:-} == --commands ]] && action=record

# shellcheck disable=SC2119 # no further packages
need_to_test
configure_release
cmake --build build-release --parallel "$(nproc)" --target traceseek
python3 -B tests/compat/released.py "$action" build-release/traceseek
git status --short tests/compat
