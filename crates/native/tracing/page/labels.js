'use strict';

// The words and colours that stand for async resources and phases.

/* oxlint-disable no-unused-vars -- timeline.js follows in the same script */

/** By the type that async hooks report. Other types, such as a package's, are shown as they are. */
const LABELS = new Map(
  Object.entries({
    CHECKPRIMEREQUEST: 'prime check',
    CIPHERREQUEST: 'cipher',
    DERIVEBITSREQUEST: 'key derivation',
    DIRHANDLE: 'open folder',
    DNSCHANNEL: 'DNS resolver',
    FILEHANDLE: 'open file',
    FILEHANDLECLOSEREQ: 'file close',
    FSEVENTWRAP: 'file watcher',
    FSREQCALLBACK: 'file operation',
    FSREQPROMISE: 'file operation',
    GETADDRINFOREQWRAP: 'name look-up',
    GETNAMEINFOREQWRAP: 'address look-up',
    HASHREQUEST: 'hash',
    HTTP2PING: 'HTTP/2 ping',
    HTTP2SESSION: 'HTTP/2 session',
    HTTP2SETTINGS: 'HTTP/2 settings',
    HTTP2STREAM: 'HTTP/2 stream',
    HTTPCLIENTREQUEST: 'outgoing HTTP request',
    HTTPINCOMINGMESSAGE: 'incoming HTTP request',
    Immediate: 'immediate',
    JSSTREAM: 'stream',
    KEYEXPORTREQUEST: 'key export',
    KEYGENREQUEST: 'key generation',
    KEYPAIRGENREQUEST: 'key generation',
    MESSAGEPORT: 'message port',
    Microtask: 'microtask',
    PBKDF2REQUEST: 'PBKDF2',
    PIPECONNECTWRAP: 'connection attempt',
    PIPESERVERWRAP: 'Unix socket server',
    PIPEWRAP: 'pipe',
    PROCESSWRAP: 'child process',
    PROMISE: 'promise',
    QUERYWRAP: 'DNS query',
    RANDOMBYTESREQUEST: 'random bytes',
    RANDOMPRIMEREQUEST: 'prime generation',
    SCRYPTREQUEST: 'scrypt',
    SHUTDOWNWRAP: 'end of writing',
    SIGNALWRAP: 'signal',
    SIGNREQUEST: 'signature',
    STATWATCHER: 'file watcher',
    TCPCONNECTWRAP: 'connection attempt',
    TCPSERVERWRAP: 'TCP server',
    TCPWRAP: 'TCP connection',
    TLSWRAP: 'TLS connection',
    TTYWRAP: 'terminal',
    TickObject: 'next tick',
    Timeout: 'timer',
    UDPSENDWRAP: 'UDP send',
    UDPWRAP: 'UDP socket',
    VERIFYREQUEST: 'signature check',
    WORKER: 'worker',
    WRITEWRAP: 'write',
    ZLIB: 'compression',
  }),
);

/** @type {[string, RegExp, string][]} By a phase's name or a resource's type. The first match counts. */
const LEGEND = [
  ['Timers', /^(timers|Timeout)$/, '#f7c873'],
  ['Immediates', /^(check|Immediate)$/, '#c9aef2'],
  ['Promises and ticks', /^(PROMISE|TickObject|Microtask)$/, '#8fd9c4'],
  ['Garbage collection', /GC$/, '#f29a94'],
  ['Start and end', /^(start-up|exit|main script|signal|call under way)$/, '#c3cad6'],
  ['Idle', /^idle$/, '#eef0f4'],
  ['I/O and the rest', /^/, '#9cc2f7'],
];

/** @param {string} kind */
const labelOf = (kind) => LABELS.get(kind) ?? kind;
/** @param {string} kind */
const colourOf = (kind) => LEGEND.find(([, pattern]) => pattern.test(kind))?.[2] ?? '';
