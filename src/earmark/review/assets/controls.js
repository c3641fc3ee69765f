// What the buttons and keys do, and the page's start.
function step(by) {
  const at = placeInList(view.chosen);
  const event = view.listed[at < 0 ? 0 : hasBegun ? at + by : Math.max(at + Math.min(by, 0), 0)];
  if (event === undefined) return say(by > 0 ? "That was the last of this list." : "That was the first of this list.");
  goTo(event);
}

function goTo(event) {
  const card = eventCards.turnTo(event);
  if ($("events").getBoundingClientRect().top < innerHeight - 100) card.scrollIntoView({ block: "nearest" });
  choose(event);
}

function stepGroup(by) {
  const group = groupCards.items[view.group || hasBegun ? groupCards.items.indexOf(groupOf(view.chosen)) + by : 0];
  if (!group) return say(by > 0 ? "That was the last group." : "That was the first group.");
  groupCards.turnTo(group);
  pickGroup(group);
}

function markChosen(change, done, wholeGroup) {
  const group = wholeGroup && groupOf(view.chosen);
  const { targets, spared, hidden } = group ? groupTargets(group, change) : { targets: notesOf(view.chosen), spared: 0 };
  changeMarks(targets, change);
  hasBegun = true;
  const rest = [
    spared ? ` ${number(spared)} with a mark of ${spared > 1 ? "their" : "its"} own stayed.` : "",
    hidden ? ` ${number(hidden)} outside the filters stayed.` : "",
  ].join("");
  say(group ? `${done} ${counted(targets.length, "event")} of ${groupName(group)}.${rest}` : `${done} #${view.chosen + 1}.`);
  afterMarking();
  if (change.verdict && $("advance").checked && !spared) (group ? stepGroup : step)(1);
}

function afterMarking() {
  if (!view.collection) return paintMarks();
  const { first } = eventCards;
  changeView();
  eventCards.show(view.listed, Math.min(first, view.listed.length));
}

function askForTag(wholeGroup) {
  const group = wholeGroup && groupOf(view.chosen);
  $("tag").labels[0].textContent = group ? `Tag the ${counted(shownOf(group).length, "event")} of ${groupName(group)}` : `Tag #${view.chosen + 1}`;
  $("tag").value = group ? mostCommon(group.events.map((event) => nameOf(eventMarks[event])).filter(Boolean)).value : eventMarks[view.chosen].tag;
  $("tag").form.onsubmit = (submit) => {
    submit.preventDefault();
    $("tagging").close();
    const tag = oneLine($("tag").value);
    markChosen({ tag }, tag ? "Tagged" : "Untagged", wholeGroup);
  };
  $("tagging").showModal();
  $("tag").select();
}

