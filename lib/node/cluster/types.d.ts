import type { EventEmitter } from '../../core/events/types';
import type { ChildProcess, Endpoint, Send, SpawnOptions } from '../child_process/types';
import type { BindRequest } from '../dgram/internal';
import type { Endpoint as ListenerEndpoint } from '../net/listener-handle';
import type { AddressInfo, Server } from '../net/types';

/** In a worker, `process` is that worker's own. */
export interface Worker extends EventEmitter {
  id: number;
  state: string;
  process: ChildProcess & Endpoint;
  exitedAfterDisconnect: boolean | undefined;
  destroy(signal?: string): void;
  disconnect(): this;
  isConnected(): boolean;
  isDead(): boolean;
  kill(signal?: string): void;
  send: Send;
}

export interface WorkerOptions {
  id?: number;
  state?: string;
  process?: EventEmitter;
}

export interface WorkerConstructor {
  new (options?: WorkerOptions): Worker;
  prototype: Worker;
}

export interface Settings extends SpawnOptions {
  exec: string;
  args: string[];
  execArgv: string[];
  inspectPort?: number | (() => number);
}

/** A worker has `worker`, and the primary has what follows it. */
export interface Cluster extends EventEmitter {
  isWorker: boolean;
  Worker: WorkerConstructor;
  worker: Worker;
  _getServer(
    owner: object,
    options: Address & { addressType?: number | string | null; backlog?: number },
    callback: (errno: number, handle?: object) => void,
  ): void;
  workers: Record<number, Worker>;
  settings: Settings;
  schedulingPolicy: number;
  SCHED_RR: number;
  setupPrimary(settings?: Partial<Settings>): void;
  fork(env?: object): Worker;
}

export interface SharedServer extends Server {
  dropMaxConnection?: boolean;
  _getServerData?(): unknown;
  _setServerData?(data: unknown): void;
}

/** Where a TCP, Unix or UDP socket is to be bound. */
export type Address = ListenerEndpoint & Partial<BindRequest>;

export interface Query {
  act: 'queryServer';
  protocol: 'tcp' | 'udp';
  endpoint: Address;
  backlog?: number;
  /** What the first worker's server shares with the others, such as ticket keys. */
  data?: unknown;
}

export interface Where {
  addressType: number | string | null | undefined;
  address: string | null | undefined;
  fd: number | undefined;
}

/** What a process of `--cluster` reports. The first three count from its report before. */
export interface Vitals {
  requests: number;
  /** The samples of the loop's delay in each bucket. */
  delays: number[];
  /** In seconds. */
  delaySum: number;
  connections: number;
  rss: number;
  heapUsed: number;
}

export type Message =
  // From a worker to the primary.
  | { act: 'online' }
  | Query
  | ({ act: 'listening'; port: number } & Where)
  | { act: 'close'; id: number }
  | { act: 'exitedAfterDisconnect' }
  // From the primary to a worker.
  | { act: 'newconn'; id: number }
  | { act: 'disconnect' }
  // Between a process of `--cluster` and its supervisor.
  | { act: 'loaded' }
  | { act: 'serving' }
  | { act: 'askedIfPrimary'; place: string }
  | { act: 'measure' }
  | { act: 'probe' }
  | { act: 'alive'; vitals: Vitals | undefined }
  | { act: 'signal'; signal: string }
  | { act: 'signalled'; signal: string }
  | { act: 'drain'; signal: string };

export type Received<Act extends Message['act']> = Extract<Message, { act: Act }> & { seq: number };

/** To `queryServer`: an `errno`, or the service's `id` and what follows it. To `newconn`: `accepted`. */
export interface Reply {
  errno?: number;
  id?: number;
  sockname?: AddressInfo;
  data?: unknown;
  accepted?: boolean;
  /** The other process has gone without a reply. */
  lost?: boolean;
}
