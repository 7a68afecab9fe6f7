// The Play button, in real Chromium.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { clickElement, openPage, serveFile } from '../support/browser.mjs';
import { startVsCode } from '../support/code-server.mjs';
import { ORDER, playIn, SHIPPING } from '../support/playing.mjs';
import { needs, root, scratchFolder, server } from '../support/tools.mjs';
import { HOSTILE_LABEL } from './model.mjs';

describe('a run in a browser', needs('chromium'), () => {
  let page;
  before(async () => (page = await openPage()));
  after(() => page?.context().browser().close());

  /** Shows the first of `files`, and presses Play. */
  async function start(t, files, reducedMotion = 'reduce') {
    const folder = scratchFolder();
    mkdirSync(join(folder, '.git'));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const file = join(folder, Object.keys(files)[0]);
    await page.emulateMedia({ reducedMotion });
    await page.goto(await serveFile(t, file));
    await page.locator('[data-element-id]').first().waitFor();
    const run = playIn(page);
    await run.open();
    return { ...run, folder, file };
  }

  test('goes from the start through a called file to a saved test that passes', async (t) => {
    const run = await start(t, { 'order.bpmn': ORDER, 'shipping.bpmn': SHIPPING });
    await run.press('total');
    await page.keyboard.type('120');
    await page.keyboard.press('Control+Enter');
    await run.tokenAt('Charge');
    await run.go('Charge');
    await run.says('took "Yes": total > 100 holds for total = 120');
    await run.says('receipt"R-7"');
    await run.go('Review');
    await run.card('in shipping.bpmn').waitFor();
    await run.type('Pack parcel', '{"parcel": "P-1"}');
    await run.go('Ship');
    await run.press('Send the message', 'with the key P-1');
    await run.state('Completed');

    await run.press('Save as a test case');
    await page.keyboard.type('A large order\n');
    await page.locator('.toast', { hasText: 'Added "A large order" to order.test.json' }).waitFor();
    assert.match(execFileSync(server, ['test'], { cwd: run.folder, encoding: 'utf8' }), /1 passed/);
  });

  test('throws an error, fires a timer, steps back and forth, and restarts', async (t) => {
    const run = await start(t, { 'order.bpmn': ORDER });
    await run.go('Placed');
    await run.go('Declined');
    await run.says('End event "Cancelled" was reached');
    await run.press('Step back');
    await clickElement(page, 'Charge');
    await page.getByRole('menuitem', { name: 'Complete (Yes)' }).click();
    await run.go('Late');
    await page.locator('.reached[data-element-id="Expired"]').waitFor();
    await run.press('Restart');
    await run.state('Ready to start');
    assert.equal(await page.locator('.reached').count(), 0);
    for (let step = 0; step < 2; step += 1) await run.press('Step forward');
    await run.tokenAt('Review');
  });

  test('works by keys that are typed without waiting, and mocks a process that no file has', async (t) => {
    const run = await start(t, { 'order.bpmn': ORDER });
    await page.keyboard.press('F2');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('{total: 5}');
    await page.keyboard.press('Control+Enter');
    await run.card('The JSON cannot be read').waitFor();
    await run.type('Order placed', '{"total": 5}');
    for (const key of ['Escape', 'Enter', 'Enter']) await page.keyboard.press(key);
    await run.state('Incident');
    await run.says('No file has a process shipping');
    await page.locator('.failed[data-element-id="Ship"]').waitFor();
    await page.keyboard.press('Space');
    await run.state('Completed');
    for (const key of ['Backspace', 'Backspace']) await page.keyboard.press(key);
    await run.tokenAt('Charge');
    await page.keyboard.press('Escape');
    await run.panel.waitFor({ state: 'hidden' });
  });

  test('follows an edit and its undoing, and keeps text as text', async (t) => {
    const run = await start(t, { 'order.bpmn': ORDER, 'shipping.bpmn': SHIPPING });
    await run.type('Order placed', JSON.stringify({ total: 120, [HOSTILE_LABEL]: HOSTILE_LABEL }));
    for (const id of ['Placed', 'Charge', 'Review']) await run.go(id);
    writeFileSync(
      run.file,
      ORDER.replace('> 100', '> 1000').replace('"No"', `"${HOSTILE_LABEL.replace('<', '&lt;')}"`),
    );
    await run.says(`took "${HOSTILE_LABEL}": no condition holds`);
    await run.says('one of your steps does not fit');
    assert.equal(await page.locator('img').count(), 0);
    writeFileSync(run.file, ORDER.slice(0, -20));
    await page.locator('.stale').waitFor();
    writeFileSync(run.file, ORDER);
    await page.locator('.reached[data-element-id="Review_Merge"]').waitFor();
    writeFileSync(join(run.folder, 'shipping.bpmn'), SHIPPING.replace('"Delivered">', '"Handed over">'));
    await run.go('Ship');
    await run.card('Handed over').waitFor();
  });

  test('lets flows be chosen, also inside a collapsed sub-process', async (t) => {
    const run = await start(t, { 'a.bpmn': readFileSync(join(root, 'scenarios', 'identity-check.bpmn'), 'utf8') });
    for (let step = 0; step < 40 && (await run.panel.getAttribute('data-state')) !== 'completed'; step += 1) {
      await run.panel.locator('.offer .actions button').first().click();
      await page.locator('.bpmn-preview:not([aria-busy="true"])').waitFor();
    }
    await run.state('Completed');
    await run.says('it was chosen');
  });

  test("a host's run is shown without buttons, until the host takes it away", async (t) => {
    const file = join(scratchFolder(), 'order.bpmn');
    writeFileSync(file, ORDER);
    const [url, view] = [await serveFile(t, file), await page.context().browser().newPage()];
    const ask = async (request) => (await view.request.post(`${url}ask`, { data: request })).json();
    const post = (message) => view.evaluate((data) => globalThis.postMessage(data), message);
    await view.exposeFunction('answer', async ({ serial, request }) =>
      post({ type: 'answer', serial, result: await ask(request) }),
    );
    await view.addInitScript(() => (globalThis.acquireVsCodeApi = () => ({ postMessage: globalThis.answer })));
    await view.goto(url);
    const moves = [{ at: 'start Placed', answer: { do: 'proceed' }, variables: '{"total": 5}' }];
    await post({ type: 'run', run: { snapshot: (await ask({ type: 'play', moves })).snapshot, caption: 'Debugger' } });

    const run = playIn(view);
    await Promise.all([run.state('Debugger'), run.tokenAt('Charge'), run.says('waits for the job charge')]);
    await view.locator('.reached[data-element-id="Placed_Charge"]').waitFor();
    assert.deepEqual([await view.locator('.go').count(), await run.panel.getByRole('button').count()], [0, 1]);
    await post({ type: 'run', run: null });
    await run.panel.waitFor({ state: 'hidden' });
    assert.equal(await view.locator('.token, .reached').count(), 0);
  });

  for (const [preference, moves] of [
    ['no-preference', true],
    ['reduce', false],
  ]) {
    test(`tokens ${moves ? 'travel' : 'jump'} where the preference for motion is "${preference}"`, async (t) => {
      const run = await start(t, { 'order.bpmn': ORDER }, preference);
      await page.locator('.travelling').evaluate((layer) => {
        const { MutationObserver } = layer.ownerDocument.defaultView;
        new MutationObserver(() => (layer.dataset.used = '')).observe(layer, { childList: true });
      });
      await run.go('Placed');
      await run.tokenAt('Charge');
      await page.locator('.travelling circle').waitFor({ state: 'detached' });
      assert.equal(await page.locator('.travelling[data-used]').count(), Number(moves));
    });
  }
});

