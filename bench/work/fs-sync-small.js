const fs = require('node:fs');

const root = require('./_scratch')([200]);
require('./_time')(5e4 * 2001, () => {
  let sum = 0;
  for (let i = 0; i < 5e4; i++) {
    const file = `${root}/tree/file-${i % 200}.js`;
    sum += fs.existsSync(file) + fs.statSync(file).size + fs.readFileSync(file, 'utf8').length;
  }
  return sum;
});
