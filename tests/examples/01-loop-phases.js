// The order of ticks, microtasks, immediates and timers, and how the loop ends.
const fs = require('fs');
fs.readFile(__filename, () => {
  setTimeout(() => console.log('timer'), 20);
  const socket = require('net')
    .createServer()
    .listen(0, '127.0.0.1', () => {
      socket.close(() => console.log('server closed'));
    });
  setImmediate(() => {
    console.log('immediate 1');
    Promise.resolve().then(() => console.log('microtask between immediates'));
    process.nextTick(() => console.log('tick between immediates'));
  });
  setImmediate(() => console.log('immediate 2'));
  Promise.resolve().then(() => console.log('microtask'));
  process.nextTick(() => console.log('tick'));
});
process.once('beforeExit', () => {
  console.log('beforeExit');
  setTimeout(() => console.log('revived'), 1);
});
process.on('exit', (code) => console.log('exit', code));
setInterval(() => {}, 1000).unref();
