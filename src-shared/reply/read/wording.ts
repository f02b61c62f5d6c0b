// What the prose before a block says about it. Only English is understood, so nothing unsafe may rest on silence.

/** The last sentence speaks of the block. Earlier ones speak of the problem. */
export function lastSentenceOf(prose: string): string {
  const line = prose.trimEnd().slice(-600).split('\n').at(-1) ?? '';
  return line.split(/(?<!\be\.g\.|\bi\.e\.|\d\.)(?<=[.!?])\s+/).at(-1) ?? '';
}

/** Words in code spans and paths are names, and say nothing: `example.py`, `output`. */
const wordsOf = (prose: string): string => prose.replace(/`[^`]*`|\S*\w[./\\]\w{2}\S*|[*#]/g, ' ').trim();

const says =
  (pattern: RegExp) =>
  (prose: string): boolean =>
    pattern.test(wordsOf(prose));

export const asksForChange = says(
  /\b(?:add|append|insert|put|paste|create|save|updat|chang|replac|modif|edit|fix|correct|rewrit|revis|refactor|should (?:be|read|become|look)|becomes?|new version)/i,
);

export const asksToAdd = says(/\b(?:add|append|insert|include|put)\b/i);

export const asksForNewFile = says(/\b(?:creat|new\b|add|save|put|place|write|named|called)/i);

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

export const saysRemoval = says(/\b(?:remov|delet|drop|got rid|get rid|no longer)/i);

const SHOWS_USE = says(
  /\b(?:usage|for (?:example|instance)|(?:an|as|quick|usage) example|example (?:of|use|call|output)|e\.g\.|(?:you|callers?) (?:can|could|would|might) (?:then |now )?(?:use|call|run|import|test|try)|(?:use|call|run|test|try) it|to (?:use|call|run|test|try|verify|check) (?:it|this|that)|illustrat|imagine|suppose)|^examples?\s*:?$/i,
);
const SHOWS_RESULT = says(
  /\b(?:output|prints?|you(?:['’]ll| will| should)? (?:see|get)|(?:gives|produces|returns|yields|shows|logs)\s*:|result(?:s in| is)?\s*:|traceback|stack trace|error\s*:|(?:structure|layout|tree)\s*:)/i,
);
const SHOWS_PAST = says(
  /\b(?:current(?:ly)?|original(?:ly)?|previous(?:ly)?|old (?:code|version)|right now|at the moment|used to|for reference|(?:problem|bug|issue|culprit) (?:is|was|lies))\b|^(?:before|old|was|wrong|bad)\b.{0,20}$/i,
);
const COMMANDS = says(
  /^(?:(?:then|now|next|finally|first|also|and)\W+)*(?:in\W+)?(?:add|append|insert|create|update|change|replace|modify|edit|fix|rewrite)\b|\b(?:updated|fixed|corrected|revised|modified)\b/i,
);

export const asksToRun = says(/\b(?:run|execute|install|terminal|command|start|launch|invoke)/i);

/** The block shows how code is used, what it prints or how it was, and nobody is asked to write it. */
export const introducesIllustration = (sentence: string): boolean =>
  (SHOWS_USE(sentence) || SHOWS_RESULT(sentence) || SHOWS_PAST(sentence)) && !COMMANDS(sentence);

const INTRODUCES_OLD = says(/\b(?:replace|change|find|swap|instead of|before|old|current|original|from)\b/i);
const INTRODUCES_NEW = says(
  /^\W*(?:and |then )?(?:(?:replace|change|swap) (?:(?:it|that|this|them) )?)?(?:with|to|by|into|use|after|new|becomes)(?: (?:this|these|the following|code|version|lines?|it|instead))*(?:\s*\([^()]*\))?\W*$/i,
);

/** `Replace this:` and `with:`, or `Before:` and `After:`. */
export const introduceOldAndNew = (first: string, second: string): boolean =>
  INTRODUCES_OLD(lastSentenceOf(first)) && INTRODUCES_NEW(second.slice(0, 200));
