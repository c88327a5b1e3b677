import { _, language } from "./dom.js";

// The server's answer, or { error } in words.
export async function api(path, body, query = {}) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(`/api/games${path}?${new URLSearchParams({ lang: language, ...query })}`, post);
    if (response.status === 403) return { error: _("Open the link, or scan the QR code, that the computer shows.") };
    return await response.json();
  } catch {
    return { error: _("The computer does not answer. The game is saved, and goes on when it does."), offline: true };
  }
}
