// The built page, as a visitor uses it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import { clickElement } from '../support/browser.mjs';
import { modelTwoPools } from '../support/modelling.mjs';
import { workOn } from '../support/picture.mjs';
import { ORDER, playIn } from '../support/playing.mjs';
import { fixture, root, scratchFolder } from '../support/tools.mjs';
import { install, modulesOf, serve, SMALL, WHOLE } from './support.mjs';

const order = fixture('order-c7.bpmn');

export function playground(browser) {
  let site, page, complaints;
  before(async () => {
    install();
    const folder = scratchFolder();
    const cwd = join(root, 'editors', 'playground');
    execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', join(folder, 'below')], { cwd });
    site = await serve(folder);
    page = await browser().newPage({ viewport: { width: 1400, height: 800 } });
    page.setDefaultTimeout(90_000);
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
    page.on('dialog', (dialog) => dialog.accept());
  });
  beforeEach(async () => {
    complaints = [];
    await page.goto(`${site.url}below/`);
    await summary('Camunda 7 would refuse it');
    await shows('.canvas', 'Pack goods');
  });
  afterEach(() => assert.deepEqual(complaints, []));
  after(() => site?.close());

  const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const summary = (text) => shows('.problems h2', text);
  const press = (name) => page.getByRole('button', { name, exact: true }).click();

  async function open(name, buffer) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Open…')]);
    await chooser.setFiles({ name, mimeType: 'text/xml', buffer });
  }

  async function download(button) {
    const [file] = await Promise.all([page.waitForEvent('download'), press(button)]);
    return [file.suggestedFilename(), readFileSync(await file.path())];
  }

  test('problems are shown, and follow typing and opening, before the whole module has come', async (t) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.context().route(`**/${WHOLE}`, (route) => released.then(() => route.continue()));
    t.after(() => page.context().unrouteAll());
    const loaded = modulesOf(page);
    await page.reload();
    await summary('Camunda 7 would refuse it');
    await page.locator('.cm-content').press('ControlOrMeta+End');
    await page.keyboard.type('<');
    await shows('.problems li', 'xml/');
    await page.keyboard.press('Backspace');
    await page.locator('.problems li', { hasText: 'xml/' }).waitFor({ state: 'detached' });
    await open('mine.bpmn', Buffer.from(order.replace('Pack goods', 'Wrap goods')));
    await summary('No problems');
    await shows('.loading');
    release();
    await shows('.canvas', 'Wrap goods');
    assert.deepEqual([loaded, await page.locator('.loading').count()], [[SMALL, WHOLE], 0]);
  });

  test('a problem leads to its place, and its fix can be undone', async () => {
    await page.locator('.problems .message', { hasText: 'c7/implementation' }).click();
    await shows('.cm-activeLine', 'Activity_ChargeCard');
    await shows('.halo[data-selected="Activity_ChargeCard"]');
    await summary('2 errors');
    await page.locator('.problems li', { hasText: 'c7/implementation' }).locator('.fix').first().dblclick();
    await summary('1 error,');
    await page.keyboard.press('ControlOrMeta+z');
    await summary('2 errors');
  });

  test('a process is played, and downloaded as a test', async () => {
    await open('shop.bpmn', Buffer.from(ORDER));
    await shows('.canvas', 'Large order?');
    const run = playIn(page);
    await run.open();
    await run.type('Order placed', '{"total": 5}');
    for (const id of ['Placed', 'Charge', 'Ship']) await run.go(id);
    await run.state('Completed');
    await run.press('Save as a test case');
    const [name, bytes] = await download('Save the test case');
    assert.deepEqual([name, JSON.parse(bytes).testCases[0].name], ['shop.test.json', 'Ends at Order done']);
  });

  test('the picture leads to the text, follows typing, and edits from its menu', async () => {
    await clickElement(page, 'Activity_PackGoods', { modifiers: ['ControlOrMeta'] });
    await shows('.cm-focused');
    await shows('.cm-activeLine', 'Pack goods');
    await page.keyboard.press('End');
    await page.keyboard.type('<');
    await shows('.banner', 'last good picture');
    await shows('.problems li', 'xml/');
    await press('Light or dark');
    await shows('.own-paper');
    await press('Light or dark');
    await page.locator('.cm-content').focus();
    await page.keyboard.press('Backspace');
    await page.locator('.banner').waitFor({ state: 'hidden' });
    await clickElement(page, 'Activity_PackGoods', { button: 'right' });
    for (const name of ['Remove', 'Remove and bridge']) await page.getByRole('menuitem', { name }).click();
    await page.locator('[data-element-id="Activity_PackGoods"]').waitFor({ state: 'detached' });
  });

  test('a process is modelled from nothing', async () => {
    await page.getByLabel('Examples').selectOption({ label: 'A new file for Camunda 8' });
    const downloaded = async (save) => {
      const [file] = await Promise.all([page.waitForEvent('download'), save()]);
      // Chromium drops downloads that come faster than ten a second.
      await page.waitForTimeout(120);
      return readFileSync(await file.path(), 'utf8');
    };
    // Subtests would each get a new page.
    await modelTwoPools((_, work) => work(), workOn(page, page, downloaded));
  });

  test('a finding brings its element into view, with its run, also where the file draws none', async () => {
    const inner = '<bpmn:task id="Inner" name="Wrap" colour="red" />';
    const collapsed = order.replace(
      /<bpmn:userTask (id="\w+" name="[^"]*")[^>]*>(.*?)<\/bpmn:userTask>/s,
      `<bpmn:subProcess $1>$2${inner}</bpmn:subProcess>`,
    );
    await open('collapsed.bpmn', Buffer.from(collapsed));
    await page.locator('.problems .message', { hasText: 'colour' }).click();
    await shows('.halo[data-selected="Inner"]');
    assert.match((await download('SVG')).join(), /Wrap/);
    await page.getByLabel('Examples').selectOption({ label: 'A deadlock' });
    await page.locator('.problems .message', { hasText: 'flow/deadlock' }).click();
    await shows('[data-token]');
  });

  test('each example shows what its title says', async () => {
    const choose = (label) => page.getByLabel('Examples').selectOption({ label });
    await choose('A deadlock');
    await shows('.problems li', 'flow/deadlock');
    await choose('A file without a diagram');
    await shows('.notes', 'no diagram');
    await press('Lay out');
    await summary('No problems');
    await choose('Collapsed sub-processes');
    await shows('.door');
    await choose('Pools and messages');
    await shows('.name', 'pizza-delivery.bpmn');
    await choose('A new file for Camunda 8');
    await summary('Camunda 8');
    await page.getByLabel('Engine', { exact: true }).selectOption({ label: 'No engine' });
    await summary('no engine');
  });

  test('a file comes back in its encoding and with its line ends', async () => {
    const saved = (text) => Buffer.from(text.replace('UTF-8', 'ISO-8859-1').replaceAll('\n', '\r\n'), 'latin1');
    const text = order.replace('Pack goods', 'Päckchen');
    await open('mine.bpmn', saved(text));
    await shows('.canvas', 'Päckchen');
    await page.locator('.cm-content').press('ControlOrMeta+End');
    await page.keyboard.type('<!-- ü -->');
    assert.deepEqual(await download('Download'), ['mine.bpmn', saved(`${text}<!-- ü -->`)]);
    assert.match((await download('SVG')).join(), /^mine\.svg,.*<svg.*Päckchen/s);
    await page.locator('.cm-content').focus();
    await page.keyboard.insertText('€');
    assert.match((await download('Download'))[1].toString('latin1'), /&#8364;$/);
    await page.locator('.cm-content').press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
    assert.deepEqual((await download('Download'))[1], Buffer.from(text.replaceAll('\n', '\r\n')));

    const mixed = order.replace('\n', '\r\n').replace('Charge card', 'Charge\rcard');
    await open('mixed.bpmn', Buffer.from(mixed));
    await shows('.canvas', 'Pack goods');
    await clickElement(page, 'Activity_PackGoods');
    await page.keyboard.type('\nBox\n');
    await shows('.canvas', 'Box');
    assert.equal(`${(await download('Download'))[1]}`, mixed.replace('Pack goods', 'Box'));
    await open('bad.bpmn', Buffer.from(text, 'latin1'));
    await shows('.notice span', 'not UTF-8');
  });

  test("a user's text stays text", async () => {
    const text = order.replace(' camunda:type="external"', '').replace('Charge card', '&lt;img src=x&gt;');
    await open('<img>.bpmn', Buffer.from(text));
    await shows('.problems li', '<img src=x>');
    await shows('.canvas', '<img src=x>');
    assert.equal(await page.locator('img:not(.cm-widgetBuffer)').count(), 0);
  });

  test('a DMN file is offered no fix', async () => {
    await open('rules.dmn', Buffer.from('<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" />'));
    await shows('.problems li', 'DMN');
    assert.equal(await page.locator('.fix').count(), 0);
  });

  test('the page says what it is, and fits 320 pixels', async (t) => {
    await page.setViewportSize({ width: 320, height: 640 });
    t.after(() => page.setViewportSize({ width: 1400, height: 800 }));
    await shows('.introduction', 'BPMN 2.0');
    assert.equal(await page.locator('html').evaluate((html) => html.scrollWidth), 320);
  });

  test('page and picture turn dark together', async () => {
    await page.emulateMedia({ colorScheme: 'dark' });
    await shows('html[data-theme="dark"] .bpmn-preview[data-theme="dark"]');
    await press('Light or dark');
    await shows('html[data-theme="light"] .bpmn-preview[data-theme="light"]');
  });
}
