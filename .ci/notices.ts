// Prints the licences of all that a package bundles: `npm run notices [-- --crate NAME --target TRIPLE --npm WORKSPACE]`.
// They are read from the locked dependencies at each packaging, so they cannot go stale.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';

interface Component {
  name: string;
  version: string;
  license: string | null;
  folder: string;
}

interface Crate extends Omit<Component, 'folder'> {
  manifest_path: string;
  /** Null for the project's own crates. */
  source: string | null;
}

const root = join(import.meta.dirname, '..');
const { values } = parseArgs({
  options: {
    crate: { type: 'string', default: 'bpmn-lsp' },
    target: { type: 'string', default: 'host-tuple' },
    npm: { type: 'string' },
  },
});

const font: Component = {
  name: 'Liberation Sans',
  version: '2.1.5',
  license: 'OFL-1.1',
  folder: join(root, 'server', 'render', 'font'),
};
console.log(notices([font, ...crates(values.crate, values.target), ...(values.npm ? npmPackages(values.npm) : [])]));

/** The crates that end up in the compiled file. Macros and build scripts do not. */
function crates(name: string, target: string): Component[] {
  const edges = ['--edges', 'normal,no-proc-macro', '--prefix', 'none', '--format', '{p} '];
  const linked = `\n${run('cargo', 'tree', '--locked', '--package', name, '--target', target, ...edges)}`;
  const metadata = run('cargo', 'metadata', '--locked', '--format-version', '1', '--filter-platform', target);
  return (JSON.parse(metadata) as { packages: Crate[] }).packages
    .filter((crate) => crate.source !== null && linked.includes(`\n${crate.name} v${crate.version} `))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

function npmPackages(workspace: string): Component[] {
  // Windows has no `npm` executable, but every npm script knows the file behind it.
  const npm = [process.execPath, process.env.npm_execpath ?? 'npm'] as const;
  return run(...npm, 'ls', '--workspace', workspace, '--omit', 'dev', '--all', '--parseable')
    .split(/\r?\n/)
    .filter((folder) => folder.includes('node_modules'))
    .map((folder) => ({
      ...(JSON.parse(read(folder, 'package.json')) as Component & { private?: boolean }),
      folder,
    }))
    .filter((found) => !found.private);
}

/** Each distinct text stands once, under the names of those that ship it. */
function notices(components: Component[]): string {
  const owners = new Map<string, string[]>();
  for (const { name, folder } of components) {
    const files = readdirSync(folder, { withFileTypes: true }).filter(
      (file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name),
    );
    for (const text of files.map((file) => read(folder, file.name).replaceAll('\r', '').trim()))
      owners.set(text, [...(owners.get(text) ?? []), name]);
  }
  const list = components.map(({ name, version, license }) => `${name} ${version}: ${license ?? 'see its text'}`);
  const texts = [...owners].map(([text, names]) => `${'='.repeat(100)}\n${names.join(', ')}\n\n${text}`);
  const heading = 'bpmn-lsp bundles the Rust standard library (MIT OR Apache-2.0) and the following.';
  return [heading, list.join('\n'), ...texts].join('\n\n');
}

function read(folder: string, name: string): string {
  return readFileSync(join(folder, name), 'utf8');
}

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });
}
