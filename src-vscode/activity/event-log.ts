// What the user has done lately, in a ring buffer. The other files of this folder record into it.
import type * as vscode from 'vscode';
import { RingBuffer } from '../../src-shared/ring-buffer';
import { applySetting, setting } from '../settings';
import type { ActivityEvent, EventDetails } from './bundle-schema';

let events = new RingBuffer<ActivityEvent>(1);

export function sizeEventLog(): vscode.Disposable {
  return applySetting('eventBufferSize', () => {
    events = events.resized(setting('eventBufferSize'));
  });
}

export function record(details: EventDetails, timestamp = Date.now()): void {
  events.push({ ...details, timestamp });
}

/** Replaces the newest event if that is of the same kind, so that a run of them takes one slot. */
export function recordLatest(details: EventDetails): void {
  const { newest } = events;
  if (newest?.kind === details.kind) Object.assign(newest, details, { timestamp: Date.now() });
  else record(details);
}

/** Oldest first. An edit is recorded some seconds late, so the buffer's own order will not do. */
export function eventsSince(time: number): ActivityEvent[] {
  const recent = events.toArray().filter((event) => event.timestamp >= time);
  return recent.sort((a, b) => a.timestamp - b.timestamp);
}
