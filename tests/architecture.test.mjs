// What `docs/architecture.md` says of the crates is true.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

const root = join(import.meta.dirname, '..');
const read = (...path) => readFileSync(join(root, ...path), 'utf8');
const section = (title) => read('docs/architecture.md').split(`## ${title}\n`)[1].split('\n## ')[0];
const crates = [...section('Crates').matchAll(/^\|`([\w-]+)`\|/gm)].map(([, name]) => name);
const core = crates.filter((name) => name !== 'bpmn-lsp');
const dependencies = (name) => read('server', name, 'Cargo.toml').split('[dev-dependencies]')[0];

test('the table lists every crate, and each uses only those above it', () => {
  assert.deepEqual(crates.toSorted(), readdirSync(join(root, 'server')).toSorted());
  for (const [index, name] of crates.entries()) {
    const used = [...dependencies(name).matchAll(/^bpmn-(\w+)/gm)].map(([, other]) => other);
    const below = used.filter((other) => !crates.slice(0, index).includes(other));
    assert.deepEqual(below, [], name);
  }
});

test('the core has no I/O, no clock and no LSP', () => {
  const outside = /\bstd::(?:fs|process|net|env)\b|\b(?:Instant|SystemTime)::now\b/;
  const isTest = /(?:^|[\\/])(?:tests|testing|published)(?:\.rs|[\\/])/;
  for (const name of core) {
    assert.doesNotMatch(dependencies(name), /tower-lsp|tokio/, name);
    const files = readdirSync(join(root, 'server', name, 'src'), { recursive: true });
    for (const file of files.filter((path) => path.endsWith('.rs') && !isTest.test(path))) {
      assert.doesNotMatch(read('server', name, 'src', file).split('mod tests {')[0], outside, `${name}: ${file}`);
    }
  }
});

test('each file that answers a question exists', () => {
  const files = [...section('Where a question is answered').matchAll(/`([\w/]+\.rs)`/g)].map(([, file]) => file);
  const missing = files.filter((file) => !existsSync(join(root, 'server', file)));
  assert.deepEqual([files.length > 0, missing], [true, []]);
});
