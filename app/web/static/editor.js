// The code editor, on the CodeMirror that NiceGUI ships.
//
// The text lives here, and the server only hears of it. Every change goes into the browser's storage
// at once, with `base`, the saved text that it started from. So a reload, or a server that has
// stopped, loses nothing. Tabs on one file follow each other through that storage, and the text that
// was typed last wins. Colours and faults come from the server, each for one `version` of the text.
import * as CM from "nicegui-codemirror";

const INDENT = "  ";
const PAUSE_MS = 90;
const TAB_FREE_MS = 5000;

function marks() {
  const set = CM.StateEffect.define();
  const field = CM.StateField.define({
    create: () => CM.Decoration.none,
    update: (old, tr) => tr.effects.find((each) => each.is(set))?.value ?? old.map(tr.changes),
    provide: (each) => CM.EditorView.decorations.from(each),
  });
  return { field, of: (ranges) => set.of(CM.Decoration.set(ranges, true)) };
}
const [colours, faults, spotlight] = [marks(), marks(), marks()];

// Python counts characters from 1, and CodeMirror counts UTF-16 units from 0.
function offset(doc, number, column) {
  const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
  return line.from + [...line.text].slice(0, Math.max(0, column - 1)).join("").length;
}

function stretch(doc, line, column, length) {
  return [offset(doc, line, column), offset(doc, line, column + length)];
}

// The smallest change that makes one text of the other, so that the cursor stays put.
function difference(old, text) {
  let [from, end] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (end < shorter - from && old.at(-1 - end) === text.at(-1 - end)) end++;
  return { from, to: old.length - end, insert: text.slice(from, text.length - end) };
}

const faultTips = CM.hoverTooltip((view, position) => {
  let tip = null;
  view.state.field(faults.field).between(position, position, (pos, end, { spec }) => {
    if (!spec.said) return;
    const dom = Object.assign(document.createElement("div"), { className: "tip" });
    dom.textContent = spec.said.replaceAll("`", "");
    tip = { pos, end, create: () => ({ dom }) };
  });
  return tip;
});

