import * as vscode from 'vscode';

/** Files that the user has given to an XML extension are served too. */
export const SELECTOR = ['file', 'untitled'].flatMap((scheme) => [
  { scheme, language: 'bpmn' },
  { scheme, language: 'xml', pattern: '**/*.{bpmn,bpmn2,bpmn20.xml}' },
]);

export function isBpmn(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SELECTOR, document) > 0;
}

export function visibleEditorOf(document: vscode.TextDocument): vscode.TextEditor | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document === document);
}

export function fileName({ uri }: { uri: vscode.Uri }): string {
  return uri.path.split('/').at(-1) ?? '';
}
