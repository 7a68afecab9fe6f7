// Each function in Chromium against its command, on files as people save them.
import assert from 'node:assert/strict';
import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { ORDER } from '../support/playing.mjs';
import { fixture, root, scratchFolder, server } from '../support/tools.mjs';
import { callIn, install, modulesOf, serve, SMALL, WHOLE } from './support.mjs';

const scenario = (name) => readFileSync(join(root, 'scenarios', `${name}.bpmn`), 'utf8');
const order = fixture('order-c7.bpmn');
const faulty = order.replace(/ camunda:(type|topic)="[^"]*"/g, '').replace(/<bpmndi:BPMNEdge.*?BPMNEdge>/s, '');
const named = (name, encoding = 'UTF-8') => faulty.replace('Charge card', name).replace('UTF-8', encoding);
const deadlock = scenario('invoice-approval').replace(
  /exclusive(Gateway id="Gateway_AfterMatch".*?)exclusive/s,
  'parallel$1parallel',
);

const FILES = {
  'a clean file': order,
  'every symbol': fixture('gallery.bpmn'),
  'pools and lanes': scenario('pizza-delivery'),
  'collapsed sub-processes': scenario('identity-check'),
  'a deadlock': deadlock,
  'no diagram': scenario('order-saga').replace(/<bpmndi:BPMNDiagram.*BPMNDiagram>/s, ''),
  'a BOM, CRLF and emoji': `\ufeff${named('Kärtchen 💳 belasten').replaceAll('\n', '\r\n')}`,
  'UTF-16': Buffer.from(`\ufeff${named('Оплата 💳', 'UTF-16')}`, 'utf16le'),
  'Latin-1': Buffer.from(named('Débiter', 'ISO-8859-1'), 'latin1'),
  'Shift JIS': Buffer.from(named('\x8e\x78\x95\xa5', 'Shift_JIS'), 'latin1'),
  'bytes that are not UTF-8': Buffer.from(named('Débiter'), 'latin1'),
  'half-typed text': named('💳').replace('name="Pack goods"', 'name="Pack').replace('</bpmn:endEvent>', ''),
  'no BPMN': '<html/>',
};

const example = (name) => readFileSync(join(root, 'scenarios', 'example', name), 'utf8');
const startingAt = (time) =>
  ORDER.replace(
    'placed"/>',
    `placed"><timerEventDefinition><timeDate>${time}</timeDate></timerEventDefinition></startEvent>`,
  );

