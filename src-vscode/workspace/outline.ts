import * as vscode from 'vscode';

export interface OutlineEntry {
  name: string;
  kind: string;
  container: string;
  /** The whole declaration, body included. */
  range: vscode.Range;
}

export const kindName = (kind: vscode.SymbolKind): string =>
  (vscode.SymbolKind[kind] ?? 'symbol').toLowerCase();

/** A file's symbols in the order of its text, so parents come before their children. */
export async function outlineOf(uri: vscode.Uri): Promise<OutlineEntry[]> {
  const flatten = (symbols: vscode.DocumentSymbol[], container: string): OutlineEntry[] =>
    symbols
      .toSorted((a, b) => a.range.start.compareTo(b.range.start))
      .flatMap(({ name, kind, range, children }) => [
        { name, kind: kindName(kind), container, range },
        ...flatten(children, container ? `${container}.${name}` : name),
      ]);
  const symbols = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    'vscode.executeDocumentSymbolProvider',
    uri,
  );
  return flatten(symbols ?? [], '');
}
