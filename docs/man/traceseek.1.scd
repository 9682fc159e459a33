traceseek(1)

# NAME

traceseek - answer questions about profiler traces from an index

# SYNOPSIS

*traceseek* _command_ _trace_... [_options_]

*traceseek* _trace_...

*traceseek* *--help* | *--version*

# DESCRIPTION

*traceseek* reads a trace once, leaves a compact index beside it, and answers by
time, thread or name without loading the trace. It reads easy_profiler,
HPCToolkit, Symbian Performance Investigator, PROX, Perfetto, perf.data and
Chrome trace JSON files, and tells them apart by their content. Every command
but *verify* builds the index when it is missing or stale.

A _trace_ may be compressed with gzip, zstd, LZ4, xz or bzip2. It may be a pipe,
or *-* for standard input. A folder stands for the traces in it and below. A
file that is being appended to answers from its whole events so far.

# COMMANDS

*summary*
	Show on one screen what the trace holds, and three commands to try next. This
	is what a _trace_ without a command gets.

*index* [*--force*]
	Build the index now; with *--force*, even if it is fresh.

*info*
	Show the format, header, time range, counts, warnings and index.

*tracks* [*--track* _sel_] [*--process* _sel_] [*--trace* _sel_]
	List the threads, streams and other tracks.

*names* [*--name* _name_] [*--grep* _regex_]
	List the names of events and stack frames.

*args* [_filters_] [*--limit* _n_]
	List the top-level keys in the args of events, commonest first.

*query* [_filters_] [*--count*] [*--limit* _n_] [*--args*] [*--sort* start|dur] [*--reverse*]
	List or count events. *--args* adds stacks and arguments.

*top* [_filters_] [*--by* _list_] [*--sort* self|total|sum|count|max|mean|p99] [*--limit* _n_] [*--percentiles* _list_] [*--across* track|process|trace] [*--frames* _n_] [*--async*]
	Show where the time went, by name (the default), track, process, cat, trace,
	caller, stack or arg:_key_. GPU work can also go by launcher, launcher.stack or
	launcher.arg:_key_. Prints 20 rows unless told otherwise; a limit of 0 gives
	all. *--across* adds how evenly each row is spread, and *--frames* first cuts
	each stack to its outermost frames.

*top* [_filters_] *--format tree* [*--bottom-up*] [*--min-share* _percent_] [*--tree*]
	Show the call tree, from the roots or from the innermost frames. Branches
	below 1% are folded into one line. *--tree* gives its nodes as rows, in any
	format.

*busy* [_filters_] [*--by* _list_] [*--while* _filters_] [*--each* _regex_ | *--every* _dur_] [*--limit* _n_] [*--async*]
	Show how much of the window the events cover, in all or by track, process,
	name or cat. *--while* takes a second selection in one quoted word, and adds
	how much of that time it covers too. *--each* answers once for each span
	whose name matches, and *--every* for each interval; *top* takes both too.

*gaps* [_filters_] [*--while* _filters_] [*--limit* _n_] [*--async*]
	List the 20 longest stretches in which no event runs, and what a second
	selection did in each.

*histogram* [_filters_] [*--bucket* _dur_] [*--async*]
	Count the events by duration, in about 20 round buckets or in equal ones.

*diff* _before_ _after_ [_filters_] [*--fail-above* _percent_] [*--min-change* _dur_]
	Show what changed most between two traces or folders, with *--by*, *--sort*
	and *--limit* as in *top*. With one trace, *--against* _selection_ gives the
	window of the side before, or *--each* _regex_ *--slowest* _percent_ compares
	the longest of those spans with the rest. Under *--fail-above*, a side that
	is damaged, cut short or empty is an error.

*counters* [_filters_] [*--every* _dur_] [*--by* name] [*--sort* rate|delta|max] [*--reverse*] [*--limit* _n_]
	Show each counter's values, change and rate.

*slice* [_filters_] [*--keep-metadata*] [*--keep-clock*] *-o* _file_
	Write the selection as Chrome trace JSON. With a filter, metadata outside
	the selection is left out, unless *--keep-metadata* is given. Times that
	Perfetto would misread count from the first record, unless *--keep-clock*
	is given.

*plot* [_filters_] [*--rate* | *--flame* [*--bottom-up*]] *-o* _file_
	Draw the selection as an SVG timeline: the 48 busiest tracks, and a legend
	of the names with the most self time. It says what it leaves out.
	*--rate* draws the change per second of counters, and *--flame* the call
	tree as a flame graph.

*serve* [*--port* _n_]
	Print the address of a zoomable timeline, and serve it on 127.0.0.1 until
	interrupted. Port 0, the default, takes a free one.

*batch*
	Answer one command a line from standard input. Each answer is JSON lines,
	then {"done":_rows_} or {"error":"..."}.

*verify*
	Decode everything and check it against the index.

*bench*
	Time indexing, decoding and look-ups on one trace, with a temporary index.
	*--measure* _NAME_ takes only that measure, and *--cold* drops the files from
	the page cache before each run.

