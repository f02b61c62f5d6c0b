import * as vscode from 'vscode';
import { languageTable, type Language, type LanguageOf } from './language-table';

interface Manifest {
  contributes?: { languages?: Language[] };
}

let lastTable: { key: string; languageOf: LanguageOf } | undefined;

/** The languages of the installed extensions, with the `files.associations` that hold at `uri`. */
export function languagesAt(uri: vscode.Uri): LanguageOf {
  const associations = vscode.workspace.getConfiguration('files', uri).get('associations', {});
  const extensions = vscode.extensions.all;
  const key = JSON.stringify([associations, extensions.length]);
  if (lastTable?.key !== key) {
    const manifests = extensions.map((extension) => extension.packageJSON as Manifest);
    const contributed = manifests.flatMap((manifest) => manifest.contributes?.languages ?? []);
    lastTable = { key, languageOf: languageTable(contributed, associations) };
  }
  return lastTable.languageOf;
}
