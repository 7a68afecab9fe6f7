// A client of the language server that pulls diagnostics, as VS Code and Neovim do.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-jsonrpc/node';

export async function startEditor(binary, folder) {
  const child = spawn(binary, ['serve'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const server = createMessageConnection(child.stdout, child.stdin);
  server.listen();
  const codeAction = { dataSupport: true, resolveSupport: { properties: ['edit'] } };
  await server.sendRequest('initialize', {
    rootUri: folder ? pathToFileURL(folder).href : null,
    capabilities: { textDocument: { diagnostic: {}, codeAction } },
  });
  await server.sendNotification('initialized', {});
  return {
    request: (method, params) => server.sendRequest(method, params),
    open: (uri, text) => open(server, uri, text),
    /** In MB. Only Linux tells it. */
    peakMemory: () => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024,
    end: () => child.kill(),
  };
}

async function open(server, uri, text) {
  let version = 0;
  await server.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'bpmn', version, text } });
  return {
    uri,
    /** The empty range after the first `anchor`. */
    after(anchor) {
      const lines = text.slice(0, text.indexOf(anchor) + anchor.length).split('\n');
      const at = { line: lines.length - 1, character: lines.at(-1).length };
      return { start: at, end: at };
    },
    /** Types, and waits for the diagnostics. */
    async type(range, typed) {
      version += 1;
      const change = { textDocument: { uri, version }, contentChanges: [{ range, text: typed }] };
      await server.sendNotification('textDocument/didChange', change);
      await server.sendRequest('textDocument/diagnostic', { textDocument: { uri } });
    },
  };
}
