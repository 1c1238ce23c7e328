import type { createRequire } from './commonjs/require';
import type { compile, wrap } from './commonjs/compile';
import type { load } from './commonjs/load';
import type * as resolution from './commonjs/resolve';
import type { runMain } from './start';

/** An instance of `Module`. */
export interface CommonJsModule {
  id: string;
  path: string;
  exports: unknown;
  /** Null until it starts to load. */
  filename: string | null;
  loaded: boolean;
  children: CommonJsModule[];
  paths?: string[];
  load(filename: string): void;
  require(id: string): unknown;
  _compile: typeof compile;
}

/** The main module has null, and one that `import` loads has undefined. */
export type Parent = CommonJsModule | null | undefined;

export interface ResolveOptions {
  paths?: unknown;
}

export type ExtensionHandler = (module: CommonJsModule, filename: string) => unknown;

export interface ModuleConstructor {
  new (id?: string, parent?: Parent): CommonJsModule;
  prototype: CommonJsModule;
  _cache: Record<string, CommonJsModule | undefined>;
  _pathCache: Record<string, string | null>;
  _extensions: Record<string, ExtensionHandler>;
  _findPath: typeof resolution.findPath;
  _load: typeof load;
  _nodeModulePaths: typeof resolution.nodeModulePaths;
  _preloadModules(requests: unknown): void;
  _stat(path: string): unknown;
  _readPackage(folder: string): Record<string, unknown>;
  _resolveFilename: typeof resolution.resolveFilename;
  _resolveLookupPaths: typeof resolution.resolveLookupPaths;
  builtinModules: readonly string[];
  constants: {
    compileCacheStatus: Record<'FAILED' | 'ENABLED' | 'ALREADY_ENABLED' | 'DISABLED', number>;
  };
  createRequire: typeof createRequire;
  findSourceMap: typeof import('./source-maps').findSourceMap;
  globalPaths: string[];
  isBuiltin(id: string): boolean;
  runMain: typeof runMain;
  wrap: typeof wrap;
  wrapper: string[];
}

/** What the resolve step of hooks makes of a request. */
export interface Target {
  filename: string;
  /** What hooks know it as. */
  url?: string;
  /** What a resolve hook said it is. */
  format?: string;
  /** Whether the hooks thread is asked for it, and for what it requires. */
  isOffThread?: boolean;
}

/** What the load step of `require()` gives. A built-in module has no text. */
export interface Content {
  format: string | undefined;
  text: string;
}

/** Why a specifier led nowhere. The `url` is there if only the file is missing, or is a folder. */
export interface ResolveError extends Error {
  code?: string;
  url?: string;
}
