import type { AbortSignal } from '../../core/events/abort';
import type { URL } from '../url/url';
import type { Path } from './arguments';
import type { Dirent } from './dirent';
import type { FileHandle } from './file-handle';
import type { Done } from './plan';
import type { NumberStats } from './stats';
import type { ReadStream, StreamOptions, WriteStream } from './streams/types';
import type { watch } from './watch/watcher';

export type PathLike = Path | URL;
export type Stats = NumberStats & Record<'atime' | 'mtime' | 'ctime' | 'birthtime', Date>;

/** The options of any operation. `toOptions` checks the first two, and each operation its own. */
export interface Options {
  encoding?: string;
  signal?: AbortSignal;
  [name: string]: unknown;
}

type File = PathLike | number;
type Data = string | ArrayBufferView;
type AsText = string | (Options & { encoding: string });
type Transfer = [buffer: ArrayBufferView, offset?: number, length?: number, at?: number | null];

/** The public module, as far as the library calls it. `index.js` makes it from the operations. */
export interface Fs {
  constants: typeof import('./constants');
  promises: Record<string, Function> & {
    open(path: PathLike, flags?: string | number, mode?: number): Promise<FileHandle>;
  };
  ReadStream: new (path: unknown, options: unknown) => ReadStream;
  WriteStream: new (path: unknown, options: unknown) => WriteStream;
  createReadStream(path: PathLike | null, options?: StreamOptions): ReadStream;
  createWriteStream(path: PathLike | null, options?: StreamOptions): WriteStream;
  watch: typeof watch;

  open(path: PathLike, flags: string | number, done: Done<number>): void;
  open(path: PathLike, flags: string | number, mode: unknown, done: Done<number>): void;
  access(path: unknown, mode: number, done: Done): void;
  close(fd: number, done?: Done): void;
  exists(path: unknown, done: (exists: boolean) => void): void;
  fstat(fd: number, done: Done<Stats>): void;
  fsync(fd: number, done: Done): void;
  mkdir(path: PathLike, options: Options, done: Done): void;
  read(fd: number, ...args: [...Transfer, done?: Done<number>]): void;
  write(fd: number, data: Data, done: Done<number>): void;
  write(fd: number, ...args: [...Transfer, done?: Done<number>]): void;
  writev(fd: number, views: ArrayBufferView[], at: number | undefined, done: Done<number>): void;

  appendFileSync(file: File, data: Data, options?: Options | string): void;
  closeSync(fd: number): void;
  cpSync(from: PathLike, to: PathLike, options?: Options): void;
  existsSync(path: PathLike): boolean;
  fsyncSync(fd: number): void;
  ftruncateSync(fd: number, length: unknown): void;
  globSync(patterns: string | string[], options?: Options): string[];
  mkdirSync(path: PathLike, options?: Options): string | undefined;
  mkdtempSync(prefix: string): string;
  openSync(path: PathLike, flags?: string | number, mode?: unknown): number;
  readFileSync(file: File, options: AsText): string;
  readFileSync(file: File): Buffer;
  readSync(fd: number, ...args: Transfer): number;
  readdirSync(path: PathLike, options: Options & { withFileTypes: true }): Dirent<string>[];
  readdirSync(path: PathLike, options?: Options): string[];
  realpathSync(path: PathLike): string;
  renameSync(from: PathLike, to: PathLike): void;
  rmSync(path: PathLike, options?: Options): void;
  statSync(path: PathLike): Stats;
  statSync(path: PathLike, options: { throwIfNoEntry: false }): Stats | undefined;
  writeFileSync(file: File, data: Data, options?: Options | string): void;
  writeSync(fd: number, data: Data): number;
}
