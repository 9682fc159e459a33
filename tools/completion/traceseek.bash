# shellcheck shell=bash
# Completion for traceseek. Commands, options and choices are read from its --help.

_traceseek() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 words
    if [[ $previous == = ]]; then # bash splits --format=csv into three words
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')"
    else
        words=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null | sed -n 's/^  [-a-z, ]\{3\} --/--/p')
        if [[ $current == -* ]]; then
            words=$(cut -d' ' -f1 <<<"$words")
        else
            words=$(awk -F'[ ]' -v option="$previous" \
                '$1 == option && $2 ~ /^[a-z|]+$/ { gsub(/\|/, " ", $2); print $2 }' <<<"$words")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _traceseek traceseek
