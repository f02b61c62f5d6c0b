/** What a change does to names. Renaming `a` to `b` frees `a`, and needs `b` if another file has that name now. */
export interface Names {
  frees?: string;
  needs?: string;
}

/** Those of `changes` that can be made together: each name that one needs is freed by another of them. */
export function withFreeNames<Change>(changes: Change[], namesOf: (change: Change) => Names): Change[] {
  const freed = new Set(changes.map((change) => namesOf(change).frees));
  const possible = changes.filter((change) => {
    const { needs } = namesOf(change);
    return needs === undefined || freed.has(needs);
  });
  return possible.length === changes.length ? changes : withFreeNames(possible, namesOf);
}