# FILTERS

Different filters must all hold. A repeated filter takes any of its values.

A time counts from the trace's start (1.5s, 250ms, 1m30s, 00:01:30.5), from its
end (end-2s), on the file's own clock (@1712195495406752797, in ns), or on the
wall clock (2026-03-01T12:00:00.25Z).

*--from* _time_, *--to* _time_, *--for* _dur_
	Events that overlap this window.

*--at* _time_
	What every track was doing then.

*--during* _name_, *--nth* _k_, *--on* _selector_
	The window of a span with this name: the first, the _k_-th, the last (-1) or
	the longest (longest). *--on* chooses among the spans of those tracks alone.

*--after* _time_, *--before* _time_
	Events that start after the time, or before it. With *--limit* 1, and
	*--reverse* for the opposite order, *query* gives the next event or the
	previous one.

*--at-from* _file_, *--innermost*
	For *query*: the rows of *--at* for each line of the file, with its number in
	the column line; and at a moment, only the deepest event of each track.

*--track* _selector_
	The track with this key, else those with this label, else those that match
	it as a shell glob.

*--name* _name_, *--grep* _regex_, *--exclude* _regex_
	This name; names that match, or do not match, a POSIX extended expression.

*--under* _regex_
	Events that match, or have a matching stack frame or enclosing span.

*-i*, *--ignore-case*
	Match expressions in any letter case.

*--kind* span|instant|sample|counter|switch, *--cat* _category_
	Events of this kind or category.

*--arg* _key_, *--arg* '_key op value_'
	Events whose args have that key or dotted path, with such a value. _op_ is
	=, !=, <, <=, >, >=, or ~ for a regular expression. All must hold, but of
	several = on one key any will do.

*--process* _sel_, *--trace* _sel_
	As *--track*, by a process's key or name, or by a trace's path or base name.

*--id* _n_
	The event with that id. Of several traces, *--trace* must name one.

*--linked* _n_
	The other events of that id's flows, or of its launch and that launch's work.

*--launched-under* _regex_
	GPU work whose launch *--under* selects.

*--min-dur* _dur_, *--max-dur* _dur_
	Events at least, or at most, so long.

*--max-depth* _n_
	Events at most so deep.

*--follow*
	Select GPU work by when it was launched, not by when it ran.

# NEW NAMES

Names are rewritten first, in this order, so filters, groups, stacks and slices
see the new ones. *--during* and *--each* also take a span's original name.

*--name-from* _key_
	An event with that arg is named by its value.

*--rename* '_regex_=>_text_'
	Replace the first match in each name. Several apply in turn.

*--short-names*
	Demangle C++ and Rust, then drop template arguments, parameters and a leading
	void.

# OUTPUT

*--columns* _list_
	Exactly these columns, in this order. *query* also offers end, self, id,
	parent, launch, process, process_name and arg:_key_.

*--format* table|jsonl|csv
	jsonl is the exact form. *query* and *top* also have tree, and *top* has
	folded, for flame graphs.

*--absolute*
	Give times on the file's own clock, not from the trace's start.

*-o*, *--output* _file_
	Write a file that appears whole or not at all, compressed if its name ends in
	_.gz_ or _.zst_. An input is never overwritten. Another trace is replaced only with
	*--force*, and a slice also by *slice*.

# COMMON OPTIONS

*--files-from* _file_
	More traces, one path a line.

*--align* clock|start
	Line up several traces by wall clock (the default) or by their starts.

*--index-dir* _dir_
	Keep indexes there, not beside the traces.

*--reader* _name_, *--opt* _key_=_value_
	Force a reader; give it an option.

*--threads* _n_, *--memory* _size_
	By default, all usable cores and 256M.

*--strict*
	Treat damage in a trace as an error.

*--stats*
	Report the work done, as a JSON line on standard error.

*-q*, *--quiet*
	Print only errors and warnings of damage.

*-h*, *--help*
	Show the command's options and examples.

# ENVIRONMENT

*TRACESEEK_INDEX_DIR*
	The default of *--index-dir*.

*XDG_CACHE_HOME*
	Holds the indexes that cannot be written beside their traces.

*TMPDIR*
	Holds nameless files, such as the copy of a pipe. The default is _/var/tmp_.

*TRACESEEK_PORTABLE*
	If set, turns off vector code and ISA-L. The answers are the same.

*NO_COLOR*
	Turns off bold headings.

# EXIT STATUS

0 if the question was answered, even with no rows; 1 if it could not be; 2 for
wrong usage; 3 if *diff --fail-above* found a regression.

# EXAMPLES

```
traceseek query game.prof --at 1.5s --format tree
traceseek top game.prof --during Frame --nth longest
traceseek slice game.prof --from 1s --for 50ms -o frame.json.gz
```

# SEE ALSO

*traceseek*(3). The full reference is _commands.md_, installed under
_share/doc/traceseek_.
