// What V8 adds to the language. The typings of the `native:*` modules are generated beside this file.

interface ErrorConstructor {
  captureStackTrace(target: object, above?: Function): void;
  prepareStackTrace?: (error: Error, frames: any[]) => unknown;
  stackTraceLimit: number;
}

declare const WebAssembly: any;
