// Real Neovim with the plugin, driven from outside as a user would, and its preview in real Chromium.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { clickElement, openPage } from '../support/browser.mjs';
import { asSubtests, modelTwoPools } from '../support/modelling.mjs';
import { workOn } from '../support/picture.mjs';
import { find, needs, root, scratchFolder, server, until } from '../support/tools.mjs';
import { CASES, lineOf } from './debugged.mjs';
import { CLEAN, FAULTY, FAULTY_DECISION, FAULTY_FORM, FAULTY_TEMPLATE, HOSTILE_LABEL, STALE_ENTRY } from './model.mjs';

const manual = readFileSync(join(root, 'docs', 'editors.md'), 'utf8');

/** The Lua block of the manual that holds `word`, with `checkout` as the repository. */
function linesFromManual(word, checkout) {
  const block = [...manual.matchAll(/```lua\n(.*?)```/gs)].map((match) => match[1]).find((code) => code.includes(word));
  return block.replace('CHECKOUT', checkout.replaceAll('\\', '/')).replace('REPOSITORY', pathToFileURL(checkout).href);
}

/** A repository with the plugin, and the server where a release build would put it. */
function checkout() {
  const folder = join(scratchFolder(), 'bpmn-lsp');
  cpSync(join(root, 'editors', 'nvim'), join(folder, 'editors', 'nvim'), { recursive: true });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Plugin');
  cpSync(server, join(folder, 'target', 'release', server.slice(dirname(server).length + 1)));
  return folder;
}

