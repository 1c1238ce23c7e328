// Arrays that are small enough for V8 to keep on its heap.
const encoder = new TextEncoder();
const words = Array.from({ length: 100 }, (_, i) => `word number ${1000 + i}`);
require('./_time')(3e6 * 32, () => {
  const recent = new Array(16);
  let bytes = 0;
  for (let i = 0; i < 3e6; i++) {
    const [text, zeros] = [encoder.encode(words[i % 100]), Buffer.alloc(16)];
    recent[i & 7] = text;
    recent[8 + (i & 7)] = zeros;
    bytes += text.length + zeros.length;
  }
  return bytes;
});
