// The server keeps the listener's place. This page plays the trial that it is told to, and reports the answer.
//
// sessionStorage lets a reload carry on: `token`, `levelSet` once the level is set, and `heard`, the trial that
// awaits its answer. localStorage holds an answer under its token until the server has it.

import { call, Refusal, troubledAt } from "./requests.js";
import { $, $$, ask, choice, confirmed, experiment, filled, keyOf, place, present, pressedAt, show, showProgress, sleep, tell, words } from "./screen.js";
import { enter, isNamedInAddress, signOut } from "./signing.js";
import { load, play } from "./sound.js";
import { draw, timedTasks } from "./tasks.js";
import { changeVolume, levelDb, refreshVolume } from "./volume.js";

const VOLUME_STEP_DB = 2;
const REMEMBERED_MS = 120_000; // after this long, a trial that was heard before a reload plays again
const REDIRECT_MS = 3000;
const ANSWERED_ELSEWHERE = 409;

let forms; // what is asked in the `task`, and in the check of `headphones`

// Makes the requests that come before a sound. Someone who was kept waiting has stopped listening, and is asked first.
async function prepare(requests) {
  for (;;) {
    await requests();
    await refreshVolume();
    if (troubledAt < pressedAt) return;
    await ask("back");
  }
}

async function setLevel({ token }) {
  const background = await load(`sessions/${token}/level`);
  await prepare(() => {});
  await askOver("level", background);
  if (forms.task.kind === "attend") await checkSides(background);
  sessionStorage.levelSet = true;
}

async function askOver(screen, sound, ear) {
  for (;;) {
    const until = ask(screen);
    if (await play(sound, { until, ear })) return until;
    await ask("silent");
  }
}

// Headphones that are the wrong way round would turn every answer into its opposite.
async function checkSides(sound) {
  for (const ear of Math.random() < 0.5 ? [0, 1] : [1, 0]) {
    if ((await askOver("sides", sound, ear)) === String(ear)) continue;
    $("#swapped h1").textContent = [words.left_ear, words.right_ear][ear];
    await ask("swapped");
    return checkSides(sound);
  }
}

// Returns a trial's sounds when it is time to play them. The server counts each start.
async function begin(state, sounds) {
  const start = { step: state.step, play: Math.floor(Math.random() * 2 ** 52) };
  await prepare(async () => {
    present("trial");
    await Promise.all([sounds, sleep(1000 * state.pause_s)]);
    await call(`sessions/${state.token}/plays`, start);
  });
  return sounds;
}

// Returns whether every clip played to its end.
async function playInTurn(state, buffers) {
  for (const [index, buffer] of buffers.entries()) {
    if (index > 0) await sleep(1000 * state.pause_s);
    $("#cue").textContent = buffers.length > 1 ? filled(words.listen_to_clip, { number: index + 1 }) : words.listen;
    const whole = await play(buffer);
    $("#cue").textContent = "";
    if (!whole) return false;
  }
  return true;
}

async function answerAfter(state, sounds) {
  let heard = JSON.parse(sessionStorage.heard ?? "{}");
  if (heard.step === state.step && Date.now() - heard.at < REMEMBERED_MS) {
    $("#cue").textContent = words.heard;
  } else {
    while (!(await playInTurn(state, await begin(state, sounds)))) await ask("silent");
    sessionStorage.heard = JSON.stringify((heard = { step: state.step, at: Date.now() }));
  }
  show("trial");
  const response = await choice("trial");
  $("#cue").textContent = "";
  return { response, response_ms: Math.max(Date.now() - heard.at, 0) };
}

// Doing nothing is an answer here, so each trial waits for the listener, and must stay in their sight.
async function answerDuring(state, sounds, form) {
  for (await ask("next"); ; await ask("silent")) {
    const [buffer] = await begin(state, sounds);
    let wasAway = document.hidden;
    document.onvisibilitychange = () => (wasAway = true);
    $("#cue").textContent = words.listen;
    const response = await timedTasks[form.kind](form, buffer.duration, play(buffer));
    $("#cue").textContent = "";
    // The time tells this answer from the same one in another window.
    if (response && !wasAway) return { response, response_ms: Math.round(performance.now() - pressedAt) };
  }
}

// Returns the state after the trial's answer is saved.
async function runTrial(state, sounds) {
  const form = place(state).stage === "headphones" ? forms.headphones : forms.task;
  draw(form);
  const answer = await (form.kind in timedTasks ? answerDuring : answerAfter)(state, sounds, form);
  return save(state, { step: state.step, ...answer, level_db: levelDb() });
}

