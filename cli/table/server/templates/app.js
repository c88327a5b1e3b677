// The address says what is shown, so a reload comes back to it. It keeps the link's token, so it
// opens in a second browser too.
import { el, settle, toast } from "./dom.js";
import { showForm } from "./form.js";
import { showHome, tableOf } from "./home.js";
import { showGame } from "./sitting.js";

let leaving = null;

function route() {
  leaving?.abort();
  leaving = new AbortController();
  for (const box of document.querySelectorAll("dialog")) box.close();
  toast("");
  settle();
  const root = el(".screen"), [, kind, name, wish] = location.hash.split("/");
  const found = kind === "new" && tableOf(name);
  document.getElementById("app").replaceChildren(root);
  if (kind === "game" && /^\w+$/.test(name)) showGame(root, name, wish, leaving.signal);
  else if (found) showForm(root, found.game, found.table, leaving.signal);
  else showHome(root, leaving.signal);
}

document.getElementById("toast").onclick = () => toast("");
addEventListener("hashchange", route);
route();
