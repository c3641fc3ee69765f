// Which events are listed, in what order, and which one is chosen.
const SORTS = {
  rank: [groups.length ? "Rank" : "Strongest first"],
  time: ["Time", placeOf],
  score: groups.length && ["Strongest first", (event) => -E.score[event]],
  level: "level_db" in E && ["Loudest first", (event) => -E.level_db[event]],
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
  suggested: groups.length && ["With a suggestion", (_, event) => E.confidence[event] && guessOf(event)],
  playable: groups.length && ["With a sound to play", (_, event) => canBeHeard(event)],
};
const view = {
  group: null,
  day: null,
  hour: null,
  collection: null, // its `seeds`, which are examples that need have no tag, and each call's `confidence`
  anyTime: [], // the events that pass every filter but the day and hour, by rank
  passing: [], // those that pass all, by rank
  listed: [], // one of each of their calls, as sorted
  chosen: null,
};
const placeInList = (event) => view.listed.findIndex((each) => E.call[each] === E.call[event]);
const isAtSite = ({ site }) => !$("site").selectedIndex || site === $("site").value;

function withinFilters(events) {
  const status = STATUSES[$("status").value][1];
  const folded = (text) => text.normalize().toLowerCase();
  const words = folded($("search").value).split(/\s+/).filter(Boolean);
  const [low, high] = ["low", "high"].map((id) => 1000 * parseFloat($(id).value.replace(",", ".")));
  const matches = (event) => {
    const text = folded(`${recordingOf(event).file} ${eventMarks[event].tag} ${labelOf("feature", event)}`);
    return words.every((word) => text.includes(word));
  };
  if ($("site").selectedIndex) {
    const here = recordings.map(isAtSite);
    events = events.filter((event) => here[E.recording[event]]);
  }
  if ($("status").selectedIndex) events = events.filter((event) => status(eventMarks[event], event));
  if (low || high >= 0) events = events.filter((event) => !(E.high_hz[event] < low || E.low_hz[event] > high));
  return words.length ? events.filter(matches) : events;
}

function inChosenTime(events) {
  if (view.day === null && view.hour === null) return events;
  return events.filter((event) => (view.day === null || dayOf(timeOf(event)) === view.day) && (view.hour === null || hourOf(timeOf(event)) === view.hour));
}

// The events of a group that are listed, or would be if that group were.
function shownOf(group) {
  if (view.group && view.group !== group) return inChosenTime(withinFilters(group.events));
  return view.passing.filter((event) => groupOf(event) === group);
}

// Marking an event leaves it in the list until a filter changes, so that nothing moves under the hand.
function filterEvents() {
  view.anyTime = withinFilters(view.group?.events ?? everyEvent);
  view.passing = inChosenTime(view.anyTime);
  if (view.collection) {
    const anyTime = view.passing !== view.anyTime && collected(view.anyTime)[0];
    [view.passing, view.listed] = collected(view.passing);
    view.anyTime = anyTime || view.passing;
    return;
  }
  const key = SORTS[$("sort").value][1];
  view.listed = oneOfEachCall(view.passing);
  if (key) view.listed.sort((a, b) => key(a) - key(b));
}

function changeView(changes = {}) {
  Object.assign(view, changes);
  filterEvents();
  $("collection").hidden = !view.collection;
  $("sort").parentNode.hidden = Boolean(view.collection);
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
  };
  const chip = ([name, text]) =>
    element("button", { type: "button", title: "Remove this filter", onclick: () => changeView({ [name]: null }) }, `${text} ✕`);
  $("chips").replaceChildren(...Object.entries(chips).filter(([, text]) => text).map(chip));
}

function clearFilters(changes = {}) {
  $("search").value = $("low").value = $("high").value = "";
  $("status").selectedIndex = $("site").selectedIndex = 0;
  changeView({ group: null, day: null, hour: null, collection: null, ...changes });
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
  drawNames();
  paintTimeline();
  eventCards.paint();
  groupCards.paint();
  paintPlayer();
}
