// The host for VS Code's webview.
import type { FromWebview, Host, Request, Requests, ToWebview } from './protocol';

export interface WebviewApi {
  postMessage(message: FromWebview): void;
  setState(state: unknown): void;
}

type Answer = Extract<ToWebview, { type: 'answer' }>;

export function webviewHost(vscode: WebviewApi): Host {
  const waiting = new Map<number, (answer: Answer) => void>();
  let serial = 0;
  let state: unknown;
  return {
    async ask<Type extends keyof Requests>(type: Type, details: Requests[Type][0]) {
      serial += 1;
      vscode.postMessage({ serial, request: { type, ...details } as Request, state });
      const answer = await new Promise<Answer>((resolve) => waiting.set(serial, resolve));
      waiting.delete(answer.serial);
      if (answer.error !== undefined) throw new Error(answer.error);
      return answer.result;
    },
    listen(listener) {
      addEventListener('message', ({ data }: MessageEvent<ToWebview>) => {
        if (data.type === 'answer') waiting.get(data.serial)?.(data);
        else if (data.type === 'keep') vscode.setState((state = data.state));
        else listener(data);
      });
      const themeWatcher = new MutationObserver(() => listener({ type: 'changed' }));
      themeWatcher.observe(document.body, { attributeFilter: ['data-vscode-theme-kind'] });
    },
    theme() {
      const kind = document.body.dataset.vscodeThemeKind;
      if (kind === 'vscode-high-contrast') return 'high-contrast';
      return kind === 'vscode-dark' ? 'dark' : 'light';
    },
  };
}
