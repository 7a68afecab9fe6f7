// Makes the README's screenshot in real VS Code: `cargo build && node tests/editors/screenshot.mjs [THEME FILE]`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startVsCode } from '../support/code-server.mjs';
import { workOn } from '../support/picture.mjs';
import { root } from '../support/tools.mjs';

const [theme = 'Default Dark Modern', path = join(root, 'docs', 'screenshot.png')] = process.argv.slice(2);
// The scenario, made ready for Camunda 7 but for its first service task.
let tasks = 0;
const text = readFileSync(join(root, 'scenarios', 'expense-claim.bpmn'), 'utf8')
  .replace(' id=', ' xmlns:camunda="http://camunda.org/schema/1.0/bpmn" id=')
  .replace('isExecutable="false"', 'isExecutable="true" camunda:historyTimeToLive="180"')
  .replace(/<bpmn:(service|send|businessRule)Task /g, (tag) => (tasks++ ? `${tag}camunda:expression="\${true}" ` : tag))
  .replace(/>Claim in order: (.*?)</g, '>${verdict == "$1"}<');
const line = text.split('\n').findIndex((row) => /<bpmn:(service|send|businessRule)Task /.test(row)) + 1;

const [, id] = /id="(.*?)"/.exec(text.split('\n')[line - 1]);

const endings = [];
try {
  const code = await startVsCode(
    { after: (ending) => endings.push(ending) },
    {
      files: { 'expense-claim.bpmn': text },
      settings: {
        'workbench.colorTheme': theme,
        // Or the tab's tooltip would show the scratch folder.
        'workbench.hover.delay': 600_000,
        'workbench.activityBar.location': 'hidden',
        'breadcrumbs.enabled': false,
        '[bpmn]': { 'editor.linkedEditing': false },
      },
      page: { viewport: { width: 1500, height: 640 } },
    },
  );
  await code.page.locator('.statusbar-item', { hasText: 'would not deploy' }).waitFor();
  await code.command('View: Close Primary Side Bar');
  await code.command('BPMN: Open Preview');
  await code.goTo(line, 12);
  await code.webview.locator('.halo *').waitFor({ state: 'attached' });
  const picture = workOn(code.page, code.webview);
  await picture.click(id);
  await picture.tool('Append a task').waitFor();
  await code.page.locator('.statusbar-item', { hasText: 'would not deploy' }).waitFor();
  await code.page.locator('.squiggly-error').waitFor({ state: 'attached' });
  await code.page.screenshot({ path });
} finally {
  for (const ending of endings) await ending();
}
