// Builds a `.vsix` for this platform with the server inside: `npm run vsix [-- --binary PATH --out FILE]`.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { buildSync } from 'esbuild';

const extension = join(__dirname, '..');
const root = join(extension, '..', '..');
const dist = join(extension, 'dist');
const executable = process.platform === 'win32' ? 'bpmn-lsp.exe' : 'bpmn-lsp';
const target = `${process.platform}-${process.arch}`;
const { values } = parseArgs({ options: { binary: { type: 'string' }, out: { type: 'string' } } });

if (values.binary === undefined)
  execFileSync('cargo', ['build', '--release', '--locked'], { cwd: root, stdio: 'inherit' });

rmSync(dist, { recursive: true, force: true });
buildSync({
  entryPoints: [join(extension, 'src', 'extension.ts')],
  outdir: dist,
  bundle: true,
  platform: 'node',
  external: ['vscode'],
});
const contents = {
  [executable]: values.binary ?? join('target', 'release', executable),
  preview: 'editors/preview/dist',
  schemas: 'docs/schemas',
  'LICENSE-MIT': 'LICENSE-MIT',
  'LICENSE-APACHE': 'LICENSE-APACHE',
};
for (const [name, source] of Object.entries(contents))
  cpSync(resolve(root, source), join(dist, name), { recursive: true });
writeFileSync(join(dist, 'NOTICES'), execSync('npm run --silent notices -- --npm editors/vscode', { cwd: root }));

createVSIX({
  cwd: extension,
  packagePath: resolve(root, values.out ?? `bpmn-lsp-${target}.vsix`),
  target,
  dependencies: false,
  skipLicense: true,
  allowMissingRepository: true,
}).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
