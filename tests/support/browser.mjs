import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from 'playwright-core';
import { find, server } from './tools.mjs';

const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

/** A page in headless Chromium. Close it with `page.context().browser().close()`. */
export async function openPage(options = {}) {
  const browser = await chromium.launch({ executablePath: find('chromium'), args: [...OFFLINE, '--no-first-run'] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...options });
  page.setDefaultTimeout(90_000);
  return page;
}

/** Runs `bpmn-lsp preview` until the test `t` ends, and gives its address. */
export async function serveFile(t, file) {
  const child = spawn(server, ['preview', file, '--no-open']);
  t.after(() => child.kill());
  return `${await once(child.stdout, 'data')}`.trim();
}

/** Clicks where an element of a preview is drawn. `view` is the page or frame that holds the preview. */
export function clickElement(view, id, options = {}) {
  // Its label may lie on top of it, which is a click on the element all the same.
  return view.locator(`[data-element-id="${id}"]`).click({ force: true, ...options });
}
