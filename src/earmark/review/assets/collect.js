// Collecting all of one kind, by the rule of likeness.py. Its examples and counter-examples are the user's marks,
// so a collection is never lost, and a survey's rerun makes the same suggestions.
const [CALLS, DIMENSIONS, REACH, SOFTNESS, MOST_EXAMPLES] = data.likeness;
const BEYOND = 12; // calls that are listed past the cut-off
const nameOf = ({ tag }) => (tag.startsWith("not ") ? "" : tag);
const kindName = () => oneLine($("kind").value);
const isConfirmed = (event) => eventMarks[event].tag && eventMarks[event].tag === kindName() && eventMarks[event].verdict !== "rejected";
const isRefused = ({ tag, verdict }, name) => verdict === "rejected" || (tag && tag !== name && (nameOf({ tag }) || tag.split("; ").includes(`not ${name}`)));
const confidenceOf = (event) => (isConfirmed(event) ? 2 : view.collection.confidence[E.call[event]]);
const isMember = (event) => confidenceOf(event) >= $("cut").value / 100;

// Returns a function that tells how strongly a call is drawn to the nearest of `events`.
function pullOf(events) {
  const calls = [...new Set(events.map((event) => E.call[event]))].sort((a, b) => a - b);
  const [examples, { points }] = [calls.filter((_, at) => at % Math.ceil(calls.length / MOST_EXAMPLES) === 0), E];
  return (call) => {
    let least = Infinity;
    for (const example of examples) {
      let sum = 0;
      for (let at = 0; at < DIMENSIONS && sum < least; at++) sum += (points[call * DIMENSIONS + at] - points[example * DIMENSIONS + at]) ** 2;
      least = Math.min(least, sum);
    }
    return Math.exp((REACH - least) / SOFTNESS);
  };
}

function collected(passing) {
  const [name, said] = [kindName(), everyEvent.filter((event) => isSaid(eventMarks[event]))];
  const [confirmed, refused] = [said.filter(isConfirmed), said.filter((event) => isRefused(eventMarks[event], name))];
  const seeds = view.collection.seeds.filter((event) => !isRefused(eventMarks[event], name));
  const [toward, away] = [[...seeds, ...confirmed], refused].map(pullOf);
  const basis = `${seeds} ${confirmed} ${refused}`; // which neither a filter nor the cut-off changes
  if (basis !== view.collection.basis) {
    const share = (pull, call) => pull / (pull + 1 + (pull > 1e-3 ? away(call) : 0));
    Object.assign(view.collection, { basis, confidence: new Float64Array(CALLS).map((_, call) => share(toward(call), call)) });
  }
  const [cut, members, others] = [$("cut").value / 100, [], []];
  for (const event of passing) if (!isRefused(eventMarks[event], name)) (confidenceOf(event) >= cut ? members : others).push(event);
  const surest = (events) => oneOfEachCall(events).sort((a, b) => confidenceOf(b) - confidenceOf(a));
  const near = others.filter((event) => confidenceOf(event) > cut / 100); // far fewer to sort
  const [sure, guessed] = [members.filter(isConfirmed), members.filter((event) => !isConfirmed(event))].map(oneOfEachCall);
  $("collection-note").textContent = `${number(sure.length)} confirmed, ${number(oneOfEachCall(refused).length)} marked otherwise. Earmark guesses ${counted(guessed.length, "more call")} with a confidence of ${$("cut").value}% or more.`;
  return [members, [...surest(members), ...surest(near.length > 100 * BEYOND ? near : others).slice(0, BEYOND)]];
}

function collect(seeds, name = "") {
  $("kind").value = name;
  clearFilters({ collection: { seeds } });
  $("list").scrollIntoView();
  const first = seeds[0] ?? view.listed.find((event) => !isConfirmed(event));
  if (first !== undefined && first !== view.chosen) choose(first, { silent: true });
}

function hasKindName() {
  if (nameOf({ tag: kindName() })) return true;
  $("kind").focus();
  say("First give this kind a name, such as wren.");
}

