// How many events there are in each hour of each day that was recorded.
const recordedHours = new Set();
for (const { start, duration: seconds } of recordings) {
  if (start === null) continue;
  for (let hour = Math.floor(start / HOUR); hour * HOUR < start + seconds; hour++) recordedHours.add(hour);
}
const recordedDays = [...new Set([...recordedHours].map((hour) => Math.floor(hour / 24)))].sort((a, b) => a - b);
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
  const counts = new Map();
  let [most, untimed] = [0, 0];
  for (const event of view.anyTime) {
    const hour = Math.floor(timeOf(event) / HOUR);
    counts.set(hour, (counts.get(hour) ?? 0) + 1);
    if (Number.isNaN(hour)) untimed++;
    else most = Math.max(most, counts.get(hour));
  }
  for (const { made, day, hour } of calendarButtons) {
    made.setAttribute("aria-pressed", view.day === day && view.hour === hour);
    if (day === null || hour === null) continue;
    const count = counts.get(24 * day + hour) ?? 0;
    const share = count && 0.12 + 0.88 * (count / most) ** 0.7;
    made.style.setProperty("--share", `${100 * share}%`);
    made.classList.toggle("strong", share > 0.65);
    made.textContent = count && count < 1e4 ? count : "";
    made.title = `${fullDate(day * DAY)}, ${hours(hour)}: ${counted(count, "event")}`;
  }
  $("calendar-note").textContent = [
    `Events in each hour, ${clockName()}.`,
    recordedHours.size < 24 * recordedDays.length ? " Blank hours were not recorded." : "",
    untimed ? ` ${counted(untimed, "event")} of unknown time left out.` : "",
  ].join("");
}
