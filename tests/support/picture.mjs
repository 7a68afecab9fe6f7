// Works the live picture with mouse and keys, in any of its hosts.

/** `view` is the page or frame that holds the picture. `saved` reads the file after Ctrl+S. */
export function workOn(page, view, saved) {
  const { mouse, keyboard } = page;
  const idle = () => view.locator('.bpmn-preview:not([aria-busy="true"])').waitFor();
  const outline = (id) => view.locator(`[data-element-id="${id}"] > :is(rect, circle, path, polygon)`).first();
  const zoom = () => view.locator('.canvas').evaluate((canvas) => canvas.getScreenCTM().a);

  /** A point of an element or locator, as shares of its width and height. */
  async function pointOn(target, [across, down] = [0.5, 0.5]) {
    await idle();
    const { x, y, width, height } = await (typeof target === 'string' ? outline(target) : target).boundingBox();
    return { x: x + across * width, y: y + down * height };
  }

  async function drag(from, to, whileHeld) {
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 3 });
    await whileHeld?.();
    await mouse.up();
    await idle();
  }

  return {
    view,
    keyboard,
    pointOn,
    drag,
    tool: (name) => view.locator('.pad').getByRole('button', { name, exact: true }),
    async click(target, { at, ...options } = {}) {
      const { x, y } = await pointOn(target, at);
      await mouse.click(x, y, options);
    },
    /** Drags by a distance in the diagram's own pixels. */
    async dragBy(from, dx, dy, whileHeld) {
      const scale = await zoom();
      await drag(from, { x: from.x + dx * scale, y: from.y + dy * scale }, whileHeld);
    },
    /** Presses keys without waiting for anything. A text in quotes is typed, and ended with Enter. */
    async keys(...keys) {
      for (const key of keys)
        await (key.startsWith('"') ? keyboard.type(`${key.slice(1, -1)}\n`) : keyboard.press(key));
    },
    async selected() {
      await idle();
      return view.locator('.halo').evaluateAll((halos) => halos.map((halo) => halo.dataset.selected));
    },
    /** Saves from the picture, and gives the text. */
    save: () =>
      saved(async () => {
        await keyboard.press('Control+s');
        await idle();
      }),
  };
}

/** The bounds of an element's shape in a file's text, or those of its label. */
export function boundsIn(text, id, ofLabel = false) {
  const from = text.slice(text.indexOf(`bpmnElement="${id}"`));
  const found = /x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"/.exec(
    ofLabel ? from.slice(from.indexOf('BPMNLabel')) : from,
  );
  const [x, y, width, height] = found.slice(1).map(Number);
  return { x, y, width, height, row: y + height / 2 };
}

export function waypointsIn(text, id) {
  const edge = new RegExp(`bpmnElement="${id}".*?</bpmndi:BPMNEdge>`, 's').exec(text)[0];
  return [...edge.matchAll(/waypoint x="(.*?)" y="(.*?)"/g)].map(([, x, y]) => ({ x: Number(x), y: Number(y) }));
}
