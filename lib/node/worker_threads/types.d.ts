import type { NodeEventTarget } from '../../core/events/event-target';
import type { kPort } from './clone';
import type { Entry } from './options';
import type { PortHandle } from './port-handle';
import type { Packed } from './thrown';

/** Whatever moves as a port when it is in a transfer list. */
export interface PortOwner {
  [kPort]: PortHandle;
}

export interface MessagePort extends InstanceType<typeof NodeEventTarget>, PortOwner {
  postMessage(value: unknown, transfer?: unknown): void;
  start(): void;
  close(callback?: () => void): void;
  ref(): void;
  unref(): void;
  hasRef(): boolean;
}

/** A `vm` context that messages are read in. */
export interface Destination {
  global: object;
  portOf(key: number): MessagePort;
  /** The error for an object that cannot be made there. */
  refusal(): Error;
}

export interface MessageChannel {
  port1: MessagePort;
  port2: MessagePort;
}

export interface WorkerOptions {
  argv?: unknown[];
  env?: object | symbol | null;
  eval?: boolean;
  execArgv?: string[];
  name?: string;
  resourceLimits?: Record<string, unknown>;
  stderr?: boolean;
  stdin?: boolean;
  stdout?: boolean;
  trackUnmanagedFds?: boolean;
  transferList?: unknown[];
  workerData?: unknown;
}

/** The first message on a worker's control port. */
export interface Setup {
  entry: Entry;
  argv: string[];
  name: string;
  isInternal: boolean;
  resourceLimits: Record<string, number>;
  parentPort: MessagePort;
  environmentData: Map<unknown, unknown>;
  workerData: unknown;
  hasInput: boolean;
  tracksFiles: boolean;
}

/** Part of a standard stream. A null chunk ends it. */
export interface Data {
  kind: 'data';
  fd: number;
  chunk: string | Uint8Array | null;
  wantsReceipt?: boolean;
}

export interface Receipt {
  kind: 'receipt';
  fd: number;
}

/** From `postMessageToThread`. */
export interface Direct {
  kind: 'direct';
  source: number;
  value: unknown;
  reply: MessagePort;
}

export type ToWorker = Data | Receipt | Direct | { kind: 'question' };

export type ToParent =
  | Data
  | Receipt
  | { kind: 'online' }
  | { kind: 'error'; thrown: Packed }
  | { kind: 'answer'; id: number; value: unknown };

/** What a parent may ask, and the answer to each. */
export interface Answers {
  cpuUsage: { user: number; system: number };
  heapStatistics: Record<string, number>;
  heapSnapshot: Parameters<typeof import('../v8/heap').streamOf>[0];
  /** Undefined if the profiler is taken. */
  startProfile: number | undefined;
  stopProfile: string;
}

export type Ask = <T extends keyof Answers>(topic: T, ...details: unknown[]) => Promise<Answers[T]>;

type Moved = [buffers?: ArrayBuffer[], ports?: number[], files?: number[]];

/** The binding. Its generated typings do not show that the lists of what moves may be left out. */
export type Native = Omit<typeof import('native:worker'), 'cloneValue' | 'post'> & {
  cloneValue<T>(value: T, ...moved: Moved): T;
  post(key: number, value: unknown, ...moved: Moved): boolean;
};
