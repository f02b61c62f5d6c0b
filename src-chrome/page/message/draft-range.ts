import { plainSpaces } from '../../composers/plain-spaces';

/** A range of a draft, with the draft as it then stood. */
export interface Spot {
  draft: string;
  start: number;
  end: number;
}

/** Where the spot's text now starts, after whatever the user has typed since. `undefined` when it is gone. */
export function locate({ draft, start, end }: Spot, now: string): number | undefined {
  const [was, is] = [plainSpaces(draft), plainSpaces(now)];
  if (is.startsWith(was.slice(0, end))) return start;
  if (is.endsWith(was.slice(start))) return is.length - (was.length - start);
  const text = was.slice(start, end);
  const at = is.indexOf(text);
  const onlyOne = at === is.lastIndexOf(text) && was.indexOf(text) === was.lastIndexOf(text);
  return at >= 0 && onlyOne ? at : undefined;
}
