import * as vscode from 'vscode';

export interface OutlineEntry {
  name: string;
  kind: string;
  /** The symbols around it: `Cart.total`. */
  container: string;
  /** The whole declaration, body included. */
  range: vscode.Range;
}

export const kindName = (kind: vscode.SymbolKind): string =>
  (vscode.SymbolKind[kind] ?? 'symbol').toLowerCase();

function flatten(symbols: vscode.DocumentSymbol[], container: string): OutlineEntry[] {
  const inOrder = symbols.toSorted((a, b) => a.range.start.compareTo(b.range.start));
  return inOrder.flatMap(({ name, kind, range, children }) => [
    { name, kind: kindName(kind), container, range },
    ...flatten(children, container ? `${container}.${name}` : name),
  ]);
}

/** A file's symbols in the order of its text, so parents come before their children. */
export async function outlineOf(uri: vscode.Uri): Promise<OutlineEntry[]> {
  const symbols = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    'vscode.executeDocumentSymbolProvider',
    uri,
  );
  return flatten(symbols ?? [], '');
}
