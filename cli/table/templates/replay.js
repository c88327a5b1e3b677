// The controls. The game supplies draw(step).
const goTo = (() => {
  const byId = id => document.getElementById(id);
  const lastStep = captions.length - 1;
  const icon = byId("play").querySelector("path");
  const icons = { play: icon.getAttribute("d"), pause: "M6 4h4v16H6zM14 4h4v16h-4z" };
  const STEP_MILLISECONDS = 900; // Time to move a real card along with the page.
  let shown = 0;
  let timer = null;

  function show(step) {
    shown = Math.max(0, Math.min(lastStep, step));
    draw(shown);
    document.body.dataset.step = byId("slider").value = shown;
    byId("caption").textContent = captions[shown];
    byId("counter").textContent = `${shown} / ${lastStep}`;
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", shown === 0);
    for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", shown === lastStep);
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    icon.setAttribute("d", icons.play);
  }

  function advance() {
    show(shown + 1);
    if (shown === lastStep) pause();
    else timer = setTimeout(advance, STEP_MILLISECONDS / byId("speed").value);
  }

  function playOrPause() {
    if (timer !== null) return pause();
    icon.setAttribute("d", icons.pause);
    if (shown === lastStep) shown = -1;
    advance();
  }

  function jump(step) {
    pause();
    show(step);
  }

  const keys = {
    Home: (byId("first").onclick = () => jump(0)),
    ArrowLeft: (byId("back").onclick = () => jump(shown - 1)),
    " ": (byId("play").onclick = playOrPause),
    ArrowRight: (byId("next").onclick = () => jump(shown + 1)),
    End: (byId("last").onclick = () => jump(lastStep)),
    PageUp: () => jump(shown - 10),
    PageDown: () => jump(shown + 10),
  };
  byId("slider").oninput = event => jump(Number(event.target.value));
  document.addEventListener("keydown", event => {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  // Firefox clicks the focused button when Space is released.
  document.addEventListener("keyup", event => event.key === " " && event.preventDefault());

  const game = `/#/game/${location.pathname.split("/").at(-2)}`;
  byId("to-game")?.setAttribute("href", game);
  byId("to-rules")?.setAttribute("href", `${game}/rules`);
  show(0);
  return jump;
})();
