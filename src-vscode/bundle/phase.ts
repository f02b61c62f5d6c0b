import { count } from '../../src-shared/text';
import type { ActivityEvent, Assessment } from './schema';

const MIN_EVENTS = 3;
const MAX_RECENT_FILES = 5;
/** A score at which one phase with no rival is certain. */
const CERTAIN = 10;
/** Typing without a pause is one event, so this many changes count as a further edit. */
const CHANGES_PER_EDIT = 30;

const CHECKERS = new Set(
  `jest vitest mocha ava karma tsc eslint webpack rollup esbuild pytest py.test unittest tox nox mypy pyright
  ruff make gmake cmake ctest ninja meson gcc g++ clang clang++ rustc javac kotlinc mvn mvnw gradle gradlew ant
  sbt msbuild xcodebuild rspec rake rubocop phpunit pest phpstan bats`.split(/\s+/),
);
/** These do other things too, so the task decides. */
const TOOLS = new Set(
  `npm pnpm yarn bun deno node cargo go dotnet swift mix rails composer artisan manage.py flutter dart zig stack
  cabal dune lein bazel just task nx turbo ng vite next playwright cypress docker hatch`.split(/\s+/),
);
const TASK = /^(?:--)?(?:t|tests?|nextest|build|compile|check|typecheck|lint|clippy|vet|e2e)(?:[:-].*)?$/;
const NOT_A_TASK = /^(?:i|install|add|remove|uninstall|get|new|logs)$/;
const WRAPPER =
  /^(?:\w+=.*|-.*|sudo|time|env|npx|bunx|uvx?|poetry|pipenv|pdm|bundle|exec|run|php|py(?:thon[\d.]*)?)$/;
const HISTORY = /^(?:blame|annotate|log|shortlog|reflog|diff|difftool|show|bisect|whatchanged)$/;

/** Each command of a shell line as words, from the program's bare name on. */
function commandsOf(line: string): string[][] {
  return line.split(/[;&|\n]+/).map((command) => {
    const words = command.trim().split(/\s+/);
    const [program = '', ...rest] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
    const name = program.split(/[\\/]/).at(-1) ?? '';
    return [name.replace(/\.(?:exe|cmd|bat)$/i, ''), ...rest];
  });
}

export const isTestOrBuild = (line: string): boolean =>
  commandsOf(line).some(([program = '', ...rest]) => {
    if (CHECKERS.has(program) || /^(?:run[-_]?)?(?:tests?|build)\.\w+$/.test(program)) return true;
    if (!TOOLS.has(program) || NOT_A_TASK.test(rest[0] ?? '')) return false;
    return rest.some((word) => TASK.test(word) || CHECKERS.has(word));
  });

export const isHistory = (line: string): boolean =>
  commandsOf(line).some(([program, ...rest]) => {
    const verb = rest.find((word, at) => !word.startsWith('-') && !/^-c$/i.test(rest[at - 1] ?? ''));
    return program === 'tig' || (program === 'git' && HISTORY.test(verb ?? ''));
  });

const fileOf = (event: ActivityEvent): string[] => {
  if (event.kind === 'file_switch') return [event.toUri];
  return 'uri' in event ? [event.uri] : [];
};

/** `debugging` says that a session is running now, however long ago it began. */
export function detectPhase(events: ActivityEvent[], debugging: boolean): Assessment {
  const files = [...new Set(events.flatMap(fileOf).reverse())];
  const recentFiles = files.slice(0, MAX_RECENT_FILES);
  const unknown = (reasoning: string): Assessment => ({
    phase: 'unknown',
    confidence: 0,
    reasoning,
    recentFiles,
  });
  if (events.length < MIN_EVENTS && !debugging)
    return unknown(`Too little activity to tell (${count(events.length, 'event')})`);

  const total = (...kinds: ActivityEvent['kind'][]): number =>
    events.filter((event) => kinds.includes(event.kind)).length;
  const changes = events.filter((event) => event.kind === 'text_change');
  const lines = events.filter((event) => event.kind === 'terminal_command').map((event) => event.commandLine);
  const edits = changes.reduce((sum, { changeCount }) => sum + Math.ceil(changeCount / CHANGES_PER_EDIT), 0);
  const edited = new Set(changes.map((event) => event.uri)).size;
  const switches = total('file_switch');
  const saves = total('file_save');
  const checks = lines.filter(isTestOrBuild).length;
  const lookups = lines.filter(isHistory).length;
  const breakpoints = total('breakpoint_change');
  const launches = total('debug_start', 'debug_end');
  const editing = `${count(changes.length, 'edit')} in ${count(edited, 'file')}`;
  const session = launches > 0 ? 'A debug session just ended' : 'No debug session yet';

  // Each signal is capped, so that a frequent one such as switching cannot drown a deliberate one.
  const candidates: [Assessment['phase'], number, string][] = [
    [
      // A running session outweighs any other phase: stepping switches files, and fixes are edits.
      'debugging',
      (debugging ? CERTAIN + 2 : 2 * Math.min(launches, 3)) + 1.5 * Math.min(breakpoints, 3),
      `${debugging ? 'A debug session is running' : session}, with ${count(breakpoints, 'breakpoint change')}`,
    ],
    [
      // One test run turns the same edits from building into iterating.
      'iterating',
      checks === 0 ? 0 : 2 * Math.min(checks, 2) + Math.min(edits, 4) + Math.min(saves, 3),
      `${editing}, ${count(saves, 'save')} and ${count(checks, 'test or build run')}`,
    ],
    [
      'archaeology',
      Math.min(4 * lookups, CERTAIN),
      `Read git history with ${count(lookups, 'command')} such as log, blame or diff`,
    ],
    [
      'building',
      (Math.min(2 * edits + (edits > 0 ? saves / 2 : 0), CERTAIN) * (edited <= 3 ? 1 : 0.6)) /
        (1 + 3 * checks),
      `${editing}, with ${checks === 0 ? 'no' : 'few'} test or build runs`,
    ],
    [
      // Opening a file to edit it, or to follow its history, is not exploring.
      'exploring',
      Math.max(0, Math.min(switches, CERTAIN) - 2 * edits - 2 * lookups) / (debugging ? 4 : 1),
      `Moved across ${count(files.length, 'file')} in ${switches} switch${switches === 1 ? '' : 'es'}, with ${count(changes.length, 'edit')}`,
    ],
  ];
  const [phase, score, reasoning] = candidates.reduce((best, next) => (next[1] > best[1] ? next : best));
  if (score < 2) return unknown('Recent activity fits no phase');
  const share = score / candidates.reduce((sum, [, points]) => sum + points, 0);
  const confidence = Number((share * Math.sqrt(Math.min(1, score / CERTAIN))).toFixed(2));
  return { phase, confidence, reasoning, recentFiles };
}
