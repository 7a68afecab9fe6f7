// The tarball, installed outside the checkout: its content, its size, its types and the manual's example.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { fixture, root } from '../support/tools.mjs';
import { importInstalled, install } from './support.mjs';

/** In bytes, gzipped, for each module together with all scripts. */
const BUDGETS = { 'bpmn-check.wasm': 800_000, 'bpmn.wasm': 2_700_000 };

const MISUSE = `
// @ts-expect-error
await bpmn.apply('', [{ op: 'add' }]);
// @ts-expect-error
await bpmn.apply('', [{ op: 'color', color: 'pink' }]);
// @ts-expect-error
await bpmn.check('', { profile: 'c9' });
// @ts-expect-error
(await bpmn.check('')).svg;
`;

export function packed() {
  const read = (name) => readFileSync(join(install().dist, name));

  for (const [module, budget] of Object.entries(BUDGETS)) {
    test(`${module} stays within its size budget`, (t) => {
      const files = [module, ...readdirSync(install().dist).filter((name) => name.endsWith('.js'))];
      const size = files.reduce((sum, name) => sum + gzipSync(read(name), { level: 9 }).length, 0);
      t.diagnostic(`${size} bytes gzipped`);
      assert.ok(size < budget, `it has ${size} bytes`);
    });
  }

  test('has its licences and the version of the crates, and no path of this machine', () => {
    assert.match(`${read('LICENSE-MIT')}${read('LICENSE-APACHE')}`, /Permission is hereby.*Apache License/s);
    assert.match(`${read('NOTICES')}`, /^quick-xml \d/m);
    const { version } = JSON.parse(read('../package.json'));
    assert.equal(version, /^version = "(.*)"/m.exec(readFileSync(join(root, 'Cargo.toml'), 'utf8'))[1]);
    for (const module of Object.keys(BUDGETS))
      for (const path of [root, join(homedir(), '.cargo')]) assert.ok(!read(module).includes(path), path);
  });

  test("runs the manual's example, which prints what the manual says", () => {
    const [example, printed] = codeBlocks('js', 'text');
    writeFileSync(join(install().project, 'example.js'), example);
    assert.equal(execFileSync(process.execPath, ['example.js'], { cwd: install().project, encoding: 'utf8' }), printed);
  });

  test('has types that take the example and real results, and refuse misuse', async () => {
    const results = (await realResults()).map(([type, value]) => `(${JSON.stringify(value)}) satisfies ${type};`);
    const imports = `import * as bpmn from 'bpmn-lsp-wasm';\nimport type * as editor from 'bpmn-lsp-wasm/editor';`;
    const globals = 'declare global { const console: { log(...values: unknown[]): void } }';
    const cwd = install().project;
    writeFileSync(join(cwd, 'use.ts'), [imports, globals, codeBlocks('js')[0], MISUSE, ...results].join('\n'));
    const flags = ['--strict', '--noEmit', '--module', 'nodenext', '--lib', 'es2022', '--skipDefaultLibCheck'];
    const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
    const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags, 'use.ts'], { cwd, encoding: 'utf8' });
    assert.equal(status, 0, stdout);
    for (const name of readdirSync(install().dist).filter((name) => name.endsWith('.d.ts')))
      assert.doesNotMatch(`${read(name)}`.replace(/\/\*.*?\*\//gs, ''), /\bany\b/, name);
  });
}

function codeBlocks(...languages) {
  const page = readFileSync(join(root, 'docs', 'wasm.md'), 'utf8');
  return languages.map((language) => page.split(`\`\`\`${language}\n`)[1].split('```')[0]);
}

/** Each with its type. As literals, they fail on a field that the type lacks, and on one that it wrongly promises. */
async function realResults() {
  const [bpmn, editor] = [await importInstalled('index.js'), await importInstalled('editor.js')];
  const [order, gallery] = [fixture('order-c7.bpmn'), fixture('gallery.bpmn')];
  const pools = readFileSync(join(root, 'scenarios', 'purchase-to-pay.bpmn'), 'utf8');
  const id = 'Activity_PackGoods';
  const applied = await bpmn.apply(order, [
    { op: 'add', kind: 'boundaryEvent', on: id, timer: 'PT1H', as: '$late' },
    { op: 'ext', id, action: 'add', type: 'camunda:inputParameter', attrs: { name: 'a' }, body: 'b' },
    { op: 'set', id: 'Activity_ChargeCard', values: { id: 'Activity_Pay' } },
    { op: 'color', ids: [id], color: 'red' },
  ]);
  const views = [gallery, pools].flatMap((file) => ['whole', 'drawing', 'conventions'].map((view) => [file, { view }]));
  views.push(...['element', 'context', 'around'].map((view) => [applied.text, { view, id }]));
  const ran = await bpmn.run(order);
  const edited = (type, result) => [`Omit<bpmn.${type}, 'bytes'>`, { ...result, bytes: undefined }];
  return [
    edited('Created', await bpmn.create()),
    edited('Applied', applied),
    edited('LaidOut', await bpmn.layout(order)),
    edited('Fixed', await bpmn.fixAll(order.replace(/<bpmndi:BPMNEdge.*?BPMNEdge>/s, ''))),
    ['bpmn.Checked', await bpmn.check(gallery)],
    ['bpmn.Metrics', await bpmn.metrics(gallery)],
    ['bpmn.Picture', await bpmn.render(fixture('long.bpmn'), { tiles: true, problems: true })],
    ['bpmn.Picture', await bpmn.render(gallery, { problems: true })],
    ['bpmn.Found', await bpmn.find(order, { text: 'warehouse' })],
    ['bpmn.Ran', ran],
    ['bpmn.Tested', await bpmn.test(JSON.stringify({ testCases: [ran.testCase] }), { files: { 'a.bpmn': order } })],
    ['bpmn.Diff', await bpmn.diff(order, applied.text)],
    ['bpmn.DiffPicture', await bpmn.renderDiff(order, applied.text)],
    ...(await Promise.all(views.map(async (args) => ['bpmn.View', await bpmn.show(...args)]))),
    ['editor.Frame', await editor.frame(applied.text)],
    [
      "Omit<editor.Performed, 'bytes'>",
      {
        ...(await editor.perform(order, 'Process_Order', { do: 'use', id, title: 'Append a task' })),
        bytes: undefined,
      },
    ],
    ['editor.Spot', await editor.locate(order, { id })],
    ['editor.Action[]', await editor.actions(order, id)],
  ];
}
