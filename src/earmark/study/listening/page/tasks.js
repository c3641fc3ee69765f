// A trial's question and buttons, and the tasks that are answered while the sound plays.

import { $, $$, enable, sleep, words } from "./screen.js";
import { heardAt } from "./sound.js";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const rounded = (seconds) => Math.round(seconds * 10_000) / 10_000;

export function draw({ kind, question, options }) {
  $("#trial h1").textContent = question;
  $("#options").className = kind;
  $("#options").replaceChildren(
    ...options.map(({ value, label, key }) => {
      const button = element("button", { value, disabled: true });
      button.dataset.key = key;
      const shownKey = kind === "rating" ? value : key === " " ? words.space_key : key.toUpperCase();
      button.append(element("bdi", { textContent: label }), " ", element("kbd", { textContent: shownKey }));
      return button;
    }),
  );
}

// Passes each press of a button or its key, with its time in the sound, to `take`, and returns what `until` gives.
// A press counts as the finger comes down, since a click waits for it to lift.
async function collect(take, until) {
  for (const button of $$("#options button")) {
    button.onpointerdown = (event) => button.disabled || take(button, rounded(heardAt(event)));
    // Enter and screen readers give a click with no pointer.
    button.onclick = (event) => event.pointerType || event.detail || button.onpointerdown(event);
  }
  $("#options").onkeyup = (event) => event.preventDefault(); // or Space would click a button that was just touched
  enable("trial", true);
  const result = await until;
  enable("trial", false);
  return result;
}

// Each takes its form, the sound's duration and the promise of `play`. It returns the response, or false.
export const timedTasks = {
  async press({ late_s, most }, duration, playing) {
    const times = [];
    const take = (button, time) => {
      if (time < 0 || time > duration + late_s || times.length >= most) return;
      times.push(Math.max(time, times.at(-1) ?? 0));
      button.animate({ opacity: [0.4, 1] }, 200);
    };
    const ended = playing.then(async (whole) => whole && (await sleep(1000 * late_s), true));
    return (await collect(take, ended)) && times;
  },

  async attend({ sides, most }, duration, playing) {
    const marks = [[0, 0]];
    const showSide = () => {
      for (const button of $$("#options button")) button.setAttribute("aria-pressed", sides[button.value] === marks.at(-1)[1]);
    };
    const take = (button, time) => {
      const [lastTime, lastSide] = marks.at(-1);
      if (sides[button.value] === lastSide || time >= duration || marks.length >= most - 1) return;
      if (time > lastTime) marks.push([time, sides[button.value]]);
      else marks.at(-1)[1] = sides[button.value];
      showSide();
    };
    showSide();
    // A finger may also slide from one button to another.
    $("#options").onpointermove = (event) => {
      if (event.buttons) document.elementFromPoint(event.x, event.y)?.closest("#options button")?.onpointerdown?.(event);
    };
    return (await collect(take, playing)) && [...marks, [rounded(duration), marks.at(-1)[1]]];
  },
};
