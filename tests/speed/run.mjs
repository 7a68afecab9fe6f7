// Times a release build beside bpmn-moddle with bpmnlint, and prints the table of docs/performance.md: `npm run bench`.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, scratchFolder } from '../support/tools.mjs';
import { startEditor } from './editor.mjs';
import { undrawnModel } from './model.mjs';

const binary = process.env.BPMN_LSP ?? join(root, 'target', 'release', 'bpmn-lsp');
const config = { extends: 'bpmnlint:recommended' };
const scratch = scratchFolder();

const peerFolder = join(root, 'target', 'speed-peer');
mkdirSync(peerFolder, { recursive: true });
execFileSync('npm', ['install', '--silent', '--prefix', peerFolder, 'bpmnlint@11.15.0', 'bpmn-moddle@10.3.1']);
const require = createRequire(join(peerFolder, 'package.json'));

async function median(runs, work, prepare = () => {}) {
  const times = [];
  while (times.length < runs) {
    await prepare();
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

function row(what, ours, theirs) {
  const comparison = theirs ? `${theirs.toFixed(0)} ms|${(theirs / ours).toFixed(0)}` : '|';
  console.log(`|${what}|${ours.toFixed(1)} ms|${comparison}|`);
}

const drawnModel = (nodes, options) =>
  execFileSync(binary, ['layout', '-'], {
    input: undrawnModel(nodes, options),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
  });

async function commandLine(what, paths) {
  const rc = join(scratch, '.bpmnlintrc');
  writeFileSync(rc, JSON.stringify(config));
  const run = (command, ...args) => median(7, () => spawnSync(command, args, { stdio: 'ignore' }));
  row(
    what,
    await run(binary, 'check', '--config', rc, ...paths),
    await run(process.execPath, require.resolve('bpmnlint/bin/bpmnlint.js'), '-c', rc, ...paths),
  );
}

function warmPeer() {
  const moddle = new (require('bpmn-moddle').BpmnModdle)();
  const resolver = new (require('bpmnlint/lib/resolver/node-resolver'))({ require });
  return async (text) =>
    new (require('bpmnlint').Linter)({ config, resolver }).lint((await moddle.fromXML(text)).rootElement);
}

async function edits(editor) {
  const { uri, after, type } = await editor.open('untitled:edited.bpmn', drawnModel(300));
  const ops = {
    'rename a task': { op: 'set', id: 'Accept_30', values: { name: 'Review' } },
    'drag a task': { op: 'drag', ids: ['Query_30'], dx: 0, dy: 40 },
    'add a task at the end': { op: 'add', kind: 'userTask', name: 'Review', before: 'End' },
    'add a task that shifts half the drawing': { op: 'add', kind: 'userTask', name: 'Review', after: 'Accept_30' },
  };
  for (const [what, op] of Object.entries(ops)) {
    const apply = { command: 'bpmn.apply', arguments: [{ uri, ops: [op], dryRun: true }] };
    // Each run gets a new version, so that it finds nothing that the last one worked out.
    const renew = () => type(after('</bpmn:definitions>'), ' ');
    row(`${what}, 300 nodes`, await median(51, () => editor.request('workspace/executeCommand', apply), renew));
  }
}

/** The time of a key in an id, which breaks its references. */
async function keystroke(editor, uri, text) {
  const { after, type } = await editor.open(uri, text);
  const range = after('id="Query_9');
  return median(51, () => type(range, 'x'));
}

async function inOneFile() {
  const [editor, peer] = [await startEditor(binary), warmPeer()];
  await edits(editor);
  for (const [nodes, hasVariables] of [[200], [200, true], [2000], [2000, true], [20_000]]) {
    const text = drawnModel(nodes, { hasVariables });
    const label = `${nodes.toLocaleString('en')} nodes${hasVariables ? ' rich in variables' : ''}`;
    row(
      `keystroke, ${label} (${(text.length / 1e6).toFixed(1)} MB)`,
      await keystroke(editor, `untitled:${encodeURIComponent(label)}.bpmn`, text),
      nodes <= 2000 && (await median(7, () => peer(text))),
    );
  }
  const { uri, after } = await editor.open('untitled:actions.bpmn', drawnModel(2000));
  const params = { textDocument: { uri }, range: after('id="Query_9'), context: { diagnostics: [] } };
  row('code actions, 2,000 nodes', await median(21, () => editor.request('textDocument/codeAction', params)));
  if (process.platform === 'linux') {
    console.log(`|peak memory, with all these files open|${editor.peakMemory().toFixed(0)} MB|||`);
  }
  editor.end();
}

/** Each file calls the next. One more is open, and calls the first. */
async function inAWorkspace(files) {
  const folder = scratchFolder();
  const small = drawnModel(12, { id: 'Own', calls: 'Next', hasVariables: true });
  for (let n = 0; n < files; n += 1) {
    const path = join(folder, `team-${n % 50}`, `process-${n}.bpmn`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, small.replaceAll('"Own"', `"Process_${n}"`).replaceAll('"Next"', `"Process_${n + 1}"`));
  }
  const editor = await startEditor(binary, folder);
  // The answer waits for the index.
  const indexing = await median(1, () => editor.request('workspace/symbol', { query: 'Process_0' }));
  const [uri, text] = [pathToFileURL(join(folder, 'open.bpmn')).href, drawnModel(200, { calls: 'Process_0' })];
  const label = `${files.toLocaleString('en')} files`;
  const where = files > 1 ? `among ${label}` : 'beside the one file that it calls';
  row(`keystroke, 200 nodes with calls, ${where}`, await keystroke(editor, uri, text));
  editor.end();
  if (files > 1) {
    row(`index ${label}`, indexing);
    row(`\`check\`, ${label}`, await median(3, () => spawnSync(binary, ['check', folder], { stdio: 'ignore' })));
  }
}

console.log('|what|bpmn-lsp|bpmnlint|times faster|\n|-|-|-|-|');
writeFileSync(join(scratch, 'one.bpmn'), drawnModel(40));
await commandLine('`check`, one file of 40 nodes', [join(scratch, 'one.bpmn')]);
const scenarios = readdirSync(join(root, 'scenarios')).filter((name) => name.endsWith('.bpmn'));
await commandLine(
  `\`check\`, the ${scenarios.length} scenarios`,
  scenarios.map((name) => join(root, 'scenarios', name)),
);
await inOneFile();
await inAWorkspace(1);
await inAWorkspace(5000);
