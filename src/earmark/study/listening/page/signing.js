// Finding out who the listener is: from before a reload, from the address, or by asking.
//
// localStorage holds `browser`, a secret by which the server knows this browser again. An ID alone is not enough.

import { call, UNKNOWN } from "./requests.js";
import { $, ask, experiment, show, tell, words } from "./screen.js";

const STARTED_ELSEWHERE = 423;
const NEEDS_CONSENT = 428;

$("#welcome form").onsubmit = (event) => event.preventDefault();

export let isNamedInAddress;

// Returns the session's state, and whether this tab had it before a reload.
export async function enter() {
  const parameters = [...new URLSearchParams(location.search)];
  const named = parameters.find(([name]) => name.toLowerCase() === experiment.id_parameter.toLowerCase())?.[1];
  // A placeholder that the recruiting site did not fill in would make everyone one listener.
  isNamedInAddress = Boolean(named?.trim()) && !/^\$?[{%]/.test(named);
  const hadSession = sessionStorage.token && sessionStorage.address === location.href;
  const earlier = hadSession ? await earlierSession() : null;
  if (earlier) return [earlier, true];
  if (hadSession && isNamedInAddress) await new Promise(() => {}); // they have been told what to do
  const state = await (isNamedInAddress ? enrol(named) : signIn());
  sessionStorage.clear();
  Object.assign(sessionStorage, { token: state.token, address: location.href });
  return [state, false];
}

export function signOut() {
  sessionStorage.clear();
  location.reload();
}

async function earlierSession() {
  const { token } = sessionStorage;
  try {
    return await call(`sessions/${token}`, null, { awaitSession: false });
  } catch (error) {
    if (error.status !== UNKNOWN) throw error;
    const held = localStorage[token] ? ` ${words.answer_held}` : "";
    tell(`${error.message}${held} ${words.reload}`);
    if (!held && isNamedInAddress) sessionStorage.clear();
    return null;
  }
}

async function signIn() {
  for (;;) {
    show("welcome");
    $("form input").focus();
    await new Promise((resolve) => $("#welcome form").addEventListener("submit", resolve, { once: true }));
    tell("");
    try {
      return await enrol($("form input").value);
    } catch (error) {
      tell(error.message);
    }
  }
}

// The server saves nothing about a new listener until they have consented.
async function enrol(listener, chosen = {}) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  localStorage.browser ??= Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const key = /^#([0-9a-f]{32})/.exec(location.hash)?.[1] ?? "";
  try {
    return await call("sessions", { listener, browser: localStorage.browser, key, ...chosen });
  } catch (error) {
    if (error.status === STARTED_ELSEWHERE) {
      $("#taken [value=resume]").hidden = !key;
      $("#taken [value='']").hidden = isNamedInAddress;
      const wish = await ask("taken");
      return wish ? enrol(listener, { ...chosen, wish }) : signIn();
    }
    if (error.status !== NEEDS_CONSENT) throw error;
    $("#consent .own").textContent = error.message;
    return (await ask("consent")) === "yes" ? enrol(listener, { ...chosen, consents: true }) : ask("declined");
  }
}

// Opening one's own link over this page changes only what follows the #.
addEventListener("hashchange", () => location.reload());
