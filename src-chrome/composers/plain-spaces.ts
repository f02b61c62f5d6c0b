/** Browsers swap spaces and no-break spaces next to an edit, to keep them visible. Compare drafts through this. */
export const plainSpaces = (text: string): string => text.replaceAll('\u00a0', ' ');
