// The address says what is shown, so a reload comes back to it.
import { el, toast } from "./dom.js";
import { showForm } from "./form.js";
import { showHome, tableOf } from "./home.js";
import { showGame } from "./sitting.js";

let leaving = null;

function route() {
  leaving?.abort();
  leaving = new AbortController();
  for (const box of document.querySelectorAll("dialog")) box.close();
  toast("");
  const root = el(".screen"), [, kind, name] = location.hash.split("/");
  const found = kind === "new" && tableOf(name);
  document.getElementById("app").replaceChildren(root);
  if (kind === "game" && /^\w+$/.test(name)) showGame(root, name, leaving.signal);
  else if (found) showForm(root, found.game, found.table);
  else showHome(root);
}

// The token has become a cookie, and need not stay in sight.
history.replaceState(null, "", `/${location.hash}`);
document.getElementById("toast").onclick = () => toast("");
addEventListener("hashchange", route);
route();
