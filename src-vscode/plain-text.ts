/** A notification shows `[x](command:y)` as a link that runs the command. A reply's or a file's name may hold that. */
export const withoutLinks = (text: string): string => text.replaceAll('](', '] (');
