import { browserHost } from './browser-host';
import { showComparison } from './comparison';
import { Preview } from './preview';
import type { Difference } from './protocol';
import { type WebviewApi, webviewHost } from './webview-host';

declare const acquireVsCodeApi: (() => WebviewApi) | undefined;

const host = typeof acquireVsCodeApi === 'undefined' ? browserHost() : webviewHost(acquireVsCodeApi());
const difference = document.getElementById('difference')?.textContent;

if (difference) showComparison(document.body, JSON.parse(difference) as Difference, host.theme());
else new Preview(document.body, host);
