'use strict';

// Packages with prebuilt addons: sharp's is written in C++, and vite's are in Rust.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');

test('sharp resizes an image, and reports one that it cannot read', async () => {
  const sharp = require('sharp');
  const create = { width: 64, height: 32, channels: 3, background: '#ff8000' };
  const png = await sharp({ create }).png().toBuffer();
  const { data, info } = await sharp(png).resize(16).raw().toBuffer({ resolveWithObject: true });
  assert.deepEqual([info.width, info.height, ...data.subarray(0, 3)], [16, 8, 255, 128, 0]);
  await assert.rejects(sharp(Buffer.from('no image')).metadata(), /unsupported image format/);
});

test('vite builds a page', async (t) => {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-vite-'));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const files = {
    'index.html': '<script type="module" src="/main.ts"></script>',
    'main.ts': `import './page.css'; const title: string = 'built'; document.title = title;`,
    'page.css': 'body { color: #ff0000; }',
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(root, name), text);

  const { build } = await import('vite');
  const { output } = await build({ root, logLevel: 'silent' });
  const built = (ending) => {
    const { fileName } = output.find((file) => file.fileName.endsWith(ending));
    return fs.readFileSync(path.join(root, 'dist', fileName), 'utf8');
  };
  assert.match(built('.js'), /document\.title=.built./);
  assert.match(built('.css'), /body\{color:red\}/);
  assert.match(built('.html'), /assets\/index-.*\.js/);
});
