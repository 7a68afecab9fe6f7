// Starts the language server, and says what to do when it is missing or keeps crashing.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Spot } from 'bpmn-preview/protocol';
import * as vscode from 'vscode';
import {
  CloseAction,
  DidChangeConfigurationNotification,
  DocumentFormattingRequest,
  DocumentRangeFormattingRequest,
  ErrorAction,
  type ErrorHandler,
  ExecuteCommandRequest,
  LanguageClient,
  type Range,
  ResponseError,
  RevealOutputChannelOn,
  type WorkspaceEdit,
} from 'vscode-languageclient/node';
import { ActionCommands } from './action-commands';
import { SELECTOR, XML_SELECTOR } from './documents';

/** The answer of `bpmn.locate`. */
export interface Located extends Spot {
  range: Range | null;
  label: string;
  labelKey: string;
}

const RESTARTS = 3;

/** The server's name for the active colour theme. */
function theme(): string {
  const { kind } = vscode.window.activeColorTheme;
  if (kind === vscode.ColorThemeKind.HighContrast) return 'high-contrast';
  return kind === vscode.ColorThemeKind.Dark ? 'dark' : 'light';
}

/** What tells a command the engine that the settings name. */
export function profileFlags(): string[] {
  const profile = vscode.workspace.getConfiguration('bpmn').get<string>('profile', 'auto');
  return profile === 'auto' ? [] : [`--profile=${profile}`];
}

/** With a second formatter for a JSON file, VS Code would ask the user to choose one. */
function formatOnlyXml(client: LanguageClient): void {
  const features = [
    client.getFeature(DocumentFormattingRequest.method),
    client.getFeature(DocumentRangeFormattingRequest.method),
  ];
  for (const feature of features) {
    const initialize = feature.initialize.bind(feature);
    feature.initialize = (capabilities) => initialize(capabilities, XML_SELECTOR);
  }
}

export class Server implements vscode.Disposable {
  readonly #log = vscode.window.createOutputChannel('BPMN', { log: true });
  readonly #started = new vscode.EventEmitter<void>();
  readonly #subscriptions: vscode.Disposable[];
  readonly #actionCommands = new ActionCommands();
  #client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  readonly onDidStart = this.#started.event;

