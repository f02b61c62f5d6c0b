// Several blocks for one file. A reply may give the steps and then the whole file, or the whole file and then go
// through its parts, or two ways to do one thing. Each block was placed alone, and here they meet.
import { isRefusal } from '../../../src-shared/errors';
import { definitionsIn, isClassHeader, isTest, outermost } from '../../text/definitions';
import { isCode, keyOf } from '../../text/lines';
import type { Code, TextOperation } from '../parse/edit-forms';
import type { FileLines } from '../place/file-lines';
import { likenessToPlaceholder } from '../place/placeholders';
import { inOrder, type Splice, type Unplaced } from '../place/splices';
import { isNewForm } from './likeness';
import type { Outcome } from './suggest';

export type Offer = Outcome & Code & { operation: TextOperation };

/** An edit that has no part in the text. Unless it `isUnused`, it was meant for this file, which is then refused. */
export interface Failure extends Unplaced {
  operation: TextOperation;
  isUnused?: boolean;
}

export const ALREADY_THERE = 'the file has this code already.';
export const TWO_VERSIONS = 'the reply gives two versions of the same lines.';

const splicesOf = (offer: Offer): Splice[] => (isRefusal(offer) ? [] : offer.splices);
const keysOf = (lines: string[]): string[] => lines.filter(isCode).map(keyOf);

const tokensOf = (lines: string[]): Set<string> => new Set(lines.join('\n').match(/\w+/g));

const namesIn = (lines: string[]): string[] => outermost(definitionsIn(lines)).map(({ name }) => name);

/**
 * Whether new functions with no path are for this file: something in it calls them, a decorator does, or the reply has
 * nothing else for it. A class is likelier for a file of its own, and a test for a file of tests.
 */
function isCalledFor(lines: string[], file: FileLines, offers: Offer[]): boolean {
  const names = namesIn(lines);
  const hasClass = lines.some(isClassHeader);
  const tied = offers.flatMap((offer) => (offer.isUntied ? [] : offer.lines));
  const needsNoCaller = tied.length === 0 || /^@/.test(lines[0] ?? '');
  const isAtHome = names.some(isTest) ? namesIn(file.lines).some(isTest) : needsNoCaller && !hasClass;
  if (isAtHome || names.length === 0) return true;
  const [inFile, inReply] = [tokensOf(file.lines), tokensOf(tied)];
  const defined = new Set(definitionsIn(tied).map(({ name }) => name));
  // A class that the file uses already is defined somewhere else.
  return names.some((name) => !defined.has(name) && (inFile.has(name) ? !hasClass : inReply.has(name)));
}

/** Whether `offer` adds all that `other` does, in the same place. A reply may show a line, and then its function. */
function covers(offer: Offer, other: Offer): boolean {
  const keys = new Set(keysOf(offer.lines));
  const added = keysOf(splicesOf(other).flatMap(({ lines }) => lines));
  return added.length > 0 && added.every((key) => keys.has(key)) && clashesAmong([offer, other]).size > 0;
}

/** The offers that would change a line which another changes too, or would add a line that another adds there. */
function clashesAmong(offers: Offer[]): Set<Offer> {
  const all = inOrder(offers.flatMap((offer) => splicesOf(offer).map((splice) => ({ ...splice, offer }))));
  const clashes = new Set<Offer>();
  let reaching: (typeof all)[number] | undefined;
  for (const splice of all) {
    const addsSame = reaching?.to === splice.from && keysOf(splice.lines)[0] === keysOf(reaching.lines)[0];
    if (reaching && reaching.offer !== splice.offer && (splice.from < reaching.to || addsSame))
      clashes.add(reaching.offer).add(splice.offer);
    if (!reaching || splice.to >= reaching.to) reaching = splice;
  }
  return clashes;
}

export function mergeSuggestions(
  file: FileLines,
  offers: Offer[],
): { splices: Splice[]; failures: Failure[] } {
  const whole = offers.findLast((offer) => !isRefusal(offer) && offer.isWhole && offer.splices.length > 0);
  const changing = offers.filter((offer) => splicesOf(offer).length > 0);
  const needed = tokensOf(changing.flatMap(splicesOf).flatMap(({ lines }) => lines));
  const areAllUntied = changing.every(({ isUntied }) => isUntied);
  /** Without this block, which has no place, the others would pass for the whole change. */
  function isMissed({ lines, language, operation }: Offer): boolean {
    // A command, some output or a template stands in a fence of another language than the code's.
    if (!changing.some((other) => other.language === language)) return false;
    const declared = /^[\w<>]+ (\w+) = /.exec(lines[0] ?? '')?.[1] ?? '';
    // An example of use starts at the margin, and leaves nothing out.
    const isExcerpt = /^\s/.test(lines[0] ?? '') || lines.some(likenessToPlaceholder);
    return areAllUntied || isExcerpt || operation.namedBy === 'sentence' || needed.has(declared);
  }
  const wholeKeys = new Set(keysOf(whole?.lines ?? []));

  const failures: Failure[] = [];
  const standing: Offer[] = [];
  for (const [at, offer] of offers.entries()) {
    const { lines, operation } = offer;
    const following = offers[at + 1];
    const next = following && !isRefusal(following) ? following : undefined;
    const leaveUnused = (reason: string): number => failures.push({ reason, operation, isUnused: true });
    if (next?.replacesQuote && file.holdsAll(lines)) continue;
    if (whole && offer !== whole) {
      if (!keysOf(lines).every((key) => wholeKeys.has(key)))
        leaveUnused('another block gives the whole file.');
    } else if (isRefusal(offer)) {
      const isUnused = offer.isUntied && operation.namedBy !== 'label' && !isMissed(offer);
      failures.push({ reason: offer.reason, near: offer.near, operation, isUnused });
    } else if (offer.splices.length > 0 && next?.splices.length === 0 && isNewForm(next.lines, lines)) {
      failures.push({
        reason: 'the file has the code of the next block, so this may be its old form.',
        operation,
      });
    } else if (offer.isUntied && operation.namedBy === 'earlier' && !isCalledFor(lines, file, offers)) {
      leaveUnused('nothing shows that it is for this file.');
    } else if (offer.splices.length > 0) {
      standing.push(offer);
    } else if (!offer.isWhole && !offer.hasPlaceholders) {
      // A function that the file has may be there to be removed, and no rule can tell.
      leaveUnused(ALREADY_THERE);
    }
  }
  const rivals = [...clashesAmong(standing)].sort((a, b) => a.lines.length - b.lines.length);
  const repeated = rivals.filter((short, at) => rivals.slice(at + 1).some((long) => covers(long, short)));
  const distinct = standing.filter((offer) => !repeated.includes(offer));
  const clashing = clashesAmong(distinct);
  for (const offer of clashing)
    failures.push({ reason: TWO_VERSIONS, near: splicesOf(offer).slice(0, 1), operation: offer.operation });
  return { splices: distinct.filter((offer) => !clashing.has(offer)).flatMap(splicesOf), failures };
}
