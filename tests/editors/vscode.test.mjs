// Real VS Code with the packaged extension, driven by keyboard and mouse.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { clickElement } from '../support/browser.mjs';
import { startVsCode } from '../support/code-server.mjs';
import { asSubtests, modelTwoPools } from '../support/modelling.mjs';
import { workOn } from '../support/picture.mjs';
import { needs, until } from '../support/tools.mjs';
import { CLEAN, FAULTY_DECISION, FAULTY_FORM, HOSTILE_LABEL, STALE_ENTRY } from './model.mjs';

const IMPLEMENTATION = ' camunda:type="external" camunda:topic="charge-card"';

function commit(workspace) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: workspace });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Order');
}

test('VS Code', needs('code-server', 'chromium'), async (t) => {
  const code = await startVsCode(t, {
    files: {
      'order.bpmn': CLEAN.replace(IMPLEMENTATION, ''),
      'calm/refund.bpmn': CLEAN.replaceAll('Process_Order', 'Process_Refund'),
      'calm/bpmn-lsp.toml': 'diagnostics = "on-save"\n',
    },
    settings: { '[bpmn]': { 'editor.codeActionsOnSave': { 'source.fixAll.bpmn': 'explicit' } } },
    prepare: commit,
  });
  const { page, webview, workspace } = code;
  const { keyboard } = page;
  const onDisk = () => readFileSync(join(workspace, 'order.bpmn'), 'utf8');
  const shows = (text) => page.locator('.editor-instance .view-line', { hasText: text }).first();
  const tab = (title) => page.locator('.tab').getByText(title, { exact: true });
  const squiggle = page.locator('.squiggly-error').first();
  const status = (text) => page.locator('.statusbar-item', { hasText: text }).waitFor();

  /** Saves, and returns the file. */
  async function save() {
    await keyboard.press('Control+s');
    await page.locator('.tab.dirty').waitFor({ state: 'detached' });
    return onDisk();
  }

  /** Puts the cursor after `text`, which must be in the saved file. */
  async function goAfter(text) {
    const before = onDisk()
      .slice(0, onDisk().indexOf(text) + text.length)
      .split('\n');
    await code.goTo(before.length, before.at(-1).length + 1);
  }

  async function act(title) {
    const row = page.locator('.action-widget .monaco-list-row', { hasText: title });
    await code.summon('Control+.', row);
    // The list lies under a layer that blocks the pointer until it moves.
    await row.hover({ force: true });
    await row.click();
  }

  await t.test('shows a squiggle, and that the file would not deploy', async () => {
    await squiggle.waitFor({ state: 'attached' });
    await status('Camunda 7.24: would not deploy');
  });

  await t.test('applies a quick fix', async () => {
    await goAfter('<bpmn:service');
    await act('Make it an external task');
    await squiggle.waitFor({ state: 'detached' });
    assert.equal(await save(), CLEAN);
  });

  await t.test('applies a refactoring, selects the new name, and undoes it in one step', async () => {
    await goAfter('name="Pack');
    await act('Add a user task after this');
    await status('(8 selected)');
    await keyboard.press('Control+z');
    await shows('New task').waitFor({ state: 'detached' });
    assert.equal(await save(), CLEAN);
  });

  await t.test('completes an id', async () => {
    await goAfter('targetRef="Activity_Pa');
    for (let left = 'ckGoods'.length; left > 0; left -= 1) await keyboard.press('Delete');
    await code.summon(
      'Control+Space',
      page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'Activity_PackGoods' }),
    );
    await keyboard.press('Enter');
    assert.equal(await save(), CLEAN);
  });

  await t.test('renames an id with its references', async () => {
    await goAfter('id="Event_OrderSh');
    await code.summon('F2', page.locator('.rename-input'));
    await page.locator('.rename-input').fill('Event_Sent');
    await keyboard.press('Enter');
    await shows('id="Event_Sent"').waitFor();
    assert.match(await save(), /bpmnElement="Event_Sent"/);
  });

  await t.test('fixes on save', async () => {
    const before = onDisk();
    await goAfter('</bpmn:outgoing>');
    await keyboard.insertText(STALE_ENTRY);
    await page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
    assert.equal(await save(), before);
  });

  await t.test('the preview follows an edit, and a hostile label stays text', async () => {
    await code.command('BPMN: Open Preview');
    await webview.locator('[data-element-id="Activity_ChargeCard"]').waitFor();
    await goAfter('name="Order placed');
    await webview.locator('.halo[data-selected="Event_OrderPlaced"]').waitFor();
    await code.command('BPMN: Rename Label');
    await page.locator('.quick-input-title', { hasText: 'Label of' }).waitFor();
    await page.locator('.quick-input-box input').fill(HOSTILE_LABEL);
    await keyboard.press('Enter');
    await webview.locator('[data-label]', { hasText: '<img' }).waitFor();
    assert.equal(await webview.locator('img').count(), 0);
  });

  await t.test('a click in the preview shows the source, and with Ctrl it goes there', async () => {
    await clickElement(webview, 'Activity_ChargeCard');
    await keyboard.press('+');
    await clickElement(webview, 'Activity_PackGoods', { modifiers: ['Control'] });
    await status('Ln 11, Col 24');
    await page.locator('.editor-instance .monaco-editor.focused').waitFor();
    assert.match(await save(), /id="Activity_ChargeCard"/);
  });

  await t.test("a right click there models, with the editor's own undo", async () => {
    await clickElement(webview, 'Activity_PackGoods', { button: 'right' });
    await webview.getByRole('menuitem', { name: 'Add a boundary event' }).click();
    await webview.getByRole('menuitem', { name: 'Add a timer boundary event' }).click();
    await keyboard.type('Late\n');
    await webview.locator('[data-element-id="Event_Late"]').waitFor();
    await page.locator('.tab', { hasText: /^order.bpmn/ }).click();
    for (let left = 2; left > 0; left -= 1) await keyboard.press('Control+z');
    await webview.locator('[data-element-id="Event_Ended"]').waitFor({ state: 'detached' });
    await save();
  });

  await t.test('exports a picture, and compares the diagram with HEAD', async () => {
    await code.command('BPMN: Export as SVG or PNG');
    await page.locator('.quick-input-action', { hasText: 'OK' }).first().click();
    await until('the SVG is written', () => existsSync(join(workspace, 'order.svg')));
    await code.command('BPMN: Compare Diagram with HEAD');
    await page.locator('.tab', { hasText: 'HEAD and now' }).waitFor();
    await webview.locator('.changes ins', { hasText: HOSTILE_LABEL }).waitFor();
    await webview.getByRole('button', { name: 'Zoom in' }).click();
    assert.equal(await webview.locator('img').count(), 0);
    await code.command('View: Close Editor');
  });

  await t.test('lints only on save if the project says so, and the preview follows the active file', async () => {
    await page.locator('.tab.active').first().click();
    await page.getByRole('treeitem', { name: 'calm', exact: true }).click();
    await page.getByRole('treeitem', { name: 'refund.bpmn' }).dblclick();
    await shows('Process_Refund').waitFor();
    await tab('Preview refund.bpmn').waitFor();
    await code.goTo(3, '  <bpmn:process'.length + 1);
    await status('Camunda 7.24');
    await keyboard.insertText(' colour="red"');
    // Once the server offers an action on the new text, it would have reported the fault too.
    await code.summon('Control+.', page.locator('.action-widget .monaco-list-row', { hasText: 'Add a lane' }));
    await keyboard.press('Escape');
    assert.equal(await squiggle.count(), 0);
    await save();
    await squiggle.waitFor({ state: 'attached' });
  });

  await t.test('starts a new diagram after a restart, and models it in the picture', async (t) => {
    await code.command('BPMN: Restart Server');
    await code.command('BPMN: New Diagram');
    await code.choose('Camunda 8', 'Camunda 8');
    await page.locator('.quick-input-title', { hasText: 'Name of the process' }).waitFor();
    await page.locator('.quick-input-box input').fill('Pizza service');
    await keyboard.press('Enter');
    await tab('Preview pizza-service.bpmn').waitFor();
    const read = () => readFileSync(join(workspace, 'pizza-service.bpmn'), 'utf8');
    await modelTwoPools(
      asSubtests(t),
      workOn(page, webview, (save) => save().then(read)),
    );
    assert.match(read(), /Camunda Cloud/);
  });

  await t.test('a locked preview keeps its file through a rename and a reload', async () => {
    await code.command('BPMN: Toggle Preview Locking');
    await page.getByRole('treeitem', { name: 'pizza-service.bpmn' }).click();
    await code.summon('F2', page.locator('.explorer-item input'));
    await keyboard.type('pizza\n');
    await page.getByRole('treeitem', { name: 'order.bpmn' }).click();
    await tab('[Preview] pizza.bpmn').waitFor();
    await Promise.all([page.waitForEvent('load'), code.command('Developer: Reload Window')]);
    await tab('[Preview] pizza.bpmn').click();
    await webview.locator('[data-element-id="Activity_Deliver"]').waitFor();
  });
});

test('VS Code serves decisions and forms', needs('code-server', 'chromium'), async (t) => {
  const code = await startVsCode(t, { files: { 'fees.dmn': FAULTY_DECISION, 'ask.form': FAULTY_FORM } });
  const { page } = code;
  const problem = (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text }).first().waitFor();
  await page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
  await page.getByRole('treeitem', { name: 'ask.form' }).dblclick();
  await page.getByRole('treeitem', { name: 'fees.dmn' }).dblclick();
  await code.command('View: Focus Problems');
  await problem('dmn/root');
  await problem('json/syntax');
});
