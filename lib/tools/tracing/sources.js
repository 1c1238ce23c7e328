'use strict';

// The trace events that JavaScript reports. The loop, the pool and the collector report in Rust.

const native = require('native:tracing');
const { AsyncHook } = require('../../node/async_hooks/hooks');
const { Request, executionAsyncId } = require('../../core/callback-scope');
const { channel } = require('../../node/diagnostics_channel/channel');
const { now } = require('../../core/clock');
const { intercept } = require('./intercept');
const { probes } = require('../../core/probes/tracing');

const { stringify } = JSON;

/** @typedef {{ request: { url?: string, path?: string }, response: { statusCode: number } }} Exchange */
/** @typedef {(phase: string, name: string, id?: number, args?: object, age?: number) => void} Log */

/** @type {(phase: string, group: string, name: string, id?: number, args?: object, age?: number) => void} */
function logEvent(phase, group, name, id, args, age = 0) {
  native.logEvent(phase, group, name, id, args && stringify(args), age);
}

/** @param {() => void} task Runs as this thread ends, before the log is closed. */
function atExit(task) {
  intercept(require('native:host'), 'exit', (exit) => {
    task();
    exit();
  });
}

/**
 * Logs the beginning and the end of a call.
 * @param {Log} log
 * @param {string} name
 * @param {() => unknown} proceed
 */
function logCall(log, name, proceed) {
  log('B', name);
  try {
    return proceed();
  } finally {
    log('E', name);
  }
}

/**
 * Hooks cost time, so they alone are taken out again.
 * @param {Log} log
 */
function followAsyncHooks(log) {
  /** @type {Map<number, string>} */
  const types = new Map();
  /** @type {(phase: string, suffix: string) => (id: number) => void} */
  const step = (phase, suffix) => (id) => {
    if (types.has(id)) log(phase, types.get(id) + suffix, id);
  };
  const end = step('e', '');
  const hook = new AsyncHook({
    /** @type {(id: number, type: string, trigger: number) => void} */
    init(id, type, triggerAsyncId) {
      types.set(id, type);
      log('b', type, id, { data: { triggerAsyncId, executionAsyncId: executionAsyncId() } });
    },
    before: step('b', '_CALLBACK'),
    after: step('e', '_CALLBACK'),
    destroy(/** @type {number} */ id) {
      end(id);
      types.delete(id);
    },
  });
  return (/** @type {boolean} */ isOn) => {
    if (isOn) return hook.enable();
    hook.disable();
    types.clear();
  };
}

/** @param {Log} log */
function followMilestones(log) {
  const { Milestone, milestone } = require('native:performance');
  atExit(() => {
    for (const [name, id] of Object.entries(Milestone)) {
      if (milestone(id) >= 0) log('I', name, undefined, undefined, now() - milestone(id));
    }
  });
}

/** @param {Log} log */
function followEnvironment(log) {
  probes.step = (phase, name) => log(phase, name);
  atExit(native.noteExit);
}

/** @param {Log} log */
function followRequires(log) {
  require('./requires').aroundRequires((id) => {
    const [name, number] = [`require('${id}')`, ++lastId];
    log('b', name, number);
    return () => log('e', name, number);
  });
}

/** @param {Log} log */
function followLookups(log) {
  const bindings = require('native:dns');
  for (const name of Object.keys(bindings)) {
    intercept(bindings, name, (proceed, args) => {
      const request = requestIn(args);
      if (request) logRequest(log, name, request);
      return proceed();
    });
  }
}

/** @param {Log} log */
function followConsole(log) {
  probes.console = (phase, name, data) => log(phase, name, 0, { data });
}

/** @param {Log} log */
function followRejections(log) {
  const counts = { unhandled: 0, handledAfter: 0 };
  probes.rejection = (isHandled) => {
    counts[isHandled ? 'handledAfter' : 'unhandled']++;
    log('C', 'rejections', undefined, counts);
  };
}

/** The bindings whose names are not those of their operations. */
const FILE_OPERATIONS = new Map(
  Object.entries({
    list: 'readdir',
    readNow: 'read',
    readVectored: 'read',
    setTimes: 'utimes',
    statNow: 'stat',
    writeNow: 'write',
    writeText: 'write',
    writeVectored: 'write',
  }),
);
const NOT_FILE_OPERATIONS = /^take|Watch|AtExit$/;

let lastId = 0;

/**
 * Logs the life of a request, up to its callback.
 * @param {Log} log
 * @param {string} name
 * @param {Request} request
 * @param {object} [args]
 */