test('a run in VS Code counts unsaved files, and saves a test', needs('code-server', 'chromium'), async (t) => {
  const code = await startVsCode(t, { files: { 'flows/shipping.bpmn': SHIPPING, 'order.bpmn': ORDER } });
  const { page, webview, workspace } = code;
  const before = SHIPPING.slice(0, SHIPPING.indexOf('Pack parcel')).split('\n');
  await code.goTo(before.length, before.at(-1).length + 1);
  await page.keyboard.insertText('Unsaved ');
  await code.summon('Control+p', page.locator('.quick-input-box input'));
  await code.choose('order.bpmn', 'order.bpmn');
  await page.locator('.tab.active', { hasText: 'order.bpmn' }).waitFor();
  await code.command('BPMN: Open Preview');
  await webview.locator('[data-element-id="Charge"]').waitFor();

  const run = playIn(webview);
  await run.open();
  await run.type('Order placed', '{"total": 5}');
  for (const id of ['Placed', 'Charge']) await run.go(id);
  await run.card('Unsaved Pack parcel').waitFor();
  await run.press('Save as a test case');
  await run.press('Save the test case');
  await webview.locator('.toast', { hasText: 'order.test.json' }).waitFor();
  assert.match(readFileSync(join(workspace, 'order.test.json'), 'utf8'), /Waits at Unsaved Pack parcel/);
});
