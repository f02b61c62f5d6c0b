export interface Secret {
  start: number;
  end: number;
  /** A short phrase for people, such as 'GitHub token'. */
  kind: string;
}
