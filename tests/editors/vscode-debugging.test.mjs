// The debugger and the Test Explorer in real VS Code.
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startVsCode } from '../support/code-server.mjs';
import { needs, until } from '../support/tools.mjs';
import { CASES, lineOf } from './debugged.mjs';
import { CLEAN } from './model.mjs';

test('VS Code debugs and tests', needs('code-server', 'chromium'), async (t) => {
  const code = await startVsCode(t, { files: { 'order.bpmn': CLEAN, 'tests/order.json': CASES } });
  const { page, webview, workspace } = code;
  const { keyboard } = page;
  const row = (view, text) => page.locator(`${view} .monaco-list-row`, { hasText: text }).first();
  const stoppedAt = (text) => row('.debug-call-stack', text).waitFor();
  const ended = () => page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
  const testRow = (label) => row('.test-explorer', label);
  const marked = (label, state) => testRow(label).locator(`.codicon-testing-${state}-icon`).waitFor();
  async function press(button, item) {
    await item.hover();
    await item.getByRole('button', { name: button, exact: true }).click();
  }

  await t.test('F5 needs no configuration, and stops at a breakpoint', async () => {
    await page.locator('.statusbar-item', { hasText: 'Camunda 7' }).waitFor();
    await code.goTo(lineOf('Activity_ChargeCard') + 1, 1);
    await keyboard.press('F9');
    await page.locator('.editor-instance .codicon-debug-breakpoint').waitFor();
    await keyboard.press('F5');
    await stoppedAt('Service task "Charge card"');
    await page.getByText(`Ln ${lineOf('Activity_ChargeCard')}, Col 5`).waitFor();
  });

  await t.test('a step at a job asks for its answer, and a refused one comes back', async () => {
    await keyboard.press('F10');
    await row('.quick-input-list', 'with variables').click();
    await page.locator('.quick-input-title', { hasText: 'with variables' }).waitFor();
    await keyboard.type('warehouse: \n');
    await until(
      'the reason shows',
      async () => !/waits for/.test(await page.locator('.quick-input-message').innerText()),
    );
    await keyboard.type('warehouse: "r-" + string(6 * 7)\n');
    await stoppedAt('"Pack goods"');
    await row('.debug-variables', '"r-42"').waitFor();
  });

  await t.test('a hover shows a variable that stands between quotes', async () => {
    await page
      .locator('.view-line span', { hasText: /^"?warehouse"?$/ })
      .last()
      .hover();
    await page.locator('.debug-hover-widget', { hasText: '"r-42"' }).waitFor();
  });

  await t.test('the picture follows the run, also a step back', async () => {
    await code.command('BPMN: Open Preview');
    await webview.locator('.token[data-at="Activity_PackGoods"]').waitFor();
    await page.locator('.debug-toolbar').getByRole('button', { name: 'Step Back' }).click();
    await webview.locator('.token[data-at="Activity_ChargeCard"]').waitFor();
  });

  await t.test('the console takes commands, up to the end', async () => {
    await code.command('Debug Console: Focus on Debug Console View');
    await keyboard.insertText('throw DECLINED');
    await keyboard.press('Enter');
    await row('.repl', 'throws the error `DECLINED`').waitFor();
    await ended();
    await webview.locator('.token').waitFor({ state: 'detached' });
    await code.command('Remove All Breakpoints');
  });

  await t.test('the Test Explorer runs the cases, and shows a failure at its instruction', async () => {
    await code.command('Testing: Focus on Test Explorer View');
    await press('Run Test', testRow('order.json'));
    await marked('order.json', 'failed');
    await testRow('order.json').locator('.monaco-tl-twistie').click();
    await marked('Waits for the card', 'passed');
    await testRow('Ends by itself').dblclick();
    await page.locator('.test-output-peek, .test-error-content-widget', { hasText: 'Instruction 2' }).first().waitFor();
    await webview.locator('.token[data-at="Activity_ChargeCard"]').waitFor();
  });

  await t.test('it debugs a case, from a breakpoint on an instruction to its failure', async () => {
    await code.goTo(7, 1);
    await keyboard.press('F9');
    await page.locator('.editor-instance .codicon-debug-breakpoint').waitFor();
    await press('Debug Test', testRow('Ends by itself'));
    await page.getByText('Ln 7, Col 5').waitFor();
    await keyboard.press('F5');
    await page.locator('.exception-widget', { hasText: 'Where the tokens are' }).waitFor();
    await page.getByText('Ln 8, Col 5').waitFor();
    await keyboard.press('F5');
    await ended();
  });

  await t.test('its menu shows the failed run again', async () => {
    await webview.locator('.token').waitFor({ state: 'detached' });
    await code.command('Testing: Focus on Test Explorer View');
    await testRow('Ends by itself').click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Show the Failed Run' }).hover();
    await keyboard.press('Enter');
    await webview.getByText('Failed: Ends by itself').waitFor();
  });

  await t.test('it measures coverage', async () => {
    await code.command('Test: Run All Tests with Coverage');
    assert.match(await page.locator('.test-coverage-list-item', { hasText: '%' }).innerText(), /order\.bpmn\s+42\.86%/);
  });

  await t.test('it follows the files', async () => {
    writeFileSync(join(workspace, 'more.json'), CASES);
    await testRow('more.json').waitFor();
    rmSync(join(workspace, 'tests'), { recursive: true });
    await testRow('order.json').waitFor({ state: 'detached' });
  });
});
