// `bpmn-lsp preview`, which follows a file on disk, in real Chromium.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { clickElement, openPage, serveFile } from '../support/browser.mjs';
import { needs, scratchFolder } from '../support/tools.mjs';
import { CLEAN } from './model.mjs';

async function watch(t, file) {
  const [url, page] = await Promise.all([serveFile(t, file), openPage()]);
  t.after(() => page.context().browser().close());
  await page.goto(url);
  return page;
}

test('a picture without an editor only shows, and says when its file is gone', needs('chromium'), async (t) => {
  const file = join(scratchFolder(), 'order.bpmn');
  writeFileSync(file, CLEAN);
  const page = await watch(t, file);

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

test('choosing a variable marks who sets and reads it, also after an edit', needs('chromium'), async (t) => {
  const file = join(scratchFolder(), 'order.bpmn');
  const sets = 'camunda:expression="${5}" camunda:resultVariable="packer"';
  const setting = CLEAN.replace('camunda:type="external" camunda:topic="charge-card"', () => sets);
  writeFileSync(file, setting);
  const page = await watch(t, file);
  const marked = (use, id) => page.locator(`.uses .${use}[data-use="${id}"]`);

  await page.getByRole('button', { name: 'Variables' }).click();
  await page.getByRole('menuitem', { name: 'packer number' }).click();
  await marked('sets', 'Activity_ChargeCard').waitFor();
  writeFileSync(
    file,
    setting.replace('"warehouse"', () => '"${packer}"'),
  );
  await marked('reads', 'Activity_PackGoods').waitFor();
  await page.keyboard.press('Escape');
  assert.equal(await page.locator('[data-use]').count(), 0);
});
