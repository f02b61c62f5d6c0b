import { createHash } from 'node:crypto';

/** 96 bits tell texts apart, and keep a list of thousands short. */
const DIGEST_CHARS = 16;

export const digestOf = (text: string): string =>
  createHash('sha1').update(text).digest('base64url').slice(0, DIGEST_CHARS);
