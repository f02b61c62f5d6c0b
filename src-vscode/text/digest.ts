import { hash } from 'node:crypto';

/** 96 bits tell texts apart, and keep a list of thousands short. */
const DIGEST_CHARS = 16;

export const digestOf = (text: string): string => hash('sha1', text, 'base64url').slice(0, DIGEST_CHARS);
