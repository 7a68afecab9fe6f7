// Runs every `*.test.mjs` below this folder. Node 20 takes no globs, and would run helpers as tests too.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const files = readdirSync(import.meta.dirname, { recursive: true })
  .filter((name) => name.endsWith('.test.mjs') && !/node_modules|target/.test(name))
  .sort()
  .map((name) => join(import.meta.dirname, name));
const flags = ['--test', '--test-reporter=spec', '--test-concurrency=1'];
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: 'inherit' }).status ?? 1;
