/** What a change does to names. Renaming `a` to `b` frees `a`, and needs `b` if another file has that name now. */
export interface Names {
  frees?: string;
  needs?: string;
}

/** Those of `changes` that can be made together: each name that one needs is freed by another of them. */
export function withFreeNames<Change>(changes: Change[], namesOf: (change: Change) => Names): Change[] {
  let kept = changes.map((change) => ({ change, ...namesOf(change) }));
  for (;;) {
    const freed = new Set(kept.map(({ frees }) => frees));
    const possible = kept.filter(({ needs }) => needs === undefined || freed.has(needs));
    if (possible.length === kept.length) return kept.map(({ change }) => change);
    kept = possible;
  }
}
