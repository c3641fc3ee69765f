// What the page was given. An event is its index in the columns, which are in order of rank.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { recordings } = data;
const everyEvent = new Array(data.count);
for (let event = 0; event < data.count; event++) everyEvent[event] = event;
const HOUR = 3600;
const DAY = 24 * HOUR;
const COLOURS = ["#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00", "#7b62c9", "#8a9a1b", "#8c6d4f"];

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// Each column is decoded when it is first used.
const E = {};
for (const [name, [type, steps]] of Object.entries(data.columns)) {
  const get = () => {
    const whole = new window[`${type[0].toUpperCase()}${type.slice(1)}Array`](bytesOf($(`column-${name}`).textContent).buffer);
    const value = steps === 1 ? whole : new Float64Array(whole.length);
    if (steps !== 1) for (let at = 0; at < whole.length; at++) value[at] = whole[at] / steps;
    return Object.defineProperty(E, name, { value })[name];
  };
  Object.defineProperty(E, name, { configurable: true, get });
}
const labelOf = (name, event) => data.labels[name]?.[E[name][event]] ?? "";

// The timeline lays the recordings end to end.
let recordedSeconds = 0;
for (const recording of recordings) {
  Object.assign(recording, { offset: recordedSeconds, events: [] });
  recordedSeconds += recording.duration;
}
const groups = data.groups.map((group, at) => ({ ...group, label: data.labels.group[at], events: [] }));
const recordingOf = (event) => recordings[E.recording[event]];
const groupOf = (event) => groups[E.group?.[event]];
E.recording.forEach((recording, event) => recordings[recording].events.push(event));
E.group?.forEach((group, event) => groups[group].events.push(event));

// A song is what plays. A call is those of its notes that are in one group: they are listed and marked as one.
const sharing = (column, event) => recordingOf(event).events.filter((other) => column[other] === column[event]);
const notesOf = (event) => sharing(E.call, event);
const spanOf = (notes) => [Math.min(...notes.map((note) => E.start_s[note])), Math.max(...notes.map((note) => E.end_s[note]))];

function oneOfEachCall(events) {
  const [seen, calls] = [new Uint8Array(data.likeness[0]), E.call];
  return events.filter((event) => !seen[calls[event]] && (seen[calls[event]] = 1));
}

const placeOf = (event) => recordingOf(event).offset + E.start_s[event];
const lengthOf = (event) => E.end_s[event] - E.start_s[event];
const colourOf = (event) => COLOURS[(E.group?.[event] ?? 0) % COLOURS.length];
// Seconds on the page's one clock, or NaN.
const timeOf = (event) => (recordingOf(event).start ?? NaN) + E.start_s[event];
const dayOf = (time) => Math.floor(time / DAY);
const hourOf = (time) => Math.floor(time / HOUR) - 24 * dayOf(time);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
