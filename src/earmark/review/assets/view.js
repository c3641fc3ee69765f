// Which events are listed, in what order, and which one is chosen.
const SORTS = {
  rank: [groups.length ? "Rank" : "Strongest first", (event) => event],
  time: ["Time", placeOf],
  score: groups.length && ["Strongest first", (event) => -E.score[event]],
  level: E.level_db && ["Loudest first", (event) => -(E.level_db[event] ?? -Infinity)],
  low: ["Lowest first", (event) => E.low_hz[event] * E.high_hz[event]],
  high: ["Highest first", (event) => -E.low_hz[event] * E.high_hz[event]],
  length: ["Longest first", (event) => -lengthOf(event)],
  group: groups.length && ["Group", (event) => E.group[event]],
};
const STATUSES = {
  all: ["All", () => true],
  unheard: ["Not heard", (mark) => !mark.heard],
  heard: ["Heard", (mark) => mark.heard],
  undecided: ["Undecided", (mark) => !mark.verdict],
  kept: ["Kept", (mark) => mark.verdict === "kept"],
  rejected: ["Rejected", (mark) => mark.verdict === "rejected"],
  unrejected: ["Not rejected", (mark) => mark.verdict !== "rejected"],
  tagged: ["Tagged", (mark) => mark.tag],
};
const view = {
  group: null,
  day: null,
  hour: null,
  like: null, // the event by whose likeness the list is sorted
  anyTime: [], // the events that pass every filter but the day and hour, by rank
  passing: [], // those that pass all, by rank
  listed: [], // the same, as sorted
  chosen: null,
};

function withinFilters(events) {
  const status = STATUSES[$("status").value][1];
  const folded = (text) => text.normalize().toLowerCase();
  const words = folded($("search").value).split(/\s+/).filter(Boolean);
  const [low, high] = ["low", "high"].map((id) => 1000 * parseFloat($(id).value.replace(",", ".")));
  const matches = (event) => {
    const text = folded(`${recordingOf(event).file} ${eventMarks[event].tag} ${E.features[E.feature[event]]}`);
    return words.every((word) => text.includes(word));
  };
  return events.filter(
    (event) => status(eventMarks[event]) && !(E.high_hz[event] < low || E.low_hz[event] > high) && (!words.length || matches(event)),
  );
}

const isInChosenTime = (event) => (view.day === null || dayOf(timeOf(event)) === view.day) && (view.hour === null || hourOf(timeOf(event)) === view.hour);

// The events of a group that are listed, or would be if that group were.
function shownOf(group) {
  if (view.group && view.group !== group) return withinFilters(group.events).filter(isInChosenTime);
  return view.passing.filter((event) => groupOf(event) === group);
}

// Marking an event leaves it in the list until a filter changes, so that nothing moves under the hand.
function filterEvents() {
  view.anyTime = withinFilters(view.group?.events ?? everyEvent);
  view.passing = view.anyTime.filter(isInChosenTime);
  const keys = view.like === null ? everyEvent.map(SORTS[$("sort").value][1]) : distancesFrom(view.like);
  view.listed = view.passing.slice().sort((a, b) => keys[a] - keys[b]);
}

function changeView(changes = {}) {
  Object.assign(view, changes);
  filterEvents();
  drawChips();
  drawCalendar();
  drawTimeline();
  eventCards.show(view.listed, 0);
  paintMarks();
}

function drawChips() {
  const chips = {
    group: view.group && groupName(view.group),
    day: view.day !== null && fullDate(view.day * DAY),
    hour: view.hour !== null && hours(view.hour),
    like: view.like !== null && `Most like #${E.rank[view.like]} first`,
  };
  const chip = ([name, text]) =>
    element("button", { type: "button", title: "Remove this filter", onclick: () => changeView({ [name]: null }) }, `${text} ✕`);
  $("chips").replaceChildren(...Object.entries(chips).filter(([, text]) => text).map(chip));
}

function clearFilters(changes = {}) {
  $("search").value = $("low").value = $("high").value = "";
  $("status").value = "all";
  changeView({ group: null, day: null, hour: null, like: null, ...changes });
}

function paintState(target, { verdict, heard }, chosen) {
  for (const [name, on] of Object.entries({ kept: verdict === "kept", rejected: verdict === "rejected", heard, chosen })) {
    target.classList.toggle(name, on);
  }
}

// Shows the marks and the choice on everything that is drawn.
function paintMarks() {
  const marked = eventMarks.filter((mark) => mark !== NO_MARK);
  const count = (test) => number(marked.filter(test).length);
  $("progress").textContent = ["heard", "kept", "rejected"].map((name) => `${count(STATUSES[name][1])} ${name}`).join(" · ");
  paintTimeline();
  eventCards.paint();
  groupCards.paint();
  paintPlayer();
}
