// Which file serves each kind of Source.
import type { LiveKind, SourceKind } from '../../src-shared/source-kinds';
import type { Gather, Glance } from './content';
import * as activity from './activity';
import * as changes from './changes';
import * as commit from './commit';
import * as debug from './debug';
import * as diff from './diff';
import * as edits from './edits';
import * as file from './file';
import * as folder from './folder';
import * as matching from './matching';
import * as problems from './problems';
import * as refusals from './refusals';
import * as set from './set';
import * as snippet from './snippet';
import * as terminal from './terminal';
import * as tree from './tree';

export const GATHER: { [Kind in SourceKind]: Gather<Kind> } = {
  activity: activity.gather,
  changes: changes.gather,
  codebase: folder.gather,
  commit: commit.gather,
  debug: debug.gather,
  diff: diff.gather,
  edits: edits.gather,
  file: file.gather,
  folder: folder.gather,
  matching: matching.gather,
  problems: problems.gather,
  refusals: refusals.gather,
  set: set.gather,
  snippet: snippet.gather,
  terminal: terminal.gather,
  tree: tree.gather,
};

export const GLANCE: Record<LiveKind, Glance> = {
  activity: activity.glance,
  debug: debug.glance,
  diff: diff.glance,
  problems: problems.glance,
  terminal: terminal.glance,
};
