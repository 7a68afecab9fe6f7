// Which of the two modules a page loads, and what it does when one is not there.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, beforeEach, test } from 'node:test';
import { fixture, root } from '../support/tools.mjs';
import { callIn, importInstalled, install, modulesOf, serve, SMALL, WHOLE } from './support.mjs';

const order = fixture('order-c7.bpmn');

export function loading(browser) {
  let site, page, loaded;
  before(async () => (site = await serve(install().project)));
  beforeEach(async () => {
    page = await browser().newPage();
    loaded = modulesOf(page);
    await page.goto(site.url);
  });
  afterEach(() => page.close());
  after(() => site?.close());

  const call = (...args) => callIn(page, ...args);
  const remove = (module) => page.route(`**/${module}`, (route) => route.fulfill({ status: 404 }));

  test('the small module checks every model of the repository, as the whole one does', async () => {
    const bpmn = await importInstalled('index.js');
    await bpmn.load();
    const settings = [{}, { profile: 'flowable' }, { profile: 'c7', bpmnlintrc: { extends: 'bpmnlint:all' } }];
    for (const folder of ['fixtures', 'scenarios']) {
      for (const name of readdirSync(join(root, folder), { recursive: true }).filter((it) => it.endsWith('.bpmn'))) {
        const file = readFileSync(join(root, folder, name), 'utf8');
        for (const options of settings)
          assert.deepEqual(await call('check', file, options), await bpmn.check(file, options), name);
        assert.deepEqual(loaded, [SMALL], name);
      }
    }
  });

  test("the host's validators and a wrong call need only the small module", async () => {
    const codes = await page.evaluate(async (file) => {
      const { check } = await import('/node_modules/bpmn-lsp-wasm/dist/index.js');
      const { diagnostics } = await check(file, {
        validators: [{ name: 'house', validate: () => [{ message: 'No' }] }],
      });
      return diagnostics.map(({ code }) => code);
    }, order);
    assert.deepEqual(codes, ['house/finding']);
    assert.equal((await call('check', order, { profile: 'c9' })).error.code, 'E_USAGE');
    assert.deepEqual(loaded, [SMALL]);
  });

  test('the whole module is loaded once, when it is first needed', async () => {
    for (const name of ['check', 'render', 'check', 'layout']) assert.equal((await call(name, order)).error, undefined);
    assert.deepEqual(loaded, [SMALL, WHOLE]);
  });

  test('a check does not load the small module when the whole one is on its way', async () => {
    const errors = await page.evaluate(async (file) => {
      const { check, load } = await import('/node_modules/bpmn-lsp-wasm/dist/index.js');
      void load({ url: '/node_modules/bpmn-lsp-wasm/dist/bpmn.wasm' });
      return (await check(file)).errors;
    }, order);
    assert.deepEqual([errors, loaded], [0, [WHOLE]]);
  });

  test('a site that has only the whole module works', async () => {
    await remove(SMALL);
    for (const file of [order, `${order}\n`]) assert.equal((await call('check', file)).errors, 0);
    assert.deepEqual(loaded, [SMALL, WHOLE]);
  });

  test('without the whole module, only the checks that need it are refused', async () => {
    await remove(WHOLE);
    const config = 'profile = "c7"';
    assert.equal((await call('check', order, { config })).error.code, 'E_LOAD');
    assert.equal((await call('check', order)).errors, 0);
    await page.unrouteAll();
    assert.equal((await call('check', order, { config })).errors, 0);
  });
}
