// Numbers and times as words, and elements that hold them. Nothing on this page is ever parsed as HTML.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const rounded = (value, digits = 3) => String(Number(value.toPrecision(digits)));
const twoDigits = (value) => String(value).padStart(2, "0");
const isoTime = (time) => new Date(Math.round(time * 1000)).toISOString();
const timeOfDay = (time) => isoTime(time).slice(11, 19);
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const date = (time) => `${Number(isoTime(time).slice(8, 10))} ${MONTHS[isoTime(time).slice(5, 7) - 1]}`;
const fullDate = (time) => `${date(time)} ${isoTime(time).slice(0, 4)}`;
const hours = (first, count = 1) => `${twoDigits(first)}:00–${twoDigits((first + count - 1) % 24 + 1)}:00`;
const baseName = (file) => file.split(/[\\/]/).pop();
const hertz = (hz) => (hz < 1000 ? rounded(hz) : `${rounded(hz / 1000)}k`);

function clock(seconds, decimals = 2) {
  const [whole, fraction] = seconds.toFixed(decimals).split(".");
  const minutes = Math.floor(whole / 60);
  const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  return `${lead}:${twoDigits(whole % 60)}${fraction ? "." + fraction : ""}`;
}

function duration(seconds) {
  if (seconds < 0.1) return `${rounded(seconds * 1000, 2)} ms`;
  if (seconds < 100) return `${rounded(seconds, 2)} s`;
  return seconds < 100 * 60 ? `${Math.round(seconds / 60)} min` : `${number(rounded(seconds / HOUR))} h`;
}

function bandOf(event) {
  const [scale, unit] = E.high_hz[event] < 1000 ? [1, "Hz"] : [1000, "kHz"];
  const edges = new Set([E.low_hz[event], E.high_hz[event]].map((hz) => rounded(hz / scale, hz < 1e4 && scale > 1 ? 2 : 3)));
  return `${[...edges].join("–")} ${unit}`;
}

const pitchOf = (event) => `${hertz(Number(Math.sqrt(E.low_hz[event] * E.high_hz[event]).toPrecision(2)))}Hz`.replace(/k?Hz/, " $&");

function whenOf(event) {
  const time = timeOf(event);
  if (!Number.isNaN(time)) return `${date(time)} ${timeOfDay(time)}`;
  return clock(E.start_s[event]) + (recordings.length > 1 ? ` in ${baseName(recordingOf(event).file)}` : "");
}

const groupName = (group) => `Group ${group.label}`;

// A group's `rates` in each hour of the day, and its `habit` in words.
function hoursOf({ events }) {
  const [counts, minutes] = [new Array(24).fill(0), new Array(24).fill(0)];
  for (const event of events) if (recordingOf(event).start !== null) counts[hourOf(timeOf(event))]++;
  recordedHours.forEach((length, hour) => (minutes[hourOf(hour * HOUR)] += length));
  const rates = counts.map((count, hour) => count && count / minutes[hour]);
  if (events.length === 1) return { rates, habit: whenOf(events[0]) };
  return { rates, habit: rates.some(Boolean) ? habitOf(counts) : `in ${counted(new Set(events.map(recordingOf)).size, "recording")}` };
}

// The fewest hours of the day that hold most of these counts.
function habitOf(counts) {
  const total = counts.reduce((a, b) => a + b);
  for (let width = 1; width <= 10; width++) {
    const sums = counts.map((_, first) => [...counts, ...counts].slice(first, first + width).reduce((a, b) => a + b));
    const most = Math.max(...sums);
    if (most >= 0.7 * total) return (most < total ? "mostly " : "") + hours(sums.indexOf(most), width);
  }
  return "at various hours";
}

// Recorders may be set to several zones. Their times are all shown in the commonest.
function clockName() {
  const zone = `UTC${data.zone.replace("+00:00", "")}`;
  const zones = recordings.filter(({ start }) => start !== null).map((each) => each.zone);
  if (new Set(zones).size < 2) return `by the recorder's clock${data.zone ? ` (${zone})` : ""}`;
  const unstated = zones.filter((each) => !each).length;
  return `in ${zone}${unstated ? `, which is assumed for ${counted(unstated, "recording")} with no stated zone` : ""}`;
}

function summary() {
  const count = everyEvent.length;
  const what = data.total > count ? `The ${count > 1 ? number(count) + " " : ""}strongest of ${counted(data.total, "event")}` : counted(count, "event");
  const weak = data.backdrop && count > data.total ? `, ${number(count - data.total)} of them under the threshold,` : "";
  const timed = recordings.filter(({ start }) => start !== null);
  const days = [...new Set([timed[0], timed.at(-1)].filter(Boolean).map(({ start }) => fullDate(start)))];
  return [
    `${what}${groups.length ? " in " + counted(groups.length, "group") : ""}${weak} from ${duration(recordedSeconds)} of sound`,
    recordings.length > 1 ? ` in ${counted(recordings.length, "recording")}` : "",
    days.length ? `, ${days.join(" to ")}` : "",
    new Set(timed.map(({ zone }) => zone)).size > 1 ? `. Times are ${clockName()}` : "",
    timed.length < recordings.length && recordings.length > 1 ? `. The time of ${counted(recordings.length - timed.length, "recording")} is unknown` : "",
    `. ${groups.length ? "Scored" : "Found"} by the ${data.model} model.`,
    count ? " Click a picture to hear it." : "",
  ].join("");
}

let messageTimer;
function say(text) {
  $("message").textContent = $("files-message").textContent = text;
  $("player").classList.add("open"); // on a phone, the message is shown with it
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => ($("message").textContent = ""), 8000);
}