async function start(t, init, env = {}) {
  const home = scratchFolder();
  const [project, address] = [
    join(home, 'project'),
    process.platform === 'win32' ? `\\\\.\\pipe\\nvim-${process.pid}` : join(home, 'socket'),
  ];
  mkdirSync(join(project, '.git'), { recursive: true });
  writeFileSync(join(project, 'order.bpmn'), FAULTY);
  writeFileSync(join(home, 'init.lua'), init);
  const folders = Object.fromEntries(['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, home]));
  const flags = ['--headless', '-n', '-u', join(home, 'init.lua'), '--listen', address, 'order.bpmn'];
  const child = spawn(find('nvim'), flags, {
    cwd: project,
    env: { ...process.env, ...folders, ...env },
    stdio: 'ignore',
  });
  t.after(() => child.kill());
  const remote = (...args) =>
    execFileSync(find('nvim'), ['--clean', '--headless', '--server', address, ...args], {
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 90_000,
    });
  const lua = (code) => {
    writeFileSync(join(home, 'call.lua'), code);
    return JSON.parse(
      remote('--remote-expr', `luaeval('vim.json.encode({ (dofile(_A)) })', '${join(home, 'call.lua')}')`),
    )[0];
  };
  const nvim = {
    project,
    lua,
    keys: (keys) => remote('--remote-send', keys),
    run: (command) => lua(`vim.cmd([==[${command}]==])`),
    text: () => lua('return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\\n") .. "\\n"'),
    codes: () => lua('return vim.iter(vim.diagnostic.get(0)):map(function(d) return d.code end):join(" ")'),
    goTo: (text) => lua(`vim.cmd('normal! gg') assert(vim.fn.search([==[\\V${text}]==]) > 0)`),
    act: (title) =>
      lua(
        `vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == [==[${title}]==] end })`,
      ),
    shows: (text) => until(`the buffer has ${text}`, () => nvim.text().includes(text)),
    /** Makes the buffer the clean model, and waits for the server to agree. */
    async reset() {
      writeFileSync(join(project, 'order.bpmn'), CLEAN);
      nvim.run('edit!');
      await until(
        'the model is clean',
        () => lua('return #vim.lsp.get_clients({ bufnr = 0 })') === 1 && nvim.codes() === '',
      );
    },
  };
  await until('Neovim listens', () => process.platform === 'win32' || existsSync(address));
  await until('a profile diagnostic shows', () => nvim.codes().includes('c7/implementation'));
  return nvim;
}

test('Neovim', needs('nvim'), async (t) => {
  const nvim = await start(t, linesFromManual('runtimepath:append', checkout()));

  await t.test('shows a layout diagnostic too, and is healthy', () => {
    assert.match(nvim.codes(), /layout\/overlaps/);
    nvim.run('checkhealth bpmn');
    assert.match(nvim.text(), /OK bpmn-lsp \d/);
    assert.doesNotMatch(nvim.text(), /ERROR|WARNING/);
    nvim.run('bwipeout');
  });

  await t.test('applies a quick fix', async () => {
    nvim.goTo('<bpmn:serviceTask');
    nvim.act('Make it an external task');
    await nvim.shows('camunda:topic="charge-card"');
    await until('the diagnostic is gone', () => !nvim.codes().includes('c7/'));
  });

  await t.test('applies a refactoring, leaves the cursor on the new name, and undoes it in one step', async () => {
    await nvim.reset();
    nvim.goTo('Pack goods');
    nvim.act('Add a user task after this');
    await nvim.shows('bpmnElement="Activity_NewTask"');
    await until('the cursor is on the name', () =>
      nvim.lua('return vim.fn.getline("."):sub(vim.fn.col("."))').startsWith('New task'),
    );
    nvim.keys('u');
    await until('the text is as before', () => nvim.text() === CLEAN);
  });

  await t.test('indents a new line as the file does', async () => {
    nvim.goTo('</bpmn:userTask>');
    nvim.run('normal! o<!-- next -->');
    await nvim.shows('</bpmn:userTask>\n    <!-- next -->');
    await nvim.reset();
  });

  await t.test('completes an id', async () => {
    nvim.goTo('targetRef="\\zsActivity_PackGoods');
    nvim.keys('ct"Activity_Pa<C-x><C-o>');
    await until('the id is whole again', () =>
      nvim.lua('return vim.fn.getline(".")').includes('targetRef="Activity_PackGoods"'),
    );
    nvim.keys('<Esc>');
  });

  await t.test('renames an id with its references', async () => {
    await nvim.reset();
    nvim.goTo('id="\\zsActivity_PackGoods');
    nvim.lua('vim.lsp.buf.rename("Activity_Box")');
    await nvim.shows('bpmnElement="Activity_Box"');
    assert.doesNotMatch(nvim.text(), /"Activity_PackGoods"/);
  });

  await t.test('fixes on save', async () => {
    await nvim.reset();
    nvim.goTo('</bpmn:startEvent>');
    nvim.lua(
      `vim.fn.append(vim.fn.line('.') - 1, '      ${STALE_ENTRY}') vim.g.bpmn_fix_on_save = true vim.cmd.write() vim.g.bpmn_fix_on_save = false`,
    );
    assert.equal(readFileSync(join(nvim.project, 'order.bpmn'), 'utf8'), CLEAN);
  });

  await t.test('exports, lays out, relabels and restarts through :Bpmn', async () => {
    assert.deepEqual(nvim.lua('return vim.fn.getcompletion("Bpmn l", "cmdline")'), ['label', 'layout', 'log']);
    nvim.run('Bpmn export');
    const svg = join(nvim.project, 'order.svg');
    await until('the SVG is written', () => existsSync(svg) && readFileSync(svg, 'utf8').includes('Charge card'));
    nvim.run('%s/x="572"/x="2000"/');
    nvim.run('Bpmn layout');
    await until('the end event is back', () => !nvim.text().includes('x="2000"'));
    const client = () => nvim.lua('return (vim.lsp.get_clients({ bufnr = 0 })[1] or {}).id');
    const old = client();
    nvim.run('Bpmn restart');
    await until('another server runs', () => client() > old);
    nvim.goTo('Pack goods');
    nvim.run('Bpmn label Box & seal');
    await nvim.shows('name="Box &amp; seal"');
  });

  await t.test('previews in a browser', needs('chromium'), async (t) => {
    await nvim.reset();
    nvim.run('Bpmn preview url');
    const url = await until('the preview has an address', () => nvim.lua('return vim.b.bpmn_preview_url'));
    const page = await openPage();
    t.after(() => page.context().browser().close());
    await page.goto(url);

    await t.test('only with the secret, and only under a local name', async () => {
      const status = (address, headers) =>
        new Promise((resolve) =>
          get(address, { headers, agent: false }, (reply) => resolve(reply.resume().statusCode)),
        );
      assert.deepEqual(
        await Promise.all([status(url), status(new URL('/0/', url)), status(url, { host: 'example.com' })]),
        [200, 403, 403],
      );
    });

    await t.test('follows an edit, as text, and keeps its zoom', async () => {
      await page.locator('[data-element-id]').first().waitFor();
      await page.getByTitle('Zoom out').click();
      const view = await page.locator('.canvas').getAttribute('viewBox');
      nvim.run(`%s/Order placed/${HOSTILE_LABEL.replace('<', '\\&lt;')}/`);
      await page.locator('[data-label]', { hasText: '<img' }).waitFor();
      assert.equal(await page.locator('img').count(), 0);
      assert.equal(await page.locator('.canvas').getAttribute('viewBox'), view);
    });

    await t.test('holds the last good picture while the XML is broken', async () => {
      nvim.run('%s/Pack goods"/Pack goods/');
      await page.locator('.stale .banner', { hasText: 'no closing quote' }).waitFor();
      assert.equal(await page.locator('[data-element-id="Activity_PackGoods"]').count(), 1);
      nvim.run('%s/Pack goods /Pack goods" /');
      await page.locator('.banner').waitFor({ state: 'hidden' });
    });

    await t.test('keeps cursor and picture in step both ways', async () => {
      nvim.keys('/Charge card<CR>');
      await page.locator('.halo[data-selected="Activity_ChargeCard"]').waitFor();
      await clickElement(page, 'Event_OrderShipped', { modifiers: ['Control'] });
      await until('the cursor is on the end event', () =>
        nvim.lua('return vim.fn.getline(".")').includes('bpmn:endEvent'),
      );
    });

    await t.test('shows a badge, and offers its fix on a right click', async () => {
      nvim.run('%s/ camunda:type="external" camunda:topic="charge-card"//');
      await page.locator('.badge.error[data-badge="Activity_ChargeCard"]').hover();
      await page.getByRole('tooltip').getByText('has no implementation').waitFor();
      await clickElement(page, 'Activity_ChargeCard', { button: 'right' });
      await page.getByRole('menuitem', { name: 'Make it an external task' }).click();
      await nvim.shows('camunda:topic="charge-card"');
    });

    await t.test('models from nothing', async (t) => {
      const file = join(nvim.project, 'pizza.bpmn');
      nvim.run(`write | enew | Bpmn new Pizza`);
      nvim.run(`saveas ${file}`);
      await until('the server has the file', () => nvim.lua('return #vim.lsp.get_clients({ bufnr = 0 })') === 1);
      nvim.run('Bpmn preview url');
      await page.goto(await until('the preview has an address', () => nvim.lua('return vim.b.bpmn_preview_url')));
      await modelTwoPools(
        asSubtests(t),
        workOn(page, page, (save) => save().then(() => readFileSync(file, 'utf8'))),
      );
      nvim.run('edit order.bpmn');
    });
  });

  await t.test('lints only on save, if the project says so', async () => {
    writeFileSync(join(nvim.project, 'bpmn-lsp.toml'), 'diagnostics = "on-save"\n');
    await nvim.reset();
    nvim.run('%s/ camunda:type="external" camunda:topic="charge-card"//');
    const pull = `return #vim.lsp.buf_request_sync(0, 'textDocument/diagnostic', { textDocument = vim.lsp.util.make_text_document_params() }, 60000)[vim.lsp.get_clients({ bufnr = 0 })[1].id].result.items`;
    assert.equal(nvim.lua(pull), 0);
    nvim.run('write');
    await until('the saved fault shows', () => nvim.codes().includes('c7/implementation'));
  });

  await t.test('starts a new diagram', async () => {
    nvim.run('Bpmn new camunda8 Pay invoice');
    assert.match(nvim.text(), /Camunda Cloud.*name="Pay invoice"/s);
    nvim.run('Bpmn new Send reminder');
    assert.match(nvim.text(), /name="Send reminder" isExecutable="false"/);
  });
});

test("Neovim's own plugin manager installs the plugin as the manual says", needs('nvim'), async (t) => {
  const path = dirname(server) + (process.platform === 'win32' ? ';' : ':') + process.env.PATH;
  const nvim = await start(t, linesFromManual('vim.pack', checkout()), { PATH: path });
  assert.equal(nvim.lua('return vim.fn.exists(":Bpmn")'), 2);
});

test('Neovim serves element templates', needs('nvim'), async (t) => {
  const nvim = await start(t, linesFromManual('runtimepath:append', checkout()));
  mkdirSync(join(nvim.project, '.camunda/element-templates'), { recursive: true });
  writeFileSync(join(nvim.project, '.camunda/element-templates/mail.json'), FAULTY_TEMPLATE);
  nvim.run('edit .camunda/element-templates/mail.json');
  await until('the template has its finding', () => nvim.codes() === 'template/broken');
});

test('Neovim serves decisions, forms and test cases, and no other JSON', needs('nvim'), async (t) => {
  const nvim = await start(t, linesFromManual('runtimepath:append', checkout()));
  const open = (name, text) => {
    writeFileSync(join(nvim.project, name), text);
    nvim.run(`edit ${name}`);
  };
  open('other.json', FAULTY_FORM);
  open('fees.dmn', FAULTY_DECISION);
  await until('the decision has its finding', () => nvim.codes() === 'dmn/root');
  nvim.act('Use the DMN namespace');
  await until('the finding is gone', () => nvim.codes() === '');
  open('ask.form', FAULTY_FORM);
  await until('the form has its finding', () => nvim.codes() === 'json/syntax');
  open('cases.json', '{ "testCases": [{ "instructions": [{ "type": "NAP" }] }] }');
  await until('the test file has its finding', () => nvim.codes() === 'test/instruction');
  assert.equal(nvim.lua("return #vim.lsp.get_clients({ bufnr = vim.fn.bufnr('other.json') })"), 0);
  assert.deepEqual(nvim.lua('return vim.tbl_map(function(it) return it.root_dir end, vim.lsp.get_clients())'), [
    nvim.project,
  ]);
});

const nvimDap = process.env.BPMN_NVIM_DAP;
const needsDap = nvimDap ? needs('nvim') : { skip: 'nvim-dap is missing: put the path of a clone in BPMN_NVIM_DAP' };

test('Neovim debugs a process and a test case with nvim-dap', needsDap, async (t) => {
  const init = `vim.opt.runtimepath:append([[${nvimDap}]])\n${linesFromManual('runtimepath:append', checkout())}`;
  const nvim = await start(t, init);
  const frame = () => nvim.lua("return vim.tbl_get(require('dap').session() or {}, 'current_frame', 'name') or ''");
  const stoppedAt = (text) => until(`it stops at ${text}`, () => frame().includes(text));
  const type = (command) => nvim.lua(`require('dap').repl.execute([[${command}]])`);
  await nvim.reset();
  nvim.run(`${lineOf('Activity_ChargeCard') + 1} | DapToggleBreakpoint`);
  nvim.run('DapContinue');
  await stoppedAt('Charge card');
  type('complete {paid: true}');
  await stoppedAt('Pack goods');
  assert.equal(nvim.lua("return vim.fn.line('.')"), lineOf('Activity_PackGoods'));
  nvim.lua("require('dap').step_back()");
  await stoppedAt('Charge card');
  nvim.run('DapTerminate');
  await until('the session ends', () => frame() === '');

  writeFileSync(join(nvim.project, 'order.json'), CASES);
  nvim.run('DapClearBreakpoints');
  nvim.run('edit +7 order.json');
  nvim.run('DapContinue');
  await stoppedAt('Instruction 2, ASSERT_PROCESS_INSTANCE');
  assert.equal(nvim.lua("return vim.fn.line('.')"), 8);
});
