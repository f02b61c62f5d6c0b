import { count } from '../../src-shared/text';

export const maskedNote = (secrets: number): string => `Masked ${count(secrets, 'secret')}.`;

export const withMaskedNote = (message: string, secrets: number): string =>
  secrets > 0 ? `${message} ${maskedNote(secrets)}` : message;
