// What the last reply asks for: its requests and its commands, from all of its code blocks.
import { asksIn, MAX_REQUESTS } from '../../../src-shared/requests';
import { queryLabel, type WithRequest } from '../../../src-shared/source-kinds';
import { withoutRepeats } from '../tab/items';
import { FENCED_CODE } from './mentions';

export interface ReplyAsks {
  /** Past the most that are taken, one more stands for all the rest. */
  requests: WithRequest[];
  commands: string[];
  /** The reply without the blocks that hold only requests, which are neither code nor mentions. */
  rest: string;
}

export function asksOfReply(markdown: string): ReplyAsks {
  const found: WithRequest[] = [];
  const commands = new Set<string>();
  const rest = markdown.replace(FENCED_CODE, (block: string, _fence, info: string, text: string) => {
    const [language = ''] = info.trim().toLowerCase().split(' ');
    const quoteMarks = /^(?: *>)*/.exec(block)?.[0] ?? '';
    const lines = text.split('\n').map((line) => line.replace(quoteMarks, ''));
    const asks = asksIn(lines, language);
    for (const request of asks.requests) found.push(request);
    for (const command of asks.commands) commands.add(command);
    return asks.isOnlyRequests ? '\n' : block;
  });
  const all = withoutRepeats(found, queryLabel);
  const requests = all.slice(0, MAX_REQUESTS);
  const firstUntaken = all[MAX_REQUESTS];
  if (firstUntaken) requests.push({ ...firstUntaken, untaken: all.length - MAX_REQUESTS });
  return { requests, commands: [...commands].slice(0, MAX_REQUESTS), rest };
}
