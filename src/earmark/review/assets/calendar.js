// How many events there are in a recorded minute, in each hour of each day.
function minutesByHour(some) {
  const minutes = new Map();
  for (const { start, duration: seconds } of some.filter(({ start }) => start !== null)) {
    for (let hour = Math.floor(start / HOUR); hour * HOUR < start + seconds; hour++) {
      minutes.set(hour, (minutes.get(hour) ?? 0) + (Math.min(start + seconds, (hour + 1) * HOUR) - Math.max(start, hour * HOUR)) / 60);
    }
  }
  return minutes;
}

const recordedHours = minutesByHour(recordings);
const recordedDays = [...new Set([...recordedHours.keys()].map((hour) => Math.floor(hour / 24)))].sort((a, b) => a - b);
const calendarButtons = [];

function buildCalendar() {
  if (recordedHours.size < 2) return;
  const button = (className, day, hour, text = "") => {
    const made = element("button", { className, tabIndex: className === "day" ? 0 : -1 }, text);
    made.onclick = () => changeView(view.day === day && view.hour === hour ? { day: null, hour: null } : { day, hour });
    calendarButtons.push({ made, day, hour });
    return made;
  };
  const everyHour = [...Array(24).keys()];
  const label = recordedDays.at(-1) - recordedDays[0] > 300 ? fullDate : date;
  $("calendar").append(element("span", { className: "hour" }), ...everyHour.map((hour) => button(hour % 3 ? "hour" : "hour major", null, hour, twoDigits(hour))));
  for (const day of recordedDays) {
    const cells = everyHour.map((hour) => (recordedHours.has(24 * day + hour) ? button("cell", day, hour) : element("span")));
    $("calendar").append(button("day", day, null, label(day * DAY)), ...cells);
  }
  $("calendar").style.setProperty("--day", `${clamp(Math.floor(130 / recordedDays.length), 6, 30)}px`);
  $("calendar").classList.toggle("dense", recordedDays.length > 11);
  $("when").hidden = false;
}

function drawCalendar() {
  if ($("when").hidden) return;
  const minutes = minutesByHour(recordings.filter(isAtSite));
  const first = 24 * recordedDays[0];
  const counts = new Uint32Array(24 * (recordedDays.at(-1) + 1) - first);
  let untimed = 0;
  for (const event of view.anyTime) {
    const hour = Math.floor(timeOf(event) / HOUR);
    if (Number.isNaN(hour)) untimed++;
    else counts[hour - first]++;
  }
  // The last moment of a recording, in an hour of its own, must not set the scale.
  const usual = [...minutes.values()].sort((a, b) => a - b)[minutes.size >> 1];
  const most = [...minutes].reduce((rate, [hour, length]) => Math.max(rate, counts[hour - first] / Math.max(length, usual / 4)), 0);
  for (const { made, day, hour } of calendarButtons) {
    made.setAttribute("aria-pressed", view.day === day && view.hour === hour);
    if (day === null || hour === null) continue;
    const [count, length] = [counts[24 * day + hour - first], minutes.get(24 * day + hour)];
    const rate = count && count / length;
    const share = rate && 0.12 + 0.88 * Math.min(rate / most, 1) ** 0.7;
    made.style.setProperty("--share", `${100 * share}%`);
    made.style.visibility = length ? "" : "hidden";
    made.classList.toggle("strong", share > 0.65);
    made.textContent = rate ? rounded(rate, rate < 1 ? 1 : 2) : "";
    made.title = `${fullDate(day * DAY)}, ${hours(hour)}: ${counted(count, "event")} in ${duration(60 * (length ?? 0))}`;
  }
  $("calendar-note").textContent = [
    `Events a recorded minute, ${clockName()}.`,
    minutes.size < 24 * recordedDays.length ? " Blank hours were not recorded." : "",
    untimed ? ` ${counted(untimed, "event")} of unknown time left out.` : "",
  ].join("");
}