// A yes keeps and tags a call. A no tags it “not wren”, and rejects nothing.
function answer(isYes) {
  if (!view.collection || !hasKindName()) return;
  const [name, event] = [kindName(), view.chosen];
  const later = view.listed.slice(placeInList(event) + 1);
  const refusal = ({ tag }) => (nameOf({ tag }) && tag !== name ? tag : [...new Set([...tag.split("; "), `not ${name}`])].filter((each) => each && each !== name).join("; "));
  const no = (mark) => ({ tag: refusal(mark), ...(mark.tag === name && mark.verdict === "kept" && { verdict: "" }) });
  undoStack.push(applyChanges(notesOf(event).map((note) => [note, isYes ? { verdict: "kept", tag: name } : no(eventMarks[note])])));
  changeView();
  const listed = new Set(view.listed);
  const open = [...later, ...view.listed].filter((each) => listed.has(each) && !isConfirmed(each) && canBeHeard(each));
  const next = open.find(isMember) ?? open[0];
  if (next !== undefined) goTo(next);
  say(`#${event + 1} is ${isYes ? "" : "not "}${name}.`);
}

function confirmAll() {
  if (!hasKindName()) return;
  const guessed = view.passing.filter((event) => !isConfirmed(event));
  if (!guessed.length) return say("No guess lies above the cut-off. Lower it, or confirm more calls.");
  changeMarks(guessed, { verdict: "kept", tag: kindName() });
  say(`Kept and tagged ${counted(guessed.length, "event")} as ${kindName()}. Undo takes it back.`);
  changeView();
}

function goToCutOff() {
  const near = view.listed.findLast((event) => isMember(event) && !isConfirmed(event) && canBeHeard(event)) ?? view.listed.find((event) => !isMember(event));
  if (near !== undefined) goTo(near);
}

function downloadCollection() {
  if (!hasKindName()) return;
  const rows = view.passing.toSorted((a, b) => placeOf(a) - placeOf(b)).map((event) => {
    const [recording, { start, end, low, high, verdict, tag }] = [recordingOf(event), ownMark(event, eventMarks[event])];
    const guess = isConfirmed(event) ? ["", ""] : [kindName(), Number(confidenceOf(event).toFixed(2))];
    return [recording.file, start, end, low, high, wallTime(recording, start), verdict, tag, ...guess, recording.site, recording.sound].map(guarded);
  });
  downloadTable(`${kindName()}.csv`, ["file start_s end_s low_hz high_hz time verdict tag suggested confidence site sound_id".split(" "), ...rows]);
  say(`Downloaded ${counted(rows.length, "event")}.`);
}

function downloadCollectionLabels() {
  if (!hasKindName()) return;
  const members = Map.groupBy(view.passing, recordingOf);
  const label = (event) => ownMark(event, { tag: kindName() + (isConfirmed(event) ? "" : "?") });
  downloadLabels("raven", (recording) => inOrder((members.get(recording) ?? []).map(label)));
}

// What Earmark guesses of an event of which the user has said nothing. It always ends in a question mark.
function guessOf(event) {
  const mark = eventMarks[event];
  if (view.collection) return isConfirmed(event) || isRefused(mark, kindName()) ? "" : `${Math.floor(100 * confidenceOf(event))}% ${kindName() || "alike"}?`;
  const name = labelOf("suggested", event);
  return name && mark.tag !== name && !isRefused(mark, name) ? `${Math.round(100 * E.confidence[event])}% ${name}?` : "";
}

// The user's names, each with the events that have it and those for which the survey suggested it.
function drawNames() {
  const names = new Map();
  const of = (name) => names.get(name) ?? names.set(name, [0, 0]).get(name);
  const guesses = E.confidence ?? [];
  eventMarks.forEach((mark, event) => {
    if (mark.tag && nameOf(mark)) of(mark.tag)[0]++;
    else if (guesses[event] && !mark.tag && mark.verdict !== "rejected") of(labelOf("suggested", event))[1]++;
  });
  const chip = ([name, [said, guessed]]) =>
    element("button", { onclick: () => collect([], name) }, element("b", {}, name), ` ${number(said)} tagged `, element("i", { className: "guess" }, guessed ? `${number(guessed)} more?` : ""));
  $("names").replaceChildren(...[...names].sort().map(chip));
  $("tags").replaceChildren(...[...names.keys()].sort().map((value) => element("option", { value })));
}
