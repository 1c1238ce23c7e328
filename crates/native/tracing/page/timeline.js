'use strict';

// Turns the recorded spans into the chart's rows, and explains the one that is picked.
// Whatever the program named is only ever set as text.

/**
 * @typedef {object} Resource
 * @property {number} thread
 * @property {number} trigger The async id of the resource that caused it.
 * @property {number} created
 * @property {string} kind
 * @property {string} name
 * @property {string} place
 * @property {string} request
 */

/**
 * `detail` is how deep a callback is nested, and how long a job waited for a thread.
 * @typedef {{ lane: number, thread: number, detail: number, request: string }} Position
 * @typedef {Bar & Position & { resource?: Resource }} Span
 */

const [PHASE, CALLBACK, COLLECTION, JOB] = [0, 1, 2, 3];
const DEEPEST_ROW = 8;
const MOST_THREADS = 32;
const LONGEST_CHAIN = 64;
const LONGEST_LISTED = 10;
/** Promise callbacks are one run while no more than this many microseconds lie between them. */
const WIDEST_GAP = 1000;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {Bar} bar */
const lengthOf = (bar) => bar.end - bar.start;
/** @param {(string | undefined)[]} parts */
const joined = (parts) => parts.filter(Boolean).join(' · ');

/**
 * The last `unfinished` spans were under way when the page was written.
 * @type {{
 *   facts: { title: string, dropped: number, unfinished: number, texts: string[] },
 *   spans: number[][],
 *   resources: number[][],
 * }}
 */
const data = JSON.parse(element('data').textContent);
const { facts } = data;

/** @type {Map<string, Resource>} By thread and async id. */
const resources = new Map();
for (const [thread, id, trigger, created, ...texts] of data.resources) {
  const [kind, name, place, request] = texts.map((index) => facts.texts[index]);
  resources.set(`${thread}/${id}`, { thread, trigger, created, kind, name, place, request });
}

