// `cargo install`, from the checkout and from its git URL, gives a binary that works far from both.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { fixture, root, scratchFolder } from '../support/tools.mjs';

const SOURCES = {
  'the checkout': ['--path', join(root, 'server', 'bpmn-lsp')],
  // In a shared target folder, Cargo would take the checkout's crates for the clone's.
  'a git URL': ['--git', pathToFileURL(root).href, 'bpmn-lsp', '--target-dir', scratchFolder()],
};

for (const [name, source] of Object.entries(SOURCES))
  test(`installed from ${name}, it checks, fixes and draws`, () => {
    const cwd = scratchFolder();
    execFileSync('cargo', ['install', '--quiet', '--locked', '--debug', '--root', cwd, ...source], { cwd });
    const run = (...args) => spawnSync(join(cwd, 'bin', 'bpmn-lsp'), args, { cwd, encoding: 'utf8' });

    const unimplemented = fixture('order-c7.bpmn').replace(' camunda:type="external" camunda:topic="charge-card"', '');
    writeFileSync(join(cwd, 'order.bpmn'), unimplemented);
    const refused = run('check', 'order.bpmn');
    assert.equal(refused.status, 1);
    assert.match(refused.stdout, /c7\/implementation/);

    assert.equal(run('check', '--fix', '--unsafe-fixes', 'order.bpmn').status, 0);
    assert.match(readFileSync(join(cwd, 'order.bpmn'), 'utf8'), /camunda:type="external"/);

    assert.equal(run('render', 'order.bpmn', '-o', 'order.png').status, 0);
    assert.equal(readFileSync(join(cwd, 'order.png'), 'latin1').slice(1, 4), 'PNG');
    assert.match(run('guide').stdout, /bpmn-lsp apply/);
  });
