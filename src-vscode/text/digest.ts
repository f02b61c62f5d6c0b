import { createHash } from 'node:crypto';
import { STEP_CHARS, type Job } from '../pace';

/** 96 bits tell texts apart, and keep a list of thousands short. */
const DIGEST_CHARS = 16;

export const digestOf = (text: string): string =>
  createHash('sha1').update(text).digest('base64url').slice(0, DIGEST_CHARS);

/** For a text that may take longer than the editor can wait. */
export async function longDigestOf(text: string, job: Job): Promise<string> {
  if (text.length <= STEP_CHARS) return digestOf(text);
  let digests = '';
  for (let at = 0; at < text.length; at += STEP_CHARS) {
    await job.pause();
    digests += digestOf(text.slice(at, at + STEP_CHARS));
  }
  return digestOf(digests);
}
