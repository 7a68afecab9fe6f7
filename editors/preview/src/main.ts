import { browserHost } from './browser-host';
import { Preview } from './preview';
import { type WebviewApi, webviewHost } from './webview-host';

declare const acquireVsCodeApi: (() => WebviewApi) | undefined;

new Preview(document.body, typeof acquireVsCodeApi === 'undefined' ? browserHost() : webviewHost(acquireVsCodeApi()));
