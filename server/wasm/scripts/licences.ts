// Puts the licences beside a build: `licences.ts [FOLDER [WORKSPACE]]`, where the workspace's npm packages are bundled too.
import { execSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TARGET } from './toolchain.js';

const root = join(import.meta.dirname, '..', '..', '..');
const [folder = 'dist', workspace] = process.argv.slice(2);

for (const name of ['LICENSE-MIT', 'LICENSE-APACHE']) cpSync(join(root, name), join(folder, name));
const bundled = `--crate bpmn-wasm --target ${TARGET} ${workspace ? `--npm ${workspace}` : ''}`;
writeFileSync(join(folder, 'NOTICES'), execSync(`npm run --silent notices -- ${bundled}`, { cwd: root }));
