// What a model writes around its code.
import { extname } from 'node:path';
import type { seeded } from '../../rig/random';

export type Random = ReturnType<typeof seeded>;

const LANGUAGES = {
  '.c': 'c',
  '.cc': 'cpp',
  '.cpp': 'cpp',
  '.cs': 'csharp',
  '.go': 'go',
  '.h': 'c',
  '.java': 'java',
  '.js': 'javascript',
  '.jsx': 'jsx',
  '.kt': 'kotlin',
  '.php': 'php',
  '.py': 'python',
  '.rb': 'ruby',
  '.rs': 'rust',
  '.swift': 'swift',
  '.ts': 'typescript',
  '.tsx': 'tsx',
};
const OPENINGS = ['', 'Here are the changes.', 'Sure. This should do it:', 'I found the cause. To fix it:'];
const CLOSINGS = ['', 'Let me know if anything else needs to change.', 'Run the tests again afterwards.'];

/** Undefined for a file that is not source code. */
export const languageOf = (path: string): string | undefined => LANGUAGES[extname(path)];

export function commentIn(path: string, text: string) {
  return ['python', 'ruby'].includes(languageOf(path)) ? `# ${text}` : `// ${text}`;
}

/** Always three backticks, whatever the lines hold, as models write it. */
export const fenced = (info: string, lines: string[]) => ['```' + info, ...lines, '```'].join('\n');

/** A block of code with its path in one of the places where models put it. */
export function namedBlock(path: string, lines: string[], { pick }: Random) {
  const language = languageOf(path);
  const block = fenced(language, lines);
  return pick([
    `${path}\n${block}`,
    `### \`${path}\`\n\n${block}`,
    `**${path}**\n\n${block}`,
    `Update \`${path}\` as follows:\n\n${block}`,
    `File: ${path}\n${block}`,
    fenced(`${language}:${path}`, lines),
    fenced(language, [commentIn(path, path), ...lines]),
  ]);
}

export function replyOf(parts: string[], { pick }: Random) {
  return [pick(OPENINGS), ...parts, pick(CLOSINGS)].filter(Boolean).join('\n\n') + '\n';
}
