// What the prose before a block says about it. It is understood mostly in English, so nothing unsafe may rest on silence.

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

const ADDS_SOMETHING = says(
  /\b(?:add|append|insert) (?:(?:this|these|the following)(?: to\b| in\b|\s*:|(?: \S+){0,2} (?:lines?|code|snippet)\b)|(?:this|these|the following|an?|another|the)(?: \S+){0,2}? +(?:method|function|overload|[sg]etter|import|propert(?:y|ie)|rule|field|class|test|route)s?\b)/i,
);
const CHANGES_SOMETHING = says(/\b(?:replac|updat|chang|modif|fix|remov|delet|renam|rewrit|instead)/i);

/** `Add this method:`, whose block is all new. `Add logging to the method:` gives a new version of old code. */
export const asksOnlyToAdd = (sentence: string): boolean =>
  ADDS_SOMETHING(sentence) && !CHANGES_SOMETHING(sentence);

/** `Remove this function from a.ts:`, whose block is what goes. After `Remove the loop:` it may be what is left. */
export const asksToDelete = says(
  /^\W*(?:(?:then|now|next|finally|also|and|in)\W+)*(?:remove|delete) (?:this|these|the following)(?: \w+){0,2}(?: (?:from|in)(?: the)?(?: \w+)?)?\W*$/i,
);

/** `Add this to the rules array:` */
export const namesPartOfFile = says(
  /\b(?:to|in|into|inside) (?:the|your)(?: \w+)? +(?:array|list|section|function|method|class|block|object)\b/i,
);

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
  /\b(?:usage|for (?:example|instance)|(?:an|as|quick|usage) example|example (?:of|use|call|output)|e\.g\.|(?:you|callers?) (?:can|could|would|might) (?:then |now )?(?:use|call|run|import|test|try)|(?:use|call|run|test|try|check|verify) it|to (?:use|call|run|test|try|verify|check) (?:it|this|that)|illustrat|imagine|suppose)|^examples?\s*:?$/i,
);
const SHOWS_RESULT = says(
  /\b(?:output|prints?|you(?:['’]ll| will| should)? (?:see|get)|(?:gives|produces|returns|yields|shows|logs)\s*:|(?:responds|fails) with|(?:writes|generates)\b.*\blooks? like|result(?:s in| is)?\s*:|traceback|stack trace|error\s*:|(?:structure|layout|tree)\s*:)/i,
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
    wordsOf(line.slice(0, 200)),
  );

export const asksToSaveAbove = (line: string): boolean =>
  /^\W*(?:save|put|paste) (?:this|it|that|the above)(?: \w+)? (?:as|in|into|to) /i.test(line) &&
  !/:\W*$/.test(line);

const INTRODUCES_OLD = says(
  /\b(?:replace|change|find|search|locate|swap|instead of|before|old|current|original|from|th(?:is|ese) lines?|vorher|ersetze\w*|antes|reemplaza|substitua|avant|remplace\w*)\b|将|把|修改前|原代码|修正前|変更前|было|замени/i,
);
const INTRODUCES_NEW = says(
  /^\W*(?:and |then )?(?:(?:replace|change|swap|update) (?:(?:it|that|this|them) )?|(?:it|that|this|they) should (?=be|read))?(?:with|to|by|into|use|after|new|becomes?|be|read|replace|updated|fixed|corrected|nachher|durch|por|después|depois|par|après)(?: (?:this|these|the following|code|version|lines?|it|instead))*(?:\s*\([^()]*\))?\W*$|^(?:改为|改成|修改为|替换为|修改后|修正後|変更後|стало|на)[:：\s]*$/i,
);
const ADDS_BESIDE =
  /^\W*(?:and |then )?(?:add|insert|put)\b[\w ]{0,40}\b(after|below|before|above)(?: (?:it|them|that(?: line)?))?\W*$/i;

/** What a block does to the one before it, going by the prose above each. */
export function pairingOf(first: string, second: string): 'replaces' | 'follows' | 'precedes' | undefined {
  const [lead, link] = [wordsOf(lastSentenceOf(first)), wordsOf(second.slice(0, 200))];
  // `After this line:` one block, `add:` the next.
  const isBareAdd = /^\W*(?:add|insert)(?: this| these| the following)?(?: lines?)?\W*$/i.test(link);
  const side = isBareAdd
    ? /\b(after|below|before|above)(?: \w+){0,2}\W*$/i.exec(lead)
    : ADDS_BESIDE.exec(link);
  if (side) return /after|below/i.test(side[1] ?? '') ? 'follows' : 'precedes';
  return INTRODUCES_OLD(lead) && INTRODUCES_NEW(link) ? 'replaces' : undefined;
}
