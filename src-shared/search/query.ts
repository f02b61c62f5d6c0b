export type Query =
  | { form: 'path'; path: string }
  | { form: 'lines'; path: string; startLine: number; endLine: number }
  | { form: 'outline'; path: string; name: string }
  | { form: 'symbol'; name: string }
  | { form: 'text' | 're'; pattern: string };

export const searchesContents = (query: string): boolean => /^(text|re):/.test(query);

const cleanPath = (path: string): string => path.replaceAll('\\', '/').replace(/^(\.\/)+/, '');

/** Reads the text after the `@`. A half-typed form means the nearest whole one, so the list never blinks. */
export function parseQuery(query: string): Query {
  if (query.startsWith('text:')) return { form: 'text', pattern: query.slice('text:'.length) };
  if (query.startsWith('re:')) return { form: 're', pattern: query.slice('re:'.length) };
  if (query.startsWith('#')) return { form: 'symbol', name: query.slice(1) };
  const [, file, first, last] = /^(.+?):(\d{0,9})(?:-(\d{0,9})|:\d*)?$/s.exec(query) ?? [];
  if (file && first) {
    const lines = [first, last || first].map((line) => Math.max(1, Number(line)));
    return {
      form: 'lines',
      path: cleanPath(file),
      startLine: Math.min(...lines),
      endLine: Math.max(...lines),
    };
  }
  const hash = query.lastIndexOf('#');
  if (hash > 0 && !/[/\\]/.test(query.slice(hash))) {
    return { form: 'outline', path: cleanPath(query.slice(0, hash)), name: query.slice(hash + 1) };
  }
  return { form: 'path', path: cleanPath(file ?? query) };
}
