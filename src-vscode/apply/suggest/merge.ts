// Several blocks for one file. A reply may give the steps and then the whole file, or the whole file and then go
// through its parts, or two ways to do one thing. Each block was placed alone, and here they meet.
import { isRefusal } from '../../../src-shared/errors';
import { definitionsIn, isClassHeader, outermost } from '../../text/definitions';
import { isCode, keyOf } from '../../text/lines';
import type { Code, Naming } from '../parse/edit-forms';
import type { FileLines } from '../place/file-lines';
import { likenessToPlaceholder } from '../place/placeholders';
import { inOrder, type Splice, type Unplaced } from '../place/splices';
import { isNewForm } from './quotes';
import type { Outcome } from './suggest';

export type Offer = Outcome & Pick<Code, 'lines' | 'language'> & Pick<Partial<Naming>, 'namedBy'>;

/** Why a block has no part in the text. Unless it `isUnused`, it was meant for this file, which is then refused. */
type Fate = Unplaced & { isUnused: boolean };

export const ALREADY_THERE = 'the file has this code already.';
export const TWO_VERSIONS = 'the reply gives two versions of the same lines.';

const unused = (reason: string): Fate => ({ reason, isUnused: true });
const splicesOf = (offer: Offer): Splice[] => (isRefusal(offer) ? [] : offer.splices);
const keysOf = (lines: string[]): string[] => lines.filter(isCode).map(keyOf);

/** An example of use starts at the margin, and leaves nothing out. */
const isExcerpt = ({ lines }: Offer): boolean =>
  /^\s/.test(lines[0] ?? '') || lines.some(likenessToPlaceholder);

const tokensOf = (lines: string[]): Set<string> => new Set(lines.join('\n').match(/\w+/g));

/** The offers that would change a line which another changes too, or would add a line that another adds there. */
function clashesAmong(offers: Offer[]): Offer[] {
  const all = inOrder(offers.flatMap((offer) => splicesOf(offer).map((splice) => ({ ...splice, offer }))));
  const clashes: Offer[] = [];
  let reaching: (typeof all)[number] | undefined;
  for (const splice of all) {
    const addsSame = reaching?.to === splice.from && keysOf(splice.lines)[0] === keysOf(reaching.lines)[0];
    if (reaching && reaching.offer !== splice.offer && (splice.from < reaching.to || addsSame))
      clashes.push(reaching.offer, splice.offer);
    if (!reaching || splice.to >= reaching.to) reaching = splice;
  }
  return clashes;
}

export function mergeSuggestions(
  file: FileLines,
  offers: Offer[],
): { splices: Splice[]; fates: (Fate | undefined)[] } {
  const fates = new Map<Offer, Fate | undefined>();
  const wholes = offers.filter((offer) => !isRefusal(offer) && offer.isWhole && offer.splices.length > 0);
  const whole = wholes.at(-1);
  const changing = offers.filter((offer) => splicesOf(offer).length > 0);
  const needed = tokensOf(changing.flatMap(splicesOf).flatMap(({ lines }) => lines));
  const areAllUntied = changing.every(({ isUntied }) => isUntied);
  /** Without this block, which has no place, the others would pass for the whole change. */
  function isMissed(offer: Offer): boolean {
    const declared = /^[\w<>]+ (\w+) = /.exec(offer.lines[0] ?? '')?.[1] ?? '';
    // A command, some output or a template stands in a fence of another language than the code's.
    if (!changing.some(({ language }) => language === offer.language)) return false;
    return areAllUntied || isExcerpt(offer) || offer.namedBy === 'sentence' || needed.has(declared);
  }
  const wholeKeys = new Set(keysOf(whole?.lines ?? []));
  const ownTokens = tokensOf(file.lines);
  const tiedTokens = tokensOf(offers.flatMap(({ isUntied, lines }) => (isUntied ? [] : lines)));
  /** A new class with no path is likelier for a file of its own, unless another block starts to use it here. */
  function isForeignClass(offer: Offer): boolean {
    if (!offer.isUntied || offer.namedBy !== 'earlier' || !offer.lines.some(isClassHeader)) return false;
    return !outermost(definitionsIn(offer.lines)).some(
      ({ name }) => tiedTokens.has(name) && !ownTokens.has(name),
    );
  }
  for (const [at, offer] of offers.entries()) {
    const following = offers[at + 1];
    const next = following && !isRefusal(following) ? following : undefined;
    if (next?.replacesQuote && file.holdsAll(offer.lines)) {
      fates.set(offer, undefined);
    } else if (whole && offer !== whole) {
      const isInWhole = keysOf(offer.lines).every((key) => wholeKeys.has(key));
      fates.set(offer, isInWhole ? undefined : unused('another block gives the whole file.'));
    } else if (isRefusal(offer)) {
      const isUnused = !!offer.isUntied && offer.namedBy !== 'label' && !isMissed(offer);
      fates.set(offer, { reason: offer.reason, near: offer.near, isUnused });
    } else if (offer.splices.length > 0 && next?.splices.length === 0 && isNewForm(next.lines, offer.lines)) {
      const reason = 'the file has the code of the next block, so this may be its old form.';
      fates.set(offer, { reason, isUnused: false });
    } else if (isForeignClass(offer)) {
      fates.set(offer, unused('nothing shows that it is for this file.'));
    } else if (offer.splices.length === 0) {
      // A function that the file has may be there to be removed, and no rule can tell.
      fates.set(offer, offer.isWhole || offer.hasPlaceholders ? undefined : unused(ALREADY_THERE));
    }
  }

  const standing = (): Offer[] => offers.filter((offer) => !fates.has(offer));
  for (const offer of clashesAmong(standing())) {
    fates.set(offer, { reason: TWO_VERSIONS, near: splicesOf(offer).slice(0, 1), isUnused: false });
  }
  return { splices: standing().flatMap(splicesOf), fates: offers.map((offer) => fates.get(offer)) };
}
