import type { Target } from '../../src-shared/protocol';
import { checkText, invalid } from './check-params';

/** The chat tab that a browser offers for sending to, or nothing when it withdraws its offer. */
export function checkTarget({ tabId, host, usedAt }: Record<keyof Target, unknown>): Target | undefined {
  if (tabId === null) return undefined;
  if (typeof tabId !== 'number') throw invalid('tabId', 'a number, or null to withdraw');
  if (typeof usedAt !== 'number' || !Number.isFinite(usedAt)) {
    throw invalid('usedAt', 'a time in milliseconds');
  }
  return { tabId, host: checkText(host, 'host'), usedAt };
}
