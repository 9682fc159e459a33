// The traces, their processes and their tracks, which are read once.
import { greatest, least, SHORTEST_VIEW } from "../base/time.js";
import { selectorOf } from "../base/words.js";
import { ask, openingWords } from "./server.js";

/**
 * @import { InfoRow, TrackFields, TrackRow } from "./server.js"
 * @import { Range } from "../base/time.js"
 *
 * An `id` is made of paths and keys, so it means the same in a later run.
 * @typedef {object} Trace
 * @property {string} id
 * @property {string} path
 * @property {InfoRow} info
 * @property {bigint} start Where it starts on the shared axis.
 * @property {Map<string, Track>} tracks By key.
 * @property {Map<string, Process>} processes By key.
 * @typedef {{id: string, key: string, name: string, events: number}} Process
 * @typedef {{id: string, trace: Trace, process: Process | null, key: string, label: string, events: number}} Track
 */

export const catalog = {
  /** @type {string[]} */ opening: [],
  /** @type {Map<string | undefined, Trace>} By the `trace` of a row. */ traces: new Map(),
  /** @type {Track[]} Those that have events, in the files' order. */ tracks: [],
  /** @type {Map<string, Track>} */ tracksById: new Map(),
  emptyTracks: 0,
  /** On all tracks. */ events: 0,
  /** Just after the last event. */ end: SHORTEST_VIEW,
  /** Whether some names are mangled, or long ones of C++. */ hasLongNames: false,
};

export const hasSeveralTraces = () => catalog.traces.size > 1;

/** @returns {Range} */
export const wholeRange = () => ({ from: 0n, to: catalog.end });

/** @param {Trace} trace @param {TrackRow} row */
function addTrack(trace, row) {
  const prefix = hasSeveralTraces() ? `${trace.path}\n` : "";
  const events = Number(row.events);
  let process = null;
  if (row.process !== null) {
    process = trace.processes.get(row.process) ?? {
      id: `${prefix}process\n${row.process}`,
      key: row.process,
      name: row.process_name ?? "",
      events: 0,
    };
    process.events += events;
    trace.processes.set(process.key, process);
  }
  const track = {
    id: prefix + row.track,
    trace,
    process,
    key: row.track,
    label: row.track_name,
    events,
  };
  catalog.events += events;
  catalog.tracks.push(track);
  catalog.tracksById.set(track.id, track);
  trace.tracks.set(track.key, track);
  trace.start = least(trace.start, BigInt(row.start));
  catalog.end = greatest(catalog.end, BigInt(row.end) + 1n);
}

export async function loadCatalog() {
  const [opening, infos, rows, longNamed] = await Promise.all([
    openingWords(),
    ask("info", []),
    ask("tracks", []),
    ask("query", ["--grep", "^_Z|::.{100}", "--limit", "1", "--columns", "depth"]),
  ]);
  catalog.opening = opening;
  catalog.hasLongNames = longNamed.length > 0;
  for (const info of infos) {
    const path = info.trace ?? opening[0];
    const empty = { start: 1n << 63n, tracks: new Map(), processes: new Map() };
    catalog.traces.set(info.trace, { id: `trace\n${path}`, path, info, ...empty });
  }
  const positions = new Map(infos.map(({ trace }, position) => [trace, position]));
  const positionOf = (/** @type {TrackFields} */ { trace }) => positions.get(trace) ?? 0;
  rows.sort((a, b) => positionOf(a) - positionOf(b) || a.display_order - b.display_order);
  for (const row of rows) {
    const trace = catalog.traces.get(row.trace);
    if (!row.events) catalog.emptyTracks++;
    else if (trace && !trace.tracks.has(row.track)) addTrack(trace, row);
  }
}

/** @param {TrackFields} row */
export const trackOf = (row) => catalog.traces.get(row.trace)?.tracks.get(row.track);

/** @param {{key: string, label: string}} track */
export const trackTitle = ({ key, label }) => (label && label !== key ? `${label} (${key})` : key);

/** @param {Trace} trace @param {bigint} time */
export const onOwnClock = (trace, time) => BigInt(trace.info.start ?? 0) + time - trace.start;

/** @param {Trace} trace */
export const traceWords = ({ path }) => (hasSeveralTraces() ? ["--trace", selectorOf(path)] : []);

/** Selects these tracks. Of several traces it may select more, where they have the same keys.
 * @param {...Track} tracks */
export const trackWords = (...tracks) => [
  ...[...new Set(tracks.map(({ trace }) => trace))].flatMap(traceWords),
  ...[...new Set(tracks.map(({ key }) => key))].flatMap((key) => ["--track", selectorOf(key)]),
];

/** The window that a slice was cut to, or else the whole trace. @returns {Range} */
export function openingRange() {
  const [trace] = catalog.traces.values();
  const cut = trace.info.header.traceseek?.window;
  const isTime = (/** @type {unknown} */ time) =>
    typeof time === "bigint" || Number.isInteger(time);
  if (hasSeveralTraces() || !Array.isArray(cut) || cut.length !== 2 || !cut.every(isTime))
    return wholeRange();
  const [from, to] = cut.map((time) => BigInt(time) - onOwnClock(trace, 0n));
  return from < to && to > 0n
    ? { from: greatest(from, 0n), to: least(to, catalog.end) }
    : wholeRange();
}
