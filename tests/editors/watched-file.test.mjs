// `bpmn-lsp preview`, which follows a file on disk, in real Chromium.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { clickElement, openPage } from '../support/browser.mjs';
import { needs, scratchFolder, server } from '../support/tools.mjs';
import { CLEAN } from './model.mjs';

test('a picture without an editor only shows, and says when its file is gone', needs('chromium'), async (t) => {
  const file = join(scratchFolder(), 'order.bpmn');
  writeFileSync(file, CLEAN);
  const child = spawn(server, ['preview', file, '--no-open']);
  t.after(() => child.kill());
  const [[url], page] = await Promise.all([once(child.stdout, 'data'), openPage()]);
  t.after(() => page.context().browser().close());
  await page.goto(`${url}`.trim());

  await clickElement(page, 'Activity_PackGoods');
  await page.keyboard.press('Delete');
  await page.keyboard.press('Control+ArrowLeft');
  await page.locator('.halo[data-selected="Activity_ChargeCard"]').waitFor();
  assert.equal(await page.locator('.pad').isVisible(), false);
  assert.equal(readFileSync(file, 'utf8'), CLEAN);

  rmSync(file);
  await page.locator('.stale .banner', { hasText: 'deleted' }).waitFor();
  writeFileSync(file, CLEAN.replace('Pack goods', 'Box'));
  await page.locator('.bpmn-preview:not(.stale) .canvas', { hasText: 'Box' }).waitFor();
});
