import * as vscode from 'vscode';
import { contributes } from '../package.json';

interface Settings {
  port: number;
  allowedOrigins: string[];
  maskSecrets: boolean;
  allowEdits: boolean;
  exclude: string[];
  maxFileSizeKB: number;
  pathStyle: 'full' | 'relative';
  endpoint: string;
  eventBufferSize: number;
  eventWindowSeconds: number;
  maxDiagnosticsInContext: number;
}

/** A setting's entry in the manifest. */
interface Schema {
  default: unknown;
  minimum?: number;
  maximum?: number;
}

/** VS Code only underlines a value that breaks the schema, and hands it over all the same. */
function fitted(value: unknown, schema: Schema): unknown {
  if (Array.isArray(schema.default)) return [value].flat().filter((entry) => typeof entry === 'string');
  if (typeof value !== typeof schema.default) return schema.default;
  if (typeof value !== 'number') return value;
  const { minimum = -Infinity, maximum = Infinity } = schema;
  return Math.min(Math.max(Math.round(value), minimum), maximum);
}

export function setting<Name extends keyof Settings>(name: Name, scope?: vscode.Uri): Settings[Name] {
  const schema: Schema = contributes.configuration.properties[`ctxbridge.${name}` as const];
  const value = vscode.workspace.getConfiguration('ctxbridge', scope).get(name);
  return fitted(value, schema) as Settings[Name];
}

/** Runs `apply` now and whenever the setting changes. */
export function applySetting(name: keyof Settings, apply: () => void): vscode.Disposable {
  apply();
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`ctxbridge.${name}`)) apply();
  });
}
