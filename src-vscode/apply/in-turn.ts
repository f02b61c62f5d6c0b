let lastTurn: Promise<unknown> = Promise.resolve();

/** Opening, accepting and undoing each take many steps, which a second click must not come between. */
export function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => undefined);
  return turn;
}
