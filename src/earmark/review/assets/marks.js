// Marks, by the rules of labels/marks.py. Each recording's are stored under the identity of its sound, so they
// follow it from page to page, and a page never touches those of another recording.
const NO_MARK = Object.freeze({ verdict: "", tag: "", heard: false, changed: 0 });
const TICKS_A_SECOND = 10_000;
const eventMarks = new Array(data.count).fill(NO_MARK);
const strays = new Map(); // what stands in for each recording that has marks and is not on this page
const undoStack = [];
const unstored = new Set();

const ticks = (seconds) => Math.round(seconds * TICKS_A_SECOND);
const markKey = (start, end) => `${ticks(start)} ${ticks(end)}`;
const eventKey = (event) => markKey(E.start_s[event], E.end_s[event]);
const storagePrefix = (recording) => `earmark.marks.${data.marksVersion}.${recording.sound}.`;
const storageKey = (recording) => storagePrefix(recording) + recording.clock;
const inOrder = (marks) => [...marks].sort((a, b) => a.start - b.start || a.end - b.end);
const isSaid = (mark) => Boolean(mark.verdict || mark.tag);
const bySound = new Map();
for (const recording of recordings) {
  // Version 1 knew a recording by its name and first sound, and a copy by its path as well.
  const former = `earmark.marks.1.${recording.former.slice("v1-".length)}`;
  const whileAway = storageKey({ sound: recording.former, clock: recording.clock });
  Object.assign(recording, { marks: new Map(), keys: new Set([storageKey(recording), whileAway, former, `${former} ${recording.file}`]) });
  bySound.set(recording.sound, [...(bySound.get(recording.sound) ?? []), recording]);
}

// The recording whose marks are stored under `key`. A new name may have given it another clock, so the clock
// counts only among recordings of one sound.
function ownerOfKey(key) {
  const alike = bySound.get(key?.split(".")[3]) ?? [];
  const owner = alike.length === 1 ? alike[0] : alike.find((each) => storageKey(each) === key);
  return owner && key.startsWith(storagePrefix(owner)) ? owner : null;
}

// A mark's `cells` are those of the user's own columns that the page was given. Its `edits` came later, from a
// loaded file. Each is [old text, new text], and lapses once the page is given another text.
function cellsOf({ cells = {}, edits = {} }) {
  const standing = Object.entries(edits).filter(([name, [old]]) => (cells[name] ?? "") === old);
  return { ...cells, ...Object.fromEntries(standing.map(([name, [, text]]) => [name, text])) };
}

function merge(recording, mark, winsTie) {
  const key = markKey(mark.start, mark.end);
  const held = recording.marks.get(key) ?? mark;
  const newer = mark.changed > held.changed || (winsTie && mark.changed === held.changed) ? mark : held;
  const edits = winsTie ? { ...held.edits, ...mark.edits } : { ...mark.edits, ...held.edits };
  recording.marks.set(key, { ...newer, heard: mark.heard || held.heard, cells: held.cells, edits });
}

const areApart = (mark, low, high) => (low ?? NaN) > 2 * (mark.high ?? NaN) || (mark.low ?? NaN) > 2 * (high ?? NaN);

// The kept marks, but for those of other runs and pages that a later mark on the same sound has replaced.
function keptMarks(recording) {
  const marks = inOrder(recording.marks.values());
  const own = new Set(recording.events.map(eventKey));
  const replaces = (later, mark) =>
    later.changed > mark.changed && (later.verdict || !later.tag) && !areApart(mark, later.low, later.high) &&
    2 * (Math.min(mark.end, later.end) - Math.max(mark.start, later.start)) > Math.max(mark.end, later.end) - Math.min(mark.start, later.start);
  return marks.filter((mark) => mark.verdict === "kept" && (own.has(markKey(mark.start, mark.end)) || !marks.some((later) => replaces(later, mark))));
}

// Give each event its own mark or, if that says nothing, the newest whose event is gone and within which it peaks.
function attach(recording) {
  if (!recording.marks.size) return;
  const loose = new Map(recording.marks);
  for (const event of recording.events) {
    const key = eventKey(event);
    eventMarks[event] = recording.marks.get(key) ?? NO_MARK;
    loose.delete(key);
  }
  const byPeak = loose.size ? [...recording.events].sort((a, b) => E.peak_s[a] - E.peak_s[b]) : [];
  let first = 0;
  for (const mark of inOrder(loose.values()).filter(isSaid)) {
    while (E.peak_s[byPeak[first]] < mark.start) first++;
    for (let at = first; E.peak_s[byPeak[at]] <= mark.end; at++) {
      const event = byPeak[at];
      const isOpen = !isSaid(recording.marks.get(eventKey(event)) ?? NO_MARK) && !areApart(mark, E.low_hz[event], E.high_hz[event]);
      if (isOpen && (eventMarks[event] === NO_MARK || eventMarks[event].changed < mark.changed)) eventMarks[event] = mark;
    }
  }
}