// The answer is held until the server has it, or has another answer to its trial.
async function save({ token }, answer) {
  const held = (localStorage[token] = JSON.stringify(answer));
  const release = () => localStorage[token] === held && localStorage.removeItem(token);
  try {
    const state = await call(`sessions/${token}/answers`, answer);
    release();
    return state;
  } catch (error) {
    if (error.status === ANSWERED_ELSEWHERE) release();
    throw error;
  }
}

async function runTrials(state) {
  const loadTrial = (ahead) =>
    Promise.all(
      Array.from({ length: state.clips[ahead] }, (_, clip) => load(`sessions/${state.token}/sounds/${state.step + ahead}/${clip + 1}`)),
    );
  const loaded = new Map(); // by step, since another window may have moved the listener on
  while (!state.ending) {
    const sounds = loaded.get(state.step) ?? loadTrial(0);
    loaded.clear();
    if (state.clips[1]) loaded.set(state.step + 1, loadTrial(1));
    await introduce(state);
    state = await runTrial(state, sounds);
    await giveFeedback(state);
    showProgress(state);
    const { stage, done } = place(state);
    if (stage === "trial" && done > 0 && done % state.break_every === 0 && !state.ending) await ask("break");
  }
  return state;
}

// Shows the screen that opens a later stage.
async function introduce(state) {
  if (state.step === 0 || place(state).done > 0) return;
  await ask(state.step === Object.fromEntries(state.stages).headphones ? "instructions" : "ready");
}

async function giveFeedback(state) {
  const { feedback } = state;
  if (!feedback) return;
  $("#feedback h1").textContent = { true: words.correct, false: words.wrong, null: words.feedback_title }[feedback.correct];
  // Whoever heard the tone needs no advice on their headphones.
  $("#feedback p").textContent = feedback.correct && place(state).stage === "headphones" ? "" : feedback.text;
  await ask("feedback");
}

async function end({ screen, code, redirect }) {
  sessionStorage.clear();
  $("header").hidden = screen === "unfit";
  $("footer").hidden = true;
  $(`#${screen} button`).hidden = experiment.online || isNamedInAddress;
  if (code) reveal($(`#${screen} .code`)).textContent = code;
  if (redirect) {
    reveal($("#done a")).href = redirect;
    if (!code) setTimeout(() => location.replace(redirect), REDIRECT_MS); // a code needs time to be copied
  }
  await ask(screen);
  signOut();
}

function reveal(element) {
  element.parentElement.hidden = false;
  return element;
}

async function main() {
  let [state, isReloaded] = await enter();
  forms = await call(`sessions/${state.token}/forms`);
  $("#instructions .own").textContent = forms.task.instructions;
  $("#practice").hidden = !Object.fromEntries(state.stages).practice;
  $("#leave").hidden = isNamedInAddress;
  $("#link").hidden = !experiment.online && ["localhost", "127.0.0.1"].includes(location.hostname);
  $("#link .code").textContent = new URL(state.link, location.href);
  await refreshVolume();
  $("header").hidden = $("footer").hidden = false;
  showProgress(state);
  const held = JSON.parse(localStorage[state.token] ?? "null");
  const isOwn = isReloaded || isNamedInAddress || experiment.online;
  if (held && held.step <= state.step) state = await save(state, held);
  else if (state.ending?.screen === "done" && !isOwn) return end({ screen: "used" });
  await giveFeedback(state);
  showProgress(state);
  if (!state.ending) {
    await ask(state.step > 0 ? "resume" : place(state).stage === "headphones" ? "headphones" : "instructions");
    if (!sessionStorage.levelSet) await setLevel(state);
    state = await runTrials(state);
  }
  await end(state.ending);
}

async function fail(error) {
  if (!(error instanceof Refusal)) return tell(`${error.message}. ${words.reload}`);
  if (error.status !== ANSWERED_ELSEWHERE) return tell(error.message);
  await ask("elsewhere");
  location.reload();
}

$("#leave").onclick = async () => (await confirmed("leaving")) && signOut();
$("#volume").oninput = (event) => changeVolume(event.target.value);
window.onfocus = () => $("footer").hidden || refreshVolume().catch(fail);
document.onkeydown = (event) => {
  if ($("footer").hidden || $("dialog").open || event.ctrlKey || event.metaKey || event.altKey) return;
  const change = { ArrowUp: VOLUME_STEP_DB, ArrowDown: -VOLUME_STEP_DB }[event.key];
  const button = $$("[data-key]").find((each) => each.dataset.key === keyOf(event) && each.offsetParent);
  if (change) changeVolume(levelDb() + change);
  else if (!button || (event.key === " " && event.target.matches(".quiet"))) return;
  // A key that is held down must not answer again. A timed task needs the event itself, for its time.
  else if (!event.repeat) button.onpointerdown ? button.onpointerdown(event) : button.click();
  event.preventDefault();
};
main().catch(fail);
