// Marks, by the rules of labels/marks.py. Each recording's are stored under its fingerprint, so they
// follow it from page to page, and a page never touches those of another recording.
const NO_MARK = Object.freeze({ verdict: "", tag: "", heard: false, changed: 0 });
const TICKS_A_SECOND = 10_000;
const eventMarks = everyEvent.map(() => NO_MARK);
const strays = new Map(); // by file: what stands in for a recording that is not on this page
const undoStack = [];
const unstored = new Set();

const ticks = (seconds) => Math.round(seconds * TICKS_A_SECOND);
const markKey = (start, end) => `${ticks(start)} ${ticks(end)}`;
const eventKey = (event) => markKey(E.start_s[event], E.end_s[event]);
const storageKey = (recording) => `earmark.marks.${data.marksVersion}.${recording.sound}`;
const inOrder = (marks) => [...marks].sort((a, b) => a.start - b.start || a.end - b.end);
const isSaid = (mark) => Boolean(mark.verdict || mark.tag);
const byFile = new Map(recordings.map((recording) => [recording.file, recording]));
for (const recording of recordings) recording.marks = new Map();

function holderOf(file) {
  if (!byFile.has(file) && !strays.has(file)) strays.set(file, { file, events: [], marks: new Map() });
  return byFile.get(file) ?? strays.get(file);
}

function merge(recording, mark, winsTie) {
  const key = markKey(mark.start, mark.end);
  const held = recording.marks.get(key);
  const newer = !held || mark.changed > held.changed || (winsTie && mark.changed === held.changed) ? mark : held;
  recording.marks.set(key, { ...newer, heard: mark.heard || Boolean(held?.heard) });
}

// Give each event its own mark, or a newer one whose event is gone and within which it peaks.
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
      const apart = E.low_hz[event] > 2 * (mark.high ?? NaN) || (mark.low ?? NaN) > 2 * E.high_hz[event];
      if (!apart && (eventMarks[event] === NO_MARK || eventMarks[event].changed < mark.changed)) eventMarks[event] = mark;
    }
  }
}

// Stored as [verdict, tag, heard, changed, stretches] for each state, since browsers give little room.
function restore(recording) {
  try {
    for (const [verdict, tag, heard, changed, stretches] of JSON.parse(localStorage.getItem(storageKey(recording))) ?? []) {
      for (let at = 0; at < stretches.length; at += 4) {
        const [first, length, low, high] = stretches.slice(at, at + 4);
        const [start, end] = [first / TICKS_A_SECOND, (first + length) / TICKS_A_SECOND];
        merge(recording, { start, end, low, high, verdict, tag, heard, changed }, false);
      }
    }
  } catch {
    $("unsaved").hidden = false;
  }
}

function store(recording) {
  restore(recording); // another tab may have added to it
  const states = new Map();
  for (const { start, end, low, high, verdict, tag, heard, changed } of recording.marks.values()) {
    const state = `${verdict} ${heard} ${changed} ${tag}`;
    if (!states.has(state)) states.set(state, [verdict, tag, heard, changed, []]);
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

const ownMark = (event, mark) => ({ ...mark, start: E.start_s[event], end: E.end_s[event], low: E.low_hz[event], high: E.high_hz[event] });

// `changes` is [event, {verdict} or {tag}] pairs. Returns those that would undo them.
function applyChanges(changes) {
  const now = Math.floor(Date.now() / 1000);
  const stamped = (mark, change) => ({ ...mark, ...change, changed: Math.max(now, mark.changed + 1) });
  const before = changes.map(([event]) => [event, { verdict: eventMarks[event].verdict, tag: eventMarks[event].tag }]);
  for (const [event, change] of changes) {
    const { marks, events } = recordingOf(event);
    const old = eventMarks[event];
    if (old !== NO_MARK && markKey(old.start, old.end) !== eventKey(event)) {
      // It came from an earlier run. Its heirs get copies, and it is withdrawn, or it would contradict them.
      for (const heir of events.filter((each) => eventMarks[each] === old)) {
        marks.set(eventKey(heir), (eventMarks[heir] = ownMark(heir, old)));
      }
      marks.set(markKey(old.start, old.end), stamped(old, { verdict: "", tag: "" }));
    }
    marks.set(eventKey(event), ownMark(event, stamped(old, change)));
  }
  new Set(changes.map(([event]) => recordingOf(event))).forEach(store);
  nameGroups();
  return before;
}

function changeMarks(events, change) {
  if (events.length) undoStack.push(applyChanges(events.map((event) => [event, change])));
}

// Those of a group that a change is for. Marks that set an event apart from most of its group are spared,
// unless nothing else is left to change.
function groupTargets(group, change) {
  const fields = Object.keys(change);
  const value = (mark) => fields.map((field) => mark[field]).join("");
  const usual = mostCommon(group.events.map((event) => value(eventMarks[event])));
  const differing = group.events.filter((event) => value(eventMarks[event]) !== value(change));
  const plain = differing.filter((event) => {
    const own = value(eventMarks[event]);
    return !own || (own === usual.value && usual.count > group.events.length / 2);
  });
  return { targets: plain.length ? plain : differing, spared: plain.length ? differing.length - plain.length : 0 };
}

function markHeard(event) {
  const mark = eventMarks[event] === NO_MARK ? ownMark(event, NO_MARK) : eventMarks[event];
  if (mark.heard) return;
  merge(recordingOf(event), { ...mark, heard: true }, true);
  store(recordingOf(event));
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

function nameGroups() {
  for (const group of groups) group.tag = mostCommon(group.events.map((event) => eventMarks[event].tag).filter(Boolean)).value;
}

function loadMarks() {
  for (const [file, start, end, low, high, time, verdict, tag, heard, changed] of data.marks) {
    merge(holderOf(file), { start, end, low, high, time, verdict, tag, heard, changed }, true);
  }
  recordings.forEach(restore);
  recordings.forEach(attach);
  nameGroups();
}
