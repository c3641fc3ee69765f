// The chosen event: its sound, its spectrogram and what is known of it.
const player = document.querySelector("audio");
const stage = $("stage").querySelector("canvas");
let request = 0; // counts plays and stops, so that a sound which arrives late is not played
let clipDetails = "";
let hasBegun = false; // until then, the next event is the first one, which is shown but not played

function choose(event, { silent = false } = {}) {
  view.chosen = event;
  clipDetails = "";
  $("player").classList.toggle("open", !silent);
  revealOnTimeline(event);
  paintMarks();
  surface(stage);
  drawStage();
  if (!silent) play();
}

async function drawStage() {
  const event = view.chosen;
  if (event === null || !canBeHeard(event)) return;
  try {
    const { channel, speed, start_s: start, samples, rate } = await clipOf(event);
    if (event !== view.chosen) return;
    const isPart = start > E.start_s[event] || start + (samples / rate) * speed < E.end_s[event] - 0.05;
    clipDetails = [
      channel ? `, channel ${channel + 1}` : "",
      speed === 1 ? "" : speed < 1 ? `, slowed ${rounded(1 / speed)} times` : `, sped up ${rounded(speed)} times`,
      isPart ? "; only the part around its peak plays" : "",
      /-[^-]{2,}$/.test(labelOf("clip", event)) && groups.length ? "; what you rejected is silent" : "",
    ].join("");
    paintPlayer();
    await drawSpectrogram(stage, event, { labelled: true, isWanted: () => event === view.chosen });
  } catch (error) {
    say(error.message);
  }
}

async function play() {
  stop();
  const [event, own] = [view.chosen, request];
  hasBegun = true;
  try {
    const clip = await clipOf(event);
    if (own !== request) return;
    Object.assign(player, { src: clip.url, preservesPitch: false, playbackRate: Number($("speed").value) });
    await player.play();
    markHeard(event);
    paintMarks();
  } catch (error) {
    if (error.name !== "AbortError") say(error.name === "NotAllowedError" ? "Press Play to hear it." : error.message);
  }
}

function stop() {
  request++;
  player.pause();
}

let playheadFrame;
player.onplay = player.onpause = function followPlayhead() {
  cancelAnimationFrame(playheadFrame);
  $("toggle").firstChild.textContent = player.paused ? "Play" : "Stop";
  $("playhead").hidden = player.paused;
  $("playhead").style.left = `${(100 * player.currentTime) / player.duration || 0}%`;
  if (!player.paused) playheadFrame = requestAnimationFrame(followPlayhead);
};

function paintPlayer() {
  const event = view.chosen;
  $("player").hidden = event === null;
  if (event === null) return;
  const [mark, group, time, level] = [eventMarks[event], groupOf(event), timeOf(event), E.level_db?.[event]];
  paintState($("player"), mark, false);
  $("player").dataset.rank = event + 1;
  $("name").textContent = $("name").title = eventTitle(event);
  $("state").textContent = mark.verdict || (mark.heard ? "heard" : "");
  $("guess").textContent = guessOf(event);
  $("facts").textContent = [
    Number.isNaN(time) ? "" : `${fullDate(time)}, ${timeOfDay(time)}`,
    bandOf(event),
    duration(lengthOf(event)),
    level == null ? "" : `${Math.round(level)} dB`.replace("-", "−"),
    `score ${rounded(E.score[event])} (${labelOf("feature", event)})`,
  ].filter(Boolean).map((fact) => fact.replaceAll(" ", "\u00a0")).join(" · ");
  $("source").textContent = `At ${clock(E.start_s[event], lengthOf(event) < 0.05 ? 3 : 2)} in ${baseName(recordingOf(event).file)}${$("site").length > 2 ? ` at ${recordingOf(event).site}` : ""}${clipDetails}`;
  $("source").title = recordingOf(event).file;
  const button = (action) => $("player").querySelector(`[data-do=${action}]`);
  button("keep").setAttribute("aria-pressed", mark.verdict === "kept");
  button("reject").setAttribute("aria-pressed", mark.verdict === "rejected");
  button("undo").disabled = !undoStack.length;
  $("unheard").hidden = Boolean(canBeHeard(event));
  $("answers").hidden = !view.collection;
  $("group-actions").hidden = !group || Boolean(view.collection);
  if (group) $("group-name").textContent = `${groupName(group)}: ${counted(group.events.length, "event")}`;
}
