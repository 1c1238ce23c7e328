// Sockets and servers, whose prototypes are put together from several files, and their options.

import type { AbortSignal } from '../../core/events/abort';
import type { EventEmitter } from '../../core/events/types';
import type { Callback, Data, Done, Duplex, DuplexOptions, Writes } from '../stream/types';
import type { BlockList } from './block-list';
import type { BoundSocket } from './bound-socket';
import type { TimerHolder } from './idle-timeout';
import type { Counts } from './socket-status';
import type { ReadFields } from './socket';
import type { Settings } from './tcp-settings';
import type { StreamHandle } from './stream-handle';
import type { kAcceptsPerTurn, kAdopt, kOnData, kOnEnd } from './symbols';

/** The members that one file adds to the prototype of `T`. */
export type Members<T> = Partial<T> & ThisType<T>;

export type { Callback };
export type Chunk = Data;
export type WriteEntry = Writes<Data>[number];

/** Empty for a Unix socket, and for one that is not connected. */
export type AddressInfo = { address?: string; family?: string; port?: number };
export type LookupAddress = { address: string; family: number };
export type LookupFunction = (
  host: string,
  options: { family?: number | string; hints?: number; all?: boolean },
  callback: (error: Error | null, found?: string | LookupAddress[], family?: number) => void,
) => void;

/** A stream that may be a socket. */
export type SocketLike = Duplex & Partial<Pick<Socket, '_handle' | 'connecting'> & TimerHolder>;

export interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback: (this: Socket, count: number, buffer: Uint8Array) => unknown;
}

export interface TcpOptions {
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  blockList?: BlockList;
}

export interface SocketOptions extends DuplexOptions, TcpOptions {
  fd?: number;
  handle?: (StreamHandle & { [kAdopt]?: undefined }) | BoundSocket;
  onread?: OnRead;
  typeOfService?: number;
  pauseOnCreate?: boolean;
  manualStart?: boolean;
}

export interface ConnectOptions extends SocketOptions {
  path?: string | null;
  host?: string | null;
  port?: number | string;
  family?: number | string;
  hints?: number;
  lookup?: LookupFunction;
  localAddress?: string;
  localPort?: number;
  autoSelectFamily?: boolean;
  autoSelectFamilyAttemptTimeout?: number;
  timeout?: number;
}

export interface KeepAliveOptions {
  enable?: boolean;
  initialDelay?: number;
  interval?: number;
  count?: number;
}

export interface Socket extends Duplex, Counts, ReadFields, Settings, TimerHolder {
  /** A TLS handle says in `failure` why a write has failed. */
  _handle: (StreamHandle & { failure?: string }) | null;
  connecting: boolean;
  timeout?: number;
  blockList?: BlockList;
  autoSelectFamilyAttemptedAddresses?: string[];
  server: Server | null | undefined;
  /** The server that counts this connection. */
  _server: Server | null;
  _parent: Socket | null;
  _host: string | null;
  _hadError: boolean;
  _sockname: AddressInfo | null;
  _peername: AddressInfo | null;

  readonly localAddress: string | undefined;
  readonly localFamily: string | undefined;
  readonly localPort: number | undefined;
  readonly remoteAddress: string | undefined;
  readonly remoteFamily: string | undefined;
  readonly remotePort: number | undefined;
  readonly _connecting: boolean;
  readonly pending: boolean;
  readonly readyState: 'opening' | 'open' | 'readOnly' | 'writeOnly' | 'closed';
  readonly bufferSize: number | undefined;
  readonly bytesRead: number;
  readonly bytesWritten: number | undefined;
  readonly _bytesDispatched: number;
  address(): AddressInfo;
  _getsockname(): AddressInfo;
  _getpeername(): AddressInfo;

  connect(...args: unknown[]): this;
  destroySoon(): void;
  resetAndDestroy(): this;
  ref(): this;
  unref(): this;
  setNoDelay(enable?: boolean): this;
  setKeepAlive(
    enable?: boolean | KeepAliveOptions,
    initialDelay?: number,
    interval?: number,
    count?: number,
  ): this;
  setTypeOfService(tos: number): this;
  getTypeOfService(): number;
  setTimeout(milliseconds: number, callback?: () => void): this;
  _unrefTimer(): void;
  _onTimeout(): void;
  _writeGeneric(
    isList: boolean,
    data: Chunk | WriteEntry[],
    encoding: string,
    callback: Done,
  ): void;
  _final(callback: Done): void;
  [kOnData](chunk: Uint8Array | number): void;
  [kOnEnd](errno: number): void;
}

export interface SocketConstructor {
  new (options?: SocketOptions | number): Socket;
  (this: Socket, options?: SocketOptions | number): void;
  prototype: Socket;
}

export interface ServerOptions extends TcpOptions {
  allowHalfOpen?: boolean;
  pauseOnConnect?: boolean;
  highWaterMark?: number;
}

export interface ListenOptions {
  port?: number | string | null;
  host?: string;
  path?: string;
  fd?: number;
  handle?: ListenOptions;
  _handle?: ListenOptions;
  backlog?: number;
  exclusive?: boolean;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
  signal?: AbortSignal;
}

export type OnConnection = (this: Listener, errno: number, connection?: StreamHandle) => void;

/** A `ListenerHandle`, or what a cluster worker has in its place. */
export interface Listener {
  owner: Server | null;
  onconnection: OnConnection | null;
  readonly isTcp?: boolean;
  listen(backlog?: number, noDelay?: boolean): number;
  getsockname?(out: AddressInfo): number;
  getAsyncId?(): number | undefined;
  close(): void;
  ref(): void;
  unref(): void;
}

export type ConnectionListener = (socket: Socket) => void;

export interface Server extends EventEmitter {
  _handle: Listener | null;
  _connections: number;
  _connectionKey?: string;
  _listeningId: number;
  _listen2(
    address: string | null,
    port: number,
    family: number,
    backlog?: number,
    fd?: number,
  ): void;
  _pipeName?: string;
  _unref: boolean;
  /** The child processes that were sent some of its connections. */
  _workers?: object[];
  allowHalfOpen: boolean;
  pauseOnConnect: boolean;
  noDelay: boolean;
  keepAlive: boolean;
  keepAliveInitialDelay: number;
  highWaterMark: number;
  maxConnections?: number | null;
  blockList?: BlockList;
  [kAcceptsPerTurn]?: number;

  readonly listening: boolean;
  listen(...args: unknown[]): this;
  address(): AddressInfo | string | null;
  getConnections(callback: (error: Error | null, count: number) => void): this;
  close(callback?: (error?: Error) => void): this;
  ref(): this;
  unref(): this;
  _emitCloseIfDrained(): void;
  [EventEmitter.captureRejectionSymbol](error: Error, event: string, ...args: unknown[]): void;
  [Symbol.asyncDispose](): Promise<void>;
}

export interface ServerConstructor {
  new (options?: ServerOptions | ConnectionListener, listener?: ConnectionListener): Server;
  (this: Server, options?: ServerOptions | ConnectionListener, listener?: ConnectionListener): void;
  prototype: Server;
}
