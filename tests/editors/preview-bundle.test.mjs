import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratchFolder } from '../support/tools.mjs';

test('the committed bundle of the preview is that of its source', () => {
  const [fresh, preview] = [scratchFolder(), join(root, 'editors', 'preview')];
  execFileSync('npm', ['run', 'build', '--', `--outdir=${fresh}`], {
    cwd: preview,
    stdio: 'pipe',
    shell: process.platform === 'win32',
  });
  const read = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  assert.deepEqual(read(join(preview, 'dist')), read(fresh), 'run `npm run build --workspace editors/preview`');
});
