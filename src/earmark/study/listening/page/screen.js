// The page's screens, their buttons, and the keys that press them.

// A screen's buttons wake after this long, so that the second half of a double press finds none.
const SETTLE_MS = 700;
const NAMED_KEYS = { Space: " ", ArrowLeft: "←", ArrowRight: "→" };

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const tell = (problem) => ($("#problem").textContent = problem);

export const { words, ...experiment } = JSON.parse($("#experiment").textContent);
export const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

export let pressedAt = 0; // when a screen's button was last pressed

export function enable(id, enabled) {
  for (const button of $$(`#${id} button`)) button.disabled = !enabled;
}

export function show(id) {
  if ($(`#${id}`).hidden) scrollTo(0, 0);
  for (const section of $$("section")) section.hidden = section.id !== id;
}

// Shows a screen with its buttons off.
export function present(id) {
  enable(id, false);
  show(id);
}

// Turns a screen's buttons on, and returns the value of the one that is pressed.
export async function choice(id) {
  enable(id, true);
  const value = await new Promise((resolve) => {
    for (const button of $$(`#${id} button`)) button.onclick = () => resolve(button.value);
  });
  pressedAt = performance.now();
  enable(id, false);
  return value;
}

export async function ask(id) {
  present(id);
  await sleep(SETTLE_MS);
  return choice(id);
}

// Opens a dialog, and returns whether its button "yes" was pressed.
export async function confirmed(id) {
  const [dialog, yes] = [$(`#${id}`), $(`#${id} [value=yes]`)];
  yes.disabled = true;
  dialog.returnValue = "";
  dialog.showModal();
  const waking = setTimeout(() => (yes.disabled = false), SETTLE_MS);
  await new Promise((resolve) => (dialog.onclose = resolve));
  clearTimeout(waking);
  document.activeElement.blur(); // or Space would open it again
  return dialog.returnValue === "yes";
}

// The stage of the session that the listener is in, and how many of its steps they have `done`.
export function place({ step, stages }) {
  for (const [stage, all] of stages) {
    if (step < all || stage === "trial") return { stage, done: step, all };
    step -= all;
  }
}

export function showProgress(state) {
  const { stage, done, all } = place(state);
  for (const element of $$(".who")) element.textContent = state.listener;
  $("#count").textContent = filled(words[`${stage}_count`], { number: Math.min(done + 1, all), total: all });
  Object.assign($("progress"), { max: all, value: done });
}

// A Latin letter counts wherever the layout puts it. Other scripts, and the digits, which some layouts
// reach only with Shift, go by the key's place.
export function keyOf({ key, code }) {
  if (code in NAMED_KEYS) return NAMED_KEYS[code];
  const [, digit, letter] = /^(?:Digit(\d)|Key([A-Z]))$/.exec(code) ?? [];
  const latin = /^[\p{ASCII}\p{Script=Latin}]$/u.test(key);
  return (/^\d$/.test(key) ? key : (digit ?? (letter && !latin ? letter : key))).toLowerCase();
}
