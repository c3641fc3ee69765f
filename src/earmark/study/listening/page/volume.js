// The listener's one volume, which all their tabs and devices share. The server keeps it.
//
// localStorage passes a change to the browser's other tabs, and holds it until the server has it.

import { call } from "./requests.js";
import { $ } from "./screen.js";
import { setGain } from "./sound.js";

const SAVED_AFTER_MS = 300;

const latest = () => `level:${sessionStorage.token}`;
const unsent = () => `unsent-level:${sessionStorage.token}`;
let timer;
let changes = 0;

export const levelDb = () => Number($("#volume").value);

function setVolume(level) {
  $("#volume").value = level;
  setGain(levelDb());
}

async function send() {
  while (localStorage[unsent()]) {
    const level = localStorage[latest()];
    await call(`sessions/${sessionStorage.token}/level`, { level_db: Number(level) });
    // A change that was made meanwhile may have reached the server first, so it goes again.
    if (level === localStorage[latest()]) localStorage.removeItem(unsent());
    else localStorage[unsent()] = true;
  }
}

export function changeVolume(level) {
  setVolume(level);
  changes++;
  localStorage[latest()] = levelDb();
  localStorage[unsent()] = true;
  clearTimeout(timer);
  timer = setTimeout(send, SAVED_AFTER_MS);
}

// Takes up the volume that the listener last set, wherever that was.
export async function refreshVolume() {
  const before = changes;
  await send();
  const state = await call(`sessions/${sessionStorage.token}`);
  if (changes === before) setVolume(state.level_db);
}

addEventListener("storage", ({ key, newValue }) => {
  if (key !== latest() || newValue === null) return;
  changes++;
  setVolume(newValue);
});
