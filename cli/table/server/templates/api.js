// The link with the computer. The addresses are listed in app.py.
import { _, language } from "./dom.js";

const SILENT = 3000, GIVE_UP = 12000, POLL_WORK = 50, POLL_SILENCE = 700;
const silence = document.getElementById("silence");

export const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
export const freshId = () => [...crypto.getRandomValues(new Uint32Array(2))].map(part => part.toString(36)).join("");

// The server's answer, or { error } in words, or { offline }.
export async function api(path, body, query = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const complain = () => (silence.textContent = _("The computer does not answer. What you have entered is kept, and goes to it when it does."));
  const timer = setTimeout(complain, SILENT);
  try {
    const response = await fetch(`/api/${path}?${new URLSearchParams({ lang: language, ...query })}`, { ...post, signal: AbortSignal.timeout(GIVE_UP) });
    const answer = response.status === 403 ? { error: _("Open the link, or scan the QR code, that the computer shows.") } : await response.json();
    silence.textContent = "";
    return answer;
  } catch {
    complain();
    return { offline: true };
  } finally {
    clearTimeout(timer);
  }
}

// Sends a request again and again under its one id, until it has an outcome. `send` is given the
// request, and gives the answer. Setting `request.stop` meanwhile stops the work.
export async function outcomeOf(request, send, signal) {
  request.id ??= freshId();
  while (!signal.aborted) {
    const answer = await send(request);
    if (signal.aborted) break;
    if (answer.outcome || answer.error) return answer.outcome ?? answer;
    await pause(answer.offline ? POLL_SILENCE : POLL_WORK);
  }
  return { abandoned: true };
}
