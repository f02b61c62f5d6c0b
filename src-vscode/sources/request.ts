// The answer to one request of a reply. A path, lines, a search or a live source gives the block that it would give
// the user. What cannot be given is a block that says so, or the model would wait for it or guess.
import { escapeControls } from '../../src-shared/block/format';
import { BridgeError, isRefusal, type Refusal } from '../../src-shared/errors';
import { FIND } from '../../src-shared/query';
import { queryLabel, type Source, type SourceOf } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import type { Job } from '../pace';
import { snippetsFor, sourceFor } from '../search/by-request';
import { searchByWords } from '../search/by-words';
import type { Masker } from '../secrets/masker';
import { parseUri } from '../workspace/access';
import { relativePath } from '../workspace/paths';
import { nothingToGive, words, type Content, type RawSection } from './content';
import { MAX_RESULT_TOKENS } from './lines';
import { sectionOfLines } from './snippet';

type Request = SourceOf<'request'>;

const MAX_UNGIVEN_NAMED = 20;

/** An error's first sentence is its cause. The rest tells the user what to do in VS Code. */
export function refusalFor({ query }: Request, error: unknown, job: Job): Refusal {
  job.signal.throwIfAborted();
  if (!(error instanceof BridgeError)) throw error;
  // The user is told which changed files are left out, and those may be ignored or hold credentials.
  if (query === 'diff' && error.code === 'NOTHING_TO_GIVE')
    return { reason: 'No uncommitted change can be given.' };
  return { reason: error.message.replace(/(?<=\.) [A-Z].*/s, '') };
}

function notGiven(request: Request, { reason }: Refusal): Content {
  const path = queryLabel(request);
  return { sections: [words(`Nothing for @${path}`, reason)], leftOut: [{ path, kind: 'no-match', reason }] };
}

async function likeliestPaths({ query }: Request, job: Job): Promise<RawSection[]> {
  const { items, note = '' } = await searchByWords(query.slice(FIND.length), job);
  if (items.length === 0) throw nothingToGive(note);
  const paths = items.map(({ uri = '' }) => escapeControls(relativePath(parseUri(uri))));
  return [{ header: [`The likeliest files for @${query}`], language: 'text', text: paths.join('\n') }];
}

/** As many as the menu has said that a search may give. The others are named, for the model to ask for. */
async function codeFor(request: Request, job: Job): Promise<RawSection[]> {
  const { snippets, note } = await snippetsFor(request, job);
  if (snippets.length === 0) throw nothingToGive('That name was not found; @text: may find it.');
  const sections = [words(`For @${request.query}`, ...(note ? [note] : []))];
  const ungiven: string[] = [];
  let room = MAX_RESULT_TOKENS;
  for (const snippet of snippets) {
    await job.pause();
    const { section } = await sectionOfLines(snippet);
    const tokens = estimateTokens(
      `${section.header.join()}\`\`\`${section.text.slice(...(section.range ?? []))}`,
    );
    if (tokens > room) {
      ungiven.push(`@${section.path}:${snippet.startLine}-${snippet.endLine}`);
      continue;
    }
    room -= tokens;
    sections.push(section);
  }
  if (ungiven.length === 0) return sections;
  const cut = count(ungiven.length, 'place');
  const named = ungiven.slice(0, MAX_UNGIVEN_NAMED);
  return [...sections, { ...words(`There was no room for ${cut}. You can ask for:`, ...named), cut }];
}

export async function gather(
  request: Request,
  job: Job,
  _masker: Masker,
  gatherAny: (source: Source) => Promise<Content>,
): Promise<Content> {
  const source = await sourceFor(request, job);
  if (isRefusal(source)) return notGiven(request, source);
  try {
    if (source.kind === 'terminal')
      return { source, ...(await gatherAny({ ...source, blockIds: request.blockIds })) };
    if (source.kind !== 'request') return { source, ...(await gatherAny(source)) };
    if (request.query.startsWith(FIND)) return { sections: await likeliestPaths(request, job) };
    return { sections: await codeFor(request, job), sent: { isNamed: true } };
  } catch (error) {
    return notGiven(request, refusalFor(request, error, job));
  }
}
