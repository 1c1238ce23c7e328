const text = 'Grüße aus Köln, 東京 and elsewhere. '.repeat(3e4);
require('./_time')(100 * text.length, () => {
  let chars = 0;
  for (let i = 0; i < 100; i++) {
    const viaBase64 = Buffer.from(Buffer.from(text).toString('base64'), 'base64');
    chars += Buffer.from(viaBase64.toString('hex'), 'hex').toString().length;
  }
  return chars;
});
