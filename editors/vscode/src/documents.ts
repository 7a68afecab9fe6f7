import * as vscode from 'vscode';

/** Files that the user has given to an XML extension are served too. */
function xmlFiles(language: string, pattern: string): { scheme: string; language: string; pattern?: string }[] {
  return ['file', 'untitled'].flatMap((scheme) => [
    { scheme, language },
    { scheme, language: 'xml', pattern },
  ]);
}

const BPMN = xmlFiles('bpmn', '**/*.{bpmn,bpmn2,bpmn20.xml}');
export const XML_SELECTOR = [...BPMN, ...xmlFiles('dmn', '**/*.{dmn,dmn11.xml}')];

/**
 * These keep their language, and the server only adds to what the editor does for it. A test file may have any name,
 * and the server has nothing to say of other JSON.
 */
const JSON_PATTERNS = ['**/*.form', '**/*.json'];

export const SELECTOR = [...XML_SELECTOR, ...JSON_PATTERNS.map((pattern) => ({ scheme: 'file', pattern }))];

export function isBpmn(document: vscode.TextDocument): boolean {
  return vscode.languages.match(BPMN, document) > 0;
}

export function visibleEditorOf(document: vscode.TextDocument): vscode.TextEditor | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document === document);
}

export function fileName({ uri }: { uri: vscode.Uri }): string {
  return uri.path.split('/').at(-1) ?? '';
}

/** A notification or a prompt turns `[text](command:…)` into a link, and a message may quote a file's text. */
export function asPlainText(message: string): string {
  return message.replaceAll('](', '] (');
}
