// The file streams are constructor functions, which the checker cannot read.

import type { Callback, Readable, Writable } from '../../stream/types';
import type { FileHandle } from '../file-handle';
import type { Fs, Options, PathLike } from '../types';
import type { FileState, kFile } from './common';

/** What a stream calls: the `fs` module, the `fs` option, or a FileHandle's methods. */
export type Calls = Pick<Fs, 'open' | 'close' | 'fsync' | 'read' | 'write' | 'writev'>;

export interface StreamOptions extends Options {
  autoClose?: boolean;
  end?: number;
  fd?: number | FileHandle | null;
  flags?: string | number;
  flush?: boolean;
  fs?: Calls;
  start?: number;
}

interface FileSide {
  [kFile]: FileState;
  /** Null before the file is open and after it is closed. */
  fd: number | null;
  path: PathLike;
  flags: string | number;
  mode: unknown;
  start: number | undefined;
  pos: number | undefined;
  autoClose: boolean;
  /** Only an old subclass has it. */
  open?(): void;
  close(callback?: Callback): void;
}

export interface ReadStream extends Readable, FileSide {
  end: number;
  bytesRead: number;
}

export interface WriteStream extends Writable, FileSide {
  flush: unknown;
  bytesWritten: number;
}

export type FileStream = ReadStream | WriteStream;
