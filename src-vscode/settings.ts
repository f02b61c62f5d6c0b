import * as vscode from 'vscode';
import { contributes } from '../package.json';

interface Settings {
  port: number;
  allowedOrigins: string[];
  maskSecrets: boolean;
  exclude: string[];
  maxFileSizeKB: number;
  pathStyle: 'full' | 'relative';
  endpoint: string;
  eventBufferSize: number;
  eventWindowSeconds: number;
  maxDiagnosticsInContext: number;
}

/** VS Code only underlines a value that breaks the manifest's schema, so types and ranges are enforced here. */
export function setting<K extends keyof Settings>(name: K, scope?: vscode.Uri): Settings[K] {
  const schema: { default: unknown; minimum?: number; maximum?: number } =
    contributes.configuration.properties[`ctxbridge.${name}` as const];
  let value = vscode.workspace.getConfiguration('ctxbridge', scope).get(name);
  if (Array.isArray(schema.default)) value = [value].flat().filter((entry) => typeof entry === 'string');
  else if (typeof value !== typeof schema.default) value = schema.default;
  if (typeof value === 'number') {
    value = Math.min(Math.max(Math.round(value), schema.minimum ?? -Infinity), schema.maximum ?? Infinity);
  }
  return value as Settings[K];
}

/** Runs `apply` now and whenever the setting changes. */
export function applySetting(name: keyof Settings, apply: () => void): vscode.Disposable {
  apply();
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`ctxbridge.${name}`)) apply();
  });
}
