// Short scripts in new contexts, then many reads and writes of one context's globals.
const vm = require('node:vm');

require('./_time')(300 + 3e5, () => {
  let total = 0;
  for (let i = 0; i < 300; i++) total += vm.runInNewContext('step', { step: 1 });
  const sandbox = { total, step: 1 };
  vm.runInNewContext('for (let i = 0; i < 3e5; i++) total += Math.abs(step)', sandbox);
  return sandbox.total;
});
