// Requests that wait out a server that has stopped, hangs or was started on other answers. Each is safe to send twice.

import { sleep, tell, words } from "./screen.js";

const RETRY_MS = 1000;
const SLOW_MS = 3000;
const FIRST_TIMEOUT_MS = 8000;
const TOO_MANY = 429;
export const UNKNOWN = 404;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export let troubledAt = -Infinity; // when the listener was last told to wait, or that the wait was over
const troubles = new Map(); // by request, so that one which succeeds does not hide another's

function report(request, trouble) {
  if (trouble) troubles.set(request, trouble);
  else if (!troubles.delete(request)) return;
  troubledAt = performance.now();
  const [first] = troubles.values();
  tell(first ? `${first} ${words.keep_open}` : "");
}

export async function call(path, body, { awaitSession = true } = {}) {
  const request = body ? { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : {};
  const slow = setTimeout(() => troubles.has(request) || report(request, words.waiting), SLOW_MS);
  try {
    for (let timeout = FIRST_TIMEOUT_MS; ; await sleep(RETRY_MS)) {
      const signal = AbortSignal.timeout(timeout);
      let response, content;
      try {
        response = await fetch(path, { ...request, signal });
        content = await (response.headers.get("Content-Type") === "audio/wav" ? response.arrayBuffer() : response.json());
      } catch {
        if (signal.aborted) timeout *= 2; // a long sound on a slow network needs more
        report(request, words.waiting);
        continue;
      }
      if (response.ok) return content;
      const mayPass = response.status >= 500 || response.status === TOO_MANY || (response.status === UNKNOWN && awaitSession);
      if (!mayPass) throw new Refusal(content.error, response.status);
      report(request, content.error);
    }
  } finally {
    clearTimeout(slow);
    report(request, null);
  }
}
