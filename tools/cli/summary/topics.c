/* What the users of each profiler look for first. A producer is known by what its traces hold, so a
 * trace that has been converted or sliced gets the same summary. */
#include "tools/cli/summary/topics.h"

#define FRAME_ADVICE                                                                               \
    {                                                                                              \
        {"What makes the slow ones slow?", "diff --each {steps} --slowest 5%"},                    \
            {"How are their lengths spread?", "histogram --grep {steps}"},                         \
    }

#define GPU_TOPIC(kernel, op)                                                                      \
    {                                                                                              \
        "GPU", write_devices, .cat = (kernel), .key = "^[nr]ccl", .next = {                        \
            {"Which operators own the GPU's time?", "top --cat " kernel " --by launcher"},         \
            {"How busy was it in each step?", "busy --each {steps} --cat " kernel},                \
            {"What did the CPU do while it was idle?",                                             \
             "gaps --cat " kernel " --limit 5 --while '--cat " op "'"},                            \
        }                                                                                          \
    }

#define RISING_COUNTERS "^(rx|tx|drop)_(bytes|packets)$"

const topic topics[] = {
    /* PyTorch, and other training loops. */
    {"Steps", write_steps, .grep = "^ProfilerStep#[0-9]+$", .key = "step"},
    {"Steps", write_steps, .grep = "^(train_)?[Ss]tep[ #_]?[0-9]*$", .key = "step",
     .next = FRAME_ADVICE},
    {"Ranks in NCCL", write_waiting, .grep = "^[nr]ccl(Dev)?Kernel",
     .next = {{"What is spread unevenly over the ranks?", "top --across {ranks}"}}},
    GPU_TOPIC("kernel", "cpu_op"),
    GPU_TOPIC("Kernel", "Operator"), /* as PyTorch spelled them in 2021 */

    /* Games, Android and Chrome. */
    {"Frames", write_steps, .grep = "^[Ff]rame[ #_]?[0-9]*$", .key = "frame", .next = FRAME_ADVICE},
    {"Frames", write_steps, .grep = "^Choreographer#doFrame( [0-9]+)?$", .key = "frame",
     .next = FRAME_ADVICE},
    {"Frames", write_steps, .grep = "^ProxyMain::BeginMainFrame$", .key = "frame",
     .next = FRAME_ADVICE},
    {"On the CPUs", write_greatest, .track = "cpu/*", .key = "name",
     .next = {{"Which threads had the CPUs?", "top --track 'cpu/*'"}}},

    /* clang's -ftime-trace. */
    {"Costliest headers", write_greatest, .grep = "^Source$", .key = "arg:detail",
     .next = {{"Which headers cost most?", "top --name Source --by arg:detail --sort total"}}},
    {"Costliest templates", write_greatest, .grep = "^Instantiate(Class|Function)$",
     .key = "arg:detail",
     .next = {{"Which headers and templates cost most, with instances taken together?",
               "top --name-from detail --short-names --sort total"}}},

    /* Sampled parallel jobs. */
    {"GPU", write_devices, .under = "^<gpu kernel>$",
     .next = {{"Which kernels ran, and from where?",
               "top --under '^<gpu kernel>$' --format tree"}}},
    {"Ranks in MPI", write_waiting, .under = "^P?MPI_",
     .next = {{"What is spread unevenly over the ranks?", "top --across {ranks} --sort total"}}},

    /* Packet generators. */
    {"Rates", write_rates, .grep = RISING_COUNTERS, .key = "drop_",
     .next = {{"In which seconds did the rate drop?",
               "counters --grep '^rx_' --by name --every 1s --sort rate --reverse --limit 5"},
              {"How do the rates look over time?", "plot --rate -o rates.svg"}}},

    /* Any trace. */
    {"Main loop", write_main_loop, .key = "turn", .is_last_resort = true, .next = FRAME_ADVICE},
    {"Busiest tracks", .write = write_busiest_tracks},
    {"Most self time", write_hottest_names,
     .next = {{"Where did the time go, from the callers down?", "top --format tree"},
              {"How does that look as a flame graph?", "plot --flame -o flame.svg"}}},
    {"Counters", write_ranges, .key = RISING_COUNTERS,
     .next = {{"What did each counter do?", "counters"}}},
    {0},
};

tseek_query query_of(const topic *about) {
    return (tseek_query){.grep = {&about->grep, about->grep != NULL},
                         .under = {&about->under, about->under != NULL},
                         .cats = {&about->cat, about->cat != NULL},
                         .tracks = {&about->track, about->track != NULL}};
}
