"use strict";

/** The file tree. Only the rows in view are in the page, so 20,000 files cost what 20 do. */
App.Tree = (() => {
  const { Bridge, Current, Dom, Folders, Format } = App;

  /** As in css/files.css. */
  const ROW_PX = 26;
  const SPARE_ROWS = 8;
  /** Up to this many files, folders start open and there is nothing to search for. */
  const FEW = 24;
  const tree = Dom.id("tree");
  const filter = Dom.typed("file-filter", HTMLInputElement);
  const canvas = tree.appendChild(Dom.make("div", { className: "rows", role: "none" }));
  /** @type {Map<string, boolean>} Folders that the user has opened or closed. */
  const chosen = new Map();
  /** @type {FolderRow[]} */
  let rows = [];
  let cursor = 0;
  let selected = "";
  let frame = 0;

  /** @param {FolderEntry} folder */
  const isOpen = ({ path, name }) => chosen.get(path) ?? (Folders.count() <= FEW && !name.startsWith("."));

  /** The keyboard has F2 and Delete, so these are for a pointer alone. @param {string} act @param {string} sign */
  function handle(act, sign) {
    return Object.assign(decoration(`handle ${act}`, sign), { title: act });
  }

  /** The style sheet draws its text, so that a row's only text is its name. @param {string} className @param {string} text */
  function decoration(className, text) {
    const node = Dom.make("span", { className, ariaHidden: "true" });
    node.dataset.text = text;
    return node;
  }

  /** @param {number} index */
  function drawRow(index) {
    const { entry, depth, position, siblings } = rows[index];
    const name = filter.value.trim() ? entry.path : entry.name;
    const size = entry.children ? "" : Format.bytes(entry.size);
    const node = Dom.make(
      "div",
      {
        id: `row-${index}`,
        role: "treeitem",
        className: index === cursor ? "cursor" : "",
        title: entry.path,
        ariaLabel: name,
        ariaDescription: size,
        ariaLevel: String(depth + 1),
        ariaPosInSet: String(position + 1),
        ariaSetSize: String(siblings),
        ariaExpanded: entry.children ? String(isOpen(entry)) : null,
        ariaSelected: String(entry.path === selected),
      },
      Dom.span("title", name),
      decoration("outcome", size),
      handle("rename", "✎"),
      handle("delete", "✕"),
    );
    node.style.top = `${index * ROW_PX}px`;
    node.style.setProperty("--depth", String(depth));
    node.onclick = ({ target }) => {
      const { classList } = /** @type {Element} */ (target);
      cursor = index;
      if (classList.contains("rename")) App.FileActions.rename(entry.path);
      else if (classList.contains("delete")) App.FileActions.remove(entry.path);
      else activate(entry);
    };
    return node;
  }

  function draw() {
    const first = Math.max(0, Math.floor(tree.scrollTop / ROW_PX) - SPARE_ROWS);
    const end = Math.min(rows.length, first + Math.ceil(innerHeight / ROW_PX) + 2 * SPARE_ROWS);
    const indexes = new Set(Array.from({ length: end - first }, (_, i) => first + i));
    if (rows[cursor]) indexes.add(cursor);
    Dom.fill(canvas, [...indexes].map(drawRow));
    tree.setAttribute("aria-activedescendant", rows[cursor] ? `row-${cursor}` : "");
  }

  /** @param {string} [keep] the path that the cursor is to be on */
  function rebuild(keep = rows[cursor]?.entry.path) {
    const words = filter.value.trim();
    rows = words ? Folders.matching(words) : Folders.rows(isOpen);
    const found = rows.findIndex(({ entry }) => entry.path === keep);
    cursor = found >= 0 ? found : Math.max(0, Math.min(cursor, rows.length - 1));
    canvas.style.height = `${rows.length * ROW_PX}px`;
    tree.hidden = rows.length === 0;
    filter.hidden = Folders.count() <= FEW && !words;
    Dom.id("no-files").hidden = Folders.count() > 0;
    Dom.id("no-match").hidden = rows.length > 0 || Folders.count() === 0;
    filter.placeholder = `Find among ${Format.count(Folders.count(), "file")}`;
    draw();
  }

  /** @param {number} index */
  function moveTo(index) {
    cursor = Math.max(0, Math.min(index, rows.length - 1));
    draw();
    canvas.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {FolderEntry} entry */
  function activate(entry) {
    if (!entry.children) return void App.Viewer.open(entry.path);
    chosen.set(entry.path, !isOpen(entry));
    rebuild();
  }

  tree.onkeydown = (event) => {
    if (!rows[cursor]) return;
    const { entry, depth } = rows[cursor];
    const page = Math.floor(tree.clientHeight / ROW_PX);
    const open = entry.children && isOpen(entry);
    const parent = () => rows.findLastIndex((row, i) => i < cursor && row.depth < depth);
    const act = {
      ArrowDown: () => moveTo(cursor + 1),
      ArrowUp: () => moveTo(cursor - 1),
      PageDown: () => moveTo(cursor + page),
      PageUp: () => moveTo(cursor - page),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => entry.children && (open ? moveTo(cursor + 1) : activate(entry)),
      ArrowLeft: () => (open ? activate(entry) : depth > 0 && moveTo(parent())),
      Enter: () => activate(entry),
      " ": () => activate(entry),
      F2: () => App.FileActions.rename(entry.path),
      Delete: () => App.FileActions.remove(entry.path),
    }[event.key];
    if (!act || event.altKey) return;
    event.preventDefault();
    act();
  };
  tree.onscroll = draw;
  addEventListener("resize", draw);
  filter.oninput = () => {
    tree.scrollTop = cursor = 0;
    rebuild("");
  };
  filter.onkeydown = (event) => {
    if (event.key === "Enter" && rows[cursor]) activate(rows[cursor].entry);
    else if (event.key === "ArrowDown") tree.focus();
    else return;
    event.preventDefault();
  };

  Bridge.on("files", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => rebuild());
  });
  Current.onWorkspaceChange(() => {
    filter.value = "";
    chosen.clear();
    rebuild();
  });

  return {
    /** Marks the open file and brings it into view; "" marks none. @param {string} path */
    select(path) {
      selected = path;
      for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) chosen.set(path.slice(0, end), true);
      rebuild(path || undefined);
      moveTo(cursor);
    },
    focus: () => (tree.hidden ? Dom.id("file-new") : tree).focus(),
  };
})();
