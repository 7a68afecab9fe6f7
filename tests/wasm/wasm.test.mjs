// The npm package and the playground. All layers share this file, and with it one build and one browser.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { openPage } from '../support/browser.mjs';
import { needs, root, scratchFolder } from '../support/tools.mjs';
import { behaviour } from './behaviour.mjs';
import { loading } from './loading.mjs';
import { packed } from './packed.mjs';
import { parity } from './parity.mjs';
import { playground } from './playground.mjs';
import { install, needsToolchain, npm, source } from './support.mjs';

for (const kind of ['op', 'result']) {
  test(`the types of the ${kind}s are those of their schema`, () => {
    const fresh = join(scratchFolder(), `${kind}s.ts`);
    npm(source, 'run', `${kind}-types`, '--', fresh);
    const committed = readFileSync(join(source, 'js', `${kind}s.ts`), 'utf8');
    assert.equal(committed, readFileSync(fresh, 'utf8'), `run \`npm run ${kind}-types --workspace server/wasm\``);
  });
}

test('the type of error codes has every code', () => {
  const codesIn = (path) => readFileSync(join(root, 'server', path), 'utf8').match(/(?<=["'])E_[A-Z_]+/g);
  const typed = ['E_FILE_EXISTS', ...codesIn('wasm/js/error.ts')];
  const untyped = ['edit/src/error.rs', 'render/src/error.rs'].flatMap(codesIn).filter((code) => !typed.includes(code));
  assert.deepEqual(untyped, []);
});

const toolchain = needsToolchain();

test('the WebAssembly package is packed and installed', toolchain, () => void install());

describe('WebAssembly', toolchain, () => {
  describe('the packed package', packed);
  describe('in Node', behaviour);
  describe('in Chromium', needs('chromium'), () => {
    let browser;
    before(async () => (browser = (await openPage()).context().browser()));
    after(() => browser?.close());
    describe('gives what the binary gives', () => parity(() => browser));
    describe('loads what it needs', () => loading(() => browser));
    describe('the playground', () => playground(() => browser));
  });
});
