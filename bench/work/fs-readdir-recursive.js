const fs = require('node:fs');

const root = require('./_scratch')([20, 20, 12]);
require('./_time')(20 * 5220, async () => {
  let entries = 0;
  for (let i = 0; i < 20; i++) {
    const options = { recursive: true, withFileTypes: i % 2 === 0 };
    entries += (await fs.promises.readdir(`${root}/tree`, options)).length;
  }
  return entries;
});
