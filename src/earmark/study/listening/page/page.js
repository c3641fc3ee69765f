// The server keeps the listener's place. This page plays the trial that it is told to, and reports the answer.
//
// sessionStorage lets a reload carry on: `token`, `levelSet` once the level is set, and `heard`, the trial that
// awaits its answer. localStorage holds an answer under its token until the server has it.

import { call, Refusal, troubledAt, UNKNOWN } from "./requests.js";
import { $, $$, ask, choice, confirmed, keyOf, present, pressedAt, show, showProgress, sleep, tell } from "./screen.js";
import { load, play } from "./sound.js";
import { changeVolume, levelDb, refreshVolume } from "./volume.js";

const VOLUME_STEP_DB = 2;
const REMEMBERED_MS = 120_000; // after this long, a trial that was heard before a reload plays again
const ANSWERED_ELSEWHERE = 409;

// Returns the session that this tab had before a reload, if the server knows it.
async function earlierSession() {
  const { token } = sessionStorage;
  if (!token) return null;
  try {
    return await call(`sessions/${token}`, null, { awaitSession: false });
  } catch (error) {
    if (error.status !== UNKNOWN) throw error;
    const held = localStorage[token] ? " Your last answer is kept in this browser." : "";
    tell(`${error.message}${held} To carry on, tell the experimenter and then reload the page.`);
    return null;
  }
}

async function signIn() {
  show("welcome");
  $("form input").focus();
  for (;;) {
    await new Promise((resolve) => $("#welcome form").addEventListener("submit", resolve, { once: true }));
    tell("");
    try {
      const state = await call("sessions", { listener: $("form input").value });
      sessionStorage.clear();
      return state;
    } catch (error) {
      tell(error.message);
    }
  }
}

function signOut() {
  sessionStorage.clear();
  location.reload();
}

// Makes the requests that come before a sound. Someone who was kept waiting has stopped listening, and is asked first.
async function prepare(requests) {
  for (;;) {
    await requests();
    await refreshVolume();
    if (troubledAt < pressedAt) return;
    await ask("back");
  }
}

async function setLevel() {
  const background = await load("level");
  await prepare(() => {});
  while (!(await play(background, ask("level")))) await ask("silent");
  sessionStorage.levelSet = true;
}

// Returns whether every clip played to its end. The server counts each start.
async function playTrial(state, sounds) {
  const start = { step: state.step, play: Math.floor(Math.random() * 2 ** 52) };
  await prepare(async () => {
    present("trial");
    await Promise.all([sounds, sleep(1000 * state.pause_s)]);
    await call(`sessions/${state.token}/plays`, start);
  });
  const buffers = await sounds;
  for (const [index, buffer] of buffers.entries()) {
    if (index > 0) await sleep(1000 * state.pause_s);
    $("#cue").textContent = buffers.length > 1 ? `Listen to clip ${index + 1}` : "Listen";
    const whole = await play(buffer);
    $("#cue").textContent = "";
    if (!whole) return false;
  }
  return true;
}

// Returns the state after the trial's answer is saved.
async function runTrial(state, sounds) {
  let heard = JSON.parse(sessionStorage.heard ?? "{}");
  if (heard.step === state.step && Date.now() - heard.at < REMEMBERED_MS) {
    $("#cue").textContent = "You heard this trial just before the page was reloaded.";
  } else {
    while (!(await playTrial(state, sounds))) await ask("silent");
    sessionStorage.heard = JSON.stringify((heard = { step: state.step, at: Date.now() }));
  }
  show("trial");
  const response = await choice("trial");
  $("#cue").textContent = "";
  return save(state, { step: state.step, response, response_ms: Math.max(Date.now() - heard.at, 0), level_db: levelDb() });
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
  const loadTrial = (step) => ({
    step,
    sounds: Promise.all(
      Array.from({ length: state.clips }, (_, clip) => load(`sessions/${state.token}/sounds/${step}/${clip + 1}`)),
    ),
  });
  let next = null;
  while (state.step < state.steps) {
    const current = next?.step === state.step ? next : loadTrial(state.step);
    next = state.step + 1 < state.steps ? loadTrial(state.step + 1) : null;
    state = await runTrial(state, current.sounds);
    await giveFeedback(state);
    showProgress(state);
    const done = state.step - state.training;
    if (done === 0) await ask("ready");
    else if (done > 0 && done % state.break_every === 0 && state.step < state.steps) await ask("break");
  }
}

async function giveFeedback({ feedback }) {
  if (!feedback) return;
  $("#feedback h1").textContent = feedback.correct ? "Correct" : "Not quite";
  $("#feedback p").textContent = feedback.text;
  await ask("feedback");
}

async function end(screen) {
  sessionStorage.clear();
  $("footer").hidden = true;
  await ask(screen);
  signOut();
}

async function main() {
  const earlier = await earlierSession();
  let state = earlier ?? (await signIn());
  sessionStorage.token = state.token;
  for (const element of $$("[data-clips]")) element.hidden = Number(element.dataset.clips) !== state.clips;
  $("#practice").hidden = !state.training;
  await refreshVolume();
  $("header").hidden = $("footer").hidden = false;
  showProgress(state);
  const held = JSON.parse(localStorage[state.token] ?? "null");
  if (held && held.step <= state.step) state = await save(state, held);
  else if (!earlier && state.step === state.steps) return end("used");
  await giveFeedback(state);
  showProgress(state);
  if (state.step < state.steps) {
    await ask(state.step === 0 ? "instructions" : "resume");
    if (!sessionStorage.levelSet) await setLevel();
    if (state.step > 0 && state.step === state.training) await ask("ready");
    await runTrials(state);
  }
  await end("done");
}

async function fail(error) {
  if (!(error instanceof Refusal)) return tell(`${error.message}. Reload the page, and tell the experimenter.`);
  if (error.status !== ANSWERED_ELSEWHERE) return tell(error.message);
  await ask("elsewhere");
  location.reload();
}

$("#welcome form").onsubmit = (event) => event.preventDefault();
$("#leave").onclick = async () => (await confirmed("leaving")) && signOut();
$("#volume").oninput = (event) => changeVolume(event.target.value);
window.onfocus = () => $("footer").hidden || refreshVolume().catch(fail);
document.onkeydown = (event) => {
  if ($("footer").hidden || $("dialog").open || event.ctrlKey || event.metaKey || event.altKey) return;
  const change = { ArrowUp: VOLUME_STEP_DB, ArrowDown: -VOLUME_STEP_DB }[event.key];
  const button = $$("[data-key]").find((each) => each.dataset.key === keyOf(event) && each.offsetParent);
  if (change) changeVolume(levelDb() + change);
  else if (!button || (event.key === " " && event.target.matches(".quiet"))) return;
  else if (!event.repeat) button.click(); // a key that is held down must not answer the next trial
  event.preventDefault();
};
main().catch(fail);
