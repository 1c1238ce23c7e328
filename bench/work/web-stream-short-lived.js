require('./_time')(5e4, async () => {
  let seen = 0;
  for (let i = 0; i < 5e4; i++) {
    const text = new Blob(['x']).stream().pipeThrough(new TextDecoderStream());
    for await (const part of text) seen += part.length;
  }
  return seen;
});