  constructor(private readonly extensionUri: vscode.Uri) {
    this.#subscriptions = [
      this.#log,
      this.#started,
      this.#actionCommands,
      vscode.window.onDidChangeActiveColorTheme(() => this.#announceSettings()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration('bpmn.server.path')) await this.restart();
        else if (change.affectsConfiguration('bpmn')) await this.#announceSettings();
      }),
    ];
  }

  async restart(): Promise<void> {
    this.#client = this.#stop().then(() => this.#start());
    await this.#client;
    this.#started.fire();
  }

  showLog(): void {
    this.#log.show(true);
  }

  /** Runs one of the server's commands on a document. A refusal is thrown with its hint. */
  async command<Result>(command: string, document: vscode.TextDocument, details: object = {}): Promise<Result> {
    const client = await this.#client;
    if (!client?.isRunning()) throw new Error('The BPMN server is not running. Try "BPMN: Restart Server".');
    const argument = { uri: client.code2ProtocolConverter.asUri(document.uri), ...details };
    try {
      return (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] })) as Result;
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      const hint = (error.data as { hint?: string } | undefined)?.hint;
      // The hints for ops name their fields, which mean nothing to someone who drags a shape.
      throw new Error(
        hint && command !== 'bpmn.previewRequest' ? `${error.message.replace(/\.$/, '')}. ${hint}` : error.message,
        { cause: error },
      );
    }
  }

  /** Applies an edit that the server has answered with. */
  async apply(edit: WorkspaceEdit): Promise<boolean> {
    const converted = await (await this.#client)?.protocol2CodeConverter.asWorkspaceEdit(edit);
    return converted !== undefined && vscode.workspace.applyEdit(converted);
  }

  locateCursor({ document, selection }: vscode.TextEditor): Promise<Located> {
    const { line, character } = selection.active;
    return this.command('bpmn.locate', document, { position: { line, character } });
  }

  /** Runs the binary as a command, and returns its output. */
  async run(...args: string[]): Promise<string> {
    return (await promisify(execFile)(this.binary(), args)).stdout;
  }

  binary(): string {
    const bundled = vscode.Uri.joinPath(
      this.extensionUri,
      'dist',
      process.platform === 'win32' ? 'bpmn-lsp.exe' : 'bpmn-lsp',
    );
    return vscode.workspace.getConfiguration('bpmn').get<string>('server.path') || bundled.fsPath;
  }

  dispose(): void {
    void this.#stop();
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  /** The server then asks for them. */
  async #announceSettings(): Promise<void> {
    await (await this.#client)?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  async #stop(): Promise<void> {
    // A server that has crashed cannot be asked to stop, and need not be.
    await (await this.#client)?.dispose().catch(() => undefined);
  }

  async #start(): Promise<LanguageClient | undefined> {
    try {
      this.#log.info((await this.run('--version')).trim());
      const client = new LanguageClient(
        'bpmn',
        'BPMN',
        { command: this.binary(), args: ['serve'] },
        {
          documentSelector: SELECTOR,
          outputChannel: this.#log,
          traceOutputChannel: this.#traceLog(),
          revealOutputChannelOn: RevealOutputChannelOn.Never,
          initializationOptions: { allowValidators: vscode.workspace.isTrusted },
          middleware: {
            provideCodeActions: async (document, range, context, token, next) => {
              const actions = await next(document, range, context, token);
              for (const action of actions ?? []) this.#actionCommands.prepare(action);
              return actions;
            },
            resolveCodeAction: async (action, token, next) => {
              const resolved = await next(action, token);
              if (resolved) this.#actionCommands.complete(action, resolved);
              return resolved;
            },
            workspace: {
              configuration: async (params, token, next) => {
                const sections = await next(params, token);
                return Array.isArray(sections) ? sections.map((it: object) => ({ ...it, theme: theme() })) : sections;
              },
            },
          },
          diagnosticPullOptions: { onChange: true, onSave: true },
          errorHandler: this.#errorHandler(),
        },
      );
      formatOnlyXml(client);
      await client.start();
      return client;
    } catch (error) {
      this.#log.error(String(error));
      const advice = 'Set "bpmn.server.path" to a working bpmn-lsp, or clear it to use the one inside the extension.';
      void this.#complain(`The BPMN server at ${this.binary()} does not start. ${advice}`);
      return undefined;
    }
  }

  /** The client traces only into a log whose level is Trace. This view of ours has that level while the setting is on. */
  #traceLog(): vscode.LogOutputChannel {
    const isOn = (): boolean => vscode.workspace.getConfiguration('bpmn').get('trace.server') !== 'off';
    const level = (): vscode.LogLevel => (isOn() ? vscode.LogLevel.Trace : vscode.LogLevel.Info);
    const onDidChangeLogLevel: vscode.Event<vscode.LogLevel> = (listener) =>
      vscode.workspace.onDidChangeConfiguration(() => void listener(level()));
    const trace = (message: string): void => this.#log.info(message);
    return { ...this.#log, logLevel: level(), onDidChangeLogLevel, trace };
  }

  #errorHandler(): ErrorHandler {
    let crashes = 0;
    return {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        crashes += 1;
        if (crashes <= RESTARTS) return { action: CloseAction.Restart, handled: true };
        void this.#complain('The BPMN server keeps crashing. The log may say why; restart it to try again.');
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    };
  }

  async #complain(message: string): Promise<void> {
    const choices: Record<string, () => unknown> = {
      'Open Settings': () => vscode.commands.executeCommand('workbench.action.openSettings', 'bpmn.server.path'),
      'Show Log': () => this.showLog(),
      Restart: () => this.restart(),
    };
    const choice = await vscode.window.showErrorMessage(message, ...Object.keys(choices));
    await choices[choice ?? '']?.();
  }
}
