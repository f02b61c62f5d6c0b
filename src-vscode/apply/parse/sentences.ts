// What a reply's prose says: about the block below it, or that a file is to be deleted or renamed. Sentences are
// understood mostly in English, so that one does not match must never be a reason to lose text.
import { wordsIn } from '../../text/lines';
import type { Edit } from './edit-forms';
import { looksLikeAFile, withoutMarkup } from './file-names';

/** In the prose above a block, the last sentence is about the block. Earlier ones are mostly about the problem. */
export function lastSentenceOf(prose: string): string {
  const line = prose.trimEnd().slice(-600).split('\n').at(-1) ?? '';
  return (
    line.split(/(?<!\be\.g\.|\bi\.e\.|\d\.)(?<=[.!?])\s+(?!\s|(?:For example|Like this):$)/).at(-1) ?? ''
  );
}

/** The prose without its code spans and paths, so that `example.py` or `output` is not read as an English word. */
export const withoutNames = (prose: string): string =>
  prose.replace(/`[^`]*`|\((?:for example|e\.g\.)[^()]*\)|\S*\w[./\\]\w{2}\S*|[*#]/g, ' ').trim();

/** The words of a sentence that may name a function or a class: `Cart` and `total` in `Cart.total`, but no file. */
export const namesIn = (sentence: string): Set<string> =>
  new Set(
    sentence
      .split(/[^\w$./-]+/)
      .filter((word) => !looksLikeAFile(word))
      .flatMap((word) => word.split('.')),
  );

/** A test of whether prose has these words, outside its code spans and paths. */
export const says =
  (pattern: RegExp) =>
  (prose: string): boolean =>
    pattern.test(withoutNames(prose));

export const asksForChange = says(
  /\b(?:add|append|insert|put|paste|create|save|updat|chang|replac|modif|edit|fix|correct|rewrit|revis|refactor|should (?:be|read|become|look)|becomes?|new version)/i,
);

export const asksToAdd = says(/\b(?:add|append|insert|include|put)\b/i);

const ADDS_SOMETHING = says(
  /\b(?:add|append|insert) (?:(?:this|these|the following)(?: to\b| in\b|\s*:|(?: \S+){0,2} (?:lines?|code|snippet)\b)|(?:this|these|the following|an?|another|the)(?: \S+){0,2}? +(?:method|function|overload|[sg]etter|import|propert(?:y|ie)|rule|field|class|test|route)s?\b)|\bneeds? an? (?:overload|[sg]etter)\b/i,
);
const CHANGES_SOMETHING = says(/\b(?:replac|updat|chang|modif|fix|remov|delet|renam|rewrit|instead)/i);

/** `Add this method:`, whose block is all new. `Add logging to the method:` gives a new version of old code. */
export const asksOnlyToAdd = (sentence: string): boolean =>
  ADDS_SOMETHING(sentence) && !CHANGES_SOMETHING(sentence);

/** `Remove this function from a.ts:`, whose block is what goes. After `Remove the loop:` it may be what is left. */
export const asksToDelete = says(
  /^\W*(?:(?:then|now|next|finally|also|and|in)\W+)*(?:remove|delete) (?:this|these|the following)(?: \w+){0,2}(?: +(?:from|in)(?: the)?(?: \w+)?){0,2}\W*$/i,
);

/** `Add this to the rules array:` */
export const namesPartOfFile = says(
  /\b(?:to|in|into|inside) (?:the|your)(?: \w+)? +(?:array|list|section|function|method|class|block|object)\b/i,
);

export const asksForNewFile = says(/\b(?:creat|new\b|add|save|put|place|write|named|called)/i);

/** `Then create `a.ts`:` and `The new `a.ts`:`, but not `Add this new function to `a.ts`:`. */
export const saysNewFile = says(
  /^\W*(?:\w+\W+)?(?:re)?create(?: an?| the)?\W*$|\bnew(?: file\b|\W*$|\W+with\b)/i,
);

const SAYS_WHOLE = says(
  /\b(?:full|complete|entire|whole)\b[^.\n]{0,30}\b(?:file|code|version|contents?|script|module|listing)\b|\b(?:full|complete|entire|whole)(?: updated| new)?\s*:?$|\bin (?:full|its entirety)\b|\b(?:rewrit|rewrote|overwrite)|\breplace (?:the contents|everything|it all)\b|\(\s*(?:full|complete)\s*\)/im,
);

const SAYS_PART = says(/\b(?:function|method|class|section|block|loop|part)s?\b/i);

/** `Here is the complete file:`, and not `Here is the complete code of the function:`. */
export function saysWholeFile(prose: string): boolean {
  const closing = prose
    .trimEnd()
    .split('\n')
    .filter((line) => line.trim())
    .slice(-2);
  return closing
    .map(lastSentenceOf)
    .some(
      (sentence) =>
        SAYS_WHOLE(sentence) &&
        (!SAYS_PART(sentence) || /\b(?:full|complete|entire|whole)(?: \w+)? file\b/i.test(sentence)),
    );
}

/** `Replace the entire contents of a.ts with:` */
export const asksToOverwrite = says(
  /\b(?:replace|overwrite) (?:the (?:entire|whole) (?:contents?|file)|the contents?|everything)(?: (?:of|in)(?: the file| your)?)? +with\b/i,
);

export const saysRemoval = says(/\b(?:remov|delet|drop|got rid|get rid|no longer)/i);

const SAYS_NEEDLESS = says(/\b(?:unused|dead|obsolete|duplicated?|redundant|unnecessary|debug\w*)\b/i);

/**
 * Whether the prose says that lines of `old` are to go, where the block has `shown` in their place. It has to call
 * them needless, or use a word that only they have: `To remove the race, …` does neither.
 */
export function saysRemovalOf(prose: string, old: string[], shown: string[]): boolean {
  if (!saysRemoval(prose)) return false;
  const kept = new Set(shown.flatMap(wordsIn));
  const said = new Set(prose.toLowerCase().match(/[\p{L}\d]{4,}/gu));
  return SAYS_NEEDLESS(prose) || old.flatMap(wordsIn).some((word) => said.has(word) && !kept.has(word));
}

const SHOWS_USE = says(
  /\b(?:usage|for (?:example|instance)|(?:an|as|quick|usage) example|example (?:of|use|call|output)|e\.g\.|(?:you|callers?) (?:can|could|would|might) (?:then |now )?(?:use|call|run|import|test|try)|(?:use|call|run|test|try|check|verify) it\b(?! in\b)|to (?:use|call|run|test|try|verify|check) (?:it|this|that)|illustrat|if you prefer|imagine|suppose)|^examples?\s*:?$/i,
);
const SHOWS_RESULT = says(
  /\b(?:output|prints?|you(?:['’]ll| will| should)? (?:see|get)|(?:gives|produces|returns|yields|shows|logs)\s*:|(?:responds|fails) with|(?:writes|generates|will (?:then )?(?:write|generate|produce))\b.*\blooks? like|result(?:s in| is)?\s*:|traceback|stack trace|error\s*:|(?:structure|layout|tree)\s*:)/i,
);
const SHOWS_PAST = says(
  /\b(?:current(?:ly)?|original(?:ly)?|previous(?:ly)?|old (?:code|version)|right now|at the moment|used to|for reference|(?:problem|bug|issue|culprit) (?:is|was|lies))\b|^(?:before|old|was|wrong|bad|instead of|rather than)\b.{0,20}$/i,
);
const COMMANDS = says(
  /^(?:(?:then|now|next|finally|first|also|and)\W+)*(?:in\W+)?(?:add|append|insert|create|update|change|replace|modify|edit|fix|rewrite)\b|\b(?:updated|fixed|corrected|revised|modified)\b/i,
);

const WARNS_OFF = says(
  /\b(?:(?:do not|don['’]t|never) (?:do|write|use) (?:this|that|it)|avoid (?:doing |writing )?this|(?:essentially|roughly|conceptually|simplified)\s*:|pseudo-?code)/i,
);

export const asksToRun = says(/\b(?:run|execute|install|terminal|command|start|launch|invoke)/i);

/** The block shows how code is used, what it prints or how it was, and nobody is asked to write it. */
export const introducesIllustration = (sentence: string): boolean =>
  (SHOWS_USE(sentence) || SHOWS_RESULT(sentence) || SHOWS_PAST(sentence) || WARNS_OFF(sentence)) &&
  !COMMANDS(sentence);

/** `Alternatively, …` and `Option 2: …` */
export const introducesAlternative = (line: string): boolean =>
  /^\W*(?:alternatively|alternative(?: \w+)?\s*(?:[:(]|$)|(?:another|a second) (?:option|approach|way)\b|(?:option|approach|solution) (?:[2-9]|[B-D])\b|or,? (?:if you|you c))/i.test(
    withoutNames(line.slice(0, 200)),
  );

/** `Save this as half.py.` With a colon at its end, it would be about the next block. */
export const asksToSaveAbove = (line: string): boolean =>
  /^\W*(?:save|put|paste) (?:this|it|that|the above)(?: \w+)? (?:as|in|into|to) /i.test(line) &&
  !/:\W*$/.test(line);

const PATH = /(?:`([^`]+)`|([^\s`]*[^\s`.,:;]))/.source;
const LEAD =
  /^(?:(?:then|now|next|finally|first|also|and|please|you can(?: now| safely| also)*|you should),? )*/.source;
const THE_FILE = /:? (?:the |this )?(?:old |unused |obsolete |empty )?(?:file:? )?/.source;
/** `.`, ` (no longer used)`, `, since …`; not ` from the imports`, ` if you like` or `?`. */
const END =
  /(?: file)?(?: entirely| completely)?(?:[.:;]?$|[.;] | \(| [-–—] |,? (?:since|because|as it|which|it is|it['’]s) )/
    .source;

const DELETIONS = [
  new RegExp(`${LEAD}(?:delete|remove)d?${THE_FILE}${PATH}${END}`, 'i'),
  new RegExp(`^(?:file: )?${PATH}(?: \\(|:? [-–—] |: )(?:delete|remove)d?(?: this file| file)?[).]?$`, 'i'),
];
const RENAME = new RegExp(
  `${LEAD}(?:rename|move)d?${THE_FILE}${PATH} (?:to|→|->|=>) ${PATH}(?:${END}| and )`,
  'i',
);
const DOUBT = /\b(?:if|unless|optional(?:ly)?|later|once|after)\b/i;

/** A line of prose that deletes or renames a file. It has to say that and nothing else, or only add why. */
export function editInProse(line: string): Edit | undefined {
  if (line.length > 600 || !/delete|remove|rename|move/i.test(line)) return undefined;
  const text = withoutMarkup(line);
  if (DOUBT.test(text.replace(/`[^`]*`/g, ''))) return undefined;
  const match = [RENAME, ...DELETIONS].map((pattern) => pattern.exec(text)).find(Boolean);
  const [path, to] = (match?.slice(1) ?? []).filter(Boolean);
  if (!path || !looksLikeAFile(path)) return undefined;
  if (to === undefined) return { operation: { form: 'delete' }, paths: [path], namedBy: 'sentence' };
  return looksLikeAFile(to)
    ? { operation: { form: 'rename', to }, paths: [path], namedBy: 'sentence' }
    : undefined;
}
