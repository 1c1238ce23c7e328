// Lazy loading: each `import()` is of one new file.
const fs = require('node:fs');

const root = require('./_scratch')();
for (let i = 0; i < 2000; i++) fs.writeFileSync(`${root}/${i}.mjs`, `export default ${i % 2};`);

require('./_time')(1000, async () => {
  let sum = 0;
  for (let i = 0; i < 2000; i++) sum += (await import(`${root}/${i}.mjs`)).default;
  return sum;
});