function undo() {
  const changes = undoStack.pop();
  if (!changes) return say("There is nothing to undo.");
  applyChanges(changes);
  say(`Undid the change to ${changes.length > 1 ? counted(changes.length, "event") : `#${changes[0][0] + 1}`}.`);
  afterMarking();
}

function showList(changes) {
  clearFilters(changes);
  if ($("list").getBoundingClientRect().top > innerHeight / 2) $("list").scrollIntoView();
  eventCards.turnTo(view.listed[placeInList(view.chosen)])?.scrollIntoView({ block: "nearest" });
}

function openDialog(id) {
  $("files-message").textContent = "";
  $(id).showModal();
}

// Each is [what it does, its keys, what the list of keys says]. A capital letter is typed with Shift.
const ACTIONS = {
  next: [() => step(1), ["ArrowRight", "ArrowDown", "n"], "Play the next event"],
  previous: [() => step(-1), ["ArrowLeft", "ArrowUp", "p"], "Play the previous event"],
  toggle: [() => (player.paused ? choose(view.chosen) : stop()), [" "], "Play again, or stop"],
  stop: [stop, ["Escape", "s"], "Stop"],
  keep: [() => markChosen({ verdict: "kept" }, "Kept"), ["k"], "Keep"],
  reject: [() => markChosen({ verdict: "rejected" }, "Rejected"), ["r", "x"], "Reject"],
  tag: [() => askForTag(false), ["t"], "Tag"],
  clear: [() => markChosen({ verdict: "", tag: "" }, "Unmarked"), ["u"], "Remove the verdict and tag"],
  undo: [undo, ["z"], "Undo"],
  similar: [() => collect([view.chosen], nameOf(eventMarks[view.chosen])), ["m"], "Collect more like this one"],
  yes: [() => answer(true), ["y"], "In a collection: yes, it is of this kind"],
  no: [() => answer(false), ["w"], "In a collection: no, it is wrong"],
  ...(groups.length && {
    group: [() => showList({ group: groupOf(view.chosen) }), ["g"], "List this event's group"],
    nextGroup: [() => stepGroup(1), ["Shift+ArrowRight", "N"], "Play and list the next group"],
    previousGroup: [() => stepGroup(-1), ["Shift+ArrowLeft", "P"], "Play and list the previous group"],
    keepGroup: [() => markChosen({ verdict: "kept" }, "Kept", true), ["K"], "Keep the group's undecided events"],
    rejectGroup: [() => markChosen({ verdict: "rejected" }, "Rejected", true), ["R", "X"], "Reject the group's undecided events"],
    tagGroup: [() => askForTag(true), ["T"], "Tag the whole group"],
    clearGroup: [() => markChosen({ verdict: "", tag: "" }, "Unmarked", true), ["U"], "Unmark the whole group"],
  }),
  all: [() => clearFilters(), ["a"], "List all events again"],
  search: [() => $("search").focus(), ["f", "/"], "Search"],
  zoomIn: [() => zoom(2), ["+", "=", "i"], "Zoom in"],
  zoomOut: [() => zoom(0.5), ["-", "o"], "Zoom out"],
  zoomAll: [() => zoom(0), ["0"], "Show the whole timeline"],
  download: [downloadMarks, ["d"], "Download the marks"],
  help: [() => openDialog("help"), ["?", "h"], "This list"],
  files: [() => openDialog("files"), []],
  audacity: [() => downloadLabels("audacity"), []],
  raven: [() => downloadLabels("raven"), []],
  confirmAll: [confirmAll, []],
  cutOff: [goToCutOff, []],
  table: [downloadCollection, []],
  selections: [downloadCollectionLabels, []],
  originals: [() => $("folder").click(), []],
  load: [() => $("upload").click(), []],
  close: [() => document.querySelector("dialog[open]").close(), []],
};

// A letter is the one that the key types or, where that is not Latin, the one in its place on a US keyboard.
// Caps Lock must not turn one event into a whole group.
function keyName({ key, code, shiftKey }) {
  const isForeign = /^[^\x00-\x7f]+$|^(Dead|Process|Unidentified)$/.test(key);
  const typed = isForeign ? (/^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? key) : key;
  if (/^[a-z]$/i.test(typed)) return shiftKey ? typed.toUpperCase() : typed.toLowerCase();
  return shiftKey && typed.startsWith("Arrow") ? `Shift+${typed}` : typed;
}

function onKey(press) {
  const { target, key } = press;
  if (press.altKey || document.querySelector("dialog[open]") || view.chosen === null) return;
  // A dialog that has just closed may still hold the focus.
  if (target.matches("select, input:not([type=checkbox])") && !target.closest("dialog")) {
    if (key === "Escape" || (key === "Enter" && target.matches("input"))) target.blur();
    return;
  }
  const name = keyName(press);
  if (((press.ctrlKey || press.metaKey) && name !== "z") || (key === " " && target.matches("button:not(.card), input, summary"))) return;
  const [action] = Object.values(ACTIONS).find(([, keys]) => keys.includes(name)) ?? [];
  if (!action) return;
  press.preventDefault();
  if (!press.repeat || /Arrow|^[-+=]$/.test(name)) action();
}

function listKeys() {
  const NAMES = { ArrowRight: "→", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓", " ": "Space", Escape: "Esc" };
  const shown = (key) => key.replace(/^[A-Z]$/, "Shift+$&").replace(/^[a-z]$|Arrow\w+|^ $|Escape/, (part) => NAMES[part] ?? part.toUpperCase());
  const row = ([, keys, text]) => element("tr", {}, element("td", {}, keys.map(shown).join(" or ")), element("td", {}, text));
  $("help").querySelector("table").append(...Object.values(ACTIONS).filter(([, , text]) => text).map(row));
}

function listen() {
  document.onkeydown = onKey;
  // What was worked with the mouse gives the keys back to the page.
  let pointed = false;
  addEventListener("pointerdown", () => (pointed = true), true);
  addEventListener("keydown", () => (pointed = false), true);
  document.addEventListener("change", ({ target }) => pointed && target.matches("select, [type=checkbox], [type=range]") && target.blur());
  document.onclick = ({ target, detail }) => {
    if (detail) target.closest("button")?.blur();
    const button = target.closest("[data-do]");
    // The first click of two may have moved on to another event or group, which nobody has heard yet.
    if (detail > 1 && button?.matches(".keep, .reject")) return;
    if (button?.ariaPressed === "true") markChosen({ verdict: "" }, "Removed the verdict of");
    else ACTIONS[button?.dataset.do]?.[0]();
    // The kind's name is typed next, and its letters must not keep, reject or tag anything.
    if (target.closest(".collects, [data-do=similar]") && !kindName()) $("kind").focus();
  };
  $("filters").onsubmit = (submit) => submit.preventDefault();
  $("filters").oninput = $("collection").oninput = () => changeView();
  $("order").oninput = () => groupCards.show(sortedGroups(), 0);
  $("folder").onchange = ({ target }) => openOriginals([...target.files]).then(layOut).then(paintPlayer);
  $("speed").onchange = () => choose(view.chosen);
  $("upload").onchange = async ({ target }) => {
    if (target.files.length) await uploadMarks(target.files[0]);
    target.value = "";
    changeView();
  };
  addEventListener("storage", ({ key }) => {
    const recording = ownerOfKey(key);
    if (!recording) return;
    recording.keys.add(key);
    restore(recording);
    attach(recording);
    clearTimeout(listen.repaint); // a whole group's marks arrive a recording at a time
    listen.repaint = setTimeout(paintMarks, 50);
  });
  addEventListener("beforeunload", (leaving) => unstored.size && undoStack.length && leaving.preventDefault());
  let width = innerWidth; // a phone changes only its height as it scrolls
  addEventListener("resize", () => width !== innerWidth && ((width = innerWidth), layOut()));
  matchMedia("(prefers-color-scheme: dark)").onchange = drawTimeline;
  listenToTimeline();
}

function layOut() {
  sizeTimeline();
  drawTimeline();
  for (const cards of [groupCards, eventCards]) cards.show(cards.items, cards.first);
  drawStage();
}

for (const [id, choices] of [["sort", SORTS], ["status", STATUSES], ["order", GROUP_ORDERS]]) {
  $(id).append(...Object.entries(choices).filter(([, choice]) => choice).map(([value, [text]]) => element("option", { value }, text)));
}
const sites = [...new Set(recordings.map(({ site }) => site))].sort();
$("site").append(...sites.map((value) => element("option", { value }, value)));
$("site").hidden = sites.length < 2;
$("summary").textContent = summary();
$("kinds").hidden = !groups.length;
$("timeline").classList.toggle("backdrop", Boolean(data.backdrop));
loadMarks();
buildCalendar();
listKeys();
listen();
sizeTimeline();
groupCards.show(sortedGroups(), 0);
changeView();
if (data.count) choose(0, { silent: true });
if (data.backdrop) loadBackdrop();
