'use strict';

const { spawn } = require('node:child_process');
const { EventEmitter, on, once } = require('node:events');

function start(t, args) {
  const child = spawn(process.execPath, args);
  t.after(() => child.kill('SIGKILL'));
  return child;
}

async function announcedURL(child) {
  let text = '';
  for await (const [chunk] of on(child.stderr, 'data', { close: ['end'] })) {
    const match = /listening on (\S+)\n/.exec((text += chunk));
    if (match) return new URL(match[1]);
  }
  throw new Error(text);
}

async function attach(url) {
  const socket = new WebSocket(url);
  const events = new EventEmitter();
  let lastId = 0;
  socket.onmessage = ({ data }) => {
    const { id, method, params, result, error, sessionId } = JSON.parse(data);
    events.emit(`${id ?? [sessionId, method].join(' ').trim()}`, params ?? result ?? error);
  };
  await once(socket, 'open');
  /** An event of a worker is named by its session's id, a space and its method. */
  const next = async (name) => (await once(events, name))[0];
  const ask = (method, params, sessionId) => {
    socket.send(JSON.stringify({ id: ++lastId, method, params, sessionId }));
    return next(`${lastId}`);
  };
  /** Sends a command that lets the program run, and waits for the event that follows. */
  const runUntil = async (event, method) => (await Promise.all([next(event), ask(method)]))[0];
  return { ask, next, runUntil, close: () => socket.close() };
}

module.exports = { announcedURL, attach, start };
