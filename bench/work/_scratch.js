const fs = require('node:fs');

// Makes a folder that goes at exit, with a tree of small files if `fanOut` is given.
module.exports = (fanOut = []) => {
  const root = fs.mkdtempSync(`${require('node:os').tmpdir()}/bench-`);
  process.on('exit', () => fs.rmSync(root, { recursive: true }));
  const fill = (folder, [count = 0, ...deeper]) => {
    fs.mkdirSync(folder);
    for (let i = 0; i < count; i++) {
      if (deeper.length > 0) fill(`${folder}/folder-${i}`, deeper);
      else fs.writeFileSync(`${folder}/file-${i}.js`, 'x'.repeat(1000));
    }
  };
  fill(`${root}/tree`, fanOut);
  return root;
};