function logRequest(log, name, request, args) {
  const [id, { callback }] = [++lastId, request];
  log('b', name, id, args);
  request.callback = (/** @type {unknown[]} */ ...results) => {
    log('e', name, id);
    callback(...results);
  };
}

/** @type {(args: unknown[]) => Request | undefined} */
const requestIn = (args) => args.find((argument) => argument instanceof Request);

/** @param {(name: string, proceed: () => unknown, request?: Request) => unknown} around */
function interceptFiles(around) {
  const bindings = require('native:fs');
  for (const name of Object.keys(bindings).filter((name) => !NOT_FILE_OPERATIONS.test(name))) {
    const operation = FILE_OPERATIONS.get(name) ?? name.toLowerCase();
    intercept(bindings, name, (proceed, args) => around(operation, proceed, requestIn(args)));
  }
}

/** @param {Log} log */
function followSyncFiles(log) {
  interceptFiles((name, proceed, request) =>
    request ? proceed() : logCall(log, `fs.sync.${name}`, proceed),
  );
}

/** @param {Log} log */
function followAsyncFiles(log) {
  interceptFiles((name, proceed, request) => {
    if (request) logRequest(log, name, request);
    return proceed();
  });
}

/** @param {Log} log */
function followConnections(log) {
  intercept(require('native:net'), 'connect', (proceed, args) => {
    const [, address, port] = /** @type {[unknown, string, number?]} */ (args);
    const isAbstract = address.startsWith('\0');
    const path = {
      path_type: isAbstract ? 'abstract socket' : 'file',
      pipe_path: isAbstract ? address.slice(1) : address,
    };
    logRequest(
      log,
      'connect',
      /** @type {Request} */ (requestIn(args)),
      port === undefined ? path : { ip: address, port },
    );
    return proceed();
  });
}

/** @param {Log} log */
function followHttp(log) {
  /** @type {WeakMap<object, number>} */
  const ids = new WeakMap();
  for (const side of ['server', 'client']) {
    const name = `http.${side}.request`;
    channel(`${name}.start`).subscribe((/** @type {Exchange} */ { request }) => {
      ids.set(request, ++lastId);
      log('b', name, lastId);
    });
    channel(`http.${side}.response.finish`).subscribe((/** @type {Exchange} */ message) => {
      const { request, response } = message;
      const data = { url: request.url, path: request.path, statusCode: response.statusCode };
      if (ids.has(request)) log('e', name, ids.get(request), { data });
    });
  }
}

/** @param {Log} log */
function followScripts(log) {
  const names = { compileScript: 'ContextifyScript::New', runScript: 'RunInContext' };
  for (const [binding, name] of Object.entries(names)) {
    intercept(require('native:vm'), binding, (proceed) => logCall(log, name, proceed));
  }
}

/**
 * By the categories of their events. Each is started when one of those is first enabled, and may
 * return a switch. The log itself leaves out the events of categories that are off.
 * @type {Record<string, (log: Log) => ((isOn: boolean) => void) | void>}
 */
const SOURCES = {
  'node,node.async_hooks': followAsyncHooks,
  'node,node.bootstrap': followMilestones,
  'node,node.console': followConsole,
  'node,node.dns,node.dns.native': followLookups,
  'node,node.environment': followEnvironment,
  'node,node.fs,node.fs.async': followAsyncFiles,
  'node,node.fs,node.fs.sync': followSyncFiles,
  'node,node.http': followHttp,
  'node,node.module_timer': followRequires,
  'node,node.net,node.net.native': followConnections,
  'node,node.promises,node.promises.rejections': followRejections,
  'node,node.vm,node.vm.script': followScripts,
};

/** @type {Map<string, ((isOn: boolean) => void) | void>} The switches of the sources that have started. */
const started = new Map();

/** @type {Map<'file' | number, string[]>} The categories of the log, and of each debugger's session. */
const wanted = new Map();

/** @type {(reader: 'file' | number, categories: string[]) => void} */
function followCategories(reader, categories) {
  if (categories.length > 0) wanted.set(reader, categories);
  else wanted.delete(reader);
  const enabled = [...wanted.values()].flat();
  for (const [group, start] of Object.entries(SOURCES)) {
    const isOn = group.split(',').some((category) => enabled.includes(category));
    /** @type {Log} */
    const log = (phase, ...rest) => logEvent(phase, group, ...rest);
    if (isOn && !started.has(group)) started.set(group, start(log));
    started.get(group)?.(isOn);
  }
}

module.exports = { atExit, followCategories, logEvent };
