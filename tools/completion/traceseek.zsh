#compdef traceseek
# Commands, options and choices are read from traceseek's --help.

local program=${~words[1]} line action
local -a specs match mbegin mend

if ((CURRENT == 2)); then
    for line in ${(f)"$($program --help)"}; do
        [[ $line =~ '^  ([a-z]+)  +(.*)' ]] && specs+=("$match[1]:$match[2]")
    done
    _describe command specs
    return
fi

# A long option's description stands on the next line; join the two.
local help=$($program help $words[2] 2>/dev/null)
for line in ${(f)help//$'\n'        /  }; do
    [[ $line =~ '^  [-a-z, ]{3} (--[a-z-]+) ([^ ]*) +(.*)' ]] || continue
    case $match[2] in
    FILE) action=_files ;;
    DIR) action='_files -/' ;;
    [[:lower:]]*) action="(${match[2]//\|/ })" ;;
    *) action=' ' ;;
    esac
    specs+=("*$match[1]${match[2]:+=}[$match[3]]${match[2]:+:$match[2]:$action}")
done
shift words
((CURRENT--))
_arguments -S $specs '*:trace:_files'
