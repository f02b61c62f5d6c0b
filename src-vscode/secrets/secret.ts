/** Where a secret value stands in a text. */
export interface Secret {
  start: number;
  end: number;
  /** A short phrase for people, such as 'GitHub token'. */
  kind: string;
}

export const MASK = '[masked]';
