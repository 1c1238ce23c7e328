const EventEmitter = require('node:events');
require('./_time')(4e6, () => {
  let seen = 0;
  const count = (step) => (seen += step);
  for (let i = 0; i < 1e6; i++) {
    const emitter = new EventEmitter().on('data', count).once('end', count);
    for (let j = 0; j < 3; j++) emitter.emit('data', 1);
    emitter.emit('end', 1);
  }
  return seen;
});
