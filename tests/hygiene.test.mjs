// Nothing that is committed may depend on one machine, or hide characters from a reader.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

const root = join(import.meta.dirname, '..');

const faults = {
  'a home or temporary path': /(?<![\w.])\/(?:home\/\w|Users\/\w|root\/|tmp\/|var\/folders\/)|\b[A-Z]:\\+Users\\/,
  'a control character': /(?![\t\r])\p{Cc}|[\u202a-\u202e\u2066-\u2069]/u,
  'a package from a private registry':
    /"resolved": "https?:\/\/(?!registry\.npmjs\.org\/)|^source = "(?!registry\+https:\/\/github\.com\/rust-lang\/)/,
};

const faultsIn = (line) => Object.keys(faults).filter((name) => faults[name].test(line));

test('each kind of fault is seen', () => {
  const lines = [['', 'home', 'someone'].join('/'), 'a\u001b[0m', `"resolved": "${'http://mirror.invalid/a.tgz'}"`];
  assert.deepEqual(lines.flatMap(faultsIn), Object.keys(faults));
});

test('no tracked text file has one', { skip: !existsSync(join(root, '.git')) && 'needs a git checkout' }, () => {
  const files = execFileSync('git', ['ls-files', '-z'], { cwd: root, encoding: 'utf8' })
    .split('\0')
    .filter((name) => name && !/\.(png|ttf)$/.test(name) && existsSync(join(root, name)));
  const found = files.flatMap((name) =>
    readFileSync(join(root, name), 'utf8')
      .split('\n')
      .flatMap((line, index) => faultsIn(line).map((fault) => `${name}:${index + 1}: ${fault}`)),
  );
  assert.deepEqual(found, []);
});
