// Times a release build beside bpmn-moddle with bpmnlint, and prints the table of docs/performance.md: `npm run bench`.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { root, scratchFolder } from '../support/tools.mjs';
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

const drawnModel = (nodes) =>
  execFileSync(binary, ['layout', '-'], {
    input: undrawnModel(nodes),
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

async function inTheEditor() {
  const child = spawn(binary, ['serve'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const server = createMessageConnection(child.stdout, child.stdin);
  server.listen();
  const codeAction = { dataSupport: true, resolveSupport: { properties: ['edit'] } };
  await server.sendRequest('initialize', { capabilities: { textDocument: { diagnostic: {}, codeAction } } });
  const open = async (nodes) => {
    const [text, uri] = [drawnModel(nodes), `untitled:${nodes}.bpmn`];
    await server.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'bpmn', version: 0, text },
    });
    const lines = text.slice(0, text.indexOf('id="Query_9') + 'id="Query_9'.length).split('\n');
    const at = { line: lines.length - 1, character: lines.at(-1).length };
    const last = { line: text.split('\n').length - 1, character: 0 };
    return { text, uri, range: { start: at, end: at }, end: { start: last, end: last } };
  };
  let version = 0;
  const type = async (uri, range, text) => {
    version += 1;
    const textDocument = { uri, version };
    await server.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ range, text }] });
    await server.sendRequest('textDocument/diagnostic', { textDocument: { uri } });
  };

  const edited = await open(300);
  const edits = {
    'rename a task': { op: 'set', id: 'Accept_30', values: { name: 'Review' } },
    'add a task at the end': { op: 'add', kind: 'userTask', name: 'Review', before: 'End' },
    'add a task that shifts half the drawing': { op: 'add', kind: 'userTask', name: 'Review', after: 'Accept_30' },
  };
  for (const [what, op] of Object.entries(edits)) {
    const apply = { command: 'bpmn.apply', arguments: [{ uri: edited.uri, ops: [op], dryRun: true }] };
    // Each run gets a new version, so that it finds nothing that the last one worked out.
    const renew = () => type(edited.uri, edited.end, '\n');
    row(`${what}, 300 nodes`, await median(51, () => server.sendRequest('workspace/executeCommand', apply), renew));
  }

  const peer = warmPeer();
  for (const nodes of [200, 2000, 20_000]) {
    const { text, uri, range } = await open(nodes);
    const label = `${nodes.toLocaleString('en')} nodes`;
    if (nodes === 2000) {
      const params = { textDocument: { uri }, range, context: { diagnostics: [] } };
      row(`code actions, ${label}`, await median(21, () => server.sendRequest('textDocument/codeAction', params)));
    }
    row(
      `keystroke to diagnostics, ${label} (${(text.length / 1e6).toFixed(1)} MB)`,
      await median(21, () => type(uri, range, 'x')),
      nodes <= 2000 && (await median(7, () => peer(text))),
    );
  }
  if (process.platform === 'linux') {
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1];
    console.log(`|peak memory, with all these files open|${Math.round(peak / 1024)} MB|||`);
  }
  child.kill();
}

console.log('|what|bpmn-lsp|bpmnlint|times faster|\n|-|-|-|-|');
writeFileSync(join(scratch, 'one.bpmn'), drawnModel(40));
await commandLine('`check`, one file of 40 nodes', [join(scratch, 'one.bpmn')]);
const scenarios = readdirSync(join(root, 'scenarios')).filter((name) => name.endsWith('.bpmn'));
await commandLine(
  `\`check\`, the ${scenarios.length} scenarios`,
  scenarios.map((name) => join(root, 'scenarios', name)),
);
await inTheEditor();
