/** These are public: docs/protocol.md gives the cause of each. */
export type ErrorCode =
  | 'NO_WORKSPACE_OPEN'
  | 'WORKSPACE_NOT_TRUSTED'
  | 'FILE_BINARY_OR_READ_ERROR'
  | 'OUTSIDE_WORKSPACE'
  | 'EDITS_TURNED_OFF'
  | 'TOO_LARGE'
  | 'INVALID_REQUEST'
  | 'UNKNOWN_METHOD'
  | 'NOTHING_TO_GIVE'
  | 'NOT_DELIVERED'
  | 'ALREADY_ADDED'
  | 'BUSY'
  | 'CANCELLED'
  | 'TIMED_OUT'
  | 'DISCONNECTED'
  | 'INTERNAL_ERROR';

/** The message is shown to the user, so it names the cause and the next step. */
export class BridgeError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/**
 * Returned in place of a result where one file or edit may fail and the others go on. A failure that ends the
 * whole request is thrown as a `BridgeError`.
 */
export interface Refusal {
  reason: string;
}

export const isRefusal = (outcome: object): outcome is Refusal => 'reason' in outcome;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
