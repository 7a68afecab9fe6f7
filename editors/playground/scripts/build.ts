// Bundles the page with the built package into a static folder: `build.ts [FOLDER]`.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const playground = join(import.meta.dirname, '..');
const folder = process.argv[2];
if (folder === undefined) rmSync(join(playground, 'dist'), { recursive: true, force: true });

buildSync({
  absWorkingDir: playground,
  entryPoints: {
    index: 'index.html',
    playground: 'src/main.ts',
    worker: 'src/worker.ts',
    bpmn: 'bpmn-lsp-wasm/bpmn.wasm',
    'bpmn-check': 'bpmn-lsp-wasm/bpmn-check.wasm',
  },
  outdir: folder ?? 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  loader: { '.html': 'copy', '.wasm': 'copy', '.bpmn': 'text' },
  // Without the `paths` of tsconfig.json, which lead past the built package.
  tsconfigRaw: {},
});
