// What the page was given. An event is its index in the columns, which are in order of rank.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { recordings, events: E } = data;
const everyEvent = E.rank.map((_, event) => event);
const HOUR = 3600;
const DAY = 24 * HOUR;
const COLOURS = ["#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00", "#7b62c9", "#8a9a1b", "#8c6d4f"];

// The timeline lays the recordings end to end.
let recordedSeconds = 0;
for (const recording of recordings) {
  Object.assign(recording, { offset: recordedSeconds, events: [] });
  recordedSeconds += recording.duration;
}
const groups = (E.groups ?? []).map((label) => ({ label, events: [], tag: "" }));
const recordingOf = (event) => recordings[E.recording[event]];
const groupOf = (event) => groups[E.group?.[event]];
for (const event of everyEvent) {
  recordingOf(event).events.push(event);
  groupOf(event)?.events.push(event);
}

const places = everyEvent.map((event) => recordingOf(event).offset + E.start_s[event]);
const placeOf = (event) => places[event];
const lengthOf = (event) => E.end_s[event] - E.start_s[event];
const colourOf = (event) => COLOURS[(E.group?.[event] ?? 0) % COLOURS.length];
// Seconds on the page's one clock, or NaN.
const eventTimes = everyEvent.map((event) => (recordingOf(event).start ?? NaN) + E.start_s[event]);
const timeOf = (event) => eventTimes[event];
const dayOf = (time) => Math.floor(time / DAY);
const hourOf = (time) => Math.floor(time / HOUR) - 24 * dayOf(time);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

let descriptors;
// How unlike `event` each event sounds.
function distancesFrom(event) {
  descriptors ??= new Int8Array(bytesOf(data.descriptors).buffer);
  const size = descriptors.length / everyEvent.length;
  return everyEvent.map((other) => {
    let sum = 0;
    for (let at = 0; at < size; at++) sum += (descriptors[event * size + at] - descriptors[other * size + at]) ** 2;
    return other === event ? -1 : sum;
  });
}
