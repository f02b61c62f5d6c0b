// Scores the masker on labelled samples. Each starts with `=== path` and marks its secrets ⟦like this⟧.
// The two sets beside this file are model-written and model-labelled, with invented values.
import { findSecrets } from '../../../../src-vscode/secrets/find-secrets';

function parse(sample) {
  const [path, ...lines] = sample.split('\n');
  const labels = [];
  let text = '';
  for (const [index, piece] of lines.join('\n').split(/[⟦⟧]/).entries()) {
    if (index % 2 === 1) labels.push({ start: text.length, end: text.length + piece.length });
    text += piece;
  }
  return { path, text, labels };
}

export const samplesOf = (set) => set.split(/^=== /m).slice(1).map(parse);

/** A secret counts as masked only when all of it is. `overreached` has the masks that go beyond a label. */
export function score(set) {
  const result = { secrets: 0, harmless: 0, missed: [], altered: [], overreached: [] };
  const within = (inner) => (outer) => outer.start <= inner.start && inner.end <= outer.end;
  for (const { path, text, labels } of samplesOf(set)) {
    const found = findSecrets(text, { path });
    const show = ({ start, end }) =>
      `${path}: ${text.slice(text.lastIndexOf('\n', start) + 1, start)}⟦${text.slice(start, end)}⟧`;
    result.secrets += labels.length;
    result.missed.push(...labels.filter((label) => !found.some(within(label))).map(show));
    const wrong = found.filter((secret) => !labels.some(within(secret))).map(show);
    if (labels.length > 0) {
      result.overreached.push(...wrong);
    } else {
      result.harmless++;
      if (wrong.length > 0) result.altered.push(wrong.join('\n'));
    }
  }
  return result;
}