/** Each has its path, its text, and a finding that takes what the small module lacks. */
const PAST_THE_SMALL_MODULE = {
  'a decision': ['a.dmn', example('risk.dmn').replace('</inputEntry>', '$&<inputEntry/>'), /dmn\//],
  'a test file': ['a.test.json', example('refund.test.json').replace('"type": "', '$&X'), /test\//],
  'a computed start time': ['a.bpmn', startingAt('=date("2030-13-01")'), /evaluates this at deployment/],
  'a name outside ASCII': ['a.bpmn', ORDER.replace('total > 100', 'größe >'), /c8\/.*größe/s],
  'what is left of Camunda 7': [
    'a.bpmn',
    ORDER.replace(
      'name="Review order"',
      '$& xmlns:camunda="http://camunda.org/schema/1.0/bpmn" camunda:assignee="${boss}"',
    ),
    /ignores `camunda:assignee/,
  ],
};

const CONFIG = `profile = "c7"
engine-version = "7.22"
[[overrides]]
paths = ["*.bpmn"]
rules = { layout = "error", "c7/implementation" = "info" }
`;

export function parity(browser) {
  const folder = scratchFolder();
  let site, page, firstVisit, loaded;
  before(async () => {
    site = await serve(install().project);
    [page, firstVisit] = [await browser().newPage(), await browser().newPage()];
    await page.goto(site.url);
    await call('load');
    loaded = modulesOf(firstVisit);
  });
  after(() => site?.close());

  const write = (name, content) => writeFileSync(join(folder, name), content);

  function command(...args) {
    const { status, stdout, stderr } = spawnSync(server, args, { cwd: folder });
    return { status, bytes: stdout, text: stdout.toString(), stderr: stderr.toString() };
  }

  const call = (...args) => callIn(page, ...args);

  /** Whether both succeeded. If not, both must have refused, and for the same reason where the command gives JSON. */
  function agree(ours, native, json = native.text) {
    if (!ours.error) return true;
    assert.notEqual(native.status, 0, JSON.stringify(ours.error));
    if (json.startsWith('{')) assert.deepEqual(ours.error, JSON.parse(json).error);
    else assert.equal(ours.error.code, 'E_SYNTAX');
    return false;
  }

  const sameBytes = (ours, native) =>
    assert.equal(Buffer.from(ours.bytes).toString('latin1'), native.toString('latin1'));

  /** In the whole module, and as a page's first call. It gives the modules that this call loads. */
  async function compareCheck(file, settings, flags) {
    const events = command('check', settings.path ?? 'a.bpmn', '--format', 'json', ...flags)
      .text.trim()
      .split('\n')
      .map(JSON.parse);
    const [{ profile }, { errors, warnings }] = events.slice(-2);
    const diagnostics = events.slice(1, -2).map((event) => without(event, 'seq', 'type', 'file'));
    await firstVisit.goto(site.url);
    for (const it of [page, firstVisit])
      assert.deepEqual(await callIn(it, 'check', file, settings), {
        diagnostics,
        profile,
        errors,
        warnings,
        notes: [],
      });
    return loaded.splice(0);
  }

  async function compareReading(name, args, flags) {
    const [ours, native] = [await call(name, ...args), command(name, ...flags, '--format', 'json')];
    if (!agree(ours, native)) return;
    assert.deepEqual(without(ours, 'text'), JSON.parse(native.text));
    if (name !== 'metrics') assert.equal(ours.text, command(name, ...flags).text);
  }

  async function compareRender(file, options, flags) {
    const ours = await call('render', file, options);
    const native = command('render', 'a.bpmn', '-o', '-', '--json', ...flags);
    if (!agree(ours, native, native.stderr)) return;
    assert.equal(ours.svg, native.text);
    assert.deepEqual(without(ours, 'svg'), without(JSON.parse(native.stderr), 'file'));
  }

  async function compareApply(file, ops, options = {}, flags = []) {
    write('ops.json', JSON.stringify(ops));
    const ours = await call('apply', file, ops, options);
    const native = command('apply', 'a.bpmn', '--ops', 'ops.json', '-o', '-', '--format', 'json', ...flags);
    if (!agree(ours, native, native.stderr)) return undefined;
    sameBytes(ours, native.bytes);
    assert.deepEqual(ours.report, without(JSON.parse(native.stderr), 'ok', 'written'));
    return ours;
  }

  for (const [title, file] of Object.entries(FILES)) {
    test(title, async () => {
      write('a.bpmn', file);
      const id = /task id="([^"]+)"/i.exec(file.toString().replaceAll('\0', ''))?.[1] ?? 'Nothing';
      assert.deepEqual(await compareCheck(file, {}, []), isUtf8(Buffer.from(file)) ? [SMALL] : [SMALL, WHOLE]);
      await compareReading('metrics', [file], ['a.bpmn']);
      await compareReading('show', [file], ['a.bpmn']);
      await compareReading('show', [file, { view: 'context', id }], ['a.bpmn', '--context', id]);
      await compareReading('find', [file, { text: 'E', kind: 'activity' }], ['a.bpmn', 'E', '--kind', 'activity']);
      await compareRender(file, { problems: true }, ['--problems']);

      const [laidOut, native] = [await call('layout', file), command('layout', 'a.bpmn', '-o', '-')];
      if (agree(laidOut, native)) sameBytes(laidOut, native.bytes);

      const ops = [{ op: 'add', kind: 'userTask', name: 'Prüfen 検査 🔍', before: id }];
      const applied = await compareApply(file, ops, { layout: 'incremental' }, ['--layout', 'incremental']);
      const changed = applied ? Buffer.from(applied.bytes) : order;
      write('b.bpmn', changed);
      await compareReading('diff', [file, changed], ['a.bpmn', 'b.bpmn']);
      const [picture, drawn] = [
        await call('renderDiff', file, changed),
        command('diff', 'a.bpmn', 'b.bpmn', '--format', 'svg'),
      ];
      if (agree(picture, drawn)) assert.equal(picture.svg, drawn.text);

      const fixed = await call('fixAll', file, { unsafe: true });
      const fixing = command('check', 'a.bpmn', '--fix', '--unsafe-fixes');
      if (agree(fixed, fixing)) sameBytes(fixed, readFileSync(join(folder, 'a.bpmn')));
    });
  }

  for (const [title, [path, file, code]] of Object.entries(PAST_THE_SMALL_MODULE)) {
    test(`the check of ${title} goes on in the whole module`, async () => {
      write(path, file);
      assert.deepEqual(await compareCheck(file, { path }, []), [SMALL, WHOLE]);
      assert.match(command('check', path).text, code);
    });
  }

  test('new', async () => {
    const created = await call('create', { name: 'Bestellung prüfen', target: 'camunda8' });
    sameBytes(created, command('new', '-', '--name', 'Bestellung prüfen', '--target', 'camunda8').bytes);
    assert.equal(created.process, 'Process_BestellungPruefen');
  });

  test('a crop with a run', async () => {
    write('a.bpmn', deadlock);
    const flags = ['--run', '--theme', 'dark', '--around', 'Gateway_AfterMatch'];
    await compareRender(deadlock, { run: true, theme: 'dark', around: { id: 'Gateway_AfterMatch' } }, flags);
  });

  test('refusals', async () => {
    write('a.bpmn', order);
    for (const op of [{ op: 'remove', ids: ['Activity_ChargeCart'] }, { op: 'conect' }])
      assert.equal(await compareApply(order, [{ op: 'tidy' }, op]), undefined);
    const lonely = [{ op: 'add', kind: 'task' }];
    assert.equal(await compareApply(order, lonely, { strict: true }, ['--strict']), undefined);
  });

  test('element templates', async () => {
    const templates = [fixture('templates.json')];
    write('a.bpmn', order);
    write('templates.json', templates[0]);
    write('templates.toml', 'template-folders = ["templates.json"]');
    const ops = [{ op: 'template', id: 'Activity_ChargeCard', template: 'shop.mail', version: 1 }];
    const { text } = await compareApply(order, ops, { templates }, ['--config', 'templates.toml']);
    write('a.bpmn', text);
    await compareCheck(text, { templates: templates.map(JSON.parse) }, ['--config', 'templates.toml']);
    assert.match((await call('check', order, { templates: ['{}'] })).notes.join(), /^templates\[0\]:1:1: /);
  });

  test('settings', async () => {
    const bpmnlintrc = { extends: 'bpmnlint:all' };
    write('a.bpmn', faulty);
    write('settings.toml', CONFIG);
    write('lintrc', JSON.stringify(bpmnlintrc));
    await compareCheck(faulty, { config: CONFIG, path: 'a.bpmn' }, ['--config', 'settings.toml']);
    await compareCheck(faulty, { config: CONFIG, path: 'a.bpmn', profile: 'c8' }, [
      '--config=settings.toml',
      '--profile=c8',
    ]);
    await compareCheck(faulty, { bpmnlintrc }, ['--config', 'lintrc']);
  });
}

function without(object, ...keys) {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}
