// An interface as the type checker should see it: interface.js puts it together by assignment.

import type { AbortSignal } from '../../core/events/abort';
import type { EventEmitter } from '../../core/events/types';
import type { Editor } from './editor';
import type { HistoryManager } from './history';
import type { Key } from './keys';
import type { LineSplitter } from './splitter';
import type { kEditor, kLines, kRejectQuestion, kSplitter } from './symbols';

export type Chunk = string | Uint8Array;
export type Callback = (error?: Error | null) => void;

export interface Input extends EventEmitter {
  isRaw?: boolean;
  pause(): unknown;
  resume(): unknown;
  setRawMode?(raw: boolean): unknown;
}

export interface Output extends EventEmitter {
  writable?: boolean;
  isTTY?: boolean;
  columns?: number;
  getColorDepth?(): number;
  write(text: string, callback?: Callback): boolean;
}

export type Completions = [candidates: string[], stem: string];
export type OnCompletions = (error: unknown, result?: Completions) => void;
/** It takes a callback, or returns its completions or a promise of them. */
export type Completer = Function;

export interface Options {
  input: Input;
  output?: Output;
  completer?: Completer;
  terminal?: boolean;
  history?: string[];
  historySize?: number;
  removeHistoryDuplicates?: boolean;
  tabSize?: number;
  escapeCodeTimeout?: number;
  crlfDelay?: number;
  prompt?: string;
  signal?: AbortSignal;
}

export type Arguments = [
  inputOrOptions: Input | Options,
  output?: Output,
  completer?: Completer,
  terminal?: boolean,
];

export interface QuestionOptions {
  signal?: AbortSignal;
}

export interface Position {
  cols: number;
  rows: number;
}

export class Interface extends EventEmitter {
  constructor(...args: Arguments);

  input: Input;
  output: Output | undefined;
  completer: Completer | undefined;
  terminal: boolean;
  tabSize: number;
  escapeCodeTimeout: number;
  crlfDelay: number;
  closed?: boolean;
  paused?: boolean;
  readonly columns: number;

  line: string;
  cursor: number;
  /** How many rows below the prompt's first the cursor was left. */
  prevRows?: number;
  isCompletionEnabled: boolean;
  history: string[];
  historyIndex: number;
  historySize: number;
  historyManager: HistoryManager;

  _prompt: string;
  _oldPrompt: string;
  _previousKey: Key | null;
  _questionCallback: ((answer: string) => void) | null;
  [kEditor]?: Editor;
  [kSplitter]: LineSplitter;
  [kLines]?: AsyncIterator<unknown>;
  [kRejectQuestion]?: (error: Error) => void;

  getPrompt(): string;
  setPrompt(prompt: string): void;
  prompt(preserveCursor?: boolean): void;
  close(): void;
  pause(): this | undefined;
  resume(): this | undefined;
  clearLine(): void;
  getCursorPos(): Position;

  _addHistory(): string;
  _getDisplayPos(text: string): Position;
  _insertString(text: string): void;
  _line(): void;
  _moveCursor(steps: number): void;
  _normalWrite(chunk: Chunk | undefined): void;
  _onLine(line: string): void;
  _refreshLine(): void;
  _setRawMode(raw: boolean): boolean | undefined;
  _tabComplete(repeated: boolean): void;
  _ttyWrite(text: Chunk | undefined, key?: Key): void;
  _writeToOutput(text: string): void;
}
