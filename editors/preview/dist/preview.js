"use strict";
(() => {
  // src/system-theme.ts
  var dark = matchMedia("(prefers-color-scheme: dark)");
  var contrast = matchMedia("(prefers-contrast: more)");
  function systemTheme() {
    if (!dark.matches) return "light";
    return contrast.matches ? "high-contrast" : "dark";
  }
  function onSystemThemeChange(listener) {
    for (const query of [dark, contrast]) query.addEventListener("change", listener);
  }

  // src/browser-host.ts
  function browserHost() {
    return {
      ask: async (type, details) => await post("ask", { type, ...details }),
      listen(listener) {
        onSystemThemeChange(() => listener({ type: "changed" }));
        follow(listener).catch(() => listener({ type: "closed" }));
      },
      theme: systemTheme
    };
  }
  async function follow(listener) {
    let known = { revision: 0, cursor: null };
    for (; ; ) {
      const news = await post("wait", known);
      if (news.revision !== known.revision) listener({ type: "changed" });
      if (news.cursor) listener({ type: "cursor", cursor: news.cursor });
      known = news;
    }
  }
  async function post(path, body) {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  // src/camera.ts
  var [SMALLEST, LARGEST] = [0.02, 8];
  var LARGEST_FIT = 1.25;
  var DRAG_THRESHOLD = 4;
  var Camera = class {
    constructor(screen, onZoom) {
      this.screen = screen;
      this.onZoom = onZoom;
      new ResizeObserver(() => this.#update()).observe(screen);
      screen.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
      screen.addEventListener("pointerdown", (event) => this.#drag(event));
    }
    screen;
    onZoom;
    #centre = { x: 0, y: 0 };
    #zoom = 1;
    #content;
    /** Until the user moves the camera, it keeps the whole picture in view. */
    #isFitted = true;
    #wasDragged = false;
    /** Whether the last press was a drag, and so no click. */
    get wasDragged() {
      return this.#wasDragged;
    }
    setContent(content) {
      this.#content = content;
      this.#update();
    }
    fit() {
      this.#isFitted = true;
      this.#update();
    }
    /** Zooms about a point that is given from the middle of the screen. */
    zoomBy(factor, about = { x: 0, y: 0 }) {
      const zoom = Math.min(LARGEST, Math.max(SMALLEST, this.#zoom * factor));
      const grown = zoom / this.#zoom - 1;
      this.#zoom = zoom;
      this.panBy(about.x * grown, about.y * grown);
    }
    /** Moves the view by screen pixels. */
    panBy(x, y) {
      this.#centre = { x: this.#centre.x + x / this.#zoom, y: this.#centre.y + y / this.#zoom };
      this.#isFitted = false;
      this.#update();
    }
    /** Centres on `box`, unless some of it is in view. */
    bringIntoView(box) {
      const view = this.#view();
      const isBeside = box.x > view.x + view.width || box.x + box.width < view.x;
      if (isBeside || box.y > view.y + view.height || box.y + box.height < view.y) {
        this.#centre = middle(box);
        this.#update();
      }
    }
    #view() {
      const [width, height] = [this.screen.clientWidth / this.#zoom, this.screen.clientHeight / this.#zoom];
      return { x: this.#centre.x - width / 2, y: this.#centre.y - height / 2, width, height };
    }
    #update() {
      const { clientWidth, clientHeight } = this.screen;
      if (this.#isFitted && this.#content && clientWidth && clientHeight) {
        this.#zoom = Math.min(LARGEST_FIT, clientWidth / this.#content.width, clientHeight / this.#content.height);
        this.#centre = middle(this.#content);
      }
      const { x, y, width, height } = this.#view();
      this.screen.setAttribute("viewBox", [x, y, width, height].join(" "));
      this.onZoom(this.#zoom);
    }
    /** Browsers report a pinch as a wheel with Ctrl. */
    #wheel(event) {
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) {
        const { x, y } = middle(this.screen.getBoundingClientRect());
        const step = Math.max(-25, Math.min(25, event.deltaY));
        this.zoomBy(Math.exp(-step / 100), { x: event.clientX - x, y: event.clientY - y });
      } else if (event.shiftKey && event.deltaX === 0) {
        this.panBy(event.deltaY, 0);
      } else {
        this.panBy(event.deltaX, event.deltaY);
      }
    }
    #drag(press) {
      this.#wasDragged = false;
      if (press.button === 2) return;
      const release = new AbortController();
      let last = press;
      const move = (event) => {
        const [x, y] = [last.clientX - event.clientX, last.clientY - event.clientY];
        if (!this.#wasDragged && Math.hypot(x, y) < DRAG_THRESHOLD) return;
        this.#wasDragged = true;
        this.screen.setPointerCapture(press.pointerId);
        this.panBy(x, y);
        last = event;
      };
      addEventListener("pointermove", move, { signal: release.signal });
      for (const end of ["pointerup", "pointercancel"]) {
        addEventListener(end, () => release.abort(), { signal: release.signal });
      }
    }
  };
  function middle(box) {
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  // src/dom.ts
  function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
  }
  function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
  }
  function button(attributes, onClick, ...children) {
    const element = html("button", { type: "button", ...attributes }, ...children);
    element.addEventListener("click", onClick);
    return element;
  }
  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.append(...children);
    return element;
  }

  // src/canvas.ts
  var SEVERITIES = ["error", "warning", "info", "hint"];
  var REACH = [0, -5, 5];
  var Canvas = class {
    #picture = svg("g", { class: "picture" });
    #halo = svg("g", { class: "halo" });
    #badges = svg("g");
    #doors = svg("g");
    element = svg("svg", { class: "canvas", tabindex: 0, role: "img", "aria-label": "BPMN diagram" });
    #drawn = /* @__PURE__ */ new Map();
    #problems = /* @__PURE__ */ new Map();
    constructor() {
      this.element.append(this.#picture, this.#halo, this.#doors, this.#badges);
    }
    /** Shows the server's SVG, and returns its extent. */
    show(source) {
      const parsed = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
      parsed.querySelector("[data-background]")?.remove();
      const inherited = [...parsed.attributes].filter(({ name }) => /^(font|fill|stroke)/.test(name));
      const picture = svg("g", Object.fromEntries(inherited.map(({ name, value }) => [name, value])));
      picture.append(...parsed.children);
      this.#picture.replaceChildren(picture);
      const groups = [...picture.querySelectorAll("[data-element-id]")];
      this.#drawn = new Map(groups.map((group) => [group.dataset.elementId ?? "", group]));
      const [x = 0, y = 0, width = 1, height = 1] = (parsed.getAttribute("viewBox") ?? "").split(" ").map(Number);
      return { x, y, width, height };
    }
    /** The first of `ids` that is in the picture. */
    firstDrawn(ids) {
      return ids.find((id) => this.#drawn.has(id));
    }
    /** Puts the halo on an element, or on none, and returns where it is. */
    highlight(id) {
      const outline = this.#outline(id);
      const halo = outline?.cloneNode(false);
      this.#halo.replaceChildren(...halo ? [halo] : []);
      this.#halo.dataset.selected = id ?? "";
      return outline?.getBBox();
    }
    showProblems(problems) {
      this.#problems = /* @__PURE__ */ new Map();
      for (const problem of problems) {
        const id = this.firstDrawn(problem.elements);
        if (id !== void 0) this.#problems.set(id, [...this.problemsOf(id), problem]);
      }
      this.#badges.replaceChildren(...[...this.#problems].flatMap(([id, own]) => this.#badge(id, own)));
    }
    problemsOf(id) {
      return this.#problems.get(id) ?? [];
    }
    /** Marks the drawn elements that have a plane of their own. */
    showDoors(planeIds) {
      const doors = planeIds.flatMap((id) => {
        const box = this.#outline(id)?.getBBox();
        if (!box) return [];
        const transform = `translate(${box.x + box.width - 2} ${box.y + box.height - 2})`;
        const frame = svg("rect", { x: -9, y: -9, width: 18, height: 18, rx: 4 });
        const arrow = svg("path", { d: "M-4 -4L4 4M4 -2V4H-2" });
        return svg("g", { class: "door", transform, "data-door": id }, svg("title", {}, "Open"), frame, arrow);
      });
      this.#doors.replaceChildren(...doors);
    }
    /** The id of the element under the pointer. Of several that are near, it is the one painted last. */
    idAt({ clientX, clientY }) {
      const hits = REACH.flatMap((x) => REACH.map((y) => document.elementFromPoint(clientX + x, clientY + y))).map((hit) => hit?.closest("[data-badge], [data-label], [data-element-id]")).filter((hit) => hit != null);
      const top = hits.sort((a, b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1)[0];
      return top?.dataset.badge ?? top?.dataset.label ?? top?.dataset.elementId;
    }
    #outline(id) {
      return this.#drawn.get(id ?? "")?.querySelector("rect, circle, polygon, polyline, path") ?? void 0;
    }
    #badge(id, problems) {
      const outline = this.#outline(id);
      if (!outline) return [];
      const { x, y } = badgeSpot(outline);
      const severity = SEVERITIES.find((grave) => problems.some((problem) => problem.severity === grave)) ?? "hint";
      const sign = problems.length > 1 ? String(problems.length) : severity === "info" ? "i" : "!";
      const parts = severity === "hint" ? [svg("circle", { r: 4 })] : [svg("circle", { r: 9 }), svg("text", {}, sign)];
      return [svg("g", { class: `badge ${severity}`, transform: `translate(${x} ${y})`, "data-badge": id }, ...parts)];
    }
  };
  function badgeSpot(outline) {
    const length = outline.getTotalLength();
    const [start, end] = [outline.getPointAtLength(0), outline.getPointAtLength(length)];
    if (Math.hypot(start.x - end.x, start.y - end.y) > 1) return outline.getPointAtLength(length / 2);
    const box = outline.getBBox();
    const inset = outline instanceof SVGRectElement ? 2 : box.width / 8;
    return { x: box.x + box.width - inset, y: box.y + inset };
  }

  // src/popups.ts
  var Menu = class {
    element = html("div", { class: "popup menu", role: "menu", hidden: "" });
    constructor() {
      this.element.addEventListener("keydown", (event) => this.#key(event));
      this.element.addEventListener("focusout", ({ relatedTarget }) => {
        if (!(relatedTarget instanceof Node && this.element.contains(relatedTarget))) this.close();
      });
    }
    get isOpen() {
      return !this.element.hidden;
    }
    open(spot, items) {
      const buttons = items.map(([content, run]) => {
        const choose = () => {
          this.close();
          run();
        };
        const item = button({ role: "menuitem" }, choose, content);
        item.addEventListener("pointerenter", () => item.focus());
        return item;
      });
      this.element.replaceChildren(...buttons);
      showAt(this.element, spot);
      buttons[0]?.focus();
    }
    close() {
      this.element.hidden = true;
    }
    #key(event) {
      const current = document.activeElement;
      const next = {
        ArrowDown: current?.nextElementSibling ?? this.element.firstElementChild,
        ArrowUp: current?.previousElementSibling ?? this.element.lastElementChild
      }[event.key];
      if (next instanceof HTMLElement) next.focus();
      else if (event.key === "Escape") this.close();
      else return;
      event.preventDefault();
    }
  };
  var ProblemCard = class {
    element = html("div", { class: "popup card", role: "tooltip", hidden: "" });
    show({ clientX, clientY }, problems) {
      this.element.replaceChildren(...problems.map(problemLine));
      if (problems.length > 0) showAt(this.element, { clientX: clientX + 12, clientY: clientY + 16 });
      else this.hide();
    }
    hide() {
      this.element.hidden = true;
    }
  };
  function problemLine({ severity, message, code }) {
    const text = html("span", {}, message, " ", html("span", { class: "code" }, code));
    return html("span", { class: "problem" }, html("span", { class: `dot ${severity}` }), text);
  }
  function showAt(popup, { clientX, clientY }) {
    popup.hidden = false;
    popup.style.left = popup.style.top = "0";
    popup.style.left = `${Math.max(4, Math.min(clientX, innerWidth - popup.offsetWidth - 4))}px`;
    popup.style.top = `${Math.max(4, Math.min(clientY, innerHeight - popup.offsetHeight - 4))}px`;
  }

  // src/toolbar.ts
  var ZOOM_STEP = 1.25;
  var Toolbar = class {
    constructor(actions) {
      this.actions = actions;
      this.#problems = button({ class: "counts", title: "Problems" }, () => actions.listProblems(this.#problems));
      this.element.append(
        this.#trail,
        this.#problems,
        iconButton("Zoom out", "M3 8H13", () => actions.zoomBy(1 / ZOOM_STEP)),
        this.#zoom,
        iconButton("Zoom in", "M3 8H13M8 3V13", () => actions.zoomBy(ZOOM_STEP)),
        iconButton("Fit", "M2 6V2H6M10 2H14V6M14 10V14H10M6 14H2V10", () => actions.fit())
      );
    }
    actions;
    element = html("header", { class: "toolbar" });
    #trail = html("nav", { class: "trail", "aria-label": "Planes" });
    #zoom = html("output", { class: "zoom" });
    #problems;
    showZoom(zoom) {
      this.#zoom.value = `${Math.round(zoom * 100)}%`;
    }
    showPlanes({ trail, planes }) {
      const steps = trail.map(({ id, name }) => button({ class: "step" }, () => this.actions.openPlane(id), name));
      const others = iconButton("Other diagrams", "M4 6L8 10L12 6", () => this.actions.choosePlane(others));
      this.#trail.replaceChildren(...steps, ...planes.length > 0 ? [others] : []);
    }
    showProblems(problems) {
      const counts = ["error", "warning", "info"].flatMap((severity) => {
        const count = problems.filter((problem) => problem.severity === severity).length;
        return count > 0 ? [html("span", { class: `dot ${severity}` }), String(count)] : [];
      });
      this.#problems.replaceChildren(...counts);
      this.#problems.hidden = counts.length === 0;
    }
  };
  function iconButton(title, path, onClick) {
    const icon = svg("svg", { class: "icon", viewBox: "0 0 16 16" }, svg("path", { d: path }));
    return button({ title, "aria-label": title }, onClick, icon);
  }

  // src/preview.ts
  var PAN_STEP = 60;
  var PROBLEMS_LISTED = 100;
  var Preview = class {
    constructor(parent, host) {
      this.host = host;
      const stage = html("main", {}, this.#canvas.element, this.#banner, this.#notes);
      this.#root.append(this.#toolbar.element, stage, this.#menu.element, this.#card.element);
      parent.append(this.#root);
      this.#listenToUser(this.#canvas.element);
      host.listen((event) => this.#hear(event));
      void this.#reload();
    }
    host;
    #root = html("div", { class: "bpmn-preview" });
    #banner = html("div", { class: "banner", role: "status", hidden: "" });
    #notes = html("footer", { class: "notes" });
    #canvas = new Canvas();
    #menu = new Menu();
    #card = new ProblemCard();
    #camera = new Camera(this.#canvas.element, (zoom) => this.#toolbar.showZoom(zoom));
    #toolbar = new Toolbar({
      openPlane: (id) => this.#openPlane(id),
      choosePlane: (anchor) => this.#choosePlane(anchor),
      listProblems: (anchor) => this.#listProblems(anchor),
      zoomBy: (factor) => this.#camera.zoomBy(factor),
      fit: () => this.#camera.fit()
    });
    #wantedPlane = null;
    #shownPlane;
    #otherPlanes = [];
    #problems = [];
    #selected = [];
    #run = null;
    #loading = "idle";
    #hear(event) {
      if (event.type === "changed") void this.#reload();
      else if (event.type === "cursor") this.#followCursor(event.cursor);
      else this.#markStale("The file was closed, so this picture no longer follows it.");
    }
    /** One request at a time: changes that arrive meanwhile cost one more, however many they are. */
    async #reload() {
      if (this.#loading !== "idle") {
        this.#loading = "outdated";
        return;
      }
      do {
        this.#loading = "busy";
        const theme = this.host.theme();
        this.#root.dataset.theme = theme;
        const view = { plane: this.#wantedPlane, theme, run: this.#run };
        await this.#attempt(async () => this.#show(await this.host.ask("frame", view)));
      } while (this.#isOutdated());
      this.#loading = "idle";
    }
    #isOutdated() {
      return this.#loading === "outdated";
    }
    #show({ picture, fault, problems }) {
      this.#problems = problems;
      this.#toolbar.showProblems(problems);
      this.#markStale(fault && (this.#shownPlane === void 0 ? fault : `This is the last good picture. ${fault}`));
      if (!picture) return;
      this.#camera.setContent(this.#canvas.show(picture.svg));
      if (picture.plane !== this.#shownPlane) this.#camera.fit();
      [this.#shownPlane, this.#otherPlanes] = [picture.plane, picture.planes];
      this.#toolbar.showPlanes(picture);
      this.#canvas.showDoors(picture.planes.map(({ id }) => id));
      this.#canvas.showProblems(problems);
      this.#canvas.highlight(this.#canvas.firstDrawn(this.#selected));
      this.#notes.textContent = picture.notes.join(" ");
    }
    #markStale(reason) {
      this.#root.classList.toggle("stale", reason !== null);
      this.#say(reason);
    }
    #say(message) {
      this.#banner.textContent = message;
      this.#banner.hidden = message === null;
    }
    async #attempt(work) {
      await work().catch((error) => this.#say(error instanceof Error ? error.message : String(error)));
    }
    #followCursor({ elements, plane }) {
      if (elements.join() === this.#selected.join()) return;
      const box = this.#select(elements);
      if (box) this.#camera.bringIntoView(box);
      else if (plane !== null && plane !== this.#shownPlane) this.#openPlane(plane);
    }
    #openPlane(id) {
      this.#wantedPlane = id;
      void this.#reload();
    }
    #listenToUser(canvas) {
      canvas.addEventListener("click", (event) => this.#click(event));
      canvas.addEventListener("dblclick", (event) => {
        const plane = this.#otherPlanes.find(({ id }) => id === this.#canvas.idAt(event));
        if (plane) this.#openPlane(plane.id);
      });
      canvas.addEventListener("contextmenu", (event) => {
        event.preventDefault();
        void this.#attempt(() => this.#offerActions(event));
      });
      canvas.addEventListener("pointermove", (event) => {
        const id = event.buttons === 0 && !this.#menu.isOpen ? this.#canvas.idAt(event) : void 0;
        canvas.classList.toggle("pointing", id !== void 0);
        this.#card.show(event, id === void 0 ? [] : this.#canvas.problemsOf(id));
      });
      canvas.addEventListener("pointerleave", () => this.#card.hide());
      canvas.addEventListener("keydown", (event) => this.#key(event));
    }
    #click(event) {
      if (this.#camera.wasDragged) return;
      const door = event.target instanceof Element && event.target.closest("[data-door]")?.dataset.door;
      const id = this.#canvas.idAt(event);
      if (door) this.#openPlane(door);
      else if (id !== void 0) this.#reveal(id);
    }
    #key(event) {
      const action = {
        "+": () => this.#camera.zoomBy(ZOOM_STEP),
        "=": () => this.#camera.zoomBy(ZOOM_STEP),
        "-": () => this.#camera.zoomBy(1 / ZOOM_STEP),
        "0": () => this.#camera.fit(),
        ArrowLeft: () => this.#camera.panBy(-PAN_STEP, 0),
        ArrowRight: () => this.#camera.panBy(PAN_STEP, 0),
        ArrowUp: () => this.#camera.panBy(0, -PAN_STEP),
        ArrowDown: () => this.#camera.panBy(0, PAN_STEP)
      }[event.key];
      if (!action || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    }
    /** Puts the halo on the first of `ids` that is drawn, shows the run of its finding, and returns where it is. */
    #select(ids) {
      this.#selected = ids;
      const run = this.#problems.find((problem) => problem.run !== null && problem.run === ids[0])?.run ?? null;
      if (run !== this.#run) {
        this.#run = run;
        void this.#reload();
      }
      return this.#canvas.highlight(this.#canvas.firstDrawn(ids));
    }
    #reveal(id) {
      this.#select([id]);
      void this.#attempt(() => this.host.ask("reveal", { id }));
    }
    async #offerActions(event) {
      const id = this.#canvas.idAt(event);
      if (id === void 0) return;
      this.#select([id]);
      this.#card.hide();
      const actions = await this.host.ask("actions", { id });
      const item = ({ title }) => [
        title,
        () => void this.#attempt(() => this.host.ask("run", { id, title }))
      ];
      const items = actions.flatMap((action) => {
        const group = actions.filter(
          (other) => other === action || other.group !== null && other.group === action.group
        );
        if (group.length === 1) return [item(action)];
        const heading = html("span", { class: "group" }, action.group ?? "");
        return group[0] === action ? [[heading, () => this.#menu.open(event, group.map(item))]] : [];
      });
      if (items.length > 0) this.#menu.open(event, items);
    }
    #choosePlane(anchor) {
      const planes = this.#otherPlanes.map(({ id, name }) => [name, () => this.#openPlane(id)]);
      this.#menu.open(below(anchor), planes);
    }
    #listProblems(anchor) {
      const listed = this.#problems.filter(({ severity }) => severity !== "hint").slice(0, PROBLEMS_LISTED);
      const revealFirst = ([id]) => id === void 0 ? void 0 : this.#reveal(id);
      this.#menu.open(
        below(anchor),
        listed.map((problem) => [problemLine(problem), () => revealFirst(problem.elements)])
      );
    }
  };
  function below(anchor) {
    const { left, bottom } = anchor.getBoundingClientRect();
    return { clientX: left, clientY: bottom + 4 };
  }

  // src/webview-host.ts
  function webviewHost(vscode) {
    const waiting = /* @__PURE__ */ new Map();
    let serial = 0;
    return {
      async ask(type, details) {
        serial += 1;
        vscode.postMessage({ serial, request: { type, ...details } });
        const answer = await new Promise((resolve) => waiting.set(serial, resolve));
        waiting.delete(answer.serial);
        if (answer.error !== void 0) throw new Error(answer.error);
        return answer.result;
      },
      listen(listener) {
        addEventListener("message", ({ data }) => {
          if (data.type === "answer") waiting.get(data.serial)?.(data);
          else listener(data);
        });
        const themeWatcher = new MutationObserver(() => listener({ type: "changed" }));
        themeWatcher.observe(document.body, { attributeFilter: ["data-vscode-theme-kind"] });
      },
      theme() {
        const kind = document.body.dataset.vscodeThemeKind;
        if (kind === "vscode-high-contrast") return "high-contrast";
        return kind === "vscode-dark" ? "dark" : "light";
      }
    };
  }

  // src/main.ts
  new Preview(document.body, typeof acquireVsCodeApi === "undefined" ? browserHost() : webviewHost(acquireVsCodeApi()));
})();
