// What the library uses of the Chrome DevTools Protocol.

export interface RemoteObject {
  objectId?: string;
  unserializableValue?: string;
  value?: unknown;
}

/** By command. */
export interface Results {
  [method: string]: object;
  'HeapProfiler.getSamplingProfile': { profile: object };
  'HeapProfiler.stopSampling': { profile: object };
  'Profiler.stop': { profile: object };
  'Runtime.evaluate': { result: RemoteObject };
  'Runtime.queryObjects': { objects: RemoteObject };
}

/** A response has an `id`, and an event has a `method`. */
export interface Message {
  id?: number;
  result?: object;
  error?: { code: number; message: string };
  method?: string;
  params?: object;
}

/** The parameters of the `Network` events. Each event reads its own. */
export interface NetworkParams {
  requestId: string;
  timestamp?: number;
  wallTime?: number;
  type?: string;
  url?: string;
  request?: unknown;
  response?: unknown;
  charset?: string;
  contentEncoding?: string;
  data?: Uint8Array;
  dataLength?: number;
  encodedDataLength?: number;
  finished?: boolean;
  errorText?: string;
}
