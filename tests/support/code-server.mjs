// Real VS Code, as code-server in Chromium, with the packaged extension installed.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openPage } from './browser.mjs';
import { find, root, scratchFolder, server, until } from './tools.mjs';

const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  // Or a reload would open only the file that the address names.
  'window.restoreWindows': 'preserve',
  'extensions.autoUpdate': false,
  'extensions.autoCheckUpdates': false,
  'workbench.startupEditor': 'none',
  'workbench.enableExperiments': false,
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
};

const SOON = { timeout: 8000 };
const succeeds = (step) =>
  step.then(
    () => true,
    () => false,
  );

/** Opens the first of `files` in a new folder. `owner.after`, as of a test, gets what ends it all. */
export async function startVsCode(owner, { files, settings = {}, prepare = () => {}, page: pageOptions }) {
  const home = scratchFolder();
  const [workspace, vsix] = [join(home, 'orders'), join(home, 'extension.vsix')];
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, name)), { recursive: true });
    writeFileSync(join(workspace, name), text);
  }
  prepare(workspace);
  execFileSync('npm', ['run', 'package', '--workspace', 'editors/vscode', '--', '--binary', server, '--out', vsix], {
    cwd: root,
    stdio: 'pipe',
  });

  mkdirSync(join(home, 'user', 'User'), { recursive: true });
  writeFileSync(join(home, 'user', 'User', 'settings.json'), JSON.stringify({ ...QUIET, ...settings }));
  writeFileSync(join(home, 'config.yaml'), 'auth: none\n');
  // The launcher runs the first Node that it finds, and needs its own.
  const env = {
    ...process.env,
    PATH: `${dirname(find('code-server'))}:${process.env.PATH}`,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: home,
    XDG_CACHE_HOME: home,
  };
  const flags = [
    '--config',
    join(home, 'config.yaml'),
    '--user-data-dir',
    join(home, 'user'),
    '--extensions-dir',
    join(home, 'extensions'),
  ];
  execFileSync(find('code-server'), [...flags, '--install-extension', vsix], { env, stdio: 'pipe' });
  const offline = ['--disable-proxy', '--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  const child = spawn(find('code-server'), [...flags, ...offline, '--bind-addr', '127.0.0.1:0'], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const end = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGKILL');
  owner.after(end);
  let log = '';
  child.stdout.on('data', (chunk) => (log += chunk));
  const host = await until('code-server listens', () => /http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1]);

  const page = await openPage(pageOptions);
  owner.after(() => page.context().browser().close());
  const payload = JSON.stringify([['openFile', `vscode-remote://${host}${workspace}/${Object.keys(files)[0]}`]]);
  await page.goto(`http://${host}/?${new URLSearchParams({ folder: workspace, payload })}`);
  await page.locator('.editor-instance .view-line').first().waitFor();

  /** VS Code drops a pop-up that is still loading when the cursor or the focus settles, so this asks again. */
  const summon = (key, popup) =>
    until(`${key} opens ${popup}`, async () => {
      await page.keyboard.press(key);
      if (await succeeds(popup.waitFor(SOON))) return true;
      await page.keyboard.press('Escape');
    });
  const quickInput = page.locator('.quick-input-box input');
  const choose = async (typed, label, options) => {
    await quickInput.fill(typed, options);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click(options);
  };
  return {
    page,
    workspace,
    choose,
    summon,
    webview: page.locator('iframe.webview:visible').last().contentFrame().frameLocator('#active-frame'),
    /** The palette closes when something else takes the focus, as a debugger does at a stop, so this asks again. */
    command: (title) =>
      until(`the palette runs ${title}`, async () => {
        await summon('F1', quickInput);
        return succeeds(choose(`>${title}`, title, SOON));
      }),
    /** Puts the cursor at a line and column, from 1. */
    async goTo(line, column) {
      await page.locator('.tab.active').first().click();
      await page.locator('.editor-instance .monaco-editor.focused').waitFor();
      await summon('Control+g', quickInput);
      await quickInput.fill(`:${line}:${column}`);
      await page.locator('.quick-input-list .monaco-list-row', { hasText: new RegExp(`line ${line}\\b`) }).waitFor();
      await page.keyboard.press('Enter');
      await page.getByText(`Ln ${line}, Col ${column}`).waitFor();
      await quickInput.waitFor({ state: 'hidden' });
    },
  };
}