// Stored as [verdict, tag, heard, changed, stretches, edits] for each state, since browsers give little room.
function restore(recording) {
  try {
    const states = [...recording.keys].flatMap((key) => JSON.parse(localStorage.getItem(key)) ?? []);
    for (const [verdict, tag, heard, changed, stretches, edits] of states) {
      for (let at = 0; at < stretches.length; at += 4) {
        const [first, length, low, high] = stretches.slice(at, at + 4);
        const [start, end] = [first / TICKS_A_SECOND, (first + length) / TICKS_A_SECOND];
        merge(recording, { start, end, low, high, verdict, tag, heard, changed, edits }, false);
      }
    }
  } catch {
    $("unsaved").hidden = false;
  }
}

function store(recording) {
  restore(recording); // another tab may have added to it
  const states = new Map();
  for (const { start, end, low, high, verdict, tag, heard, changed, edits } of recording.marks.values()) {
    const state = JSON.stringify([verdict, heard, changed, tag, edits]);
    if (!states.has(state)) states.set(state, [verdict, tag, heard, changed, [], edits ?? {}]);
    states.get(state)[4].push(ticks(start), ticks(end) - ticks(start), low, high);
  }
  try {
    localStorage.setItem(storageKey(recording), JSON.stringify([...states.values()]));
    unstored.delete(recording);
  } catch {
    unstored.add(recording);
  }
  $("unsaved").hidden = !unstored.size;
  attach(recording);
}

const ownMark = (event, { verdict, tag, heard, changed }) => ({ verdict, tag, heard, changed, start: E.start_s[event], end: E.end_s[event], low: E.low_hz[event], high: E.high_hz[event] });

// `changes` is [event, {verdict} or {tag}] pairs. Returns those that would undo them. A mark that an event has
// from another run or page is copied and never changed, since its own event may still be on that page.
function applyChanges(changes) {
  const now = Math.floor(Date.now() / 1000);
  const before = changes.map(([event]) => [event, { verdict: eventMarks[event].verdict, tag: eventMarks[event].tag }]);
  for (const [event, change] of changes) {
    const old = eventMarks[event];
    merge(recordingOf(event), ownMark(event, { ...old, ...change, changed: Math.max(now, old.changed + 1) }), true);
  }
  new Set(changes.map(([event]) => recordingOf(event))).forEach(store);
  return before;
}

function changeMarks(events, change) {
  if (events.length) undoStack.push(applyChanges(events.map((event) => [event, change])));
}

// Those of a group that a change is for: the ones that pass the filters. A verdict never replaces another, and any
// other change spares the marks that set an event apart from most of its group.
function groupTargets(group, change) {
  const fields = Object.keys(change);
  const value = (mark) => fields.map((field) => mark[field]).join("");
  const shown = shownOf(group);
  const usual = mostCommon(shown.map((event) => value(eventMarks[event])));
  const differing = shown.filter((event) => value(eventMarks[event]) !== value(change));
  const targets = differing.filter((event) => {
    const own = value(eventMarks[event]);
    return !own || (!change.verdict && own === usual.value && usual.count > shown.length / 2);
  });
  return { targets, spared: differing.length - targets.length, hidden: group.events.length - shown.length };
}

function markHeard(event) {
  const unheard = notesOf(event).filter((note) => !eventMarks[note].heard);
  for (const note of unheard) merge(recordingOf(note), { ...(eventMarks[note] === NO_MARK ? ownMark(note, NO_MARK) : eventMarks[note]), heard: true }, true);
  if (unheard.length) store(recordingOf(event));
}

function mostCommon(values) {
  const counts = new Map();
  const most = { value: "", count: 0 };
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > most.count) Object.assign(most, { value, count });
  }
  return most;
}

function loadMarks() {
  for (const [place, file, start, end, low, high, time, verdict, tag, heard, changed, sound, ...own] of data.marks) {
    const name = `${sound} ${file}`;
    if (place < 0 && !strays.has(name)) strays.set(name, { file, sound, marks: new Map() });
    const cells = Object.fromEntries(data.ownColumns.map((column, at) => [column, own[at]]));
    merge(recordings[place] ?? strays.get(name), { start, end, low, high, time, verdict, tag, heard, changed, cells }, true);
  }
  try {
    for (const key of Object.keys(localStorage)) ownerOfKey(key)?.keys.add(key);
  } catch {
    $("unsaved").hidden = false;
  }
  recordings.forEach(restore);
  recordings.forEach(attach);
}
