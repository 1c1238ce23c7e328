// What `https` adds to the classes and options of `http`.

import type * as http from '../http/types';
import type * as tls from '../tls/types';

export type SocketOptions = http.SocketOptions & Omit<tls.ConnectOptions, keyof http.SocketOptions>;
export type AgentOptions = SocketOptions & { maxCachedSessions?: number };
export type ServerOptions = http.ServerOptions & tls.ServerOptions;
export type Server = http.Server & tls.Server;

export interface Agent extends http.Agent {
  maxCachedSessions: number;
  /** Sessions by `getName`, and those names with the oldest first. */
  _sessionCache?: { map: Record<string, Uint8Array | undefined>; list: string[] };
  _getSession(name: string): Uint8Array | undefined;
  _cacheSession(name: string, session: Uint8Array): void;
  _evictSession(name: string): void;
}

export type AgentConstructor = http.Constructor<Agent, [options?: AgentOptions]>;
export type ServerConstructor = http.Constructor<
  Server,
  [options?: ServerOptions | http.RequestListener, listener?: http.RequestListener]
>;
