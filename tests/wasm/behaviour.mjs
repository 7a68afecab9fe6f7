// What the package does that no command does: the host's validators, single fixes, edits, and failing well.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { ORDER, SHIPPING } from '../support/playing.mjs';
import { fixture } from '../support/tools.mjs';
import { importInstalled, install, SMALL } from './support.mjs';

const order = fixture('order-c7.bpmn');
const faulty = order.replace(/ camunda:(type|topic)="[^"]*"/g, '');
const addTask = [{ op: 'add', kind: 'manualTask', id: 'Stamp', name: 'Stamp', after: 'Activity_PackGoods' }];

const house = {
  name: 'house',
  validate: async (xml) =>
    [...xml.matchAll(/manualTask id="(\w+)"/g)].map(([, element]) => ({ code: 'manual', message: 'By hand', element })),
};

export function behaviour() {
  let bpmn;
  before(async () => (bpmn = await importInstalled('index.js')));

  const found = async (...args) =>
    (await bpmn.check(...args)).diagnostics.map(({ severity, code, message }) => `${severity} ${code}: ${message}`);

  test("a validator's new error refuses an edit, and an old one does not", async () => {
    const validators = [house];
    await assert.rejects(bpmn.apply(order, addTask, { validators }), { code: 'E_VALIDATION', element: 'Stamp', op: 0 });
    const { text, report } = await bpmn.apply(order, addTask, { validators, force: true });
    assert.equal(report.warnings.added[0].code, 'house/manual');
    assert.deepEqual(await found(text, { validators }), ['error house/manual: By hand']);
    await bpmn.apply(text, [{ op: 'set', id: 'Stamp', values: { name: 'Seal' } }], { validators });
  });

  test('an expression is evaluated with every digit, and with the clock and chance of the host', async () => {
    const third = { value: 2 / 3, json: `0.${'6'.repeat(33)}7`, type: 'number', warnings: [] };
    assert.deepEqual(await bpmn.evaluate('a / 3', { variables: { a: 2 } }), third);
    const there = await bpmn.evaluate('date and time(now(), "Asia/Tokyo")', { now: new Date(0) });
    assert.equal(there.value, '1970-01-01T09:00:00@Asia/Tokyo');
    assert.equal((await bpmn.evaluate('uuid() = uuid()')).value, false);
    assert.deepEqual(await bpmn.evaluate('${a}', { language: 'juel' }), { error: 'There is no variable `a`' });
    await assert.rejects(bpmn.evaluate('1', { vars: {} }), { code: 'E_USAGE' });
  });

  test('a run goes through other files, and its test case passes until the model changes', async () => {
    const files = { 'order.bpmn': ORDER, 'flows/shipping.bpmn': SHIPPING };
    const options = { files, variables: { total: 5 }, results: { pack: { parcel: 'P-1' } } };
    assert.match((await bpmn.run(ORDER, options)).waiting[0], /the message `delivered` with the key `P-1`/);
    const { state, variables, testCase } = await bpmn.run(ORDER, { ...options, send: { delivered: {} } });
    assert.deepEqual([state, variables], ['completed', { total: 5, receipt: 'R-7', parcel: 'P-1' }]);
    assert.equal((await bpmn.run(ORDER, { errors: { Charge: 'DECLINED' } })).testCase.name, 'Ends at Cancelled');

    const cases = JSON.stringify({ testCases: [testCase] });
    const { passed, coverage } = await bpmn.test(cases, { files });
    assert.deepEqual([passed, coverage[0].path, coverage[0].missed.includes('Review')], [1, 'order.bpmn', true]);
    const changed = await bpmn.test(cases, { files: { ...files, 'order.bpmn': ORDER.replace('> 100', '> 1') } });
    assert.deepEqual([changed.failed, /"Review order" waits/.test(changed.cases[0].message)], [1, true]);
    await assert.rejects(bpmn.test('{}', { files }), { code: 'E_USAGE' });
    await assert.rejects(bpmn.run(ORDER, { vars: {} }), { code: 'E_USAGE' });
    await assert.rejects(bpmn.run(ORDER, { process: 'other' }), /has no process `other`; it has `order`/);
  });

  test("settings apply to a validator's findings", async () => {
    const { text } = await bpmn.apply(order, addTask);
    const rules = { 'house/manual': 'info' };
    assert.deepEqual(await found(text, { validators: [house], rules }), ['info house/manual: By hand']);
    const never = { name: 'house', validate: () => assert.fail('it is off') };
    assert.deepEqual(await found(text, { validators: [never], rules: { house: 'off' } }), []);
  });

  test('a validator without an answer is an error, and approves no edit', async () => {
    const validators = [
      { name: 'throws', validate: () => assert.fail('no database') },
      { name: 'babbles', validate: () => [{ text: 'x' }] },
      { name: 'hangs', validate: () => new Promise(() => {}), timeout: 0.01 },
      { name: 'content', validate: () => undefined },
    ];
    assert.deepEqual(await found(order, { validators }), [
      'error validator/failed: The validator `throws` failed: no database',
      'error validator/failed: The validator `babbles` gave something that is not findings: missing field `message`',
      'error validator/failed: The validator `hangs` took more than 0.01 s',
    ]);
    await assert.rejects(bpmn.apply(order, addTask, { validators }), { code: 'E_VALIDATION' });
  });

  test('a validator may call the package', async () => {
    const validate = async (xml) =>
      (await bpmn.find(xml, { kind: 'userTask' })).matches.map(({ id }) => ({ message: id }));
    const validators = [{ name: 'users', validate }];
    assert.deepEqual(await found(order, { validators }), ['error users/finding: Activity_PackGoods']);
  });

  test("a project's commands do not run, and a note says so", async () => {
    const config = '[[validators]]\nname = "house"\ncommand = ["false"]';
    assert.match((await bpmn.check(order, { config })).notes.join(), /`house` is a command/);
    assert.deepEqual((await bpmn.check(order, { config, validators: [house] })).notes, []);
  });

  test('a fix mends its diagnostic, and its edits lead to its text', async () => {
    const text = faulty.replace('Charge card', '💳 Charge');
    const [diagnostic] = (await bpmn.check(text)).diagnostics;
    const fixed = await bpmn.fix(text, diagnostic);
    assert.deepEqual(await found(fixed.text), []);
    const offset = ({ line, character }) => text.split('\n', line).join('\n').length + 1 + character;
    const splice = (all, { range, newText }) =>
      all.slice(0, offset(range.start)) + newText + all.slice(offset(range.end));
    assert.equal(fixed.edits.reduceRight(splice, text), fixed.text);
    await assert.rejects(bpmn.fix(fixed.text, diagnostic), { code: 'E_NOT_FOUND' });
    await assert.rejects(bpmn.fix(text, diagnostic, { title: 'Other' }), { code: 'E_NOT_FOUND' });
  });

  test('a string keeps its byte order mark, and is stored as it declares', async () => {
    assert.match((await bpmn.layout(`\ufeff${order}`)).text, /^\ufeff<\?xml/);
    const { text, bytes } = await bpmn.layout(order.replace('UTF-8', 'ISO-8859-1').replace('Charge card', 'Débiter'));
    assert.deepEqual([text.includes('Débiter'), Buffer.from(bytes).toString('latin1')], [true, text]);
  });

  test('a wrong call names its fault', async () => {
    const calls = [
      [() => bpmn.check({ text: order }), /string or a Uint8Array/],
      [() => bpmn.check(order, { profil: 'c8' }), /Unknown option `profil`/],
      [() => bpmn.check(order, { profile: 'c9' }), /^`profile`: `c9` is no profile/],
      [() => bpmn.check(order, { rules: { 'lint/label-require': 'off' } }), /did you mean `lint\/label-required`/],
      [() => bpmn.check(order, { config: '\nprofile = 7' }), /^bpmn-lsp.toml:2:11: /],
      [() => bpmn.check(order, { validators: [{ ...house, name: 'lint' }] }), /`lint` is taken/],
      [() => bpmn.render(order, { zoom: 2 }), /unknown field `zoom`/],
    ];
    for (const [call, message] of calls) await assert.rejects(call, { name: 'BpmnError', code: 'E_USAGE', message });
    await assert.rejects(bpmn.render(order, { format: 'png' }), { message: 'This build cannot draw PNG' });
  });

  test('files at the limits fit on the stack, and those past them are findings', async () => {
    const nested = (depth) =>
      Array.from({ length: depth }, (_, n) => `<bpmn:subProcess id="S${n}">`).join('') +
      '</bpmn:subProcess>'.repeat(depth);
    const deep = (depth) => order.replace('</bpmn:process>', `${nested(depth)}$&`);
    const { text } = await bpmn.layout(deep(250));
    assert.match((await bpmn.show(text)).text, /subProcess S249/);
    assert.equal((await bpmn.diff(order, text)).changes.length, 250);
    assert.match((await found(deep(5000))).join(), /^error xml\//);
    assert.match((await found(order.replace('warehouse', `\${${'('.repeat(50_000)}}`))).join(), /c7\//);
    assert.match((await found(new Uint8Array((64 << 20) + 1))).join(), /64 MB/);
  });

  test('a panic is an error with its message, and the next call works', async () => {
    const { call } = await importInstalled('engine.js');
    const [crashed, beside] = [call('planted', []), bpmn.metrics(order)];
    await assert.rejects(crashed, { code: 'E_INTERNAL', message: /lib\.rs.*no function `planted`/s });
    assert.equal((await beside).score, 0);
  });

  test('a failed load is an error, and another can follow', async () => {
    const bytes = readFileSync(join(install().dist, 'bpmn.wasm'));
    for (const source of [{ bytes }, { module: await WebAssembly.compile(bytes) }, undefined]) {
      await assert.rejects(bpmn.load({ bytes: bytes.subarray(1) }), { code: 'E_LOAD' });
      if (source) await bpmn.load(source);
      assert.equal((await bpmn.check(order)).errors, 0);
    }
    const small = readFileSync(join(install().dist, SMALL));
    await assert.rejects(bpmn.load({ bytes: small }), { code: 'E_LOAD', message: /only a part of bpmn\.wasm/ });
  });
}
