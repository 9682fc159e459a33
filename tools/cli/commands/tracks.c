/* `traceseek tracks`: the tracks of each trace. */
#include "tools/cli/command.h"

const command command_tracks = {
    .name = "tracks",
    .summary = "list the threads, streams and other tracks",
    .operands = "TRACE... [OPTIONS]",
    .description = "Lists each track's key, label, number of events, and first and last time.\n",
    .examples = "  traceseek tracks game.prof\n"
                "  traceseek tracks step.json.gz --process 'python*'\n"
                "  traceseek tracks game.prof --format csv -o tracks.csv\n",
    .options = OPTIONS_TRACK_FILTERS | OPTIONS_OUTPUT,
    .formats = {&format_table, &format_jsonl, &format_csv},
    .question = TSEEK_TRACKS,
    .answers_lines = true,
};
