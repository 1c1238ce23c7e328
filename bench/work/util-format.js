const { format } = require('node:util');

require('./_time')(2e6 * 34, () => {
  let chars = 0;
  for (let i = 0; i < 2e6; i++) {
    chars +=
      format('%s %s took %d ms', 'GET', '/index.html', 100 + (i % 900), 'status', i % 2).length - 2;
  }
  return chars;
});