/** @type {Span[]} */
const spans = data.spans.map(([lane, thread, start, length, id, labelIndex, detail], index) => {
  const label = facts.texts[labelIndex];
  const resource = resources.get(`${thread}/${id}`);
  const kind = resource?.kind ?? (lane === CALLBACK ? 'callback' : label);
  const name =
    resource?.name ||
    resource?.place
      .split('\n')
      .at(-1)
      ?.replace(/[^(]*\//, '');
  const note = index >= data.spans.length - facts.unfinished ? 'unfinished' : '';
  const request = lane === CALLBACK ? label : '';
  const text = joined([labelOf(kind), name, request, note]);
  const colour = colourOf(kind);
  return { lane, thread, start, end: start + length, detail, request, resource, text, colour };
});
spans.sort((a, b) => a.start - b.start || a.end - b.end);

/** @param {number} lane */
const inLane = (lane) => spans.filter((span) => span.lane === lane);

/** @type {Map<number, Span[][]>} Each thread's callbacks, by how deep they are nested. */
const callbacks = new Map();

/**
 * Splits a list wherever an item does not continue the one before.
 * @template T
 * @param {T[]} items
 * @param {(earlier: T, later: T) => boolean} continues
 */
function runsOf(items, continues) {
  /** @type {T[][]} */
  const runs = [];
  for (const [index, item] of items.entries()) {
    if (index > 0 && continues(items[index - 1], item)) runs[runs.length - 1].push(item);
    else runs.push([item]);
  }
  return runs;
}

/** @param {Resource | undefined} resource */
const isPromise = (resource) => resource?.kind === 'PROMISE';

/**
 * Makes one bar of each run of promise callbacks for one request. It has the causes of its longest.
 * @param {Span[]} row
 * @returns {Span[]}
 */
function foldPromises(row) {
  /** @type {(a: Span, b: Span) => boolean} */
  const continues = (a, b) =>
    isPromise(a.resource) &&
    isPromise(b.resource) &&
    a.request === b.request &&
    b.start - a.end <= WIDEST_GAP;
  return runsOf(row, continues).map((run) => {
    if (run.length === 1) return run[0];
    const longest = run.reduce((most, span) => (lengthOf(span) > lengthOf(most) ? span : most));
    const text = longest.text.replace('promise', `${run.length.toLocaleString('en')} promises`);
    return { ...longest, start: run[0].start, end: run[run.length - 1].end, text };
  });
}

/**
 * @param {number} thread
 * @param {Span[]} own
 * @returns {Row[]}
 */
function threadRows(thread, own) {
  const lanes = Map.groupBy(own, (span) => span.lane);
  /** @type {Span[][]} */
  const byDepth = [[]];
  for (const span of lanes.get(CALLBACK) ?? []) (byDepth[span.detail] ??= []).push(span);
  const drawn = byDepth.slice(0, DEEPEST_ROW).filter(Boolean).map(foldPromises);
  callbacks.set(thread, drawn);
  return [
    { name: thread === 0 ? 'Main thread' : `Worker ${thread}`, isHeading: true, bars: [] },
    { name: 'Phases', bars: lanes.get(PHASE) ?? [] },
    ...drawn.map((bars, depth) => ({ name: depth === 0 ? 'Callbacks' : '', bars })),
    { name: 'Collections', bars: lanes.get(COLLECTION) ?? [] },
  ];
}

/** @returns {Row[]} */
function poolRows() {
  /** @type {Span[][]} */
  const rows = [];
  for (const job of inLane(JOB)) {
    const free = rows.find((row) => row[row.length - 1].end <= job.start);
    if (free === undefined) rows.push([job]);
    else free.push(job);
  }
  if (rows.length === 0) return [];
  const named = rows.map((bars, index) => ({ name: index === 0 ? 'Jobs' : '', bars }));
  return [{ name: 'Thread pool', isHeading: true, bars: [] }, ...named];
}

const threads = [...Map.groupBy(spans, (span) => span.thread)].sort(([a], [b]) => a - b);
const rows = threads.slice(0, MOST_THREADS).flatMap(([thread, own]) => threadRows(thread, own));
const phases = inLane(PHASE).filter((phase) => phase.thread === threads[0][0]);
const busy = phases.filter((phase) => !phase.text.startsWith('idle'));
const first = spans[0]?.start ?? 0;
const last = spans.reduce((end, span) => Math.max(end, span.end), first + 1);
const canvas = /** @type {HTMLCanvasElement} */ (element('chart'));
const chart = new Chart(canvas, [...rows, ...poolRows()], busy, [first, last]);

/**
 * The innermost callback that was running when a resource was made.
 * @param {Resource} resource
 */
function makerOf({ thread, created }) {
  const candidates = callbacks.get(thread)?.map((row) => row[firstFrom(row, created)]);
  return candidates?.findLast((span) => span?.start <= created);
}

/**
 * @param {string} tag
 * @param {string} text
 */
function textElement(tag, text, className = '') {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * A line of a list, which leads to a span if there is one.
 * @param {string} time
 * @param {HTMLElement[]} parts
 * @param {Span} [target]
 */
function listItem(time, parts, target) {
  const [item, button] = [document.createElement('li'), document.createElement('button')];
  button.append(textElement('span', time), ...parts.filter((part) => part.textContent));
  button.disabled = target === undefined;
  if (target !== undefined) {
    button.onclick = () => {
      select(target);
      chart.fit(target);
    };
  }
  item.append(button);
  return item;
}

/** @param {Resource[]} run One resource, or promises that caused one another. */
function chainItem(run) {
  const [resource] = run;
  const { kind, name, request, created } = resource;
  const label = run.length > 1 ? `${run.length} promises` : labelOf(kind);
  const places = [...new Set(run.map(({ place }) => place))].filter(Boolean).join('\n');
  const parts = [textElement('b', joined([label, name, request])), textElement('code', places)];
  const item = listItem(formatTime(created), parts, makerOf(resource));
  item.style.setProperty('--colour', colourOf(kind));
  return item;
}

/**
 * A resource, the one that caused it, and so on.
 * @param {Resource | undefined} resource
 */
function chainFrom(resource) {
  const chain = [];
  while (resource !== undefined && chain.length < LONGEST_CHAIN) {
    chain.push(resource);
    resource = resources.get(`${resource.thread}/${resource.trigger}`);
  }
  return chain;
}

/**
 * From the callback that made the span's resource, from the one that made that one's, and so on.
 * @param {Span} span
 */
function arrowsTo(span) {
  /** @type {Arrow[]} */
  const arrows = [];
  for (let to = span; to.resource && arrows.length < LONGEST_CHAIN;) {
    const from = makerOf(to.resource);
    if (from === undefined || from.start >= to.start) break;
    arrows.push({ from, at: to.resource.created, to });
    to = from;
  }
  return arrows;
}

/** @param {Span} span */
function select(span) {
  const chain = chainFrom(span.resource);
  /** @type {HTMLElement[]} */
  const items = runsOf(chain, (a, b) => isPromise(a) && isPromise(b)).map(chainItem);
  if ((chain.at(-1)?.trigger ?? 0) > 1 || (span.lane === CALLBACK && chain.length === 0)) {
    items.push(textElement('li', 'Earlier causes were not kept.', 'quiet'));
  }
  element('chain').replaceChildren(...items);
  element('selection').textContent = span.text;
  element('timing').textContent = [
    `Took ${formatTime(lengthOf(span))}, from ${formatTime(span.start)}.`,
    span.lane === JOB ? `Waited ${formatTime(span.detail)} for a thread.` : '',
    chain.length > 0 ? 'Its causes, newest first, with when and where each was made:' : '',
  ].join(' ');
  chart.selected = span;
  chart.arrows = arrowsTo(span);
  chart.draw();
}

function summarise() {
  const total = (/** @type {Bar[]} */ bars) => bars.reduce((sum, bar) => sum + lengthOf(bar), 0);
  const count = (/** @type {number} */ lane) => inLane(lane).length.toLocaleString('en');
  document.title = element('title').textContent = facts.title;
  element('summary').textContent = joined([
    formatTime(last - first),
    `busy ${Math.round((100 * total(busy)) / (total(phases) || 1))}%`,
    `${count(CALLBACK)} callbacks`,
    `${count(JOB)} pool jobs`,
    `${count(COLLECTION)} collections in ${formatTime(total(inLane(COLLECTION)))}`,
    facts.dropped > 0 ? `the first ${facts.dropped.toLocaleString('en')} spans were dropped` : '',
    threads.length > MOST_THREADS ? `${threads.length - MOST_THREADS} threads are not shown` : '',
  ]);
}

function showLegend() {
  for (const [name, , colour] of LEGEND) {
    const item = textElement('li', name);
    item.style.setProperty('--colour', colour);
    element('legend').append(item);
  }
}

function listLongest() {
  const outermost = [...callbacks.values()].flatMap((byDepth) => byDepth[0]);
  const longest = outermost.sort((a, b) => lengthOf(b) - lengthOf(a)).slice(0, LONGEST_LISTED);
  const items = longest.map((span) =>
    listItem(formatTime(lengthOf(span)), [textElement('span', span.text)], span),
  );
  element('longest').replaceChildren(...items);
  // The main script has no causes to show.
  const telling = longest.find((span) => span.resource?.trigger) ?? longest[0];
  if (telling) select(telling);
}

chart.onPick = /** @type {(bar: Bar) => void} */ (select);
chart.onMove = () => {
  const step = (chart.end - chart.start) / 100;
  element('range').textContent =
    `${formatTime(chart.start, step)} to ${formatTime(chart.end, step)}`;
};
element('zoom-in').onclick = () => chart.zoom(0.5);
element('zoom-out').onclick = () => chart.zoom(2);
element('zoom-all').onclick = () => chart.show(first, Infinity);
summarise();
showLegend();
listLongest();
chart.show(first, Infinity);
