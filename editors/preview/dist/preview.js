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
      async ask(type, details) {
        if ("focus" in details && !details.focus) return null;
        return await post("ask", { type, ...details });
      },
      listen(listener) {
        onSystemThemeChange(() => listener({ type: "changed" }));
        const reason = "The file was closed, so this picture no longer follows it.";
        follow(listener).catch(() => listener({ type: "detached", reason }));
      },
      theme: systemTheme
    };
  }
  async function follow(listener) {
    let known = { revision: 0, cursor: null, deleted: false };
    for (; ; ) {
      const news = await post("wait", known);
      if (news.revision !== known.revision) listener({ type: "changed" });
      if (news.deleted !== known.deleted)
        listener({ type: "detached", reason: news.deleted ? "The file was deleted. This is its last picture." : null });
      if (news.cursor && JSON.stringify(news.cursor) !== JSON.stringify(known.cursor))
        listener({ type: "cursor", cursor: news.cursor });
      known = news;
    }
  }
  async function post(path, body) {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  // src/geometry.ts
  var add = (a, b) => ({ x: a.x + b.x, y: a.y + b.y });
  var subtract = (a, b) => ({ x: a.x - b.x, y: a.y - b.y });
  var distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  var middle = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
  var area = (box) => box.width * box.height;
  function grown({ x, y, width, height }, margin) {
    return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
  }
  function contains(box, { x, y }) {
    return box.x <= x && x <= box.x + box.width && box.y <= y && y <= box.y + box.height;
  }
  function encloses(outer, inner) {
    return corners(inner).every((corner) => contains(outer, corner));
  }
  function overlap(a, b) {
    const shared = (start, length) => Math.max(0, Math.min(a[start] + a[length], b[start] + b[length]) - Math.max(a[start], b[start]));
    return shared("x", "width") * shared("y", "height");
  }
  function corners(box) {
    return [
      { x: box.x, y: box.y },
      { x: box.x + box.width, y: box.y + box.height }
    ];
  }
  function boxAround(points) {
    const [xs, ys] = [points.map(({ x: x2 }) => x2), points.map(({ y: y2 }) => y2)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  }
  function segments(points) {
    return points.slice(1).map((to, index) => [points[index] ?? to, to]);
  }
  function distanceToSegment(point, [from, to]) {
    const [step, offset] = [subtract(to, from), subtract(point, from)];
    const share = Math.max(0, Math.min(1, (offset.x * step.x + offset.y * step.y) / (step.x ** 2 + step.y ** 2) || 0));
    return distance(point, add(from, { x: step.x * share, y: step.y * share }));
  }
  function lowestBy(items, key) {
    return items.reduce(
      (best, item) => best === void 0 || key(item) < key(best) ? item : best,
      void 0
    );
  }

  // src/camera.ts
  var [SMALLEST, LARGEST] = [0.02, 8];
  var LARGEST_FIT = 1.25;
  var MARGIN = 48;
  var Camera = class {
    constructor(screen, onMove) {
      this.screen = screen;
      this.onMove = onMove;
      new ResizeObserver(() => this.#update()).observe(screen);
      screen.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    }
    screen;
    onMove;
    #centre = { x: 0, y: 0 };
    #zoom = 1;
    #content;
    /** Until the user moves the camera or edits the picture, it keeps the whole picture in view. */
    #isFitted = true;
    get zoom() {
      return this.#zoom;
    }
    setContent(content) {
      this.#content = content;
      this.#update();
    }
    fit() {
      this.#isFitted = true;
      this.#update();
    }
    /** Stays as it is when the picture grows. */
    hold() {
      this.#isFitted = false;
    }
    /** Zooms about a point that is given from the middle of the screen. */
    zoomBy(factor, about = { x: 0, y: 0 }) {
      const zoom = Math.min(LARGEST, Math.max(SMALLEST, this.#zoom * factor));
      const growth = zoom / this.#zoom - 1;
      this.#zoom = zoom;
      this.panBy(about.x * growth, about.y * growth);
    }
    /** Moves the view by screen pixels. */
    panBy(x, y) {
      this.#centre = add(this.#centre, { x: x / this.#zoom, y: y / this.#zoom });
      this.#isFitted = false;
      this.#update();
    }
    /** Pans no further than it takes to see `box`, or as much of it as fits. */
    bringIntoView(box) {
      if (this.#isFitted) return;
      const view = grown(this.#view(), -MARGIN / this.#zoom);
      const way = (start, length) => {
        const [toStart, toEnd] = [box[start] - view[start], box[start] + box[length] - view[start] - view[length]];
        return toStart * toEnd <= 0 ? 0 : Math.abs(toStart) < Math.abs(toEnd) ? toStart : toEnd;
      };
      this.#centre = add(this.#centre, { x: way("x", "width"), y: way("y", "height") });
      this.#update();
    }
    /** The point of the diagram under the pointer. */
    pointOf({ clientX, clientY }) {
      const { x, y } = subtract({ x: clientX, y: clientY }, middle(this.screen.getBoundingClientRect()));
      return add(this.#centre, { x: x / this.#zoom, y: y / this.#zoom });
    }
    /** Where a box of the diagram is, from the corner of the screen. */
    onScreen(box) {
      const [{ x, y }, zoom] = [subtract(box, this.#view()), this.#zoom];
      return { x: x * zoom, y: y * zoom, width: box.width * zoom, height: box.height * zoom };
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
      this.onMove();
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
  };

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
  function actionButton(attributes, onClick, ...children) {
    const element = html("button", { type: "button", ...attributes }, ...children);
    element.addEventListener("click", ({ detail }) => detail < 2 && onClick());
    return element;
  }
  function prose(text) {
    return text.split(/`([^`]*)`/).map((part, index) => index % 2 === 1 ? html("code", {}, part) : part);
  }
  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.append(...children);
    return element;
  }

  // src/canvas.ts
  var Canvas = class {
    #picture = svg("g", { class: "picture" });
    #layers = svg("g");
    element = svg("svg", { class: "canvas", tabindex: 0, role: "application", "aria-label": "BPMN diagram" });
    #drawn = /* @__PURE__ */ new Map();
    constructor() {
      this.element.append(this.#picture, this.#layers);
    }
    /** Shows the server's SVG, and returns its extent. */
    show(source) {
      const parsed = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
      const background = parsed.querySelector(":scope > [data-background]");
      this.element.style.setProperty("--own-paper", background?.getAttribute("fill") ?? null);
      background?.remove();
      const inherited = [...parsed.attributes].filter(({ name }) => /^(font|fill|stroke)/.test(name));
      const picture = svg("g", Object.fromEntries(inherited.map(({ name, value }) => [name, value])));
      picture.append(...parsed.children);
      this.#picture.replaceChildren(picture);
      const groups = [...picture.querySelectorAll("[data-element-id]")];
      this.#drawn = new Map(groups.map((group) => [group.dataset.elementId ?? "", group]));
      const [x = 0, y = 0, width = 1, height = 1] = (parsed.getAttribute("viewBox") ?? "").split(" ").map(Number);
      return { x, y, width, height };
    }
    clear() {
      this.#picture.replaceChildren();
      this.#drawn.clear();
    }
    /** A new layer above all others. It counts in diagram coordinates. */
    addLayer(name) {
      return this.#layers.appendChild(svg("g", { class: name }));
    }
    /** Lets styles of the layers size things in screen pixels, as `calc(4px * var(--pixel))`. */
    setZoom(zoom) {
      this.#layers.style.setProperty("--pixel", String(1 / zoom));
    }
    /** The first of `ids` that is in the picture. */
    firstDrawn(ids) {
      return ids.find((id) => this.#drawn.has(id));
    }
    /** What the server drew for an element. */
    groupOf(id) {
      return this.#drawn.get(id);
    }
    /** Gives a class to what is drawn for these elements, and takes it from all others. */
    classify(name, ids) {
      const wanted = new Set(ids);
      for (const [id, group] of this.#drawn) group.classList.toggle(name, wanted.has(id));
    }
    /** The border of a shape, or the course of a line. */
    #outlineOf(id) {
      return this.#drawn.get(id)?.querySelector(":is(rect, circle, polygon, polyline, path):not([stroke-opacity])") ?? void 0;
    }
    /** Copies of some outlines, for a layer to style. */
    outlines(ids) {
      return ids.flatMap((id) => this.#outlineOf(id)?.cloneNode(false) ?? []);
    }
    /** Copies of all that is drawn for some elements, without the hooks that name them. */
    copies(ids, part) {
      const wanted = new Set(ids);
      const groups = [...this.#picture.querySelectorAll(`[${part}]`)];
      const font = this.#picture.firstElementChild?.getAttribute("font-family") ?? "";
      return groups.filter((group) => wanted.has(group.getAttribute(part) ?? "")).map((group) => {
        const copy = group.cloneNode(true);
        copy.removeAttribute(part);
        copy.setAttribute("font-family", font);
        return copy;
      });
    }
  };

  // src/icons.ts
  var circle = (radius) => `M${10 - radius} 10a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
  var TASK = "M4 4h12a2.5 2.5 0 0 1 2.5 2.5v7a2.5 2.5 0 0 1-2.5 2.5H4a2.5 2.5 0 0 1-2.5-2.5v-7A2.5 2.5 0 0 1 4 4Z";
  var GATEWAY = "M10 1.5l8.5 8.5-8.5 8.5L1.5 10Z";
  var ENVELOPE = "M6.5 7.5h7v5h-7ZM6.5 7.5L10 10.5l3.5-3";
  var RINGS = circle(8.5) + circle(6.5);
  var POOL = "M1.5 4h17v12h-17Z";
  var PATHS = {
    task: TASK,
    userTask: `${TASK}M8.3 8.3a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0M6.5 13.5c.5-3 6.5-3 7 0`,
    serviceTask: `${TASK}${circle(2.2)}M10 6.3v1.3M10 12.4v1.3M6.3 10h1.3M12.4 10h1.3M7.4 7.4l.9.9M11.7 11.7l.9.9M12.6 7.4l-.9.9M8.3 11.7l-.9.9`,
    businessRuleTask: `${TASK}M6 7h8v6H6ZM6 9.2h8M8.7 9.2V13`,
    scriptTask: `${TASK}M6.5 7.5h7M6.5 10h5M6.5 12.5h6`,
    sendTask: `${TASK}M6 10h8M11.5 7.5L14 10l-2.5 2.5`,
    receiveTask: TASK + ENVELOPE,
    manualTask: `${TASK}M6.5 9l2-2h2M8.5 9h5.5M8.5 11h5M6.5 9v4h6`,
    callActivity: `${TASK}M4.5 6.2h11v7.6h-11Z`,
    subProcess: `${TASK}M7 10h6v6M7 10v6M10 11.5v3M8.5 13h3`,
    eventSubProcess: `${TASK}M4.5 10a2.3 2.3 0 1 0 4.6 0a2.3 2.3 0 1 0-4.6 0`,
    exclusiveGateway: `${GATEWAY}M7.7 7.7l4.6 4.6M12.3 7.7l-4.6 4.6`,
    parallelGateway: `${GATEWAY}M10 6.5v7M6.5 10h7`,
    inclusiveGateway: GATEWAY + circle(3.2),
    eventBasedGateway: `${GATEWAY}M10 6.8l3.1 2.3-1.2 3.6H8.1L6.9 9.1Z`,
    startEvent: circle(7.5),
    endEvent: circle(7.7) + circle(7) + circle(6.3),
    intermediateCatchEvent: RINGS,
    intermediateThrowEvent: RINGS,
    boundaryEvent: RINGS,
    message: ENVELOPE,
    timer: "M10 6v4l2.5 1.5",
    signal: "M10 6l3.5 6.3h-7Z",
    error: "M6.5 13l2-6 3 3.5 2-3.5-2 6-3-3.5Z",
    escalation: "M10 6l3 7.5-3-2.5-3 2.5Z",
    terminate: circle(3) + circle(2) + circle(1),
    participant: `${POOL}M5.5 4v12`,
    lane: `${POOL}M5.5 4v12M5.5 10h13`,
    blackBox: "M1.5 6.5h17v7h-17Z",
    textAnnotation: "M8 3.5H4v13h4M8 7.5h8M8 10h8M8 12.5h5",
    dataObject: "M5 2.5h6.5L15 6v11.5H5ZM11.5 2.5V6H15",
    dataStore: "M4 5c0-3 12-3 12 0v10c0 3-12 3-12 0ZM4 5c0 3 12 3 12 0",
    condition: "M7 3.5c-3 0-.5 6.5-3.5 6.5 3 0 .5 6.5 3.5 6.5M13 3.5c3 0 .5 6.5 3.5 6.5-3 0-.5 6.5-3.5 6.5",
    connect: "M3.5 16.5l12.5-12.5M9.5 4H16v6.5",
    type: "M4 7h12M13 4l3 3-3 3M16 13H4M7 10l-3 3 3 3",
    template: "M7 2.5V6M13 2.5V6M4.5 6h11v3a5.5 5.5 0 0 1-11 0ZM10 14.5v3",
    more: "M10 4v12M4 10h12",
    remove: "M3.5 5.5h13M8 5.5V3h4v2.5M5.5 5.5l.7 11.5h7.6l.7-11.5M8.5 8.5V14M11.5 8.5V14",
    actions: "M7.5 14.5c0-2.5-2.5-3-2.5-6.5a5 5 0 0 1 10 0c0 3.5-2.5 4-2.5 6.5ZM8.3 17.3h3.4",
    source: "M6.5 6L2.5 10l4 4M13.5 6l4 4-4 4M11.3 4.5l-2.6 11",
    undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.2 4.2 0 0 1 0 8.4H8",
    redo: "M13 4l3.5 3.5L13 11M16.5 7.5H8a4.2 4.2 0 0 0 0 8.4h4",
    search: "M3.5 8.5a5 5 0 1 0 10 0a5 5 0 1 0-10 0M12.2 12.2L17 17",
    variables: "M5.5 3.5c-3 4-3 9 0 13M14.5 3.5c3 4 3 9 0 13M7.5 7l5 6M12.5 7l-5 6",
    minus: "M4 10h12",
    plus: "M4 10h12M10 4v12",
    fit: "M3 7.5V3h4.5M12.5 3H17v4.5M17 12.5V17h-4.5M7.5 17H3v-4.5",
    down: "M5.5 8l4.5 4.5L14.5 8",
    play: "M6.5 4l9 6-9 6Z",
    done: "M4 10.5l4 4 8-9",
    close: "M5 5l10 10M15 5L5 15",
    letter: "M3.5 5.5h13v9h-13ZM3.5 5.5l6.5 5.5 6.5-5.5",
    beacon: "M10 3l6.5 12h-13Z",
    clock: `${circle(7)}M10 6v4l2.5 1.5`,
    bolt: "M11.5 2.5L5 11h4.5l-1 6.5L15 9h-4.5Z",
    restart: "M4 10a6 6 0 1 0 2-4.5L3.5 8M3.5 4v4h4",
    back: "M15 4.5L7.5 10l7.5 5.5ZM4.5 4.5v11",
    forward: "M5 4.5l7.5 5.5L5 15.5ZM15.5 4.5v11",
    flask: "M7 3h6M8.3 3v5L4 15.5A1 1 0 0 0 5 17h10a1 1 0 0 0 1-1.5L11.7 8V3M6 12.5h8",
    help: "M6.8 7.2a3.2 3.2 0 1 1 4.9 2.7C10.6 10.6 10 11.2 10 12.8M10 16v.1"
  };
  function iconPath(name) {
    return name.split(":").map((part) => PATHS[part] ?? "").join("");
  }
  function icon(name) {
    return svg("svg", { class: "icon", viewBox: "0 0 20 20" }, svg("path", { d: iconPath(name) }));
  }
  function iconButton(title, name, onClick, key) {
    return button({ title: key ? `${title} (${key})` : title, "aria-label": title }, onClick, icon(name));
  }

  // src/drags/drag.ts
  function polyline(points) {
    return svg("polyline", { class: "course", points: points.map(({ x, y }) => `${x},${y}`).join(" ") });
  }

  // src/drags/snapping.ts
  var GRID = 10;
  var PULL = 8;
  function snap(wanted, home, others, zoom, isFree) {
    const along = (axis) => {
      const gap = (other) => Math.abs(other[axis] - wanted[axis]);
      const nearest = lowestBy([...others, home], gap) ?? home;
      if (isFree) return home[axis] + Math.round(wanted[axis] - home[axis]);
      return gap(nearest) * zoom <= PULL ? nearest[axis] : Math.round(wanted[axis] / GRID) * GRID;
    };
    const point = { x: along("x"), y: along("y") };
    const guide = (axis, across) => {
      const inLine = others.filter((other) => other[axis] === point[axis]);
      const far = lowestBy(inLine, (other) => Math.abs(other[across] - point[across]));
      return far ? [svg("line", { class: "guide", x1: point.x, y1: point.y, x2: far.x, y2: far.y })] : [];
    };
    return { point, guides: [...guide("x", "y"), ...guide("y", "x")] };
  }

  // src/drags/moving.ts
  function movable({ scene, selected }) {
    return scene.all(selected).flatMap(({ id, form, moves }) => moves && form !== "line" ? [id] : []);
  }
  function moveShapes(session, lead, start) {
    const { scene, canvas, camera } = session;
    const ids = movable(session);
    const travelling = new Set(scene.travelling(ids));
    const staying = scene.figures.filter(({ id }) => !travelling.has(id));
    const centres = staying.filter(({ form }) => form === "solid").map(({ bounds }) => middle(bounds));
    const frameAt = (point) => scene.hit(
      point,
      0,
      staying.filter(({ form }) => form === "frame")
    )?.figure.id;
    const ghost = svg("g", { class: "ghost" }, ...canvas.copies([...travelling], "data-element-id"));
    const stretched = staying.filter(({ ends = [] }) => ends.some((end) => travelling.has(end)));
    const home = middle(lead.bounds);
    let by = { x: 0, y: 0 };
    return {
      move(pointer, isFree) {
        const { point, guides } = snap(add(home, subtract(pointer, start)), home, centres, camera.zoom, isFree);
        by = subtract(point, home);
        ghost.setAttribute("transform", `translate(${by.x} ${by.y})`);
        const landing = frameAt(point);
        const entered = landing === void 0 || landing === frameAt(home) ? [] : [landing];
        const bands = stretched.map(({ points = [], ends = [] }) => {
          const tips = [points[0], points.at(-1)].map(
            (tip = home, end) => travelling.has(ends[end] ?? "") ? add(tip, by) : tip
          );
          return polyline(tips);
        });
        return [svg("g", { class: "landing" }, ...canvas.outlines(entered)), ...guides, ...bands, ghost];
      },
      end: () => by.x === 0 && by.y === 0 ? void 0 : { do: "drag", ids, dx: by.x, dy: by.y }
    };
  }
  function moveLabel({ canvas }, { id }, start) {
    const ghost = svg("g", { class: "ghost" }, ...canvas.copies([id], "data-label"));
    let [dx, dy] = [0, 0];
    return {
      move(pointer) {
        [dx, dy] = [Math.round(pointer.x - start.x), Math.round(pointer.y - start.y)];
        ghost.setAttribute("transform", `translate(${dx} ${dy})`);
        return [ghost];
      },
      end: () => ({ do: "shift", ids: [id], dx, dy, label: true })
    };
  }
  function selectBox(session, start) {
    const earlier = session.selected;
    return {
      move(pointer) {
        const box = boxAround([start, pointer]);
        session.select([.../* @__PURE__ */ new Set([...earlier, ...session.scene.within(box).map(({ id }) => id)])]);
        return [svg("rect", { class: "marquee", ...box })];
      },
      end: () => void 0
    };
  }

  // src/drags/reshaping.ts
  var SMALLEST2 = 20;
  function resize({ scene, camera }, { id, bounds }, borders, start) {
    const [near, far] = corners(bounds);
    const others = scene.figures.filter((other) => other.form === "frame" && other.id !== id).flatMap((other) => corners(other.bounds));
    const home = { x: borders.includes("w") ? near.x : far.x, y: borders.includes("n") ? near.y : far.y };
    let box = bounds;
    return {
      move(pointer, isFree) {
        const { x, y } = snap(add(home, subtract(pointer, start)), home, others, camera.zoom, isFree).point;
        box = boxAround([
          {
            x: borders.includes("w") ? Math.min(x, far.x - SMALLEST2) : near.x,
            y: borders.includes("n") ? Math.min(y, far.y - SMALLEST2) : near.y
          },
          {
            x: borders.includes("e") ? Math.max(x, near.x + SMALLEST2) : far.x,
            y: borders.includes("s") ? Math.max(y, near.y + SMALLEST2) : far.y
          }
        ]);
        return [svg("rect", { class: "marquee", ...box })];
      },
      end: () => ({ do: "resize", id, ...box })
    };
  }
  function bend({ scene, camera }, line, start, index) {
    const points = line.points ?? [];
    const all = segments(points).map((segment, first) => ({ segment, first }));
    const grabbed = lowestBy(all, ({ segment }) => distanceToSegment(start, segment))?.first ?? 0;
    const home = points[index ?? grabbed] ?? start;
    const others = [
      ...scene.figures.filter(({ form }) => form === "solid").map(({ bounds }) => middle(bounds)),
      ...points
    ];
    let course = points;
    return {
      move(pointer, isFree) {
        const by = subtract(snap(add(home, subtract(pointer, start)), home, others, camera.zoom, isFree).point, home);
        course = index === void 0 ? withSegmentMoved(points, grabbed, by) : withBendMoved(points, index, by);
        return [polyline(course)];
      },
      end: () => bendGesture(line, course)
    };
  }
  function nudgeLine(line, by) {
    const points = line.points ?? [];
    const across = segments(points).flatMap(
      ([from, to], first2) => (by.x === 0 ? from.x !== to.x : from.y !== to.y) ? [first2] : []
    );
    const first = lowestBy(across, (index) => Math.abs(index + 1 - points.length / 2));
    return first === void 0 ? void 0 : bendGesture(line, withSegmentMoved(points, first, by));
  }
  function bendGesture({ id, points }, course) {
    const isSame = JSON.stringify(course) === JSON.stringify(points);
    return isSame ? void 0 : { do: "bend", id, via: course.map(({ x, y }) => [x, y]) };
  }
  function withSegmentMoved(points, first, by) {
    const [from, to] = [points[first], points[first + 1]];
    if (!from || !to) return points;
    if (from.x !== to.x && from.y !== to.y) return points.toSpliced(first + 1, 0, add(middle(boxAround([from, to])), by));
    const step = from.y === to.y ? { x: 0, y: by.y } : { x: by.x, y: 0 };
    return points.toSpliced(first, 2, add(from, step), add(to, step));
  }
  function withBendMoved(points, index, by) {
    const moved = points[index];
    return points.map(
      (point, other) => Math.abs(other - index) > 1 ? point : add(point, { x: point.x === moved?.x ? by.x : 0, y: point.y === moved?.y ? by.y : 0 })
    );
  }

  // src/scene.ts
  var Scene = class {
    constructor(figures = []) {
      this.figures = figures;
      this.#byId = new Map(figures.map((figure) => [figure.id, figure]));
    }
    figures;
    #byId;
    get(id) {
      return this.#byId.get(id ?? "");
    }
    all(ids) {
      return ids.flatMap((id) => this.get(id) ?? []);
    }
    /** What lies at a point, among `figures`. A line or border counts from `reach` away. */
    hit(point, reach, figures = this.figures) {
      const smallest = (fits) => lowestBy(figures.filter(fits), ({ bounds }) => area(bounds));
      const gap = ({ points = [] }) => Math.min(...segments(points).map((line) => distanceToSegment(point, line)));
      const isOnBorder = ({ bounds }) => contains(grown(bounds, reach), point) && !contains(grown(bounds, -reach), point);
      const solid = smallest(({ form, bounds }) => form === "solid" && contains(bounds, point));
      const labelled = smallest(({ label }) => label !== void 0 && contains(grown(label, 2), point));
      if (labelled && !solid) return { figure: labelled, part: "label" };
      const body = solid ?? lowestBy(
        figures.filter((figure) => gap(figure) <= reach),
        gap
      ) ?? smallest((figure) => figure.form === "outline" && isOnBorder(figure));
      if (body) return { figure: body, part: "body" };
      const frame = smallest(({ form, bounds }) => form === "frame" && contains(grown(bounds, 1), point));
      return frame && { figure: frame, part: frame.grip && contains(frame.grip, point) ? "body" : "inside" };
    }
    within(box) {
      return this.figures.filter(({ bounds }) => encloses(box, bounds));
    }
    /** These shapes, what they take along, and the lines between all of those. */
    travelling(ids) {
      const roots = new Set(ids);
      const travels = (figure, depth = 0) => (
        // In a broken file, two shapes can carry each other.
        figure !== void 0 && depth < 100 && (roots.has(figure.id) || travels(this.get(figure.carrier), depth + 1))
      );
      const goesAlong = (figure) => figure.ends?.every((end) => travels(this.get(end))) ?? travels(figure);
      return this.figures.filter(goesAlong).map(({ id }) => id);
    }
    /** All figures in the order of Tab: from left to right, then downwards. */
    inOrder() {
      const start = ({ points, bounds }) => points?.[0] ?? bounds;
      return this.figures.toSorted((a, b) => start(a).x - start(b).x || start(a).y - start(b).y);
    }
  };
  function neighbour(from, direction, others) {
    const cost = ({ bounds }) => {
      const { x, y } = subtract(middle(bounds), middle(from.bounds));
      const along = x * direction.x + y * direction.y;
      return along > 1 ? along + 3 * Math.abs(x * direction.y + y * direction.x) : Infinity;
    };
    return lowestBy(
      others.filter((other) => cost(other) < Infinity),
      cost
    );
  }

  // src/keys.ts
  var ZOOM_STEP = 1.25;
  var PAN_STEP = 60;
  var DIRECTIONS = {
    ArrowLeft: { x: -1, y: 0 },
    ArrowRight: { x: 1, y: 0 },
    ArrowUp: { x: 0, y: -1 },
    ArrowDown: { x: 0, y: 1 }
  };
  var HELP = [
    ["Click, Tab, Ctrl+Arrow", "select"],
    ["Shift+Click, Shift+Drag, Ctrl+A", "select several"],
    ["Drag, Arrow", "move; with Alt, pixel by pixel"],
    ["Shift+Arrow", "resize, or move the label"],
    ["Double-click, F2, Enter", "edit the name"],
    ["T, G, V, E, A", "add a task, gateway, event, end, or other"],
    ["S, L, P", "add a start event, lane or pool"],
    ["C, then Tab and Enter", "connect"],
    ["[, ]", "move the start or the end of a line"],
    ["R, K, M", "change the type, edit the condition, apply a template"],
    ["Right-click, .", "fixes and refactorings"],
    ["Delete", "remove"],
    ["Ctrl+Click, Ctrl+Enter", "go to the XML"],
    ["O, U", "open a sub-process, go back up"],
    ["Ctrl+F", "search by name or id"],
    ["$", "mark who sets and reads a variable"],
    ["Space", "play the process; then answer what waits"],
    ["F2, Backspace, Home", "in a run: type variables, step back, restart"],
    ["Ctrl+Z, Ctrl+Y, Ctrl+S", "undo, redo, save"],
    ["Ctrl+Scroll, +, -, 0", "zoom, fit"]
  ];
  function helpList() {
    return html("dl", {}, ...HELP.flatMap(([keys, does]) => [html("dt", {}, keys), html("dd", {}, does)]));
  }
  function pressOnCanvas(session, controls, key) {
    const direction = DIRECTIONS[key.key];
    if (direction) return pressArrow(session, direction, key);
    if (key.key === "Tab" && !key.ctrlKey && !key.altKey) return selectNext(session, key.shiftKey ? -1 : 1);
    const isCommand = key.ctrlKey && !key.altKey || key.metaKey;
    const action = (isCommand ? commandKeys : plainKeys)(session, controls, key)[key.key.toLowerCase()];
    const isForTool = !isCommand && /^[a-z[\]]$/i.test(key.key) && (key.ctrlKey || !key.altKey);
    if (action) action();
    else if (isForTool) controls.useTool(key.key.toLowerCase());
    return action !== void 0 || isForTool;
  }
  function commandKeys(session, controls, { shiftKey }) {
    if (shiftKey) return { z: () => session.command("redo") };
    return {
      z: () => session.command("undo"),
      y: () => session.command("redo"),
      s: () => session.command("save"),
      f: () => controls.search(),
      a: () => session.select(session.scene.figures.map(({ id }) => id)),
      enter: () => session.showSource(true),
      ".": () => controls.offerActions()
    };
  }
  function plainKeys(session, controls) {
    const { camera, only, picture } = session;
    const zoomIn = () => camera.zoomBy(ZOOM_STEP);
    const remove = () => {
      const ids = session.scene.all(session.selected).map(({ id }) => id);
      if (session.canEdit && ids.length > 0) session.perform({ do: "remove", ids });
    };
    const [inner, outer] = [picture?.planes.find(({ id }) => id === only?.id), picture?.trail.at(-2)];
    return {
      $: () => controls.listVariables(),
      "+": zoomIn,
      "=": zoomIn,
      "-": () => camera.zoomBy(1 / ZOOM_STEP),
      "0": () => camera.fit(),
      "?": () => controls.help(),
      ".": () => controls.offerActions(),
      contextmenu: () => controls.offerActions(),
      escape: () => session.select([]),
      f2: () => editLabel(session),
      enter: () => editLabel(session),
      delete: remove,
      backspace: remove,
      o: () => inner && session.inTurn(() => session.openPlane(inner.id)),
      u: () => outer && picture && session.inTurn(() => session.goTo({ elements: [picture.plane], plane: outer.id }))
    };
  }
  function editLabel(session) {
    const { only } = session;
    if (only && only.text !== null) session.type({ id: only.id, key: "label", text: only.text });
  }
  function pressArrow(session, direction, { shiftKey, altKey, ctrlKey, metaKey }) {
    const { scene, camera, selected } = session;
    const last = scene.get(selected.at(-1));
    if (!last) {
      camera.panBy(direction.x * PAN_STEP, direction.y * PAN_STEP);
    } else if (ctrlKey || metaKey || !session.canEdit) {
      const next = neighbour(
        last,
        direction,
        scene.figures.filter(({ form }) => form === "solid")
      );
      if (next) session.focusOn(next.id);
      if (next && shiftKey) session.select([...selected.filter((id) => id !== next.id), next.id]);
    } else {
      const step = altKey ? 1 : GRID;
      const gesture = nudge(session, { x: direction.x * step, y: direction.y * step }, shiftKey);
      if (gesture) session.perform(gesture);
    }
    return true;
  }
  function nudge(session, by, reshapes) {
    const [{ only }, ids, way] = [session, movable(session), { dx: by.x, dy: by.y }];
    if (reshapes && only?.resizes) {
      const { bounds, id } = only;
      return { do: "resize", id, ...bounds, width: bounds.width + by.x, height: bounds.height + by.y };
    }
    if (reshapes) return only?.label && { do: "shift", ids: [only.id], label: true, ...way };
    if (only?.form === "line") return nudgeLine(only, by);
    return ids.length > 0 ? { do: "drag", ids, ...way } : void 0;
  }
  function selectNext(session, step) {
    const figures = session.scene.inOrder();
    const current = figures.findIndex(({ id }) => id === session.selected.at(-1));
    const next = figures[current + step];
    session.focusOn(next?.id);
    return next !== void 0;
  }

  // src/comparison.ts
  function showComparison(parent, { svg: svg2, summary, changes }, theme) {
    const canvas = new Canvas();
    const zoom = html("output", { class: "zoom" });
    const camera = new Camera(canvas.element, () => zoom.value = `${Math.round(camera.zoom * 100)}%`);
    const zoomKeys = {
      "+": () => camera.zoomBy(ZOOM_STEP),
      "-": () => camera.zoomBy(1 / ZOOM_STEP),
      "0": () => camera.fit()
    };
    const zoomButton = (title, icon2, key) => iconButton(title, icon2, () => zoomKeys[key]?.(), key);
    const buttons = [
      zoomButton("Zoom out", "minus", "-"),
      zoom,
      zoomButton("Zoom in", "plus", "+"),
      zoomButton("Fit", "fit", "0")
    ];
    const toolbar = html("header", { class: "toolbar" }, html("strong", { class: "trail" }, summary), ...buttons);
    const list2 = html(
      "ul",
      { class: "changes", "aria-label": "Changes" },
      ...changes.map((change) => row(change, () => zoomTo(canvas, camera, change)))
    );
    list2.hidden = changes.length === 0;
    const root = html(
      "div",
      { class: "bpmn-preview", "data-theme": theme },
      toolbar,
      html("main", { class: "comparison" }, list2, canvas.element)
    );
    parent.append(root);
    camera.setContent(canvas.show(svg2));
    root.addEventListener("keydown", ({ key }) => zoomKeys[key]?.());
    canvas.element.addEventListener(
      "pointermove",
      ({ buttons: buttons2, movementX, movementY }) => buttons2 === 1 && camera.panBy(-movementX, -movementY)
    );
  }
  function row({ change, kind, id, name, properties }, show) {
    const title = button(
      {},
      show,
      html("span", { class: `dot ${change}` }),
      html(
        "span",
        {},
        html("strong", {}, name ?? id ?? kind),
        " ",
        html("span", { class: "code" }, `${kind}, ${change}`)
      )
    );
    const value = (tag, text) => text === null ? [] : [html(tag, {}, text || "present")];
    const shown = change === "removed" ? [] : properties.filter(({ path }) => change !== "added" || path !== "name");
    const details = shown.map(
      (property) => html(
        "p",
        {},
        html("span", { class: "code" }, property.path),
        ...value("del", property.old),
        ...value("ins", property.new)
      )
    );
    return html("li", {}, title, ...details);
  }
  function zoomTo(canvas, camera, { id }) {
    const drawn = canvas.groupOf(id ?? "")?.getBoundingClientRect();
    if (!drawn) return;
    const at = (clientX, clientY) => camera.pointOf({ clientX, clientY });
    const box = boxAround([at(drawn.left, drawn.top), at(drawn.right, drawn.bottom)]);
    camera.zoomBy(Math.max(1, 1 / camera.zoom));
    camera.bringIntoView(grown(box, 80));
  }

  // src/keyboard.ts
  var MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];
  function listenToKeys(root, session, press) {
    const waiting = [];
    root.addEventListener("keydown", (event) => {
      if (event.isComposing || MODIFIERS.includes(event.key)) return;
      const mustWait = (session.isBusy || waiting.length > 0) && canWait(event);
      if (mustWait && !event.repeat) waiting.push(event);
      if (!mustWait && !press(event)) return;
      event.preventDefault();
      event.stopPropagation();
    });
    session.on("idle", () => {
      for (let key; !session.isBusy && (key = waiting.shift()); ) {
        if (!press(key)) typeIntoFocused(key);
      }
    });
  }
  function canWait({ key, ctrlKey, metaKey, altKey }) {
    const isShortcut = ctrlKey && !altKey || metaKey;
    return isShortcut ? /^([afsyz.]|Enter|Arrow.*)$/i.test(key) : !/^F(?!2$)\d+$/.test(key);
  }
  function typeIntoFocused({ key, ctrlKey, metaKey, altKey }) {
    const field = document.activeElement;
    if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) || ctrlKey && !altKey || metaKey)
      return;
    const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    if (key === "Backspace") field.setRangeText("", start === end ? Math.max(0, start - 1) : start, end, "end");
    else if (key === "Enter" || /^.$/u.test(key)) field.setRangeText(key === "Enter" ? "\n" : key, start, end, "end");
    field.dispatchEvent(new Event("input"));
  }

  // src/overlays/badges.ts
  var SEVERITIES = ["error", "warning", "info", "hint"];
  var SMALL_SHAPE = 60;
  var badges = {
    name: "badges",
    draw: (session) => [...problemsByElement(session)].flatMap(([id, problems]) => {
      const figure = session.scene.get(id);
      return figure ? [badge(id, problems, badgeSpot(figure))] : [];
    })
  };
  function problemsByElement({ problems, canvas }) {
    const found = /* @__PURE__ */ new Map();
    for (const problem of problems) {
      const id = canvas.firstDrawn(problem.elements);
      if (id !== void 0) found.set(id, [...found.get(id) ?? [], problem]);
    }
    return found;
  }
  function badge(id, problems, { x, y }) {
    const severity = SEVERITIES.find((grave) => problems.some((problem) => problem.severity === grave)) ?? "hint";
    const sign = problems.length > 1 ? String(problems.length) : severity === "info" ? "i" : "!";
    const parts = severity === "hint" ? [svg("circle", { r: 4 })] : [svg("circle", { r: 9 }), svg("text", {}, sign)];
    return svg("g", { class: `badge ${severity}`, transform: `translate(${x} ${y})`, "data-badge": id }, ...parts);
  }
  function badgeSpot({ points = [], bounds }) {
    const longest = lowestBy(segments(points), (segment) => -distance(...segment));
    const inset = bounds.width > SMALL_SHAPE ? 2 : bounds.width / 8;
    return longest ? middle(boxAround(longest)) : { x: bounds.x + bounds.width - inset, y: bounds.y + inset };
  }

  // src/overlays/doors.ts
  var doors = {
    name: "doors",
    draw: ({ scene, picture }) => scene.all(picture?.planes.map(({ id }) => id) ?? []).map(({ id, bounds }) => {
      const transform = `translate(${bounds.x + bounds.width - 14} ${bounds.y + bounds.height - 14})`;
      const frame = svg("rect", { x: -9, y: -9, width: 18, height: 18, rx: 4 });
      const arrow = svg("path", { d: "M-4 -4L4 4M4 -2V4H-2" });
      return svg("g", { class: "door", transform, "data-door": id }, svg("title", {}, "Open (O)"), frame, arrow);
    })
  };

  // src/overlays/overlay.ts
  function addOverlay(session, overlay) {
    const layer = session.canvas.addLayer(overlay.name);
    const redraw = () => {
      const [nodes, old] = [overlay.draw(session), layer.childNodes];
      const isSame = nodes.length === old.length && nodes.every((node, index) => node.isEqualNode(old[index] ?? null));
      if (!isSame) layer.replaceChildren(...nodes);
    };
    session.on("frame", redraw);
    session.on("selection", redraw);
    return redraw;
  }

  // src/overlays/selection.ts
  var halo = {
    name: "halos",
    draw: ({ canvas, scene, selected }) => scene.all(selected).map(({ id, form }) => svg("g", { class: `halo ${form}`, "data-selected": id }, ...canvas.outlines([id])))
  };
  var handles = {
    name: "handles",
    draw({ only, canEdit }) {
      if (!only || !canEdit) return [];
      if (only.points && only.moves) return only.points.map((point, index) => knob(point, { "data-point": index }));
      return only.resizes ? borderHandles(only) : [];
    }
  };
  function borderHandles({ bounds, form }) {
    const [{ x: w, y: n }, { x: e, y: s }] = corners(bounds);
    const corner = (borders, x, y) => knob({ x, y }, { "data-borders": borders });
    if (form === "solid") return [corner("se", e, s)];
    const sides = { n: `M${w} ${n}H${e}`, s: `M${w} ${s}H${e}`, w: `M${w} ${n}V${s}`, e: `M${e} ${n}V${s}` };
    const strips = Object.entries(sides).map(([borders, d]) => svg("path", { d, "data-borders": borders }));
    return [...strips, corner("nw", w, n), corner("ne", e, n), corner("sw", w, s), corner("se", e, s)];
  }
  function knob({ x, y }, hook) {
    return svg("circle", { cx: x, cy: y, ...hook });
  }

  // src/overlays/variable.ts
  var VariableMarks = class {
    constructor(session) {
      this.session = session;
      this.#redraw = addOverlay(session, { name: "uses", draw: () => this.#draw() });
      session.on("frame", () => void this.#refresh().catch(() => this.clear()));
    }
    session;
    /** Says what the colours mean, while a variable is chosen. */
    legend = html("div", { class: "legend", role: "status", hidden: "" });
    #redraw;
    #chosen;
    async menuItems() {
      const variables2 = await this.session.ask("variables", {});
      const items = variables2.map((variable) => {
        const kind = variable.isInput ? "input" : variable.type.replace(/^unknown$/, "");
        const line = html("span", {}, variable.name, " ", html("span", { class: "code" }, kind));
        return [line, () => this.#choose(variable)];
      });
      if (items.length === 0) return [["No variable is set or read here", () => this.clear()]];
      return this.#chosen ? [["Mark none", () => this.clear()], ...items] : items;
    }
    /** Tells whether there was anything to clear. */
    clear() {
      const wasChosen = this.#chosen !== void 0;
      this.#choose(void 0);
      return wasChosen;
    }
    async #refresh() {
      if (!this.#chosen || this.session.staleness !== null) return;
      const variables2 = await this.session.ask("variables", {});
      this.#choose(variables2.find(({ name, scope }) => name === this.#chosen?.name && scope === this.#chosen.scope));
    }
    #choose(variable) {
      this.#chosen = variable;
      this.legend.hidden = variable === void 0;
      const key = (use, words, ids) => html("span", { class: use }, `${words} ${ids.length}`);
      const keys = variable ? [key("sets", "set by", variable.setBy), key("reads", "read by", variable.readBy)] : [];
      this.legend.replaceChildren(html("strong", {}, variable?.name ?? ""), ...keys);
      this.#redraw();
    }
    #draw() {
      const { canvas, scene } = this.session;
      const mark2 = (use, ids = []) => scene.all(ids).map(({ id }) => svg("g", { class: use, "data-use": id }, ...canvas.outlines([id])));
      return [...mark2("sets", this.#chosen?.setBy), ...mark2("reads", this.#chosen?.readBy)];
    }
  };

  // src/drags/connecting.ts
  var Connecting = class _Connecting {
    constructor(session, from, gesture) {
      this.session = session;
      this.from = from;
      this.gesture = gesture;
      this.#pointer = from;
    }
    session;
    from;
    gesture;
    #targets = [];
    #lit = svg("g");
    #pointer;
    #chosen;
    static fromShape(session, { id, bounds }) {
      const connecting = new _Connecting(session, middle(bounds), (target) => ({ do: "connect", source: id, target }));
      return connecting.#lightUp(() => session.ask("targets", { id }));
    }
    /** Moves the source of a line, or else its target. */
    static ofLine(session, { id, points = [], bounds }, source) {
      const fixed = (source ? points.at(-1) : points[0]) ?? middle(bounds);
      const connecting = new _Connecting(session, fixed, (end) => ({ do: "reconnect", id, source, end }));
      return connecting.#lightUp(() => session.ask("ends", { id, source }));
    }
    move(pointer) {
      this.#pointer = pointer;
      this.#chosen = void 0;
      return this.sketch();
    }
    /** For the keys: goes to the next target in a direction, or by distance `step` places on. */
    choose(way) {
      const [targets, chosen] = [this.#targets, this.#chosen];
      const start = chosen ?? this.session.only;
      if (typeof way === "number")
        this.#chosen = targets.at(((chosen ? targets.indexOf(chosen) : -0.5 - way / 2) + way) % targets.length);
      else this.#chosen = (start && neighbour(start, way, targets)) ?? chosen;
      if (this.#chosen) this.session.camera.bringIntoView(this.#chosen.bounds);
      return this.sketch();
    }
    sketch() {
      const target = this.#target();
      const tip = this.#chosen ? middle(this.#chosen.bounds) : this.#pointer;
      const aim = svg("g", { class: "landing" }, ...this.session.canvas.outlines(target ? [target.id] : []));
      return [this.#lit, aim, polyline([this.from, tip])];
    }
    end() {
      const target = this.#target();
      return target && this.gesture(target.id);
    }
    /** A shape that is no target shields the frame behind it. */
    #target() {
      const { scene } = this.session;
      const shapes = scene.figures.filter((figure2) => figure2.form === "solid" || this.#targets.includes(figure2));
      const figure = this.#chosen ?? scene.hit(this.#pointer, 0, shapes)?.figure;
      return figure && this.#targets.includes(figure) ? figure : void 0;
    }
    #lightUp(ask) {
      const { scene, canvas } = this.session;
      this.session.inTurn(async () => {
        const far = ({ bounds }) => distance(middle(bounds), this.from);
        this.#targets = scene.all(await ask()).sort((a, b) => far(a) - far(b));
        const lit = this.#targets.map(
          ({ id, form }) => svg("g", { class: `target ${form}`, "data-target": id }, ...canvas.outlines([id]))
        );
        this.#lit.replaceChildren(...lit);
      });
      return this;
    }
  };

  // src/popups.ts
  var Menu = class {
    /** `home` gets the keyboard back when the menu closes. */
    constructor(home) {
      this.home = home;
      this.element.addEventListener("focusout", ({ relatedTarget }) => {
        if (!(relatedTarget instanceof Node && this.element.contains(relatedTarget))) this.element.hidden = true;
      });
    }
    home;
    element = html("div", { class: "popup menu", role: "menu", hidden: "" });
    get isOpen() {
      return !this.element.hidden;
    }
    /** `spot` is a point of the window. */
    open(spot, items) {
      const buttons = items.map(([content, run]) => {
        const choose = () => {
          this.home.focus();
          run();
        };
        const item = button({ role: "menuitem" }, choose, content);
        item.addEventListener("pointermove", () => item.focus());
        return item;
      });
      this.element.replaceChildren(...buttons);
      if (buttons.length > 0) showAt(this.element, spot);
      buttons[0]?.focus();
    }
    /** A letter goes to the next item that has a word which begins with it. */
    press({ key }) {
      const items = [...this.element.querySelectorAll("button")];
      const current = items.findIndex((item) => item === document.activeElement);
      const following = [...items.slice(current + 1), ...items.slice(0, current + 1)];
      const words = (item) => item.textContent.toLowerCase().split(/\s+/);
      const isShared = (word) => items.every((item) => words(item).includes(word));
      const fits = (word) => word.startsWith(key) && !isShared(word) && !/^an?$/.test(word);
      if (key === "Enter" || key === " ") items[current]?.click();
      else if (key === "Escape" || key === "Tab") this.home.focus();
      else if (key === "ArrowDown") following[0]?.focus();
      else if (key === "ArrowUp") items.at(current - 1)?.focus();
      else following.find((item) => words(item).some(fits))?.focus();
      return true;
    }
  };
  var ProblemCard = class {
    element = html("div", { class: "popup card", role: "tooltip", hidden: "" });
    show({ x, y }, problems) {
      this.element.replaceChildren(...problems.map(problemLine));
      if (problems.length > 0) showAt(this.element, { x: x + 12, y: y + 16 });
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
  function showAt(popup, { x, y }) {
    popup.hidden = false;
    popup.style.left = popup.style.top = "0";
    popup.style.left = `${Math.max(4, Math.min(x, innerWidth - popup.offsetWidth - 4))}px`;
    popup.style.top = `${Math.max(4, Math.min(y, innerHeight - popup.offsetHeight - 4))}px`;
  }
  function below(anchor) {
    const { left, bottom } = anchor.getBoundingClientRect();
    return { x: left, y: bottom + 6 };
  }

  // src/pad.ts
  var [GAP, MARGIN2] = [14, 8];
  var HABIT = 0.1;
  var Pad = class {
    constructor(session, menu, pointer) {
      this.session = session;
      this.menu = menu;
      this.pointer = pointer;
      session.on("frame", () => this.#refresh());
      session.on("selection", () => {
        this.element.hidden = true;
        this.#refresh();
      });
      session.on("edit", () => this.element.hidden = true);
      session.on("idle", () => this.#showWhenKnown());
    }
    session;
    menu;
    pointer;
    element = html("div", { class: "pad", role: "toolbar", "aria-label": "Tools", hidden: "" });
    #tools = Promise.resolve([]);
    #shown = "";
    /** Uses the tool that has this key. The brackets move the ends of a line. */
    useKey(key) {
      const { session } = this;
      if (session.canEdit && session.only?.points && "[]".includes(key)) {
        this.pointer.connect(Connecting.ofLine(session, session.only, key === "["));
        return;
      }
      session.inTurn(async () => {
        const tools = await this.#tools;
        const tool = tools.find((tool2) => tool2.key === key);
        if (tool?.choices.length) this.#show(tools);
        if (tool) this.#use(tool, this.element);
      });
    }
    /** Opens the menu of fixes and refactorings for the first selected element. */
    offerActions(at) {
      const [id] = this.session.selected;
      if (id === void 0) return;
      this.session.inTurn(async () => {
        const actions2 = await this.session.host.ask("actions", { id });
        this.#show(await this.#tools);
        const spot = at ?? below(this.element);
        const item = ({ title }) => [title, () => this.session.act(id, title)];
        const items = actions2.flatMap((action) => {
          const group = actions2.filter(
            (other) => other === action || other.group !== null && other.group === action.group
          );
          if (group.length === 1) return [item(action)];
          const heading = html("span", { class: "group" }, action.group ?? "");
          return group[0] === action ? [[heading, () => this.menu.open(spot, group.map(item))]] : [];
        });
        this.menu.open(spot, [...items, ["Go to the XML", () => this.session.showSource(true)]]);
      });
    }
    /** Puts the pad on that side of the selection where it hides the fewest shapes and labels, by choice above. */
    place() {
      const { scene, camera, selected, canvas } = this.session;
      const figures = scene.all(selected);
      const { style, offsetWidth: width, offsetHeight: height } = this.element;
      if (figures.length === 0) return void (style.left = style.top = "");
      const boxesOf = ({ bounds, label }) => label ? [bounds, label] : [bounds];
      const around = grown(camera.onScreen(boxAround(figures.flatMap(boxesOf).flatMap(corners))), GAP);
      const x = figures[0]?.form === "frame" ? around.x + GAP : around.x + (around.width - width) / 2;
      const y = around.y + (around.height - height) / 2;
      const { clientWidth, clientHeight } = canvas.element;
      const places = [
        { x, y: around.y - height },
        { x, y: around.y + around.height },
        { x: around.x + around.width, y },
        { x: around.x - width, y }
      ].map((place) => ({
        x: Math.max(MARGIN2, Math.min(place.x, clientWidth - width - MARGIN2)),
        y: Math.max(MARGIN2, Math.min(place.y, clientHeight - height - MARGIN2)),
        width,
        height
      }));
      const taken = scene.figures.filter(({ form }) => form === "solid").flatMap(boxesOf).map((box) => camera.onScreen(box));
      const hidden = (place) => taken.reduce((sum, box) => sum + overlap(place, box), 0);
      const best = lowestBy(places, (place) => hidden(place) + places.indexOf(place) * area(place) * HABIT);
      [style.left, style.top] = [`${best?.x ?? x}px`, `${best?.y ?? y}px`];
    }
    #refresh() {
      this.#tools = this.#ask().catch(() => []);
      this.#showWhenKnown();
    }
    #showWhenKnown() {
      const tools = this.#tools;
      void tools.then((found) => tools === this.#tools && !this.session.isBusy && this.#show(found));
    }
    async #ask() {
      const { session } = this;
      if (!session.canEdit || !session.picture) return [];
      if (session.only) return session.ask("pad", { id: session.only.id });
      return session.scene.all(session.selected).length > 0 ? [] : session.ask("palette", { plane: session.picture.plane });
    }
    #show(tools) {
      const { scene, selected, canEdit } = this.session;
      const count = scene.all(selected).length;
      const role = count > 0 ? "beside" : scene.figures.length > 0 ? "corner" : "first";
      const shown = JSON.stringify([tools, role, count]);
      if (shown !== this.#shown)
        this.element.replaceChildren(...tools.map((tool) => this.#button(tool)), ...this.#common(count));
      [this.#shown, this.element.dataset.role, this.element.hidden] = [shown, role, !canEdit];
      this.place();
    }
    #button(tool) {
      const key = tool.key?.toUpperCase();
      const attributes = { title: key ? `${tool.title} (${key})` : tool.title, "aria-label": tool.title };
      const menu = tool.choices.length > 0 ? { "aria-haspopup": "menu" } : {};
      const use = () => this.pointer.isDragging ? void 0 : this.#use(tool, element);
      const element = actionButton({ ...attributes, ...menu }, use, icon(tool.icon), html("span", {}, tool.title));
      if (tool.connects) element.addEventListener("pointerdown", (press) => this.#use(tool, element, press));
      return element;
    }
    /** What every selection can do. */
    #common(count) {
      const { session } = this;
      const remove = actionButton(
        { title: "Remove (Delete)", "aria-label": "Remove" },
        () => session.perform({ do: "remove", ids: session.selected }),
        icon("remove")
      );
      const actions2 = iconButton("Fixes and refactorings", "actions", () => this.offerActions(below(actions2)), ".");
      const source = iconButton("Go to the XML", "source", () => session.showSource(true), "Ctrl+Enter");
      return count === 1 ? [html("hr"), actions2, source, remove] : count > 1 ? [remove] : [];
    }
    #use(tool, anchor, press) {
      const { session } = this;
      const item = (choice) => [
        html("span", { class: "choice" }, icon(choice.icon), choice.title),
        () => this.#use(choice, anchor)
      ];
      if (tool.choices.length > 0) this.menu.open(below(anchor), tool.choices.map(item));
      else if (tool.field) session.type(tool.field);
      else if (tool.connects && session.only) this.pointer.connect(Connecting.fromShape(session, session.only), press);
      else session.perform({ do: "use", id: session.only?.id ?? null, title: tool.title });
    }
  };

  // src/play/marks.ts
  var TOKEN_RADIUS = 8;
  var CLEARANCE = 20;
  var optionsOf = (offer) => offer.actions.map((action) => ({ offer, action }));
  function optionsByElement({ canvas }, { offers }) {
    const found = /* @__PURE__ */ new Map();
    for (const option of offers.flatMap(optionsOf)) {
      const id = canvas.firstDrawn(option.action.elements);
      if (id !== void 0) found.set(id, [...found.get(id) ?? [], option]);
    }
    return found;
  }
  function usualOption(options) {
    const [first] = options;
    const isClear = options.every(({ offer }) => offer === first?.offer) && !first?.action.answer.ids;
    return options.length === 1 || isClear ? first : void 0;
  }
  function colourPath({ canvas, scene }, snapshot) {
    const failed = snapshot?.incidents.flatMap(({ elements }) => canvas.firstDrawn(elements) ?? []) ?? [];
    const figures = scene.all([...snapshot?.path ?? [], ...failed]);
    canvas.classify("reached", snapshot?.path ?? []);
    canvas.classify("failed", failed);
    for (const form of ["solid", "line"])
      canvas.classify(
        form,
        figures.filter((figure) => figure.form === form).map(({ id }) => id)
      );
  }
  function drawMarks(session, player) {
    const [{ snapshot }, options] = [player, optionsByElement(session, player)];
    const buttons = session.scene.all([...options.keys()]).map((figure) => button2(figure, options.get(figure.id) ?? []));
    return [...snapshot ? drawSnapshot(session, snapshot) : [], ...buttons];
  }
  function drawSnapshot({ canvas, scene }, { branches, tokens }) {
    const reasons = branches.flatMap(
      ({ id, reason }) => scene.all([id]).map((figure) => {
        const tip = svg("title", {}, `Taken, as ${reason.replaceAll("`", "")}`);
        return mark("why", figure, badgeSpot(figure), tip, svg("circle", { r: 7 }), svg("text", {}, "?"));
      })
    );
    const counts = /* @__PURE__ */ new Map();
    for (const { elements, count } of tokens) {
      const id = canvas.firstDrawn(elements) ?? "";
      counts.set(id, (counts.get(id) ?? 0) + count);
    }
    const discs = scene.all([...counts.keys()]).map((figure) => {
      const count = counts.get(figure.id) ?? 1;
      const number = count > 1 ? [svg("text", {}, count > 99 ? "99+" : String(count))] : [];
      return mark(
        "token",
        figure,
        tokenSpot(figure),
        svg("circle", { r: TOKEN_RADIUS + (count > 9 ? 3 : 0) }),
        ...number
      );
    });
    return [...reasons, ...discs];
  }
  function button2(figure, options) {
    const [usual, first] = [usualOption(options), options[0]];
    const isOwn = first?.action === first?.offer.actions[0] || first?.action.answer.ids !== void 0;
    const tip = svg("title", {}, usual?.action.title.replaceAll("`", "") ?? "Choose what happens here");
    const sign = svg("path", { d: iconPath(usual?.action.icon ?? "down"), transform: "scale(0.8) translate(-10 -10)" });
    const name = `go ${isOwn && first ? first.offer.tone : "side"}`;
    return mark(name, figure, badgeSpot(figure), tip, svg("circle", { r: 11 }), sign);
  }
  function mark(name, { id }, { x, y }, ...parts) {
    return svg("g", { class: name, transform: `translate(${x} ${y})`, "data-at": id }, svg("g", {}, ...parts));
  }
  function tokenSpot(figure) {
    const last = segments(figure.points ?? []).at(-1);
    if (!last) {
      const { x, y } = badgeSpot(figure);
      return { x: 2 * figure.bounds.x + figure.bounds.width - x, y };
    }
    const [back, share] = [subtract(...last), Math.min(1, CLEARANCE / distance(...last))];
    return add(last[1], { x: back.x * share, y: back.y * share });
  }

  // src/play/motion.ts
  var [BEAT, LONGEST_JOURNEY, FADE] = [420, 2500, 120];
  var prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");
  var Motion = class {
    constructor(session) {
      this.session = session;
      this.#layer = session.canvas.addLayer("travelling");
    }
    session;
    #layer;
    #animations = [];
    stop() {
      for (const animation of this.#animations.splice(0)) animation.cancel();
      this.#layer.replaceChildren();
      this.session.canvas.classify("ahead", []);
    }
    /** `known` has the ids that the path had before. */
    start(journey, known) {
      const { scene, canvas } = this.session;
      const lines = journey.flatMap(
        ({ id, beat }) => scene.all([id]).flatMap((line) => line.points ? { line, beat } : [])
      );
      if (prefersStillness.matches || lines.length === 0) return;
      const beats = [...new Set(lines.map(({ beat }) => beat))];
      const duration = Math.min(BEAT, LONGEST_JOURNEY / beats.length);
      const timeOf = (beat) => beats.filter((other) => other < beat).length * duration;
      for (const { line, beat } of lines) this.#travel(this.#course(line), { delay: timeOf(beat), duration });
      const arrivals = journey.map(({ id, beat }) => [id, timeOf(scene.get(id)?.points ? beat + 1 : beat)]);
      const [firstArrival, lastArrival] = [new Map(arrivals.toReversed()), new Map(arrivals)];
      for (const [id, delay] of firstArrival) if (!known.has(id)) this.#colourAfter(canvas.groupOf(id), delay);
      for (const mark2 of canvas.element.querySelectorAll(".run > [data-at]")) {
        const delay = lastArrival.get(mark2.dataset.at ?? "") ?? (mark2.matches(".go") ? beats.length * duration : void 0);
        if (delay !== void 0)
          this.#animations.push(mark2.animate([{ opacity: 0, offset: 0 }], { delay, duration: FADE, fill: "backwards" }));
      }
    }
    #colourAfter(group, delay) {
      if (!group) return;
      group.classList.add("ahead");
      const timer = group.animate(null, delay);
      timer.onfinish = () => group.classList.remove("ahead");
      this.#animations.push(timer);
    }
    /** A line's points, from the middle of the shape before it to that of the shape after it. */
    #course({ points = [], ends = [] }) {
      const centre = (id) => {
        const figure = this.session.scene.get(id);
        return figure?.form === "solid" ? [middle(figure.bounds)] : [];
      };
      return [...centre(ends[0]), ...points, ...centre(ends[1])];
    }
    #travel(points, timing) {
      const lengthTo = (end) => segments(points.slice(0, end + 1)).reduce((sum, segment) => sum + distance(...segment), 0);
      const length = lengthTo(points.length) || 1;
      const frames = points.map(({ x, y }, index) => ({
        translate: `${x}px ${y}px`,
        opacity: 1,
        offset: lengthTo(index) / length
      }));
      const token = this.#layer.appendChild(svg("circle", { r: TOKEN_RADIUS }));
      const animation = token.animate(frames, timing);
      animation.onfinish = () => token.remove();
      this.#animations.push(animation);
    }
  };

  // src/play/card.ts
  var MOST_ROWS = 10;
  function card(player, offer, isOpen, show) {
    const refusal = player.refusal?.key === offer.key ? player.refusal.reason : void 0;
    const title = button({ class: "title", title: "Show it in the picture" }, show, ...prose(offer.title));
    const file = offer.file === null ? [] : [html("p", { class: "quiet" }, `in ${offer.file}`)];
    return html(
      "section",
      { class: `offer ${offer.tone}`, "data-offer": offer.key, "aria-label": offer.title },
      title,
      ...file,
      html("p", {}, ...prose(offer.text)),
      ...offer.variables === null ? [] : [variables(player, offer, isOpen || refusal !== void 0)],
      ...refusal === void 0 ? [] : [html("p", { class: "refusal", role: "alert" }, ...prose(refusal))],
      ...actions(player, offer)
    );
  }
  function variables(player, offer, isOpen) {
    const field = html("textarea", { "aria-label": "Variables as JSON", spellcheck: "false", "data-focus": offer.key });
    const gist = html("code");
    const show = () => {
      field.rows = Math.min(MOST_ROWS, field.value.split("\n").length);
      gist.textContent = field.value;
      for (const [index, chip] of examples.entries())
        chip.ariaPressed = String(offer.examples[index]?.variables === field.value);
    };
    const write = (text) => {
      field.value = text;
      field.dispatchEvent(new Event("input"));
    };
    const examples = offer.examples.map(({ title, variables: variables2 }) => button({}, () => write(variables2), title));
    const inputs = offer.inputs.map(([name, value]) => {
      const add2 = () => {
        const [text, start, end] = withVariable(field.value, name, value);
        write(text);
        field.focus();
        field.setSelectionRange(start, end);
      };
      return button({}, add2, name);
    });
    field.value = player.variablesFor(offer);
    field.addEventListener("input", () => {
      player.drafts.set(offer.key, field.value);
      show();
    });
    show();
    const chips = (label, all) => all.length > 0 ? [html("div", { class: "chips", role: "group", "aria-label": label }, label, ...all)] : [];
    const summary = html("summary", {}, "With ", gist);
    return html(
      "details",
      isOpen ? { open: "" } : {},
      summary,
      field,
      ...chips("Leads to", examples),
      ...chips("Add", inputs)
    );
  }
  function withVariable(text, name, value) {
    const key = `${JSON.stringify(name)}: `;
    if (text.includes(key)) return [text, text.indexOf(key) + key.length, text.indexOf(key) + key.length];
    const open = text.trim().replace(/\s*}$/, "") || "{";
    const before = `${open}${/[{,]$/.test(open) ? "" : ","}
  ${key}`;
    return [`${before}${value}
}`, before.length, before.length + value.length];
  }
  function actions(player, offer) {
    const use = ({ title, icon: name, answer }) => actionButton(
      { "data-focus": `${offer.key} ${title}` },
      () => player.answer(offer, answer),
      icon(name),
      html("span", {}, ...prose(title))
    );
    const row2 = (...buttons) => html("div", { class: "actions" }, ...buttons);
    const options = offer.actions.filter(({ answer }) => answer.ids);
    const [first] = options;
    if (!offer.allowsSeveral || !first || options.length < 2) return [row2(...offer.actions.map(use))];
    const boxes = options.map(() => html("input", { type: "checkbox" }));
    const ids = () => options.flatMap(({ answer }, index) => boxes[index]?.checked && answer.ids || []);
    const together = actionButton(
      { disabled: "" },
      () => player.answer(offer, { ...first.answer, ids: ids() }),
      icon("play"),
      "Go on with these"
    );
    const list2 = html(
      "div",
      { class: "options" },
      ...options.map(({ title }, index) => html("label", {}, boxes[index] ?? "", title))
    );
    list2.addEventListener("change", () => together.disabled = ids().length === 0);
    return [list2, row2(together, ...offer.actions.filter(({ answer }) => !answer.ids).map(use))];
  }

  // src/play/panel.ts
  var STATES = { completed: "Completed", terminated: "Terminated", waiting: "Waiting", incident: "Incident" };
  var Panel = class {
    constructor(session, player) {
      this.session = session;
      this.player = player;
      this.#buttons = {
        restart: iconButton("Restart", "restart", () => player.restart(), "Home"),
        back: iconButton("Step back", "back", () => player.stepBack(), "Backspace"),
        forward: iconButton("Step forward", "forward", () => player.stepForward(), "Shift+Backspace"),
        save: iconButton("Save as a test case", "flask", () => this.#askForName())
      };
      const close = iconButton("Close the run", "close", () => player.close(), "Escape");
      this.#saving.append(
        this.#name,
        actionButton({}, () => this.#save(), "Save the test case")
      );
      this.element.append(
        html("header", {}, this.#state, ...Object.values(this.#buttons), close),
        this.#saving,
        html("div", { class: "columns" }, this.#now, html("div", {}, this.#why, this.#scopes, this.#history))
      );
    }
    session;
    player;
    element = html("aside", { class: "run-panel", "aria-label": "Run", tabindex: -1, hidden: "" });
    #state = html("span", { class: "state", role: "status" });
    #now = html("div", { class: "now" });
    #why = html("div");
    #scopes = html("div", { class: "scopes" });
    #story = html("ol");
    #history = html("details", { class: "story" }, html("summary", {}, "Path"), this.#story);
    #name = html("input", { "aria-label": "Name of the test case" });
    #saving = html("div", { class: "saving actions", hidden: "" });
    #buttons;
    /** The values that were shown last, to mark those that change. */
    #values = /* @__PURE__ */ new Set();
    get hasFocus() {
      return this.element.contains(document.activeElement);
    }
    show(change) {
      const { played, shown, snapshot, isOpen, canStepBack, canStepForward } = this.player;
      const [focused, hadFocus] = [document.activeElement, this.hasFocus];
      const opened = [...this.#now.querySelectorAll(".offer:has([open])")].map((it) => it.dataset.offer);
      const isOpened = ({ key }, index) => index === 0 || change === "other" && opened.includes(key);
      this.element.hidden = !isOpen;
      this.element.dataset.state = snapshot?.state ?? "ready";
      this.#state.textContent = this.#state.title = shown?.caption ?? (snapshot ? STATES[snapshot.state] : "Ready to start");
      const enabled = { restart: canStepBack, back: canStepBack, forward: canStepForward, save: snapshot !== void 0 };
      for (const [name, button3] of Object.entries(this.#buttons))
        [button3.hidden, button3.ariaDisabled] = [!played, String(!enabled[name])];
      this.#saving.hidden ||= change !== "other" || !played;
      this.#now.replaceChildren(...this.#present(isOpened));
      this.#why.replaceChildren(
        ...list("Why", "reasons", snapshot?.reasons),
        ...list("Notes", "remarks", snapshot?.notes)
      );
      this.#showVariables(snapshot?.scopes ?? []);
      this.#showStory(snapshot?.story ?? []);
      if (change !== "other") this.#now.parentElement?.scrollTo(0, 0);
      if (hadFocus && !(isOpen && focused?.isConnected)) this.#refocus(change === "other" ? focused : null);
    }
    /** Marks the cards of these offers, and opens the first. */
    highlight(offers) {
      const cards = [...this.#now.querySelectorAll(".offer")];
      const chosen = cards.filter(
        (it) => it.classList.toggle(
          "selected",
          offers.some(({ key }) => key === it.dataset.offer)
        )
      );
      chosen[0]?.querySelector("details")?.setAttribute("open", "");
      chosen[0]?.scrollIntoView({ block: "nearest" });
    }
    /** Gives the keyboard to the variables of the marked card, or else to the first control that a card has. */
    focus() {
      const card2 = this.#now.querySelector(".selected") ?? this.#now;
      (card2.querySelector("[open] textarea, input, .actions button") ?? this.element).focus();
    }
    /** Enter, in a field or on a button. In the variables, it is the card's first button that is meant. */
    submit() {
      const focused = document.activeElement;
      if (focused === this.#name) this.#save();
      else if (focused instanceof HTMLButtonElement) focused.click();
      else focused?.closest(".offer")?.querySelector(".actions button")?.click();
    }
    /** Leaves the panel for the picture. */
    leave() {
      this.#saving.hidden = true;
      this.session.canvas.element.focus();
    }
    #present(isOpened) {
      const { session, player } = this;
      const { played, snapshot, offers } = player;
      const [skipped, unlisted] = [played?.skipped.length ?? 0, played?.unlisted ?? 0];
      const cards = offers.map(
        (offer, index) => card(player, offer, isOpened(offer, index), () => session.inTurn(() => session.goTo(offer)))
      );
      const edit = `Since the edit, ${skipped === 1 ? "one of your steps does" : `${skipped} of your steps do`} not fit.`;
      const isUnanswerable = offers.every(({ tone }) => tone === "side");
      return [
        ...skipped > 0 ? [html("p", { class: "skipped", role: "status" }, edit)] : [],
        ...list("Where the tokens are", "waiting", isUnanswerable ? snapshot?.waiting : []),
        ...cards,
        ...unlisted > 0 ? [html("p", { class: "quiet" }, `${unlisted} more are not listed.`)] : []
      ];
    }
    #showVariables(scopes) {
      const [old, values] = [this.#values, this.#values = /* @__PURE__ */ new Set()];
      const sections = scopes.flatMap(({ title, variables: variables2 }) => {
        const rows = variables2.map(([name, value]) => {
          const entry = JSON.stringify([title, name, value]);
          values.add(entry);
          return html("div", old.has(entry) ? {} : { class: "changed" }, html("dt", {}, name), html("dd", {}, value));
        });
        const content = rows.length > 0 ? html("dl", {}, ...rows) : html("p", { class: "quiet" }, "None is set.");
        return [html("h4", {}, ...prose(title)), content];
      });
      this.#scopes.replaceChildren(...scopes.length > 0 ? [html("h3", {}, "Variables")] : [], ...sections);
    }
    #showStory(story) {
      const lines = story.map(({ depth, text }) => {
        const line = html("li", {}, ...prose(text));
        line.style.setProperty("--depth", String(depth));
        return line;
      });
      this.#story.replaceChildren(...lines);
      this.#history.hidden = lines.length === 0;
    }
    /** The control that had the keyboard is gone. Its successor gets it, or else the next thing to do. */
    #refocus(old) {
      if (!this.player.isOpen) {
        this.leave();
        return;
      }
      const name = old instanceof HTMLElement ? old.dataset.focus : void 0;
      const controls = [...this.#now.querySelectorAll("[data-focus]")];
      const same = controls.find(({ dataset }) => dataset.focus === name);
      const next = this.#now.querySelector(".offer:not(.side) :is(input, .actions button)");
      (same ?? next ?? this.element).focus();
      if (same instanceof HTMLTextAreaElement && old instanceof HTMLTextAreaElement)
        same.setSelectionRange(old.selectionStart, old.selectionEnd);
    }
    #askForName() {
      if (!this.player.snapshot) return;
      [this.#saving.hidden, this.#name.value] = [false, this.player.played?.name ?? ""];
      this.#name.focus();
      this.#name.select();
    }
    #save() {
      this.player.save(this.#name.value);
      this.leave();
    }
  };
  function list(title, name, lines = []) {
    const items = lines.map((line) => html("li", {}, ...prose(line)));
    return items.length > 0 ? [html("h3", {}, title), html("ul", { class: name }, ...items)] : [];
  }

  // src/play/player.ts
  var Player = class {
    constructor(session) {
      this.session = session;
      session.on("frame", () => void this.#followFile().catch((error) => session.complain(error)));
      session.on("run", (run) => {
        if (run) this.close();
        this.shown = run ?? void 0;
        this.#tell("back");
      });
      session.on("replaced", () => {
        this.close();
        this.#undone = [];
        this.drafts.clear();
      });
    }
    session;
    /** Defined while the user plays. */
    played;
    shown;
    /** Why the last move was refused. */
    refusal;
    /** What the user has typed for each offer. */
    drafts = /* @__PURE__ */ new Map();
    #listeners = [];
    #moves = [];
    /** The moves that were taken back, in their order. */
    #undone = [];
    get snapshot() {
      return this.played?.snapshot ?? this.shown?.snapshot;
    }
    get offers() {
      return this.played?.offers ?? [];
    }
    get isOpen() {
      return this.played !== void 0 || this.shown !== void 0;
    }
    get canStepBack() {
      return this.#done.length > 0;
    }
    get canStepForward() {
      return this.#undone.length > 0;
    }
    onChange(listener) {
      this.#listeners.push(listener);
    }
    /** A process that has one start and takes nothing starts at once. */
    open() {
      this.session.inTurn(async () => {
        if (this.played) return;
        this.#accept([], await this.#ask([]), "back");
        const [only, ...others] = this.offers;
        const [start] = only?.actions ?? [];
        if (only && start && others.length === 0 && only.inputs.length === 0 && this.variablesFor(only) === "{}")
          await this.#make({ at: only.key, answer: start.answer, variables: "{}" });
      });
    }
    /** The moves stay, to be stepped through again. */
    close() {
      if (!this.isOpen) return;
      this.#takeBack(this.#done);
      [this.#moves, this.played, this.shown, this.refusal] = [[], void 0, void 0, void 0];
      this.session.setPlaying(false);
      this.#tell("other");
    }
    variablesFor(offer) {
      return offer.variables === null ? "" : this.drafts.get(offer.key) ?? offer.variables;
    }
    answer(offer, answer, variables2 = this.variablesFor(offer)) {
      if (!this.session.isBusy) this.session.inTurn(() => this.#make({ at: offer.key, answer, variables: variables2 }));
    }
    stepBack() {
      this.#rewind(-1);
    }
    restart() {
      this.#rewind(0);
    }
    stepForward() {
      this.session.inTurn(async () => {
        const [next] = this.#undone;
        if (next && this.played) await this.#make(next);
      });
    }
    save(name) {
      this.session.inTurn(async () => {
        const { note } = await this.session.host.ask("record", { moves: this.#done, name });
        this.session.say(note);
      });
    }
    /** The moves that fit the file as it is now. The others are kept until the next move, as the edit may be undone. */
    get #done() {
      return this.#moves.filter((_, index) => !this.played?.skipped.some((skipped) => skipped.index === index));
    }
    async #make(move) {
      const [before, moves] = [this.#moves, [...this.#done, move]];
      const played = await this.#ask(moves);
      if (before !== this.#moves) return;
      const refused = played.skipped.find(({ index }) => index === moves.length - 1);
      if (refused) {
        this.refusal = { key: move.at, reason: refused.reason };
        if (!this.offers.some(({ key }) => key === move.at)) this.session.complain(refused.reason);
        this.#tell("other");
        return;
      }
      this.#undone = JSON.stringify(this.#undone[0]) === JSON.stringify(move) ? this.#undone.slice(1) : [];
      this.drafts.delete(move.at);
      this.#accept(moves, played, "forward");
    }
    /** Keeps the moves before `end`, which counts as in `slice`. */
    #rewind(end) {
      this.session.inTurn(async () => {
        const [before, done] = [this.#moves, this.#done];
        if (!this.played || before.length === 0) return;
        const played = await this.#ask(done.slice(0, end));
        if (before !== this.#moves) return;
        this.#takeBack(done.slice(end));
        this.#accept(done.slice(0, end), played, "back");
      });
    }
    /** The variables of the first are there to be changed. */
    #takeBack(moves) {
      this.#undone = [...moves, ...this.#undone];
      if (moves[0]) this.drafts.set(moves[0].at, moves[0].variables);
    }
    async #followFile() {
      if (!this.played || this.session.staleness !== null) return;
      const moves = this.#moves;
      const played = await this.#ask(moves);
      if (moves === this.#moves && JSON.stringify(played) !== JSON.stringify(this.played))
        this.#accept(moves, played, "other");
    }
    #ask(moves) {
      return this.session.host.ask("play", { moves });
    }
    #accept(moves, played, change) {
      [this.#moves, this.played, this.shown, this.refusal] = [moves, played, void 0, void 0];
      this.session.setPlaying(true);
      this.#tell(change);
    }
    #tell(change) {
      for (const listener of this.#listeners) listener(change);
    }
  };

  // src/play/play.ts
  var STEADY = 4;
  var Play = class {
    constructor(session, menu, pointer) {
      this.session = session;
      this.menu = menu;
      this.pointer = pointer;
      const player = this.player = new Player(session);
      this.panel = new Panel(session, player);
      this.#redraw = addOverlay(session, { name: "run", draw: () => drawMarks(session, player) });
      this.#motion = new Motion(session);
      player.onChange((change) => this.#show(change));
      session.on("frame", () => colourPath(session, player.snapshot));
      session.on("selection", () => this.panel.highlight(this.#selectedOffers()));
      this.#listenToPointer();
    }
    session;
    menu;
    pointer;
    player;
    panel;
    #redraw;
    #motion;
    #path = /* @__PURE__ */ new Set();
    toggle() {
      if (this.player.played) this.player.close();
      else this.player.open();
    }
    /** A key while the panel has the keyboard. The browser gets all others, so that fields and Tab work. */
    pressInPanel({ key, ctrlKey, metaKey }) {
      const isPlainControl = document.activeElement?.matches("button, input");
      if (key === "Escape") this.panel.leave();
      else if (key === "Enter" && (ctrlKey || metaKey || isPlainControl)) this.panel.submit();
      else return false;
      return true;
    }
    pressOnCanvas({ key, shiftKey, ctrlKey, metaKey, altKey }) {
      const { player, session } = this;
      const whilePlaying = {
        " ": () => this.#goOn(),
        Enter: () => this.#goOn(),
        Backspace: () => shiftKey ? player.stepForward() : player.stepBack(),
        Home: () => player.restart(),
        F2: () => this.panel.focus()
      };
      const actions2 = {
        ...player.played ? whilePlaying : { " ": () => player.open() },
        ...player.isOpen && session.selected.length === 0 ? { Escape: () => player.close() } : {}
      };
      const action = ctrlKey || metaKey || altKey ? void 0 : actions2[key];
      action?.();
      return action !== void 0;
    }
    #show(change) {
      const { snapshot, played } = this.player;
      this.#motion.stop();
      if (change === "forward" && this.#selectedOffers().length === 0) this.session.select([]);
      this.panel.show(change);
      colourPath(this.session, snapshot);
      this.#redraw();
      if (change === "forward" && played) this.#motion.start(played.journey, this.#path);
      this.#path = new Set(snapshot?.path);
      if (change !== "other") void this.#followTokens();
    }
    /** Keeps what matters most in view. The plane changes only if this one shows nothing of the run. */
    async #followTokens() {
      const { session } = this;
      const { offers, snapshot } = this.player;
      const spots = [...offers.filter(({ tone }) => tone !== "side"), ...snapshot?.tokens ?? []];
      const drawn = () => spots.flatMap(({ elements }) => session.canvas.firstDrawn(elements) ?? []);
      const plane = spots[0]?.plane;
      if (plane && session.picture && drawn().length === 0) await session.openPlane(plane);
      const figure = session.scene.get(drawn()[0]);
      if (figure) session.camera.bringIntoView(figure.bounds);
    }
    #optionsAt(id) {
      return optionsByElement(this.session, this.player).get(id ?? "") ?? [];
    }
    /** Also those of its own offers whose buttons stand elsewhere, as that of an error does. */
    #allOptionsAt(id) {
      const own = this.player.offers.filter(({ elements }) => this.session.canvas.firstDrawn(elements) === id);
      return [...own.flatMap(optionsOf), ...this.#optionsAt(id).filter(({ offer }) => !own.includes(offer))];
    }
    #selectedOffers() {
      const { only } = this.session;
      return only ? this.#allOptionsAt(only.id).map(({ offer }) => offer) : [];
    }
    /** Answers what waits at the selected element, or else what has waited longest. */
    #goOn() {
      const { canvas, only } = this.session;
      const here = only ? this.#allOptionsAt(only.id) : [];
      const oldest = this.player.offers.find(({ tone }) => tone !== "side");
      const options = here.length === 0 && oldest ? optionsOf(oldest) : here;
      const drawn = canvas.groupOf(canvas.firstDrawn(options[0]?.offer.elements ?? []) ?? "");
      this.#use(options, below(drawn ?? this.panel.element));
    }
    #use(options, at) {
      const usual = usualOption(options);
      if (usual) this.player.answer(usual.offer, usual.action.answer);
      else this.#offer(options, at);
    }
    /** Opens a menu of the options. Each example of an offer is one more way to do its first action. */
    #offer(options, at) {
      const isMixed = options.some(({ offer }) => offer !== options[0]?.offer);
      const items = options.flatMap(({ offer, action }) => {
        const isInside = isMixed || offer.file !== null;
        const item = (detail, variables2) => [
          html(
            "span",
            { class: "choice" },
            icon(action.icon),
            html("span", {}, ...prose(`${isInside ? `${offer.title}: ` : ""}${action.title}`), detail)
          ),
          () => this.player.answer(offer, action.answer, variables2)
        ];
        const examples = action === offer.actions[0] ? offer.examples : [];
        const others = examples.map(({ title, variables: variables2 }) => item(` (${title})`, variables2));
        return examples.some(({ variables: variables2 }) => variables2 === this.player.variablesFor(offer)) ? others : [item(""), ...others];
      });
      if (items.length > 0) this.menu.open(at, items);
    }
    /** A click on a button does the usual thing, and one on its element offers all. */
    #listenToPointer() {
      const canvas = this.session.canvas.element;
      const buttonOf = ({ target }) => target instanceof Element ? target.closest(".go")?.dataset.at : void 0;
      let pressed = { x: 0, y: 0 };
      const press = (event) => {
        pressed = { x: event.clientX, y: event.clientY };
        if (buttonOf(event) !== void 0) event.stopPropagation();
      };
      canvas.addEventListener("pointerdown", press, { capture: true });
      canvas.addEventListener("click", (event) => {
        const at = { x: event.clientX, y: event.clientY };
        const isPlain = event.detail < 2 && !event.shiftKey && !event.ctrlKey && !event.metaKey;
        if (!this.player.played || !isPlain || distance(at, pressed) >= STEADY) return;
        const [button3, hit] = [buttonOf(event), this.pointer.hitOf(event)];
        const isDoor = event.target instanceof Element && event.target.closest(".door") !== null;
        if (button3 !== void 0) this.#use(this.#optionsAt(button3), at);
        else if (hit && hit.part !== "inside" && !isDoor) this.#offer(this.#allOptionsAt(hit.figure.id), at);
      });
    }
  };

  // src/pointer.ts
  var [DRAG_THRESHOLD, REACH] = [4, 6];
  var onScreen = ({ clientX, clientY }) => ({ x: clientX, y: clientY });
  var Pointer = class {
    constructor(session, onDragging) {
      this.session = session;
      this.onDragging = onDragging;
      const canvas = session.canvas.element;
      this.#sketch = session.canvas.addLayer("sketch");
      canvas.addEventListener("pointerdown", (event) => this.#press(event));
      canvas.addEventListener("pointermove", (event) => {
        if (event.buttons === 0) this.#follow(event);
      });
      session.on("idle", () => {
        if (!this.#drag) this.#finish();
      });
    }
    session;
    onDragging;
    #sketch;
    #drag;
    get isDragging() {
      return this.#drag !== void 0;
    }
    hitOf(event) {
      const { scene, camera } = this.session;
      const figure = scene.get(hookOf(event, "badge"));
      return figure ? { figure, part: "body" } : scene.hit(camera.pointOf(event), REACH / camera.zoom);
    }
    /** Starts to lead a line. If `press` is released without a move, a later click or the keys choose the target. */
    connect(connecting, press) {
      this.#begin(connecting);
      this.#sketch.replaceChildren(...connecting.sketch());
      if (press)
        track(
          press,
          (event) => this.#follow(event),
          (wasMoved) => wasMoved && this.#end()
        );
    }
    /** While a drag lasts, it gets the keys. */
    press({ key, shiftKey }) {
      const [drag, way] = [this.#drag, key === "Tab" ? shiftKey ? -1 : 1 : DIRECTIONS[key]];
      if (key === "Escape") this.#finish();
      else if (key === "Enter") this.#end();
      else if (drag instanceof Connecting && way !== void 0) this.#sketch.replaceChildren(...drag.choose(way));
      return true;
    }
    #press(press) {
      if (press.button === 2) return;
      const { session } = this;
      session.canvas.element.focus();
      if (this.#drag) {
        this.#follow(press);
        this.#end();
        return;
      }
      const hit = this.hitOf(press);
      const start = this.#dragFor(press, hit);
      let last;
      const move = (event) => {
        if (start && !last) this.#begin(start());
        if (start) this.#follow(event);
        else session.camera.panBy((last ?? press).clientX - event.clientX, (last ?? press).clientY - event.clientY);
        last = event;
      };
      track(press, move, (wasMoved) => wasMoved ? this.#end() : this.#click(press, hit));
    }
    /** What makes the drag that a press begins. Without one, the view is panned. */
    #dragFor(press, hit) {
      const { session } = this;
      const [start, { only }] = [session.camera.pointOf(press), session];
      const [borders, point] = [hookOf(press, "borders"), hookOf(press, "point")];
      if (press.button === 1) return void 0;
      if (press.shiftKey) return () => selectBox(session, start);
      if (!session.canEdit) return void 0;
      if (only && borders !== void 0) return () => resize(session, only, borders, start);
      if (only?.points && point !== void 0) {
        const [index, last] = [Number(point), only.points.length - 1];
        return () => index === 0 || index === last ? Connecting.ofLine(session, only, index === 0) : bend(session, only, start, index);
      }
      const isSelected = hit !== void 0 && session.selected.includes(hit.figure.id);
      if (!hit?.figure.moves || hit.part === "inside" && !isSelected) return void 0;
      const { figure, part } = hit;
      return () => {
        if (!isSelected) session.select([figure.id]);
        if (part === "label") return moveLabel(session, figure, start);
        return figure.form === "line" ? bend(session, figure, start) : moveShapes(session, figure, start);
      };
    }
    #click(press, hit) {
      const { session } = this;
      const [door, id, { selected }] = [hookOf(press, "door"), hit?.figure.id, session];
      if (door !== void 0) return void session.openPlane(door);
      if (id === void 0) {
        session.select(press.shiftKey ? selected : []);
        return;
      }
      if (press.shiftKey) {
        session.select(selected.includes(id) ? selected.filter((it) => it !== id) : [...selected, id]);
        return;
      }
      session.select([id]);
      session.showSource(press.ctrlKey || press.metaKey);
    }
    #begin(drag) {
      this.#drag = drag;
      this.onDragging(true);
    }
    #follow(event) {
      if (this.#drag) this.#sketch.replaceChildren(...this.#drag.move(this.session.camera.pointOf(event), event.altKey));
    }
    /** The targets of a line may still be on their way, so the drag ends in its turn. */
    #end() {
      const drag = this.#drag;
      if (!drag) return;
      this.#drag = void 0;
      this.session.inTurn(() => {
        const gesture = drag.end();
        if (gesture) this.session.perform(gesture);
        return Promise.resolve();
      });
    }
    #finish() {
      this.#drag = void 0;
      this.#sketch.replaceChildren();
      this.onDragging(false);
    }
  };
  function track(press, move, release) {
    const listening = new AbortController();
    let wasMoved = false;
    const onMove = (event) => {
      wasMoved ||= distance(onScreen(event), onScreen(press)) >= DRAG_THRESHOLD;
      if (wasMoved) move(event);
    };
    const onRelease = () => {
      listening.abort();
      release(wasMoved);
    };
    addEventListener("pointermove", onMove, listening);
    addEventListener("pointerup", onRelease, listening);
    addEventListener("pointercancel", onRelease, listening);
  }
  function hookOf({ target }, name) {
    return target instanceof Element ? target.closest(`[data-${name}]`)?.dataset[name] : void 0;
  }

  // src/search.ts
  var Search = class {
    constructor(session) {
      this.session = session;
      this.#input.addEventListener("input", () => this.#find());
      this.#input.addEventListener("blur", () => this.element.hidden = true);
    }
    session;
    #input = html("input", {
      type: "text",
      role: "searchbox",
      placeholder: "Name or id",
      "aria-label": "Search by name or id"
    });
    #list = html("div", { role: "listbox", "aria-label": "Matches" });
    element = html("search", { class: "search", hidden: "" }, this.#input, this.#list);
    #matches = [];
    #current = 0;
    #searching = Promise.resolve();
    get isOpen() {
      return !this.element.hidden;
    }
    open() {
      this.element.hidden = false;
      this.#input.focus();
      this.#input.select();
      this.#find();
    }
    press({ key }) {
      if (key === "ArrowDown" || key === "ArrowUp") this.#mark(this.#current + (key === "ArrowDown" ? 1 : -1));
      else if (key === "Enter") this.#choose();
      else if (key === "Escape") this.session.canvas.element.focus();
      else return false;
      return true;
    }
    #find() {
      const text = this.#input.value.trim();
      const found = text === "" ? Promise.resolve([]) : this.session.ask("matches", { text });
      const show = (matches) => {
        if (text !== this.#input.value.trim()) return;
        const none = text !== "" && matches.length === 0 ? [html("p", {}, "Nothing has this name or id.")] : [];
        this.#matches = matches;
        this.#list.replaceChildren(...matches.map((match, index) => this.#option(match, index)), ...none);
        this.#mark(0);
      };
      this.#searching = found.then(show, (error) => this.session.complain(error));
    }
    #option({ title, id }, index) {
      const option = html("div", { role: "option" }, html("span", {}, title), html("span", { class: "code" }, id));
      option.addEventListener("mousedown", (event) => {
        event.preventDefault();
        this.#mark(index);
        this.#choose();
      });
      return option;
    }
    #mark(index) {
      this.#current = (index + this.#matches.length) % Math.max(1, this.#matches.length);
      for (const [other, option] of [...this.#list.children].entries())
        option.ariaSelected = String(other === this.#current);
      this.#list.children[this.#current]?.scrollIntoView({ block: "nearest" });
    }
    #choose() {
      this.session.canvas.element.focus();
      this.session.inTurn(async () => {
        await this.#searching;
        const match = this.#matches[this.#current];
        if (match) await this.session.goTo(match.spot);
      });
    }
  };

  // src/session.ts
  var Session = class {
    constructor(host2, canvas, camera) {
      this.host = host2;
      this.canvas = canvas;
      this.camera = camera;
    }
    host;
    canvas;
    camera;
    /** The last good picture, and the theme that it was drawn in. */
    picture;
    pictureTheme;
    scene = new Scene();
    problems = [];
    selected = [];
    isReadOnly = false;
    #listeners = {
      frame: [],
      selection: [],
      busy: [],
      edit: [],
      idle: [],
      field: [],
      notice: [],
      replaced: [],
      run: []
    };
    /** The elements that were made in this picture. Their ids follow their names. */
    #made = /* @__PURE__ */ new Set();
    /** The new id by the old, for a drag that began while a name was still on its way. */
    #renamed = /* @__PURE__ */ new Map();
    #isPlaying = false;
    #fault = null;
    #detachment = null;
    #wantedPlane = null;
    #run = null;
    #loading = Promise.resolve();
    #nextLoad;
    #work = Promise.resolve();
    #waiting = 0;
    /** Counts the files that were shown. Work that waits for an earlier one is dropped. */
    #file = 0;
    start() {
      this.host.listen((event) => this.#hear(event));
      void this.reload();
    }
    on(name, listener) {
      this.#listeners[name].push(listener);
    }
    /** Why the picture is not that of the file as it is now. */
    get staleness() {
      return this.#detachment ?? (this.#fault && (this.picture ? `This is the last good picture. ${this.#fault}` : this.#fault));
    }
    get canEdit() {
      return !this.isReadOnly && !this.#isPlaying && this.picture !== void 0 && this.staleness === null;
    }
    get isBusy() {
      return this.#waiting > 0;
    }
    /** The selected figure, if there is exactly one. */
    get only() {
      return this.selected.length === 1 ? this.scene.get(this.selected[0]) : void 0;
    }
    /** While a run is played, clicks and keys answer it, and do not edit. */
    setPlaying(isPlaying) {
      if (isPlaying === this.#isPlaying) return;
      this.#isPlaying = isPlaying;
      this.#emit("selection");
      this.#followRun();
    }
    /** Ends once a frame is shown that was asked for after this call. Calls that come meanwhile share one request. */
    reload() {
      this.#nextLoad ??= this.#loading = this.#loading.then(() => {
        this.#nextLoad = void 0;
        return this.#load();
      });
      return this.#nextLoad;
    }
    async openPlane(id) {
      this.#wantedPlane = id;
      await this.reload();
    }
    select(ids) {
      if (ids.join() === this.selected.join()) return;
      this.selected = ids;
      this.#emit("selection");
      this.#followRun();
    }
    /** Selects an element and pans to it. */
    focusOn(id) {
      const figure = this.scene.get(id);
      this.select(figure ? [figure.id] : []);
      if (figure) this.camera.bringIntoView(figure.bounds);
    }
    /** Selects an element and brings it into view, on whichever plane it is. */
    async goTo({ elements, plane }) {
      if (plane !== null && !this.scene.get(elements[0])) await this.openPlane(plane);
      this.focusOn(this.canvas.firstDrawn(elements));
    }
    /** Shows the XML of the first selected element. */
    showSource(focus) {
      const [id] = this.selected;
      if (id !== void 0) this.host.ask("reveal", { id, focus }).catch((error) => this.complain(error));
    }
    async ask(about, details) {
      return await this.host.ask("question", { question: { about, ...details } });
    }
    /** Does `work` after all that was begun before it, so that each gesture meets the result of the last. */
    inTurn(work) {
      const file = this.#file;
      this.#waiting += 1;
      this.#emit("busy");
      this.#work = this.#work.then(async () => {
        if (file === this.#file) await work().catch((error) => this.complain(error));
        this.#waiting -= 1;
        if (!this.isBusy) this.#emit("idle");
      });
    }
    perform(gesture) {
      const current = (id) => this.scene.get(id) ? id : this.#renamed.get(id) ?? id;
      this.#edit(() => this.#send("ids" in gesture ? { ...gesture, ids: gesture.ids.map(current) } : gesture));
    }
    /** Runs one of an element's fixes or refactorings. */
    act(id, title) {
      this.#edit(() => this.host.ask("act", { id, title }));
    }
    write(field) {
      const isNew = this.#made.has(field.id);
      this.#edit(async () => {
        const performed = await this.#send({ do: "write", field, isNew });
        if (isNew && performed.select !== null) {
          this.#made.add(performed.select);
          this.#renamed.set(field.id, performed.select);
        }
        return this.selected.includes(field.id) ? performed : { ...performed, select: null };
      });
    }
    type(field) {
      if (this.canEdit) this.#emit("field", field);
    }
    command(command) {
      this.inTurn(async () => {
        await this.host.ask("editor", { command });
        await this.reload();
      });
    }
    say(message) {
      this.#emit("notice", message, false);
    }
    complain(error) {
      this.#emit("notice", error instanceof Error ? error.message : String(error), true);
    }
    #send(gesture) {
      return this.host.ask("gesture", { plane: this.picture?.plane ?? "", gesture });
    }
    #edit(request) {
      this.#emit("edit");
      this.inTurn(async () => {
        this.camera.hold();
        const { select, field, notes } = await request();
        await this.reload();
        if (select !== null) this.focusOn(select);
        this.say(notes.join(". "));
        if (field?.key === "label") this.#made.add(field.id);
        if (field) this.type(field);
      });
    }
    #hear(event) {
      if (event.type === "cursor") {
        this.#followCursor(event.cursor);
      } else if (event.type === "run") {
        this.#emit("run", event.run);
      } else if (event.type === "detached") {
        this.#detachment = event.reason;
        this.#emit("frame");
      } else {
        if (event.type === "replaced") this.#forgetFile();
        void this.reload();
      }
    }
    #forgetFile() {
      [this.picture, this.scene, this.selected, this.#wantedPlane] = [void 0, new Scene(), [], null];
      this.#file += 1;
      this.#made.clear();
      this.canvas.clear();
      this.#emit("replaced");
    }
    /** A cursor that stays in the selected element does not pull the view back. Nor does one that our own edit moved. */
    #followCursor(cursor) {
      if (cursor.elements[0] !== this.selected[0] && !this.isBusy) void this.#loading.then(() => this.goTo(cursor));
    }
    async #load() {
      const [theme, plane] = [this.host.theme(), this.#wantedPlane];
      try {
        const {
          picture,
          fault,
          problems,
          readOnly = false
        } = await this.host.ask("frame", { plane, theme, run: this.#run });
        [this.#fault, this.problems, this.isReadOnly] = [fault, problems, readOnly];
        if (picture) this.#show(picture, theme);
      } catch (error) {
        this.#fault = error instanceof Error ? error.message : String(error);
      }
      this.#emit("frame");
      this.#followRun();
    }
    #show(picture, theme) {
      const isOtherPlane = picture.plane !== this.picture?.plane || this.scene.figures.length === 0;
      if (picture.svg !== this.picture?.svg) this.camera.setContent(this.canvas.show(picture.svg));
      [this.picture, this.pictureTheme, this.scene] = [picture, theme, new Scene(picture.figures)];
      if (isOtherPlane) this.camera.fit();
    }
    /** Asks for the run of the selected element's finding, when either of the two is new. */
    #followRun() {
      const chosen = this.#isPlaying ? void 0 : this.selected[0];
      const run = this.problems.find((problem) => problem.run !== null && problem.run === chosen)?.run ?? null;
      if (run === this.#run) return;
      this.#run = run;
      void this.reload();
    }
    #emit(name, ...details) {
      for (const listener of this.#listeners[name]) listener(...details);
    }
  };

  // src/text-input.ts
  var FONT_SIZE = 12;
  var LEAST_ZOOM = 1;
  var CONDITION_WIDTH = 260;
  var TextInput = class {
    constructor(session) {
      this.session = session;
      session.on("field", (field) => this.#open(field));
      session.on("frame", () => this.place());
      this.#area.addEventListener("blur", () => this.#close(true));
      this.#area.addEventListener("input", () => this.place());
    }
    session;
    #area = html("textarea", { rows: 1, spellcheck: "false" });
    element = html("label", { class: "text-input", hidden: "" }, this.#area);
    #field;
    get isOpen() {
      return this.#field !== void 0;
    }
    /** Enter and Tab end the typing, and Escape drops it. All other keys are the text's own. */
    press({ key, shiftKey, ctrlKey, metaKey }) {
      const saves = key === "s" && (ctrlKey || metaKey);
      if (!(key === "Escape" || key === "Tab" || key === "Enter" && !shiftKey || saves)) return false;
      this.#close(key !== "Escape");
      this.session.canvas.element.focus();
      if (saves) this.session.command("save");
      return true;
    }
    place() {
      const { scene, camera } = this.session;
      const figure = scene.get(this.#field?.id);
      if (!figure) return;
      const zoom = Math.max(LEAST_ZOOM, camera.zoom);
      const { x, y } = middle(camera.onScreen(figure.textBox));
      const width = (this.#field?.key === "condition" ? CONDITION_WIDTH : figure.textBox.width) * zoom;
      const left = Math.max(4, Math.min(x - width / 2, this.session.canvas.element.clientWidth - width - 4));
      const sizes = { left, top: y, width, "min-height": figure.textBox.height * zoom, "font-size": FONT_SIZE * zoom };
      for (const [name, size] of Object.entries(sizes)) this.element.style.setProperty(name, `${size}px`);
      this.#area.style.height = "0";
      this.#area.style.height = `${this.#area.scrollHeight}px`;
    }
    #open(field) {
      if (!this.session.scene.get(field.id)) return;
      [this.#field, this.#area.value, this.element.dataset.key, this.element.hidden] = [
        field,
        field.text,
        field.key,
        false
      ];
      this.#area.ariaLabel = field.key === "label" ? "Name" : "Condition";
      this.place();
      this.#area.focus();
      const [before, after] = field.marks ?? [0, 0];
      this.#area.setSelectionRange(before, this.#area.value.length - after);
    }
    #close(keeps) {
      const field = this.#field;
      if (!field) return;
      this.#field = void 0;
      const text = this.#area.value;
      if (keeps && text !== field.text.replaceAll(/\r\n?/g, "\n")) this.session.write({ ...field, text: text.trim() });
      queueMicrotask(() => this.element.hidden = !this.isOpen);
    }
  };

  // src/toolbar.ts
  var Toolbar = class {
    constructor(actions2) {
      this.actions = actions2;
      this.#problems = button({ class: "counts", title: "Problems" }, () => actions2.listProblems(this.#problems));
      this.#play = actionButton(
        { class: "play", title: "Play the process (Space)", "aria-label": "Play", "aria-pressed": "false" },
        () => actions2.play(),
        icon("play"),
        html("span", {}, "Play")
      );
      const help = iconButton("Keys and gestures", "help", () => actions2.help(help));
      const variables2 = iconButton("Variables", "variables", () => actions2.listVariables(variables2));
      this.element.append(
        this.#trail,
        this.#problems,
        this.#play,
        html(
          "span",
          { class: "history" },
          iconButton("Undo", "undo", () => actions2.undo()),
          iconButton("Redo", "redo", () => actions2.redo())
        ),
        variables2,
        iconButton("Search", "search", () => actions2.search()),
        iconButton("Zoom out", "minus", () => actions2.zoomBy(1 / ZOOM_STEP)),
        this.#zoom,
        iconButton("Zoom in", "plus", () => actions2.zoomBy(ZOOM_STEP)),
        iconButton("Fit", "fit", () => actions2.fit()),
        help
      );
    }
    actions;
    element = html("header", { class: "toolbar" });
    #trail = html("nav", { class: "trail", "aria-label": "Planes" });
    #zoom = html("output", { class: "zoom" });
    #problems;
    #play;
    showPlaying(isPlaying) {
      this.#play.ariaPressed = String(isPlaying);
    }
    showZoom(zoom) {
      this.#zoom.value = `${Math.round(zoom * 100)}%`;
    }
    showPlanes({ trail, planes }) {
      const steps = trail.map(({ id, name }) => button({ class: "step" }, () => this.actions.openPlane(id), name));
      const others = iconButton("Other diagrams", "down", () => this.actions.choosePlane(others));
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

  // src/preview.ts
  var OVERLAYS = [halo, doors, badges, handles];
  var PROBLEMS_LISTED = 100;
  var Preview = class {
    #root = html("div", { class: "bpmn-preview" });
    #banner = html("div", { class: "banner", role: "status", hidden: "" });
    #notice = html("div", { class: "toast", role: "status" });
    #notes = html("footer", { class: "notes" });
    #help = html("div", { class: "popup help", role: "note", hidden: "" }, helpList());
    /** Tells a screen reader what is selected. */
    #announcer = html("div", { class: "announcer", "aria-live": "polite" });
    #card = new ProblemCard();
    #session;
    #toolbar;
    #menu;
    #pointer;
    #pad;
    #input;
    #search;
    #variables;
    #play;
    #problems = /* @__PURE__ */ new Map();
    constructor(parent, host2) {
      const canvas = new Canvas();
      const session = this.#session = new Session(host2, canvas, new Camera(canvas.element, () => this.#followCamera()));
      this.#variables = new VariableMarks(session);
      for (const overlay of OVERLAYS) addOverlay(session, overlay);
      this.#menu = new Menu(canvas.element);
      this.#pointer = new Pointer(session, (isDragging) => this.#root.classList.toggle("dragging", isDragging));
      this.#pad = new Pad(session, this.#menu, this.#pointer);
      this.#input = new TextInput(session);
      this.#search = new Search(session);
      this.#play = new Play(session, this.#menu, this.#pointer);
      this.#toolbar = this.#newToolbar();
      const floating = [this.#pad.element, this.#input.element, this.#search.element, this.#banner, this.#notice];
      const picture = html("main", {}, canvas.element, this.#notes, this.#variables.legend, ...floating);
      const stage = html("div", { class: "stage" }, html("div", { class: "split" }, picture, this.#play.panel.element));
      this.#root.append(
        this.#toolbar.element,
        stage,
        this.#menu.element,
        this.#card.element,
        this.#help,
        this.#announcer
      );
      parent.append(this.#root);
      session.on("frame", () => this.#showFrame());
      session.on(
        "selection",
        () => this.#announcer.textContent = session.scene.all(session.selected.slice(0, 3)).map(({ title }) => title).join(", ")
      );
      this.#play.player.onChange(() => {
        const { isOpen, played } = this.#play.player;
        this.#root.classList.toggle("running", isOpen);
        this.#toolbar.showPlaying(played !== void 0);
      });
      session.on("notice", (message, isRefusal) => this.#notify(message, isRefusal));
      listenToKeys(this.#root, session, (key) => this.#press(key));
      for (const name of ["busy", "idle"])
        session.on(name, () => this.#root.ariaBusy = String(session.isBusy));
      this.#listenToPointer(canvas.element);
      session.start();
    }
    /** The id of the plane that is shown. */
    get plane() {
      return this.#session.picture?.plane;
    }
    #newToolbar() {
      const session = this.#session;
      return new Toolbar({
        openPlane: (id) => void session.openPlane(id),
        choosePlane: (anchor) => this.#menu.open(
          below(anchor),
          (session.picture?.planes ?? []).map(({ id, name }) => [name, () => void session.openPlane(id)])
        ),
        listProblems: (anchor) => this.#listProblems(anchor),
        listVariables: (anchor) => this.#listVariables(anchor),
        play: () => this.#play.toggle(),
        zoomBy: (factor) => session.camera.zoomBy(factor),
        fit: () => session.camera.fit(),
        search: () => this.#search.open(),
        undo: () => session.command("undo"),
        redo: () => session.command("redo"),
        help: () => this.#showHelp()
      });
    }
    #showFrame() {
      const { picture, pictureTheme, problems, staleness, isReadOnly, host: host2 } = this.#session;
      this.#root.dataset.theme = host2.theme();
      this.#root.classList.toggle("stale", staleness !== null);
      this.#root.classList.toggle("read-only", isReadOnly);
      this.#root.classList.toggle("own-paper", picture !== void 0 && pictureTheme !== host2.theme());
      [this.#banner.textContent, this.#banner.hidden] = [staleness, staleness === null];
      this.#problems = problemsByElement(this.#session);
      this.#toolbar.showProblems(problems);
      if (picture) this.#toolbar.showPlanes(picture);
      this.#notes.textContent = picture?.figures.length || isReadOnly ? picture?.notes.join(" ") ?? "" : "";
    }
    #followCamera() {
      const { canvas, camera } = this.#session;
      canvas.setZoom(camera.zoom);
      this.#toolbar.showZoom(camera.zoom);
      this.#pad.place();
      this.#input.place();
    }
    /** Each notice is a new element, so that its fading starts anew. */
    #notify(message, isRefusal) {
      this.#notice.replaceChildren(...message ? [html("span", { class: isRefusal ? "refusal" : "" }, message)] : []);
    }
    #press(key) {
      const controls = {
        search: () => this.#search.open(),
        listVariables: () => this.#listVariables(this.#toolbar.element),
        offerActions: () => this.#pad.offerActions(),
        useTool: (letter) => this.#pad.useKey(letter),
        help: () => this.#showHelp()
      };
      this.#help.hidden = true;
      this.#card.hide();
      const open = [this.#menu, this.#input, this.#search].find(({ isOpen }) => isOpen);
      if (open) return open.press(key);
      if (this.#play.panel.hasFocus) return this.#play.pressInPanel(key);
      if (this.#pointer.isDragging) return this.#pointer.press(key);
      if (key.key === "Escape" && this.#variables.clear()) return true;
      const isForButton = document.activeElement instanceof HTMLButtonElement && ["Enter", " ", "Tab"].includes(key.key);
      return !isForButton && (this.#play.pressOnCanvas(key) || pressOnCanvas(this.#session, controls, key));
    }
    #listenToPointer(canvas) {
      const session = this.#session;
      this.#root.addEventListener("mousedown", (event) => {
        this.#help.hidden = true;
        if (!(event.target instanceof Element && event.target.closest(".toolbar, .pad, .run-panel header"))) return;
        event.preventDefault();
        canvas.focus();
      });
      const takeKeys = () => {
        if (document.activeElement === document.body && this.#root.parentElement === document.body) canvas.focus();
      };
      addEventListener("focus", takeKeys);
      if (document.hasFocus()) takeKeys();
      canvas.addEventListener("dblclick", (event) => {
        if (this.#pointer.hitOf(event)?.part !== "inside" && !event.shiftKey) editLabel(session);
      });
      canvas.addEventListener("contextmenu", (event) => {
        event.preventDefault();
        const id = this.#pointer.hitOf(event)?.figure.id;
        if (id === void 0 || this.#menu.isOpen || session.isBusy) return;
        session.select([id]);
        this.#card.hide();
        this.#pad.offerActions({ x: event.clientX, y: event.clientY });
      });
      canvas.addEventListener("pointermove", (event) => {
        const isResting = event.buttons === 0 && !this.#menu.isOpen && !this.#pointer.isDragging && !this.#input.isOpen;
        const hit = isResting ? this.#pointer.hitOf(event) : void 0;
        const id = hit?.part === "inside" ? void 0 : hit?.figure.id;
        canvas.classList.toggle("pointing", id !== void 0);
        const isOnBadge = event.target instanceof Element && event.target.closest("[data-badge]") !== null;
        this.#card.show({ x: event.clientX, y: event.clientY }, isOnBadge && this.#problems.get(id ?? "") || []);
      });
      canvas.addEventListener("pointerleave", () => this.#card.hide());
    }
    #showHelp() {
      const { right, bottom } = this.#toolbar.element.getBoundingClientRect();
      showAt(this.#help, { x: right, y: bottom + 4 });
    }
    #listVariables(anchor) {
      this.#session.inTurn(async () => this.#menu.open(below(anchor), await this.#variables.menuItems()));
    }
    #listProblems(anchor) {
      const session = this.#session;
      const listed = session.problems.filter(({ severity }) => severity !== "hint").slice(0, PROBLEMS_LISTED);
      const show = (problem) => session.inTurn(async () => {
        await session.goTo(problem);
        session.showSource(false);
      });
      this.#menu.open(
        below(anchor),
        listed.map((problem) => [problemLine(problem), () => show(problem)])
      );
    }
  };

  // src/webview-host.ts
  function webviewHost(vscode) {
    const waiting = /* @__PURE__ */ new Map();
    let serial = 0;
    let state;
    return {
      async ask(type, details) {
        serial += 1;
        vscode.postMessage({ serial, request: { type, ...details }, state });
        const answer = await new Promise((resolve) => waiting.set(serial, resolve));
        waiting.delete(answer.serial);
        if (answer.error !== void 0) throw new Error(answer.error);
        return answer.result;
      },
      listen(listener) {
        addEventListener("message", ({ data }) => {
          if (data.type === "answer") waiting.get(data.serial)?.(data);
          else if (data.type === "keep") vscode.setState(state = data.state);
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
  var host = typeof acquireVsCodeApi === "undefined" ? browserHost() : webviewHost(acquireVsCodeApi());
  var difference = document.getElementById("difference")?.textContent;
  if (difference) showComparison(document.body, JSON.parse(difference), host.theme());
  else new Preview(document.body, host);
})();
