// What the Table page has to do in the browser, since it cannot wait for the server.
window.table = (() => {
  const DRAFT = "houserule\ntable\nline";
  const DOUBLE_TAP = { milliseconds: 350, pixels: 30 };
  const field = () => document.querySelector("input.command");
  let history = [];
  let recalled = 0;
  let lastTap = null;
  let isKeyed = false;

  function write(text) {
    field().value = text;
    keep();
  }

  // Where the browser keeps nothing, a reload loses only a line that was half typed.
  function keep() {
    try { sessionStorage.setItem(DRAFT, field().value); } catch {}
  }

  // By the second click another button may have come under the pointer, so this is judged by the
  // place and not by the element. Some touch screens do not count their clicks.
  document.addEventListener("click", (click) => {
    const isTap = click.pointerType === "touch" || matchMedia("(pointer: coarse)").matches;
    const isNear = lastTap && click.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds
      && Math.hypot(click.x - lastTap.x, click.y - lastTap.y) < DOUBLE_TAP.pixels;
    lastTap = click;
    if (!click.target.closest(".acts")) return;
    isKeyed = click.detail === 0;
    const isSecond = click.detail > 1 || (isTap && !isKeyed && isNear);
    if (isSecond || !window.socket.connected) click.stopPropagation();
  }, true);

  document.addEventListener("keydown", (key) => {
    if (key.repeat && key.key === "Enter" && key.target.closest(".acts")) key.preventDefault();
    const step = { ArrowUp: -1, ArrowDown: 1 }[key.key];
    if (key.target !== field() || !step) return;
    key.preventDefault();
    recalled = Math.max(0, Math.min(history.length, recalled + step));
    write(history[recalled] ?? "");
  }, true);

  document.addEventListener("input", (input) => input.target === field() && keep());

  function showAsked() {
    const asked = document.querySelector('.creature[aria-current="true"]');
    asked?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // With little height the whole page scrolls, and the answers matter most.
    document.querySelector(".turn")?.scrollIntoView({ block: "nearest" });
  }

  // The turn order changes between a column and a row when a phone is turned.
  matchMedia("(max-width: 640px)").addEventListener("change", showAsked);

  return {
    // While the server is away, the line stays in its field.
    takeLine() {
      const line = field().value.trim();
      if (!line || !window.socket.connected) return "";
      recalled = history.push(line);
      write("");
      return line;
    },
    putBack(line) {
      if (!field().value) write(line);
    },
    begin(start) {
      write(start);
      // A dialog that is closing gives the focus back to what opened it.
      for (const delay of [0, 250]) setTimeout(() => field().focus(), delay);
    },
    restore(lines) {
      history = lines;
      recalled = lines.length;
      try { field().value ||= sessionStorage.getItem(DRAFT) ?? ""; } catch {}
    },
    // After the page is drawn again: the newest of the story, whoever is asked, and the focus.
    settle() {
      requestAnimationFrame(() => {
        document.querySelector(".story")?.scrollTo(0, 0);
        showAsked();
        if (document.activeElement !== document.body) return;
        const answer = document.querySelector(".turn .takes-focus");
        (answer ?? (isKeyed ? document.querySelector(".turn .main") : null))?.focus();
      });
    },
  };
})();
