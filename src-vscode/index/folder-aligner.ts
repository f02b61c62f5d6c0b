import { align, type Alignment, type Key } from './fuzzy';

/** Aligns a query with folders that come in tree order. `web/src/ui/` goes on from where `web/src/` ended. */
export class FolderAligner {
  /** The folders on the way to the last one. */
  private readonly way: { path: string; alignment: Alignment }[];

  constructor(private readonly query: string) {
    this.way = [{ path: '', alignment: { length: 0, latest: [], best: [] } }];
  }

  /** The folder's path stands in `key` from `start` to `end`. */
  alignmentOf(key: Key, start: number, end: number): Alignment {
    const { way } = this;
    const path = key.text.slice(start, end);
    while (!path.startsWith(way.at(-1)!.path)) way.pop();
    let { alignment } = way.at(-1)!;
    while (alignment.length < path.length) {
      const stepEnd = path.indexOf('/', alignment.length) + 1 || path.length;
      alignment = align(this.query, key, alignment, start + alignment.length, start + stepEnd);
      way.push({ path: path.slice(0, stepEnd), alignment });
    }
    return alignment;
  }
}