const deeperAfterColon = CM.indentService.of((context, position) => {
  const above = context.lineAt(position, -1).text;
  const indent = context.countColumn(above, above.search(/\S|$/));
  return /^[^#]*:\s*(#.*)?$/.test(above) ? indent + INDENT.length : indent;
});

// CodeMirror does this itself, but not when the Escape closes a list of suggestions.
const escapeFreesTab = CM.EditorView.domEventObservers({
  keydown: (event, view) => event.key === "Escape" && view.setTabFocusMode(TAB_FREE_MS),
});

export default {
  template: "<div></div>",
  props: { draftKey: String, label: String, mostBytes: Number, readOnly: Boolean, shown: Object },
  mounted() {
    Object.assign(this, { name: "", base: null, version: 0, typedAt: 0, unstored: false });
    this.listening = new AbortController();
    if (this.readOnly) return this.showWhenLaidOut();
    this.view = new CM.EditorView({ parent: this.$el, state: this.stateOf("") });
    // The list of problems, or a phone's keyboard, can take the place of the line being typed.
    this.resizing = new ResizeObserver(() => {
      const effects = CM.EditorView.scrollIntoView(this.view.state.selection.main.head);
      if (this.view.hasFocus) this.view.dispatch({ effects });
    });
    this.resizing.observe(this.$el);
    const options = { signal: this.listening.signal };
    addEventListener("storage", this.followOtherTab, options);
    addEventListener("keydown", this.shortcut, options);
    addEventListener("beforeunload", (event) => this.unstored && event.preventDefault(), options);
  },
  beforeUnmount() {
    this.listening.abort();
    this.resizing?.disconnect();
    this.view?.destroy();
  },
  methods: {
    // In a dialog it is mounted before it has a size, and could not yet scroll to a line.
    showWhenLaidOut() {
      const observer = new ResizeObserver(() => {
        if (!this.$el.clientHeight) return;
        observer.disconnect();
        this.view = new CM.EditorView({ parent: this.$el, state: this.stateOf(this.shown.text) });
        this.colour(0, this.shown.tokens);
        this.reveal(this.shown.line, 1, false);
      });
      observer.observe(this.$el);
    },
    stateOf(doc) {
      const editing = [
        CM.basicSetup,
        CM.keymap.of([CM.indentWithTab]),
        CM.indentUnit.of(INDENT),
        deeperAfterColon,
        faultTips,
        escapeFreesTab,
        CM.EditorState.languageData.of(() => [
          { commentTokens: { line: "#" }, closeBrackets: { brackets: [] } },
          { autocomplete: this.complete },
        ]),
        CM.EditorState.changeFilter.of((tr) => !tr.docChanged || this.fits(tr.newDoc)),
        CM.EditorView.updateListener.of((update) => update.docChanged && this.edited()),
      ];
      const reading = [CM.lineNumbers(), CM.EditorState.readOnly.of(true)];
      const extensions = [
        this.readOnly ? reading : editing,
        [colours.field, faults.field, spotlight.field],
        CM.EditorView.lineWrapping,
        CM.EditorView.contentAttributes.of({ "aria-label": this.label }),
      ];
      return CM.EditorState.create({ doc, extensions });
    },
    fits(doc) {
      const fits = new Blob([doc.toString()]).size <= this.mostBytes;
      if (!fits) this.$emit("trouble", "long");
      return fits;
    },
    text() {
      return this.view.state.doc.toString().toWellFormed();
    },
    current() {
      return { name: this.name, text: this.text(), base: this.base, version: this.version };
    },
    edited() {
      if (!this.putting) this.typedAt = Math.max(Date.now(), this.typedAt + 1);
      if (!this.putting) this.changed();
      // Until the server has checked this text, the page fades all that it said of the last.
      this.$el.dataset.unchecked = "";
    },
    changed(isNews = true) {
      this.version++;
      if (isNews) this.store();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.$emit("edit", this.current()), PAUSE_MS);
    },
    shortcut(event) {
      const isSave = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
      const isTidy = event.altKey && event.shiftKey && event.code === "KeyF";
      const command = isSave ? "save" : isTidy ? "tidy" : event.key === "F8" ? "problem" : "";
      if (!command) return;
      event.preventDefault();
      if (!document.querySelector(".q-dialog")) this.$emit("command", command);
    },

    stored(name) {
      try {
        return JSON.parse(localStorage.getItem(this.draftKey + name));
      } catch {
        return null;
      }
    },
    // `under` is the name by which other tabs know the file.
    store(under = this.name) {
      if (!this.name) return;
      const other = this.stored(under);
      if (other?.typedAt > this.typedAt && under === this.name) return this.follow(other);
      const { name, text, base } = this.current();
      try {
        const draft = JSON.stringify({ name, text, base, typedAt: this.typedAt });
        // Written even if it goes again at once, since that is how other tabs hear of it.
        for (const each of new Set([under, name])) {
          localStorage.setItem(this.draftKey + each, draft);
          if (text === base || each !== name) localStorage.removeItem(this.draftKey + each);
        }
        this.unstored = false;
      } catch {
        if (!this.unstored && text !== base) this.$emit("trouble", "storage");
        this.unstored = text !== base;
      }
    },
    followOtherTab({ key, oldValue, newValue }) {
      if (!key?.startsWith(this.draftKey)) return;
      if (key !== this.draftKey + this.name) {
        if (!oldValue || !newValue) this.$emit("command", "check");
      } else if (newValue) {
        const other = JSON.parse(newValue);
        this.name = other.name ?? this.name;
        const isOlder = other.typedAt < this.typedAt && other.text !== this.text();
        if (isOlder && this.text() !== this.base) this.changed();
        else this.follow(other);
      }
    },
    follow({ text, base, typedAt = 0 }) {
      this.typedAt = Math.max(this.typedAt, typedAt);
      this.put(text, base, false);
    },
    close() {
      try {
        localStorage.removeItem(this.draftKey + this.name);
      } catch {}
      Object.assign(this, { name: "", base: "", version: this.version + 1, unstored: false });
      this.view.setState(this.stateOf(""));
      return this.current();
    },

    // A draft of that file wins over `text`. With neither, nothing is opened.
    open(name, text, base) {
      const draft = this.stored(name) ?? { text, base };
      if (draft.text === null) return null;
      Object.assign(this, { name, base: draft.base, typedAt: draft.typedAt ?? 0 });
      this.version++;
      this.view.setState(this.stateOf(draft.text));
      this.view.dispatch({ effects: CM.EditorView.scrollIntoView(0, { y: "start", yMargin: 99 }) });
      this.$el.dataset.unchecked = "";
      return this.current();
    },
    // Only if nothing has been typed since that version. It can be undone.
    replace(version, text, base) {
      if (version !== this.version) return this.current();
      // Each tab follows the disk by itself. To tell the others would undo what they have just typed.
      const isNews = this.text() !== this.base || text !== base;
      if (isNews) this.typedAt = Math.max(Date.now(), this.typedAt + 1);
      this.put(text, base, isNews);
      return this.current();
    },
    put(text, base, isNews) {
      Object.assign(this, { base, putting: true });
      const changes = difference(this.text(), text);
      if (text !== this.text()) {
        this.view.dispatch({ changes, annotations: CM.isolateHistory.of("full") });
      }
      this.putting = false;
      this.changed(isNews);
    },
    // The file `name` is now called `to`, and has the text `base` on disk.
    rebase(name, to, base) {
      if (name !== this.name || (to === name && base === this.base)) return this.current();
      Object.assign(this, { name: to, base });
      this.store(name);
      this.changed(false);
      return this.current();
    },
    mend(version, line, column, length, insert) {
      if (version !== this.version) return;
      const [from, to] = stretch(this.view.state.doc, line, column, length);
      const selection = { anchor: from + insert.length };
      this.view.dispatch({ changes: { from, to, insert }, selection, scrollIntoView: true });
      this.view.focus();
    },

    colour(version, tokens) {
      if (version !== this.version) return;
      const ranges = tokens.flatMap(([line, column, length, kind]) => {
        const [from, to] = stretch(this.view.state.doc, line, column, length);
        return from < to ? [CM.Decoration.mark({ class: `word-${kind}` }).range(from, to)] : [];
      });
      this.view.dispatch({ effects: colours.of(ranges) });
    },
    underline(version, found) {
      if (version !== this.version) return;
      const doc = this.view.state.doc;
      const ranges = found.flatMap(([number, column, length, severity, said]) => {
        const [start, to] = stretch(doc, number, column, length);
        const line = doc.lineAt(to);
        const from = Math.max(line.from, Math.min(start, to - 1));
        const word = CM.Decoration.mark({ class: `fault fault-${severity}`, said });
        const whole = CM.Decoration.line({ class: `line-${severity}` }).range(line.from);
        return from < to ? [whole, word.range(from, to)] : [whole];
      });
      this.view.dispatch({ effects: faults.of(ranges) });
      delete this.$el.dataset.unchecked;
    },
    reveal(line, column, focus = true) {
      const anchor = offset(this.view.state.doc, line, column);
      const lit = CM.Decoration.line({ class: "line-lit" });
      const effects = [
        CM.EditorView.scrollIntoView(anchor, { y: "center" }),
        spotlight.of(line ? [lit.range(this.view.state.doc.lineAt(anchor).from)] : []),
      ];
      this.view.dispatch({ selection: { anchor }, effects });
      if (!focus) return;
      this.$el.scrollIntoView({ block: "nearest" });
      this.view.focus();
      clearTimeout(this.fading);
      this.fading = setTimeout(() => this.view.dispatch({ effects: spotlight.of([]) }), 2000);
    },

    // The server is asked once for each word, and its answer is narrowed down here.
    async complete({ state, pos, explicit }) {
      const line = state.doc.lineAt(pos);
      const before = line.text.slice(0, pos - line.from);
      const [word] = before.match(/[\p{L}\p{N}_]*$/u);
      if (!explicit && (word.length < 2 || /^\d/.test(word))) return null;
      const from = pos - word.length;
      const around = state.sliceDoc(0, from) + "\0" + state.sliceDoc(pos);
      if (this.asked?.around !== around) {
        this.asked?.resolve([]);
        const asked = (this.asked = { around, id: (this.asked?.id ?? 0) + 1 });
        asked.answer = new Promise((resolve) => (asked.resolve = resolve));
        const column = [...before].length + 1;
        this.$emit("complete", { id: asked.id, text: this.text(), line: line.number, column });
      }
      const options = await this.asked.answer;
      // After a whole word, Enter has to start a new line.
      return !explicit && options.some(({ label }) => label === word) ? null : { from, options };
    },
    offer(id, rows) {
      if (id !== this.asked?.id) return;
      const option = ([label, detail, info], i) => ({ label, detail, info, boost: -i / 100 });
      this.asked.resolve(rows.map(option));
    },
  },
};
