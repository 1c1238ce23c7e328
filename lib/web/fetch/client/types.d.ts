// The documented interfaces of the `undici` package, as far as `fetch` calls or serves them.

import type { Socket } from '../../../node/net/types';
import type { URL } from '../../../node/url/url';

export type HeaderRecord = Record<string, string | string[]>;
/** Names and values in turn from HTTP/1, and by name from HTTP/2. */
export type RawFields = Uint8Array[] | HeaderRecord;
export type Callback = (error: unknown, result?: unknown) => void;

export interface DispatchOptions {
  origin: string | URL;
  path: string;
  query?: Record<string, unknown>;
  method: string;
  /** An object, an iterable of pairs, or names and values in turn. */
  headers?: object | null;
  body?: unknown;
  upgrade?: string;
  headersTimeout?: number | null;
  bodyTimeout?: number | null;
  servername?: string | null;
  typeOfService?: number | null;
  reset?: boolean | null;
  allowH2?: boolean;
  expectContinue?: boolean;
  maxRedirections?: number;
}

type Subscribe = (event: string, listener: () => void) => void;

/** Those of `request` and its kin. */
export interface CallOptions extends DispatchOptions {
  /** An `AbortSignal`, or an emitter of `'abort'`. */
  signal?: {
    aborted?: boolean;
    reason?: unknown;
    addEventListener?: Subscribe;
    removeEventListener?: Subscribe;
    on?: Subscribe;
    removeListener?: Subscribe;
  } | null;
  opaque?: unknown;
  onInfo?: (info: object) => void;
  responseHeaders?: 'raw' | null;
  highWaterMark?: number;
  objectMode?: boolean;
  protocol?: string;
}

export interface Controller {
  rawHeaders?: RawFields | null;
  rawTrailers?: RawFields | null;
  pause(): void;
  resume(): void;
  abort(reason: unknown): void;
}

interface Progress {
  onBodySent?(chunk: Uint8Array): void;
  onRequestSent?(): void;
  onResponseStarted?(): void;
}

export interface Handler extends Progress {
  onRequestStart(controller: Controller, context: unknown): void;
  onRequestUpgrade?(
    controller: Controller,
    status: number,
    headers: HeaderRecord,
    socket: Socket,
  ): void;
  onResponseStart?(
    controller: Controller,
    status: number,
    headers: HeaderRecord,
    statusText?: string,
  ): void;
  onResponseData?(controller: Controller, chunk: Uint8Array): void;
  onResponseEnd?(controller: Controller, trailers: HeaderRecord): void;
  onResponseError(controller: Controller | null, error: unknown): void;
}

/** Of the package's versions before 8. To return false is to pause. */
export interface LegacyHandler extends Progress {
  onRequestStart?: undefined;
  onConnect?(abort: (reason: unknown) => void, context: unknown): void;
  onUpgrade?(status: number, headers: Uint8Array[], socket: Socket): void;
  onHeaders?(status: number, headers: Uint8Array[], resume: () => void, text?: string): unknown;
  onData?(chunk: Uint8Array): unknown;
  onComplete?(trailers: Uint8Array[]): void;
  onError(error: unknown): void;
}

export type Dispatch = (options: DispatchOptions, handler: Handler) => boolean;
export type Interceptor = (dispatch: Dispatch) => Dispatch;

export interface Dispatcher {
  dispatch: Dispatch;
  close?: Function;
  destroy?: Function;
  webSocketOptions?: { maxFragments?: number; maxPayloadSize?: number };
  eventSourceOptions?: { maxEventSize?: number };
}

/** What an agent's `factory` gives. */
export interface Delegate extends Dispatcher {
  on(event: string, listener: Function): unknown;
  close(): unknown;
  destroy(error: unknown): unknown;
  stats?: { size: number };
}

export interface ConnectTarget {
  host: string;
  hostname: string;
  protocol: string;
  port: string;
  servername: string | null;
  localAddress: string | null;
  socketPath?: string;
  allowH2?: boolean;
  /** A tunnel that leads to the peer already. */
  httpSocket?: Socket;
}

export type Connector = (
  target: ConnectTarget,
  done: (error: unknown, socket?: Socket | null) => void,
) => Socket | void;

/** With any option of `net.connect` and `tls.connect`. */
export interface ConnectorOptions {
  timeout?: number | null;
  socketPath?: string | null;
  servername?: string;
  localAddress?: string;
  maxCachedSessions?: number | null;
  allowH2?: boolean | null;
  preferH2?: boolean;
  keepAlive?: boolean | null;
  keepAliveInitialDelay?: number | null;
}

export interface Http2Options {
  useH2c?: boolean;
  maxConcurrentStreams?: number;
  connectionWindowSize?: number;
  pingInterval?: number;
  settings?: object;
}

export interface AgentOptions extends Http2Options {
  factory?: (origin: string | URL, options: AgentOptions) => Delegate;
  maxOrigins?: number;
  connections?: number | null;
  clientTtl?: number | null;
  pipelining?: number | null;
  connect?: ConnectorOptions | Connector | null;
  tls?: ConnectorOptions;
  connectTimeout?: number | null;
  headersTimeout?: number | null;
  bodyTimeout?: number | null;
  keepAliveTimeout?: number | null;
  keepAliveMaxTimeout?: number | null;
  keepAliveTimeoutThreshold?: number | null;
  maxHeaderSize?: number | null;
  maxResponseSize?: number | null;
  maxRequestsPerClient?: number | null;
  maxCachedSessions?: number | null;
  localAddress?: string | null;
  socketPath?: string | null;
  strictContentLength?: boolean;
  autoSelectFamily?: boolean;
  autoSelectFamilyAttemptTimeout?: number;
  allowH2?: boolean | null;
  h2Options?: Http2Options;
  webSocket?: Dispatcher['webSocketOptions'];
  eventSource?: Dispatcher['eventSourceOptions'];
}
