// The built-in validator, with the real bpmnlint and a plugin that is made here.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fixture, root, scratchFolder, server } from '../support/tools.mjs';

const PLUGIN = {
  // Stands in for Camunda's plugin.
  '../bpmnlint-plugin-camunda-compat/index.js': `module.exports = { configs: { set: { rules: { any: 'warn' } } } };`,
  '../bpmnlint-plugin-camunda-compat/rules/any.js': `module.exports = () => ({
    check(node, reporter) {
      if (node.$type === 'bpmn:UserTask') reporter.report(node.id, 'Seen');
    },
  });`,
  'index.js': `module.exports = { configs: {
    recommended: { rules: { 'no-user-task': 'warn' } },
    shared: { extends: 'plugin:camunda-compat/set' },
  } };`,
  'rules/no-user-task.js': `module.exports = () => ({
    check(node, reporter) {
      console.log('Plugins may log.');
      if (node.$type === 'bpmn:UserTask') reporter.report(node.id, 'Automate it');
    },
  });`,
};

/** A project with the plugin, whose model also lacks a label, which a native rule finds. */
function project(config, { hasBpmnlint = true, settings = '' } = {}) {
  const folder = scratchFolder();
  const plugin = Object.entries(PLUGIN).map(([name, text]) => [`node_modules/bpmnlint-plugin-acme/${name}`, text]);
  const files = {
    ...Object.fromEntries(plugin),
    '.bpmnlintrc': JSON.stringify(config),
    'bpmn-lsp.toml': settings,
    'order.bpmn': fixture('order-c7.bpmn').replace(' name="Pack goods"', ''),
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  if (hasBpmnlint) symlinkSync(...[root, folder].map((base) => join(base, 'node_modules', 'bpmnlint')), 'junction');
  return folder;
}

function findings(folder, ...flags) {
  const { stdout } = spawnSync(server, ['check', '--format', 'json', ...flags], { cwd: folder, encoding: 'utf8' });
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return events.filter(({ code }) => code).map(({ severity, code, element }) => `${severity} ${code} ${element}`);
}

const NATIVE = 'error lint/label-required Activity_PackGoods';
const EXTENDS = { extends: ['bpmnlint:recommended', 'plugin:acme/recommended'] };

test("a plugin's configuration runs beside the native rules, and repeats none of them", () => {
  assert.deepEqual(findings(project(EXTENDS), '--allow-validators').sort(), [
    NATIVE,
    'warning bpmnlint/acme/no-user-task Activity_PackGoods',
  ]);
});

test("a plugin's rule has the severity that it is given, and Camunda's plugin need not be installed", () => {
  const config = { extends: 'plugin:camunda-compat/camunda-platform-7-24', rules: { 'acme/no-user-task': 'error' } };
  assert.deepEqual(findings(project(config), '--allow-validators'), [
    'error bpmnlint/acme/no-user-task Activity_PackGoods',
  ]);
});

test("a shared configuration that extends a set of Camunda's takes effect", () => {
  assert.deepEqual(findings(project({ extends: 'plugin:acme/shared' }), '--allow-validators'), [
    'warning bpmnlint/camunda-compat/any Activity_PackGoods',
  ]);
});

test('plugins run only if they are allowed, and not turned off', () => {
  assert.deepEqual(findings(project(EXTENDS)), [NATIVE]);
  assert.deepEqual(findings(project(EXTENDS, { settings: 'bpmnlint-plugins = false' }), '--allow-validators'), [
    NATIVE,
  ]);
});

test('a project without bpmnlint gets an error, not silence', () => {
  assert.match(
    findings(project(EXTENDS, { hasBpmnlint: false }), '--allow-validators').join(),
    /error validator\/failed/,
  );
});

test('moddle extensions are found from the working folder, as bpmnlint finds them', () => {
  const folder = project({ ...EXTENDS, moddleExtensions: { acme: './acme.json' } });
  const here = join(folder, 'tools');
  mkdirSync(here);
  writeFileSync(join(here, 'acme.json'), JSON.stringify({ name: 'Acme', prefix: 'acme', uri: 'urn:acme', types: [] }));
  assert.deepEqual(findings(here, '--allow-validators', '..').sort(), [
    NATIVE,
    'warning bpmnlint/acme/no-user-task Activity_PackGoods',
  ]);
});
