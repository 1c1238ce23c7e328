'use strict';

// Where the library tells trace events what no channel or binding shows. Null while they are off.

exports.probes = {
  /** @type {((phase: string, name: string, count?: number) => void) | null} */
  console: null,
  /** @type {((isHandled: boolean) => void) | null} */
  rejection: null,
  /** @type {((phase: 'B' | 'E', name: string) => void) | null} Around the steps of the end. */
  step: null,
};
